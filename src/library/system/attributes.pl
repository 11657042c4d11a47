% What happens when an attributed variable is bound or shown, and freeze/2,
% the simplest use of one.

:- module('$attributes', [freeze/2, frozen/2, copy_term/3, call_residue_vars/2, '$wake'/1]).

:- meta_predicate
    freeze(?, 0),
    call_residue_vars(0, -).

% The engine calls this with Attributes-Value for each variable that was bound.
'$wake'([Attributes-Value|Bindings]) :-
    (   Bindings == []
    ->  call_hooks(Attributes, Value)
    ;   call_hooks(Attributes, Value),
        '$wake'(Bindings)
    ).

call_hooks([], _).
call_hooks(att(Module, Attribute, More), Value) :-
    (   More == []
    ->  call_hook(Module, Attribute, Value)
    ;   call_hook(Module, Attribute, Value),
        call_hooks(More, Value)
    ).

call_hook(freeze, Goal, Value) :-
    !,
    (   var(Value)
    ->  add_frozen(Value, Goal)
    ;   thaw(Goal)
    ).
call_hook('$cycle', Variable, Value) :-
    !,
    throw(error(occurs_check(Variable, Value), context(system:(=)/2, _))).
call_hook(Module, Attribute, Value) :-
    call(Module:attr_unify_hook, Attribute, Value).

%!  freeze(?Variable, :Goal)
%   Runs Goal as soon as Variable is bound.
freeze(Variable, Goal) :-
    (   var(Variable)
    ->  add_frozen(Variable, Goal)
    ;   call(Goal)
    ).

add_frozen(Variable, Goal) :-
    (   get_attr(Variable, freeze, Earlier)
    ->  put_attr(Variable, freeze, '$and'(Earlier, Goal))
    ;   put_attr(Variable, freeze, Goal)
    ).

thaw(Goal) :-
    (   Goal = '$and'(First, Second)
    ->  thaw(First),
        thaw(Second)
    ;   call(Goal)
    ).

%!  frozen(@Term, -Goal)
%   Goal is all that waits for the variables of Term, or `true`.
frozen(Term, Goal) :-
    term_attvars(Term, Waiting),
    maplist(get_attrs, Waiting, Attributes),
    term_variables(Waiting-Attributes, Variables),
    % The goals must be about the variables themselves. Binding plain copies wakes nothing.
    copy_term(Variables, Copies, Goals),
    maplist(restore, Copies, Variables),
    conjunction(Goals, Goal).

% A module may have bound the copy, to note what it has shown.
restore(Copy, Variable) :-
    (   var(Copy)
    ->  Copy = Variable
    ;   true
    ).

conjunction([], true).
conjunction([First|Rest], Goal) :-
    (   Rest == []
    ->  Goal = First
    ;   Goal = (First, More),
        conjunction(Rest, More)
    ).

%!  call_residue_vars(:Goal, -Variables)
%   Variables are those that Goal gave an attribute and left waiting, whether
%   or not the query can still reach them.
call_residue_vars(Goal, Variables) :-
    (   nb_current('$residue', Outer)
    ->  true
    ;   Outer = false
    ),
    term_attvars(Goal, Old),
    % While this is a list, put_attr/3 adds each of its variables.
    b_setval('$residue', []),
    call(Goal),
    b_getval('$residue', Latest),
    (   Outer == false
    ->  b_setval('$residue', false)
    ;   append(Latest, Outer, Both),
        b_setval('$residue', Both)
    ),
    % A copy gets its attributes without put_attr/3.
    term_attvars(Goal, Now),
    include(var, Old, Unbound),
    term_variables(Unbound, Known),
    term_variables(Known-Now, KnownAndNew),
    append(Known, New, KnownAndNew),
    reverse(Latest, Touched),
    include(attvar, Touched, Waiting),
    term_variables(Waiting-New, Variables).

%!  copy_term(+Term, -Copy, -Goals)
%   Copy is Term without attributes, and Goals would put them back.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Variables),
    % Inside findall/3, so that what the modules do to their attributes is undone.
    findall(Plain,
            ( once(phrase(variables_goals(Variables), Found)),
              copy_term_nat(Term-Found, Plain)
            ),
            [Copy-Goals]).

variables_goals([]) --> [].
variables_goals([Variable|Variables]) -->
    (   { get_attrs(Variable, Attributes) }
    ->  attributes_goals(Attributes, Variable)
    ;   []
    ),
    variables_goals(Variables).

attributes_goals([], _) --> [].
attributes_goals(att(Module, Attribute, More), Variable) -->
    (   { Module == freeze }
    ->  frozen_goals(Attribute, Variable)
    ;   { current_predicate(Module:attribute_goals/3) },
        call(Module:attribute_goals, Variable)
    ->  []
    ;   [put_attr(Variable, Module, Attribute)]
    ),
    attributes_goals(More, Variable).

frozen_goals(Goal, Variable) -->
    (   { Goal = '$and'(First, Second) }
    ->  frozen_goals(First, Variable),
        frozen_goals(Second, Variable)
    ;   [freeze(Variable, Goal)]
    ).
