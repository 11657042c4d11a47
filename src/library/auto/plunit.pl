% Unit tests. The clauses of test/1,2 between begin_tests/1 and end_tests/1 are
% stored as data in a module of their own, which sees the module around it.

:- module(plunit,
          [ begin_tests/1, begin_tests/2, end_tests/1, run_tests/0, run_tests/1,
            set_test_options/1, load_test_files/1, current_test/5, current_test_unit/2,
            test_report/1, running_tests/0
          ]).

% unit(Name, Module, Outer, Options): a unit, its module, and the module around it.
% entered(Unit): marking has run the unit's setup, and not yet its cleanup.
% outcome(Kind, Test, Detail): what has happened in the latest run.
:- dynamic unit/4, setting/1, outcome/3, running/1, entered/1.

%!  begin_tests(+Unit)
%!  begin_tests(+Unit, +Options)
%   Starts a unit of tests. Each is `test(Name) :- Body` or `test(Name, Options) :- Body`,
%   with the options true(Test), all(X == List), set(X == List), fail, throws(Ball),
%   error(Formal), nondet, forall(Goal), fixme(Reason), and those that a unit has
%   too: setup(Goal), cleanup(Goal), condition(Goal) and blocked(Reason).
begin_tests(Unit) :-
    begin_tests(Unit, []).

begin_tests(Unit, Options) :-
    must_be(atom, Unit),
    valid_options(shared_option, test_set_option, Options),
    (   prolog_load_context(module, Outer)
    ->  true
    ;   throw(error(context_error(nodirective, begin_tests(Unit)), _))
    ),
    atom_concat(plunit_, Unit, Module),
    '$enter_module'(Module, Outer),
    retractall(unit(Unit, _, _, _)),
    assertz(unit(Unit, Module, Outer, Options)),
    dynamic(Module:'unit test'/4),
    discontiguous(Module:'unit test'/4),
    % In system, it sees what the program's own rules have made.
    asserta(system:(term_expansion(Term, Stored) :- plunit:in_unit(Module, Term, Stored))).

in_unit(Module, Term, Stored) :-
    prolog_load_context(module, Module),
    (   setting(load(never))
    ->  Term \= (:- end_tests(_)),
        Stored = []
    ;   stored(Term, Stored)
    ).

%!  end_tests(+Unit)
%   Ends a unit of tests.
end_tests(Unit) :-
    (   prolog_load_context(module, Module),
        unit(Open, Module, Outer, _)
    ->  once(retract(system:(term_expansion(_, _) :- plunit:in_unit(Module, _, _)))),
        '$enter_module'(Outer, []),
        (   Open == Unit
        ->  true
        ;   throw(error(context_error(plunit_close(Unit, Open)), _))
        )
    ;   throw(error(context_error(plunit_close(Unit, -)), _))
    ).

stored((Head :- Body), 'unit test'(Name, Line, Options, Expanded)) :-
    name_and_options(Head, Name, Options),
    source_location(_, Line),
    expand_goal(Body, Expanded).

name_and_options(Head, Name, Options) :-
    nonvar(Head),
    (   Head = test(Name)
    ->  Given = []
    ;   Head = test(Name, Given)
    ),
    (   is_list(Given)
    ->  maplist(in_full, Given, Listed)
    ;   in_full(Given, Only),
        Listed = [Only]
    ),
    valid_options(test_option, test_option, Listed),
    include(is_expectation, Listed, Expectations),
    (   Expectations == []
    ->  Options = [true(true)|Listed]
    ;   Expectations = [_]
    ->  Options = Listed
    ;   throw(error(plunit(incompatible_options, Expectations), _))
    ).

in_full(Option, Full) :-
    must_be(nonvar, Option),
    (   Option =.. [Comparison, _, _],
        memberchk(Comparison, [=, ==, =:=, =@=])
    ->  Full = true(Option)
    ;   Option == true
    ->  Full = true(true)
    ;   Option = exception(Ball)
    ->  Full = throws(Ball)
    ;   Option = error(Formal)
    ->  Full = throws(error(Formal, _))
    ;   Option = error(_, _)
    ->  Full = throws(Option)
    ;   Full = Option
    ).

valid_options(IsValid, Domain, Options) :-
    must_be(list, Options),
    forall(( member(Option, Options), \+ call(IsValid, Option) ),
           domain_error(plunit:Domain, Option)),
    forall(( member(Option, Options), is_idle(Domain, Option) ),
           '$no_effect'('The test option', Option)).

