% Terms whose arguments have names. A declaration defines the predicates that
% make such a term, read its fields and change them.

:- module(record, [record/1, current_record/2, current_record_predicate/2, op(1150, fx, record)]).

:- meta_predicate
    record(:),
    current_record(?, :),
    current_record_predicate(?, :).

:- dynamic declared/3.

%!  record(:Declarations)
%   As a directive, declares records such as point(x:integer=0, y). That defines
%   default_point/1, make_point/2,3, is_point/1, point_x/2, point_data/3,
%   set_x_of_point/2,3, nb_set_x_of_point/2, set_point_field/3 and
%   set_point_fields/3,4.
record(Module:Declarations) :-
    (   source_location(_, _)
    ->  must_be(nonvar, Declarations),
        comma_list(Declarations, List),
        maplist(declare(Module), List)
    ;   throw(error(context_error(nodirective, record(Declarations)), _))
    ).

declare(Module, Declaration) :-
    clauses(Declaration, Clauses),
    compile_aux_clauses(Module:Clauses),
    functor(Declaration, Name, _),
    retractall(declared(Name, Module, _)),
    assertz(declared(Name, Module, Declaration)).

%!  current_record(?Name, :Declaration)
%   The record Name was declared as Declaration.
current_record(Name, Module:Declaration) :-
    declared(Name, Module, Declaration).

%!  current_record_predicate(?Name, :Indicator)
%   The declaration of the record Name defined this predicate.
current_record_predicate(Name, Module:Indicator) :-
    declared(Name, Module, Declaration),
    clauses(Declaration, Clauses),
    maplist(indicator, Clauses, All),
    list_to_set(All, Indicators),
    member(Indicator, Indicators).

indicator((Head :- _), Name/Arity) :-
    functor(Head, Name, Arity).

clauses(Declaration, Clauses) :-
    must_be(callable, Declaration),
    Declaration =.. [Name|Written],
    foldl(field, Written, Fields, 1, _),
    findall((Head :- Body),
            ( definition(Name, Fields, Words-Arguments, Body), goal(Words, Arguments, Head) ),
            Clauses).

% field(Place, Name, Type, Default)
field(Written, field(Place, Name, Type, Default), Place, Next) :-
    must_be(nonvar, Written),
    ( Written = (Typed = Default) -> true ; Typed = Written ),
    ( nonvar(Typed), Typed = Name:Type -> true ; Name = Typed, Type = any ),
    must_be(atom, Name),
    Next is Place + 1.

goal(Words, Arguments, Goal) :-
    atomic_list_concat(Words, '_', Name),
    Goal =.. [Name|Arguments].

% definition(+Record, +Fields, -Words-Arguments, -Body) gives each clause in turn.
definition(Record, Fields, [is, Record]-[Term], (nonvar(Term), Term = Shape, Tests)) :-
    shape(Record, Fields, Values, Shape),
    foldl(add_test, Fields, Values, true, Tests).
definition(Record, Fields, [default, Record]-[Term], true) :-
    maplist(arg(4), Fields, Defaults),
    Term =.. [Record|Defaults].
definition(Record, _, [make, Record]-[List, Term], Make) :-
    goal([make, Record], [List, Term, []], Make).
definition(Record, _, [make, Record]-[List, Term, Rest], (Default, Set)) :-
    goal([default, Record], [Start], Default),
    goal([set, Record, fields], [List, Start, Term, Rest], Set).
definition(Record, Fields, [Record, data]-[Name, Term, Value], true) :-
    one_field(Record, Fields, field(_, Name, _, _), Term, Value).
definition(Record, _, [set, Record, fields]-[List, Old, New], Set) :-
    goal([set, Record, fields], [List, Old, New, []], Set).
definition(Record, _, [set, Record, fields]-[[], Term, Term, []], true).
definition(Record, _, [set, Record, fields]-[[Field|List], Old, New, Rest],
           (( Set -> Rest = Later ; Next = Old, Rest = [Field|Later] ), SetOthers)) :-
    goal([set, Record, field], [Field, Old, Next], Set),
    goal([set, Record, fields], [List, Next, New, Later], SetOthers).
definition(Record, Fields, [set, Record, field]-[Field, Old, New], Set) :-
    member(field(_, Name, _, _), Fields),
    Field =.. [Name, Value],
    goal([set, Name, of, Record], [Value, Old, New], Set).
definition(Record, Fields, Head, Body) :-
    one_field(Record, Fields, Field, Term, Value),
    field_definition(Record, Field, Term, Value, Head, Body).

field_definition(Record, field(_, Name, _, _), Term, Value, [Record, Name]-[Term, Value], true).
field_definition(Record, field(Place, Name, Type, _), Old, _,
                 [set, Name, of, Record]-[Value, Old, New], Check) :-
    Old =.. [Record|OldValues],
    nth1(Place, OldValues, _, Others),
    nth1(Place, NewValues, Value, Others),
    New =.. [Record|NewValues],
    check(Type, Value, Check).
field_definition(Record, field(Place, Name, Type, _), _, _,
                 [Verb, Name, of, Record]-[Value, Term], (Check, Change)) :-
    member(Verb-Change, [set-setarg(Place, Term, Value), nb_set-nb_setarg(Place, Term, Value)]),
    check(Type, Value, Check).

shape(Record, Fields, Values, Term) :-
    same_length(Fields, Values),
    Term =.. [Record|Values].

one_field(Record, Fields, Field, Term, Value) :-
    shape(Record, Fields, _, Term),
    member(Field, Fields),
    arg(1, Field, Place),
    arg(Place, Term, Value).

% A field's type may be a record that was declared before.
check(Type, Value, Check) :-
    (   Type == any
    ->  Check = true
    ;   record_test(Type, Value, Test)
    ->  Test = Module:_,
        Check = ( Test -> true ; error:type_error(record(Module:Type), Value) )
    ;   Check = error:must_be(Type, Value)
    ).

add_test(field(_, _, Type, _), Value, Earlier, Tests) :-
    (   Type == any
    ->  Tests = Earlier
    ;   record_test(Type, Value, Test)
    ->  mkconj(Earlier, Test, Tests)
    ;   mkconj(Earlier, error:is_of_type(Type, Value), Tests)
    ).

record_test(Type, Value, Module:Test) :-
    atom(Type),
    declared(Type, Module, _),
    goal([is, Type], [Value], Test).
