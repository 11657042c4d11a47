% Making new atoms by numbering a stem: node1, node2 and so on.

:- module(gensym, [gensym/2, reset_gensym/0, reset_gensym/1]).

:- dynamic last_number/2.

%!  gensym(+Stem, -Atom)
%   Atom is Stem followed by the next number for that stem, from 1.
gensym(Stem, Atom) :-
    must_be(atomic, Stem),
    atom_concat(Stem, '', Key),
    (   retract(last_number(Key, Last))
    ->  Next is Last + 1
    ;   Next = 1
    ),
    assertz(last_number(Key, Next)),
    atom_concat(Key, Next, Atom).

%!  reset_gensym
%!  reset_gensym(+Stem)
%   Starts the numbers again, for every stem or for one.
reset_gensym :-
    retractall(last_number(_, _)).

reset_gensym(Stem) :-
    atom_concat(Stem, '', Key),
    retractall(last_number(Key, _)).