is_idle(global_test_option, cleanup(true)).
is_idle(_, concurrent(true)).
is_idle(_, sto(true)).
is_idle(_, sto(finite_trees)).

test_option(Option) :-
    (   is_expectation(Option)
    ;   shared_option(Option)
    ;   memberchk(Option, [nondet, forall(_), fixme(_)])
    ).

is_expectation(Option) :-
    memberchk(Option, [true(_), all(_), set(_), fail, throws(_)]).

shared_option(Option) :-
    memberchk(Option, [setup(_), cleanup(_), condition(_), blocked(_), sto(_), concurrent(_)]).

%!  set_test_options(+Options)
%   With run(make), make/0 runs the tests. With load(never), units are not loaded.
%   With silent(true), only failures are reported.
set_test_options(Options) :-
    valid_options(global_option, global_test_option, Options),
    retractall(setting(_)),
    forall(member(Option, Options), assertz(setting(Option))).

global_option(Option) :-
    memberchk(Option, [load(_), run(_), silent(_), sto(_), cleanup(_), concurrent(_)]).

after_make :-
    (   ( setting(run(make)) ; setting(run(make(all))) )
    ->  ignore(run_tests)
    ;   true
    ).

%!  load_test_files(+Options)
%   Loads the file Name.plt beside each loaded file Name.pl.
load_test_files(_) :-
    forall(( source_file(File),
             file_name_extension(Base, Extension, File),
             Extension \== plt,
             file_name_extension(Base, plt, Tests),
             exists_file(Tests)
           ),
           load_beside(File, Tests)).

load_beside(File, Tests) :-
    (   module_property(Module, file(File))
    ->  ensure_loaded(Module:Tests)
    ;   ensure_loaded(user:Tests)
    ).

%!  current_test_unit(?Unit, ?Options)
%   Unit has been loaded.
current_test_unit(Unit, Options) :-
    unit(Unit, _, _, Options).

%!  current_test(?Unit, ?Name, ?Line, ?Body, ?Options)
%   Unit has a test called Name, on this Line.
current_test(Unit, Name, Line, Module:Body, Options) :-
    unit(Unit, Module, _, _),
    Module:'unit test'(Name, Line, Options, Body).

%!  running_tests
%   Reports the test that is running.
running_tests :-
    forall(running(test(Name, _)), print_message(information, format("Running test ~q", [Name]))).

%!  test_report(+What)
%   With What = fixme, reports how each test marked fixme(Reason) did in the latest run.
test_report(What) :-
    must_be(oneof([fixme]), What),
    forall(outcome(fixme, Test, Reason-Result),
           report(information, Test, "~w, and is marked to be fixed: ~w", [Result, Reason])).

%!  run_tests
%!  run_tests(+Which)
%   Runs all tests, or those of a Unit, of Unit:Names or of a list of these.
%   It reports each failure and a summary, and fails if a test did. It first
%   loads any .plt file that is named on the command line.
run_tests :-
    load_named_files,
    findall(Unit, unit(Unit, _, _, _), Units),
    run_tests(Units).

run_tests(Which) :-
    load_named_files,
    retractall(outcome(_, _, _)),
    flatten([Which], Parts),
    maplist(run_part, Parts),
    summarise.

load_named_files :-
    current_prolog_flag(argv, Words),
    forall(( member(Tests, Words), file_name_extension(Base, plt, Tests) ),
           (   absolute_file_name(Base, File, [file_type(prolog), access(read), file_errors(fail)])
           ->  load_beside(File, Tests)
           ;   ensure_loaded(user:Tests)
           )).

run_part(Part) :-
    must_be(nonvar, Part),
    (   Part = Unit:Given
    ->  flatten([Given], Names)
    ;   Unit = Part,
        Names = [_]
    ),
    (   unit(Unit, Module, _, Options)
    ->  ignore(run_unit(Unit, Module, Options, Names))
    ;   existence_error(unit_test, Unit)
    ).

run_unit(Unit, Module, Options, Names) :-
    (   memberchk(blocked(Reason), Options)
    ->  inform("Unit ~q is blocked: ~w", [Unit, Reason])
    ;   prepared(unit(Unit), Module, Options),
        forall(( clause(Module:'unit test'(Name, _, Own, Body), true, Clause),
                 \+ \+ memberchk(Name, Names)
               ),
               run_test(test(Name, Clause), Module, Own, Body)),
        step(cleanup, unit(Unit), Module, Options)
    ).

