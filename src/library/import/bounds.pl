% The older library of constraints over integers, in terms of library(clpfd).

:- module(bounds,
          [ op(760, yfx, #<=>), op(750, xfy, #=>), op(750, yfx, #<=),
            op(740, yfx, #\/), op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
            op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<),
            op(700, xfx, #=), op(700, xfx, #\=), op(700, xfx, in), op(550, xfx, ..),
            (#=)/2, (#\=)/2, (#<)/2, (#=<)/2, (#>)/2, (#>=)/2, (in)/2,
            (#\)/1, (#\)/2, (#/\)/2, (#\/)/2, (#=>)/2, (#<=)/2, (#<=>)/2,
            all_different/1, sum/3, serialized/2, lex_chain/1, tuples_in/2,
            label/1, labeling/2, indomain/1
          ]).

:- use_module(library(clpfd)).

%!  #=(?X, ?Y)
%!  #\=(?X, ?Y)
%!  #<(?X, ?Y)
%!  #=<(?X, ?Y)
%!  #>(?X, ?Y)
%!  #>=(?X, ?Y)
%   As in library(clpfd), with `/` for the division of integers.
X #= Y :- post(X #= Y).
X #\= Y :- post(X #\= Y).
X #< Y :- post(X #< Y).
X #=< Y :- post(X #=< Y).
X #> Y :- post(X #> Y).
X #>= Y :- post(X #>= Y).

%!  in(?Xs, +Range)
%   A variable, or each of a list, is in Low..High. The bounds may be expressions.
Xs in Range :-
    (   Range = '..'(From, To)
    ->  Low is From,
        High is To,
        ( is_list(Xs) -> Xs ins Low..High ; [Xs] ins Low..High )
    ;   type_error(range, Range)
    ).

%!  #\(+P)
%!  #\(+P, +Q)
%!  #/\(+P, +Q)
%!  #\/(+P, +Q)
%!  #=>(+P, +Q)
%!  #<=(+P, +Q)
%!  #<=>(+P, +Q)
%   Not, exclusive or, and, or, the two implications, and equivalence.
#\ P :- post(#\ P).
P #\ Q :- post(P #\ Q).
P #/\ Q :- post(P #/\ Q).
P #\/ Q :- post(P #\/ Q).
P #=> Q :- post(P #=> Q).
P #<= Q :- post(P #<= Q).
P #<=> Q :- post(P #<=> Q).

%!  all_different(+Xs)
%!  sum(+Xs, +Comparison, ?Total)
%!  serialized(+Starts, +Durations)
%!  lex_chain(+Lists)
%!  tuples_in(+Tuples, +Rows)
%!  label(+Xs)
%!  labeling(+Options, +Xs)
%!  indomain(?X)
%   As in library(clpfd).
all_different(Xs) :- clpfd:all_different(Xs).
sum(Xs, Comparison, Total) :- respelt(Total, Sum), clpfd:sum(Xs, Comparison, Sum).
serialized(Starts, Durations) :- clpfd:serialized(Starts, Durations).
lex_chain(Lists) :- clpfd:lex_chain(Lists).
tuples_in(Tuples, Rows) :- clpfd:tuples_in(Tuples, Rows).
label(Xs) :- clpfd:label(Xs).
labeling(Options, Xs) :- clpfd:labeling(Options, Xs).
indomain(X) :- clpfd:indomain(X).

post(Constraint) :-
    must_be(acyclic, Constraint),
    respelt(Constraint, Goal),
    '$fd_post'(Goal).

respelt(Old, New) :-
    (   compound(Old)
    ->  compound_name_arguments(Old, Name, Parts),
        ( new_name(Name, NewName) -> true ; NewName = Name ),
        maplist(respelt, Parts, NewParts),
        compound_name_arguments(New, NewName, NewParts)
    ;   New = Old
    ).

new_name(/, //).
new_name(#=>, #==>).
new_name(#<=, #<==).
new_name(#<=>, #<==>).
