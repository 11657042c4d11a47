% What programs and notebooks that were written for SWISH take for granted.

:- module(swish, [projection/1, use_rendering/1, use_rendering/2]).

%!  projection(+Variables)
%   As a goal of a query, has its answers show only these Variables, in this order.
projection(Variables) :-
    must_be(list, Variables).

%!  use_rendering(+Name)
%!  use_rendering(+Name, +Options)
%   Has the browser page draw answers: Name is chess, sudoku, table or svgtree.
%   A table takes the option header(Row). A terminal shows answers as text.
use_rendering(Name) :-
    use_rendering(Name, []).

use_rendering(Name, Options) :-
    must_be(atom, Name),
    must_be(list, Options),
    header_cells(Options, Header),
    (   '$use_rendering'(Name, Header)
    ->  true
    ;   print_message(informational,
                      format("use_rendering(~q) has no effect here: answers are shown as text", [Name]))
    ).

header_cells(Options, Cells) :-
    (   \+ memberchk(header(_), Options)
    ->  Cells = []
    ;   memberchk(header(Row), Options),
        ( is_list(Row) -> Cells = Row ; Row =.. [_|Cells] )
    ).