run_test(Test, Module, Options, Body) :-
    (   memberchk(blocked(Reason), Options)
    ->  assertz(outcome(blocked, Test, Reason))
    ;   memberchk(forall(Generator), Options)
    ->  Test = test(Name, Clause),
        term_variables(Generator, Values),
        forall(Module:Generator, run_case(test(Name-Values, Clause), Module, Options, Body))
    ;   run_case(Test, Module, Options, Body)
    ).

run_case(Test, Module, Options, Body) :-
    (   prepared(Test, Module, Options)
    ->  once(( member(Expected, Options), is_expectation(Expected) )),
        setup_call_cleanup(asserta(running(Test), Running),
                           result(Expected, Module, Body, Result),
                           erase(Running)),
        record(Result, Test, Options),
        ignore(step(cleanup, Test, Module, Options))
    ;   true
    ).

% For marking: runs a test that is never stored, so that the program cannot read it.
% Faults is [], or holds what went wrong in words.
tried(Unit, (Head :- Body), Faults) :-
    atom_concat(plunit_, Unit, Module),
    name_and_options(Head, Name, Options),
    (   memberchk(forall(Generator), Options)
    ->  true
    ;   Generator = true
    ),
    (   enter(Unit, Module)
    ->  findall(Fault, once(( Module:Generator, fault(Name, Module, Options, Body, Fault) )), Faults)
    ;   Faults = ["a failure of its unit's condition or setup"]
    ).

enter(Unit, Module) :-
    (   entered(Unit)
    ->  true
    ;   forall(( retract(entered(Left)), unit(Left, Its, _, Own) ),
               ignore(step(cleanup, unit(Left), Its, Own))),
        unit(Unit, _, _, Options),
        prepared(unit(Unit), Module, Options),
        assertz(entered(Unit))
    ).

fault(Name, Module, Options, Body, Fault) :-
    (   prepared(unit(Name), Module, Options)
    ->  once(( member(Expected, Options), is_expectation(Expected) )),
        result(Expected, Module, Body, Result),
        ignore(step(cleanup, unit(Name), Module, Options)),
        Result = failed(Wanted, Got),
        format(string(Fault), "~w~nin place of ~w", [Got, Wanted])
    ;   Fault = "a failure of its condition or setup"
    ).

prepared(Owner, Module, Options) :-
    step(condition, Owner, Module, Options),
    step(setup, Owner, Module, Options).

% Runs the goal of an option, if there is one. Only a condition may fail.
step(Name, Owner, Module, Options) :-
    Option =.. [Name, Goal],
    (   \+ memberchk(Option, Options)
    ->  true
    ;   memberchk(Option, Options),
        catch(Module:Goal, Ball, true)
    ->  (   var(Ball)
        ->  true
        ;   message_to_string(Ball, Text),
            report(error, Owner, "could not run its ~w: ~w", [Name, Text]),
            fail
        )
    ;   Name \== condition,
        report(error, Owner, "could not run its ~w, which failed", [Name]),
        fail
    ).

% Result is passed, open if a choice point is left, or failed(Expected, Got) in words.
result(Expected, Module, Body, Result) :-
    catch(behaviour(Expected, Module, Body, Behaviour), Ball, Behaviour = threw(Ball)),
    (   meets(Expected, Module, Behaviour)
    ->  ( Behaviour == succeeded(open) -> Result = open ; Result = passed )
    ;   expected_text(Expected, Behaviour, Wanted),
        behaviour_text(Behaviour, Expected, Got),
        Result = failed(Wanted, Got)
    ).

behaviour(Expected, Module, Body, Behaviour) :-
    (   ( Expected = all(Comparison) ; Expected = set(Comparison) )
    ->  arg(1, Comparison, Template),
        findall(Template, Module:Body, Answers),
        Behaviour = answers(Answers)
    ;   call_cleanup(Module:Body, Finished = true),
        ( Finished == true -> Choices = none ; Choices = open )
    ->  Behaviour = succeeded(Choices)
    ;   Behaviour = failed
    ).

meets(true(Check), Module, succeeded(_)) :-
    catch(Module:Check, error(_, _), fail).
meets(fail, _, failed).
meets(throws(Pattern), _, threw(Ball)) :-
    subsumes_term(Pattern, Ball).
meets(all(Comparison), Module, answers(Answers)) :-
    Comparison =.. [Name, _, Wanted],
    catch(maplist(Module:Name, Answers, Wanted), error(_, _), fail).
