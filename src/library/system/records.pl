% Two old ways to remember things under a key: records and counters.

:- module('$records',
          [ recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, instance/2,
            flag/3, get_flag/2, set_flag/2
          ]).

:- dynamic record/2, counter/2.

%!  recorda(+Key, +Term)
%!  recorda(+Key, +Term, -Reference)
%   Records Term before the others under Key.
recorda(Key, Term) :-
    recorda(Key, Term, _).

recorda(Key, Term, Reference) :-
    stored_key(Key, Stored),
    asserta(record(Stored, Term), Reference).

%!  recordz(+Key, +Term)
%!  recordz(+Key, +Term, -Reference)
%   Records Term after the others under Key.
recordz(Key, Term) :-
    recordz(Key, Term, _).

recordz(Key, Term, Reference) :-
    stored_key(Key, Stored),
    assertz(record(Stored, Term), Reference).

%!  recorded(?Key, ?Term)
%!  recorded(?Key, ?Term, ?Reference)
%   Term is recorded under Key. erase/1 takes the Reference.
recorded(Key, Term) :-
    sought_key(Key, Stored),
    record(Stored, Term).

recorded(Key, Term, Reference) :-
    sought_key(Key, Stored),
    clause(record(Stored, Term), true, Reference).

%!  instance(+Reference, -Term)
%   Term is the record or the clause with this Reference.
instance(Reference, Term) :-
    (   clause(record(_, Recorded), true, Reference)
    ->  Term = Recorded
    ;   clause(Head, Body, Reference),
        Term = (Head :- Body)
    ).

%!  flag(+Key, -Old, +New)
%   Old is the counter under Key, which starts at 0, and New replaces it.
%   New is an atom or an arithmetic expression.
flag(Key, Old, New) :-
    get_flag(Key, Old),
    (   atom(New)
    ->  set_flag(Key, New)
    ;   Value is New,
        set_flag(Key, Value)
    ).

%!  get_flag(+Key, -Value)
%   Value is the counter under Key.
get_flag(Key, Value) :-
    stored_key(Key, Stored),
    (   counter(Stored, Found)
    ->  Value = Found
    ;   Value = 0
    ).

%!  set_flag(+Key, +Value)
%   Sets the counter under Key.
set_flag(Key, Value) :-
    stored_key(Key, Stored),
    retractall(counter(Stored, _)),
    assertz(counter(Stored, Value)).

% Of a compound key, only the name and arity count.
stored_key(Key, Stored) :-
    (   compound(Key)
    ->  compound_name_arity(Key, Name, Arity),
        compound_name_arity(Stored, Name, Arity)
    ;   ( atom(Key) ; integer(Key) ; Key == [] )
    ->  Stored = Key
    ;   var(Key)
    ->  instantiation_error(Key)
    ;   type_error(key, Key)
    ).

sought_key(Key, Stored) :-
    (   var(Key)
    ->  Stored = Key
    ;   stored_key(Key, Stored)
    ).
