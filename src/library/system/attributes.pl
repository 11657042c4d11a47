% What happens when an attributed variable is bound or shown, and freeze/2,
% the simplest use of one.

:- module('$attributes', [freeze/2, frozen/2, copy_term/3, '$wake'/1]).

:- meta_predicate freeze(?, 0).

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
    copy_term(Term, Copy, Goals),
    % The goals must be about Term's own variables, without waking them.
    term_variables(Copy, Copies),
    term_variables(Term, Variables),
    Copies = Variables,
    conjunction(Goals, Goal).

conjunction([], true).
conjunction([First|Rest], Goal) :-
    (   Rest == []
    ->  Goal = First
    ;   Goal = (First, More),
        conjunction(Rest, More)
    ).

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