meets(set(Comparison), Module, answers(Answers)) :-
    Comparison =.. [Name, _, Wanted],
    is_list(Wanted),
    sort(Answers, Found),
    sort(Wanted, Set),
    catch(maplist(Module:Name, Found, Set), error(_, _), fail).

expected_text(true(Check), Behaviour, Text) :-
    (   compared(Check, _, Wanted)
    ->  shown(Wanted, Text)
    ;   Behaviour = succeeded(_)
    ->  Text = "an answer that passes the check"
    ;   Text = "an answer"
    ).
expected_text(fail, _, "no answer").
expected_text(throws(Pattern), _, Text) :-
    shown("the exception ", Pattern, Text).
expected_text(all(Comparison), _, Text) :-
    arg(2, Comparison, Wanted),
    shown("the answers ", Wanted, Text).
expected_text(set(Comparison), _, Text) :-
    arg(2, Comparison, Wanted),
    shown("in any order, the answers ", Wanted, Text).

behaviour_text(succeeded(_), Expected, Text) :-
    (   Expected = true(Check)
    ->  (   compared(Check, Found, _)
        ->  shown(Found, Text)
        ;   shown("one that fails ", Check, Text)
        )
    ;   Text = "an answer"
    ).
behaviour_text(failed, _, "no answer").
behaviour_text(answers(Answers), _, Text) :-
    shown("the answers ", Answers, Text).
behaviour_text(threw(Ball), Expected, Text) :-
    (   Expected = throws(_)
    ->  shown("the exception ", Ball, Text)
    ;   message_to_string(Ball, Text)
    ).

compared(Check, Found, Wanted) :-
    nonvar(Check),
    in_full(Check, true(Check)),
    Check =.. [_, Found, Wanted].

shown(Term, Text) :-
    shown("", Term, Text).

shown(Words, Term, Text) :-
    copy_term(Term, Copy, _),
    numbervars(Copy, 0, _, [singletons(true)]),
    format(string(Text), "~w~W",
           [Words, Copy, [quoted(true), numbervars(true), spacing(next_argument)]]).

record(Result, Test, Options) :-
    (   memberchk(fixme(Reason), Options)
    ->  ( Result = failed(_, _) -> Word = failed ; Word = passed ),
        assertz(outcome(fixme, Test, Reason-Word))
    ;   Result = failed(Wanted, Got)
    ->  assertz(outcome(failed, Test, [])),
        report(error, Test, "failed~nExpected: ~w~nGot:      ~w", [Wanted, Got])
    ;   assertz(outcome(passed, Test, [])),
        (   Result == open,
            memberchk(true(_), Options),
            \+ memberchk(nondet, Options)
        ->  report(warning, Test, "succeeded with a choice point. If that is meant, add `nondet`", [])
        ;   true
        )
    ).

report(Kind, unit(Unit), Format, Arguments) :-
    format(string(Words), Format, Arguments),
    print_message(Kind, format("Unit ~q ~w", [Unit, Words])).
report(Kind, test(Name, Clause), Format, Arguments) :-
    format(string(Words), Format, Arguments),
    format(string(Text), "Test ~q ~w", [Name, Words]),
    '$report_clause'(Kind, Text, Clause).

inform(Format, Arguments) :-
    (   setting(silent(true))
    ->  true
    ;   print_message(informational, format(Format, Arguments))
    ).

summarise :-
    forall(outcome(blocked, test(Name, _), Reason),
           inform("Test ~q is blocked: ~w", [Name, Reason])),
    maplist(count, [passed, failed, blocked, fixme], [Passed, Failed, Blocked, Marked]),
    inform_of(Marked, "marked fixme"),
    inform_of(Blocked, "blocked"),
    inform_of(Failed, "failed"),
    (   Passed + Failed + Blocked =:= 0
    ->  inform("No tests to run", [])
    ;   Failed + Blocked > 0
    ->  inform("~D tests passed", [Passed])
    ;   Passed =:= 1
    ->  inform("test passed", [])
    ;   inform("All ~D tests passed", [Passed])
    ),
    Failed =:= 0.

count(Kind, Count) :-
    aggregate_all(count, outcome(Kind, _, _), Count).

inform_of(Count, What) :-
    (   Count =:= 0
    ->  true
    ;   Count =:= 1
    ->  inform("1 test ~w", [What])
    ;   inform("~D tests ~w", [Count, What])
    ).
