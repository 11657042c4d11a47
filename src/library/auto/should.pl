% Says what should hold, and finds the clause to blame when it does not.

:- module(should, [should/1, should_not/1, forget_expectations/0]).

:- meta_predicate
    should(0),
    should_not(0).

%!  should(:Goal)
%!  should_not(:Goal)
%   States that Goal should have an answer, or should have none. If that is not
%   so, it fails, and shows the smallest change to the program that meets all the
%   expectations stated so far. Goal binds nothing and changes nothing.
should(Goal) :-
    expect(should, Goal, true).

should_not(Goal) :-
    expect(should_not, Goal, false).

%!  forget_expectations
%   Forgets what should/1 and should_not/1 have stated.
forget_expectations :-
    '$forget_expectations'.

expect(Name, Qualified, Holds) :-
    strip_module(Qualified, Module, Goal),
    must_be(callable, Goal),
    must_be(acyclic, Goal),
    (   '$is_trial'
    ->  true
    ;   ( Module == user -> Asked = Goal ; Asked = Module:Goal ),
        as_text(Asked, Text),
        '$expect'(Text, Holds),
        outcome(Module:Goal, Outcome),
        (   Outcome == Holds
        ->  true
        ;   Expectation =.. [Name, Goal],
            '$shown'(in(Module, []), Expectation, Stated),
            ( Outcome == unknown -> IsUnmet = false ; IsUnmet = true ),
            '$meet'(Stated, IsUnmet)
        )
    ).

% The same text for the same goal, whatever its variables are called.
as_text(Goal, Text) :-
    copy_term_nat(Goal, Copy),
    format(string(Text), "~k", [Copy]).

% Outcome is true, false, error, or unknown if Goal has effects or runs for long.
outcome(Goal, Outcome) :-
    catch('$dry_run'(attempt(Goal, Found), Found), '$refused'(_), Found = unknown),
    Outcome = Found.

attempt(Goal, Outcome) :-
    (   catch(call_with_inference_limit(Goal, 1_000_000, Result), Ball, true)
    ->  (   nonvar(Ball)
        ->  ( Ball = '$refused'(_) -> Outcome = unknown ; Outcome = error )
        ;   Result == inference_limit_exceeded
        ->  Outcome = unknown
        ;   Outcome = true
        )
    ;   Outcome = false
    ).
