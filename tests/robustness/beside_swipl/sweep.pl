% Makes calls with unbound, partial, empty and ill-typed arguments, and prints what each does.
% Hornbook and SWI-Prolog both run this file, and their lines are compared.

:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
:- use_module(library(listing)).
:- include(good_calls).
:- include(texts).

%   sweep(+Skipped)
%   Prints `call`, a tab and the outcome for each call but the first few. The call is printed
%   before it runs, so that a run which ends early can be taken up after it.
sweep(Skipped) :-
    forall(offset(Skipped, distinct_call(Label, Goal)),
           ( format("~w\t", [Label]),
             flush_output,
             % setarg/3 must not change the calls that are still to come.
             duplicate_term(Goal, Own),
             outcome(Own, Outcome),
             format("~w~n", [Outcome])
           )).

distinct_call(Label, Goal) :-
    distinct(Label, ( call_to_try(Goal), is_chosen(Goal), shown(Goal, Label) )).

is_chosen(Goal) :-
    (   getenv('HORNBOOK_ONLY', Only)
    ->  functor(Goal, Name, _),
        atomic_list_concat(Names, ' ', Only),
        memberchk(Name, Names)
    ;   true
    ).

call_to_try(Goal) :-
    good(Calls),
    member(Good, Calls),
    Good =.. [Name|Arguments],
    (   Changed = Arguments
    ;   select(Replaced, Arguments, Wrong, Changed),
        wrong(Wrong),
        % The length of a variable's name is no fact about write_length/3.
        ( Name == write_length -> ground(Wrong) ; true ),
        % A list in the place of a goal would load files.
        \+ ( ( Replaced == true ; subsumes_term(any(_), Replaced) ), nonvar(Wrong), Wrong = [_|_] )
    ;   % The other way round: the results are given, and an argument is asked for.
        catch(with_output_to(string(_), once(Good)), _, fail),
        (   Changed = Arguments
        ;   select(_, Arguments, _, Changed)
        )
    ),
    Goal =.. [Name|Changed].
call_to_try(Goal) :-
    text_call(Goal).

wrong(Term) :-
    member(Term, [_, [], '', a, "s", 0, -1, 2, 1.5, f(x), [a|_], [a|b], [_], [b, a], [1, 2], [f(x)]]).

% The first answers with what was written, or the formal part of the error.
outcome(Goal, Outcome) :-
    % Loading a library would use up the inferences.
    ignore(predicate_property(Goal, defined)),
    catch(with_output_to(string(Written), answers(Goal, Answers)), Ball, true),
    (   var(Ball)
    ->  shown(Answers-Written, Outcome)
    ;   Ball = error(resource_error(_), _)
    ->  Outcome = endless
    ;   Ball = error(Formal, _)
    ->  shown(Formal, Outcome)
    ;   Outcome = Ball
    ).

answers(Goal, Answers) :-
    term_variables(Goal, Variables),
    Search = findall(Plain-Waiting,
                     ( limit(3, Goal), copy_term(Variables, Plain, Waiting) ),
                     Answers),
    call_with_inference_limit(Search, 200000, Result),
    (   Result == inference_limit_exceeded
    ->  throw(endless)
    ;   true
    ).

shown(Term, Text) :-
    (   cyclic_term(Term)
    ->  Text = cyclic
    ;   copy_term_nat(Term, Copy),
        term_variables(Copy, Variables),
        foldl(variable_name, Variables, Names, 0, _),
        format(atom(Text), "~W", [Copy, [quoted(true), ignore_ops(true), variable_names(Names)]])
    ).

variable_name(Variable, Name=Variable, Number, Next) :-
    format(atom(Name), "V~d", [Number]),
    Next is Number + 1.

% Goals for the predicates that take one.
any(_).
any(X, X).
any(X, _, X).
any(X, _, _, X).
add(_-Value, Sum0, Sum) :- Sum is Sum0 + Value.
item(X) --> [X].
