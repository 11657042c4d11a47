% What programs and notebooks that were written for SWISH take for granted.

:- module(swish, [projection/1, use_rendering/1, use_rendering/2]).

%!  projection(+Variables)
%   As a goal of a query, has its answers show only these Variables, in this order.
projection(Variables) :-
    must_be(list, Variables).

%!  use_rendering(+Name)
%!  use_rendering(+Name, +Options)
%   Asks for answers to be drawn, as a chessboard for one. A terminal shows them as text.
use_rendering(Name) :-
    use_rendering(Name, []).

use_rendering(Name, Options) :-
    must_be(atom, Name),
    must_be(list, Options),
    print_message(informational,
                  format("use_rendering(~q) has no effect here: answers are shown as text", [Name])).
