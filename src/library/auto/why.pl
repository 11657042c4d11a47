% Explains why a goal has no answer.
%
% It runs parts of the program again. In a clause whose head matches, it finds
% the longest run of goals that has an answer; the goal after that run is to
% blame. If that is one of the program's own, it asks the same of its clauses.

:- module(why, [why/0, why/1]).

:- meta_predicate why(0).

%!  why
%!  why(:Goal)
%   Explains why Goal has no answer, or why the latest query had none.
why :-
    (   '$failed_query'(Text, Changed)
    ->  term_string(Query, Text, [variable_names(Names)]),
        ( Query = (?- Goal) -> true ; Goal = Query ),
        explain(user:Goal, Names, query(Changed))
    ;   tell_user(none, "No query has failed yet", "", ["Ask why(Goal) about any goal."])
    ).

why(Goal) :-
    explain(Goal, [], goal).

% Asked is `goal`, or query(Changed) for one that has run, and has Changed the clauses or not.
explain(Qualified, Names, Asked) :-
    strip_module(Qualified, Module, Goal),
    must_be(callable, Goal),
    (   lasting_effect(Module, Goal, Possible)
    ->  (   Asked == query(true)
        ->  explain_without_running(Asked, Possible)
        ;   catch(setup_call_cleanup('$rehearse'(true),
                                     explain_quietly(Module, Goal, Names),
                                     '$rehearse'(false)),
                  '$effect'(Effect),
                  (   Effect == []
                  ->  explain_without_running(Asked, Possible)
                  ;   explain_without_running(Asked, Effect)
                  ))
        )
    ;   explain_quietly(Module, Goal, Names)
    ).

explain_without_running(Asked, Effect) :-
    (   Asked = query(_),
        '$witnessed'(Culprit, Where, Callers)
    ->  blame_witnessed(Culprit, Where, Callers)
    ;   format(string(Message), "The search cannot be run again, because it uses ~q", [Effect]),
        tell_user(none, Message, "",
                  ["Ask why(Goal) about a part that reads and changes nothing.",
                   "Under --why, a short query is explained from its one run."])
    ).

explain_quietly(Module, Goal, Names) :-
    with_output_to(string(_), \+ \+ blame_query(Module, Goal, Names)).

blame_query(Module, Goal, Names) :-
    (   setup_call_cleanup('$stop_loops'(true), \+ \+ try(Module, Goal), '$stop_loops'(false))
    ->  tell_user(none, "This goal does not fail", "", [])
    ;   blame_body(Goal, query, in(Module, Names), [])
    ).

% The one way to run the program, so that a rehearsal sees every goal.
try(Module, Goal) :-
    '$observe'(Module:Goal, 0).

tell_user(Where, Message, Label, Lines) :-
    % This throws again any refusal that the program has caught.
    try(user, true),
    '$explain'(Where, Message, Label, Lines).

% --- Whether running it again is safe ---

% Some term in the goal, or in a clause that it could reach, names a predicate that has an effect.
lasting_effect(Module, Goal, Effect) :-
    empty_assoc(Seen),
    effect_among([Module:Goal], Seen, Effect).

effect_among([Module:Term|Terms], Seen0, Effect) :-
    findall(Name/Arity, ( sub_term(Part, Term), name_and_arity(Part, Name, Arity) ), Found),
    sort(Found, Named),
    (   member(Name/Arity, Named),
        has_effect(Name, Least),
        Arity >= Least,
        \+ own_predicate(Module, Name, _)
    ->  Effect = Name
    ;   foldl(add_bodies(Module), Named, Seen0-Terms, Seen-More),
        effect_among(More, Seen, Effect)
    ).

name_and_arity(Term, Name, Arity) :-
    (   atom(Term)
    ->  Name = Term,
        Arity = 0
    ;   compound(Term),
        compound_name_arity(Term, Name, Arity)
    ).

% Of any arity, since a closure may be given more arguments.
add_bodies(Module, Name/_, Seen0-Terms, Seen-More) :-
    (   get_assoc(Module:Name, Seen0, _)
    ->  Seen-More = Seen0-Terms
    ;   put_assoc(Module:Name, Seen0, seen, Seen),
        findall(Home:Body,
                ( own_predicate(Module, Name, Home:Head), clause(Home:Head, Body), Body \== true ),
                More, Terms)
    ).

own_predicate(Module, Name, Home:Head) :-
    current_predicate(Name, Module:Head),
    own_home(Module, Head, Home).

% The program defines this predicate, in the module Home.
own_home(Module, Head, Home) :-
    (   predicate_property(Module:Head, imported_from(Home))
    ->  predicate_property(Home:Head, file(_))
    ;   predicate_property(Module:Head, interpreted),
        Home = Module
    ).

% has_effect(+Name, -Least): with at least this many arguments.
has_effect(Name, 0) :-
    memberchk(Name, [assert, asserta, assertz, retract, retractall, abolish, erase, recorda,
                     recordz, nb_setval, gensym, consult, ensure_loaded, set_prolog_flag, halt,
                     get_char, get_code, get_single_char, read_term, read_line_to_string,
                     read_line_to_codes, readln, random_between, random_member,
                     random_permutation, random_float, random_select, random_subseq, randseq,
                     randset, maybe, set_random, setrand, delete_file, rename_file, copy_file,
                     make_directory, delete_directory, csv_write_file, read_stream_to_codes, told,
                     load_files, reconsult, nb_linkval, nb_delete, setenv, unsetenv, shell]).
has_effect(Name, 1) :-
    memberchk(Name, [read, get, get0, get_byte, skip, see, tell, close, random, set_output, nl]).
has_effect(Name, 2) :-
    memberchk(Name, [write, writeln, writeq, print, put_char, put_byte, read_string, tab,
                     put, put_code, write_canonical, portray_clause]).
has_effect(Name, 3) :-
    memberchk(Name, [open, flag, op, format, write_term]).

% --- Finding the goal that is to blame ---

% Where is `query`, at(Clause, Path), or within(Where) for a goal that another
% made. In is in(Module, Names) for the clause.
% Callers lists the goals that led here, innermost first.
blame_body(Body, Where, In, Callers) :-
    steps(Body, Where, Steps, []),
    In = in(Module, _),
    longest_run(Steps, Module, _, Culprit-At),
    blame_goal(Culprit, At, In, Callers).

steps(Body, Where, Steps, Rest) :-
    (   nonvar(Body),
        Body = (First, Second)
    ->  inside(Where, 1, Left),
        inside(Where, 2, Right),
        steps(First, Left, Steps, Middle),
        steps(Second, Right, Middle, Rest)
    ;   Steps = [Body-Where|Rest]
    ).

inside(query, _, query).
inside(within(Where), _, within(Where)).
inside(at(Clause, Path), Position, at(Clause, [Position|Path])).

% Binds the first answer of the longest run of steps that has one. Next follows that run.
longest_run(Steps, Module, Run, Next) :-
    append(Run, [Next|_], Steps),
    append(Run, [Next], Longer),
    \+ run(Longer, Module),
    !,
    once(run(Run, Module)).

run(Steps, Module) :-
    foldl(conjoined, Steps, true, Goal),
    try(Module, Goal).

conjoined(Goal-_, Before, (Before, Goal)).

blame_goal(Goal, Where, In, Callers) :-
    In = in(Module, _),
    (   branch_taken(Goal, Module, Where, Branch, At)
    ->  blame_body(Branch, At, In, Callers)
    ;   callable(Goal),
        \+ own_home(Module, Goal, _),
        shown(In, Goal, Text),
        inner_goal(Goal, Module, Where, Inner, At)
    ->  blame_body(Inner, At, In, [Where-Text|Callers])
    ;   callable(Goal),
        own_home(Module, Goal, Home),
        length(Callers, Depth),
        Depth < 200
    ->  blame_predicate(Home, Goal, Where, In, Callers)
    ;   findall(Line, built_in_advice(Goal, In, Line), Advice),
        report(Where, "~w fails"-[Goal], "fails here", In, Advice, Callers)
    ).

% For a goal that was seen to fail. It is not run again, and the clauses may have changed since.
blame_witnessed(Module:Goal, Where, Callers) :-
    In = in(Module, []),
    (   own_home(Module, Goal, Home),
        \+ clause(Home:Goal, _)
    ->  findall(Line, mismatch_advice(Home, Goal, Line), Advice),
        report(Where, "No clause matches ~w"-[Goal], "called here", In, Advice, Callers)
    ;   findall(Line, ( \+ lasting_effect(Module, Goal, _), built_in_advice(Goal, In, Line) ), Advice),
        report(Where, "~w fails"-[Goal], "fails here", In, Advice, Callers)
    ).

branch_taken((If -> Then ; Else), Module, Where, Branch, At) :-
    (   try(Module, If)
    ->  Branch = Then,
        inside(Where, 1, Arrow),
        inside(Arrow, 2, At)
    ;   Branch = Else,
        inside(Where, 2, At)
    ).
branch_taken((If -> Then), Module, Where, Branch, At) :-
    ( try(Module, If) -> Branch-Position = Then-2 ; Branch-Position = If-1 ),
    inside(Where, Position, At).

% The goal whose failure makes a built-in fail, with the values that it then had.
inner_goal(once(Goal), _, Where, Goal, At) :-
    inside(Where, 1, At).
inner_goal(forall(Condition, Goal), Module, Where, Goal, At) :-
    try(Module, Condition),
    \+ try(Module, Goal),
    inside(Where, 2, At).
inner_goal((Either ; Or), Module, Where, Goal, At) :-
    maplist(progress(Module), [Either, Or], [First, Second]),
    ( Second > First -> Goal-Position = Or-2 ; First > 0, Goal-Position = Either-1 ),
    inside(Where, Position, At).
inner_goal(phrase(Rule, List), Module, Where, Goal, At) :-
    inner_goal(phrase(Rule, List, []), Module, Where, Goal, At).
inner_goal(phrase(Rule, List, Rest), Module, Where, Goal, within(Where)) :-
    extended(Rule, [List, Rest], Goal),
    own_home(Module, Goal, _).
inner_goal(Call, Module, Where, Goal, within(Where)) :-
    Call =.. [Name, Closure|Arguments],
    (   Name == call
    ->  extended(Closure, Arguments, Goal)
    ;   Name == maplist,
        Arguments = [List|_],
        is_list(List),
        failing_element(Module, Closure, Arguments, Goal)
    ).

% How many goals of a branch succeed.
progress(Module, Branch, Count) :-
    steps(Branch, query, Steps, []),
    findall(Length, ( longest_run(Steps, Module, Run, _), length(Run, Length) ), [Count]).

extended(Closure, Arguments, Goal) :-
    callable(Closure),
    Closure \= _:_,
    Closure =.. Parts,
    append(Parts, Arguments, All),
    Goal =.. All.

failing_element(Module, Closure, Lists, Goal) :-
    maplist(first_and_rest, Lists, Firsts, Rests),
    extended(Closure, Firsts, First),
    (   try(Module, First)
    ->  failing_element(Module, Closure, Rests, Goal)
    ;   Goal = First
    ).

first_and_rest([First|Rest], First, Rest).

blame_predicate(Module, Goal, Where, In, Callers) :-
    findall(Clause, clause(Module:Goal, _, Clause), Matching),
    (   Matching == []
    ->  findall(Line, mismatch_advice(Module, Goal, Line), Advice),
        report(Where, "No clause matches ~w"-[Goal], "called here", In, Advice, Callers)
    ;   unevaluated(Module, Goal, Line)
    ->  report(Where, "~w fails"-[Goal], "called here", In, [Line], Callers)
    ;   attempts(Matching, Module, Goal, Attempts, Skipped),
        shown(In, Goal, Text),
        (   member(Later, Skipped),
            \+ \+ ( clause(Module:Goal, Body, Later), succeeds_soon(Module:Body) )
        ->  last(Attempts, _-Cutting),
            located(head(Later), "this clause would have given an answer.", Line),
            report(head(Cutting), "A cut removed the answer of ~w"-[Goal], "this clause cuts, then fails",
                   In, [Line], Callers)
        ;   % The clause that got furthest, and of those the last.
            keysort(Attempts, Sorted),
            last(Sorted, _-Best),
            '$clause_variable_names'(Best, Goal, Body, Names),
            blame_body(Body, at(Best, []), in(Module, Names), [Where-Text|Callers])
        )
    ).

% The goal would hold if an argument such as 3-1 were its value.
unevaluated(Module, Goal, Line) :-
    Goal =.. [Name|Arguments],
    select(Given, Arguments, Value, Changed),
    arithmetic_value(Given, Value),
    Evaluated =.. [Name|Changed],
    \+ \+ succeeds_soon(Module:Evaluated),
    format(string(Line), "Arguments are not evaluated, and neither is `=`, so ~q is not ~q. Work it out with `is` first.",
           [Given, Value]).

% The program never ran this clause, so it may have effects, raise an error or never end.
succeeds_soon(Module:Goal) :-
    \+ lasting_effect(Module, Goal, _),
    catch(call_with_inference_limit(Module:Goal, 1_000_000, Result), _, fail),
    Result \== inference_limit_exceeded.

% How many goals of each clause succeed, up to the first clause that gets past a cut.
attempts([], _, _, [], []).
attempts([Clause|Clauses], Module, Goal, [Count-Clause|Attempts], Skipped) :-
    findall(Length-Cuts,
            ( clause(Module:Goal, Body, Clause),
              steps(Body, query, Steps, []),
              (   longest_run(Steps, Module, Run, _)
              ->  length(Run, Length),
                  ( member(Step-_, Run), Step == ! -> Cuts = true ; Cuts = false )
              ;   Length-Cuts = 0-true
              )
            ),
            [Count-Cut]),
    (   Cut == true
    ->  Attempts-Skipped = []-Clauses
    ;   attempts(Clauses, Module, Goal, Attempts, Skipped)
    ).

% --- Advice ---

built_in_advice(Goal, In, Line) :-
    (   Goal = (Left == Right),
        ( var(Left) -> Unbound = Left ; var(Right), Unbound = Right )
    ->  shown(In, Unbound, Name),
        format(string(Line), "~w has no value, and `==` only compares. To give it one use `=`, or `is` for arithmetic.",
               [Name])
    ;   Goal = (Left is _),
        arithmetic_value(Left, _)
    ->  Line = "`is` evaluates only its right side. Swap the sides, or compare both with `=:=`."
    ;   ( Goal = member(_, List) ; Goal = memberchk(_, List) ),
        atomic(List),
        List \== []
    ->  format(string(Line), "The second argument must be the list, and ~q is not one.", [List])
    ;   Goal = append(List, _, _),
        nonvar(List),
        List \= [],
        List \= [_|_]
    ->  shown(In, List, Text),
        format(string(Line), "append/3 joins lists, and ~w is not one. For a list of one element, write [X].", [Text])
    ;   Goal =.. [Name, _, Search, _],
        memberchk(Name, [bagof, setof]),
        In = in(Module, _),
        \+ try(Module, bagof(true, Search, _))
    ->  format(string(Line), "Its goal has no answer, and then ~w/3 fails. findall/3 would give [].", [Name])
    ;   Goal = (Left = Right),
        look_alike(Left, Right, Line)
    ->  true
    ;   ( Goal = (Left = Right) ; Goal = (Left == Right) ),
        ( Number-Sum = Left-Right ; Number-Sum = Right-Left ),
        number(Number),
        arithmetic_value(Sum, Value)
    ->  functor(Goal, Sign, _),
        format(string(Line), "`~w` does not evaluate: ~q stays a term. Use `is` or `=:=` for its value, ~q.",
               [Sign, Sum, Value])
    ;   Goal = (Left = Right),
        atomic(Left),
        atomic(Right)
    ->  Line = "Both sides have a value already, so `=` compares them. A variable cannot be given a second value."
    ;   Goal =.. [Name, Left, Right],
        memberchk(Name, [<, >, =<, >=, =:=, =\=]),
        ( arithmetic_value(Left, _) ; arithmetic_value(Right, _) )
    ->  LeftValue is Left,
        RightValue is Right,
        format(string(Line), "The left side is ~q, and the right is ~q.", [LeftValue, RightValue])
    ;   Goal = (Left is Right)
    ->  Value is Right,
        format(string(Line), "The right side is ~q, but the left is already ~q.", [Value, Left])
    ;   ( Goal = (\+ Negated) ; Goal = not(Negated) ; Goal = (A \= B), Negated = (A = B) ),
        In = in(_, Names),
        term_variables(Negated, Variables),
        member(Variable, Variables),
        member(Name = Named, Names),
        Named == Variable,
        \+ sub_atom(Name, 0, _, _, '_')
    ->  format(string(Line),
               "~w is still unbound, so this asks that no value at all fits. Move it after the goal that gives ~w a value.",
               [Name, Name])
    ).

arithmetic_value(Term, Value) :-
    compound(Term),
    \+ is_list(Term),
    \+ lasting_effect(system, Term, _),
    catch(Value is Term, error(_, _), fail).

% Two terms that read the same, and are of different kinds.
look_alike(One, Other, Line) :-
    atomic(One),
    atomic(Other),
    ( number(One), number(Other) -> One =:= Other ; atom_string(One, Text), atom_string(Other, Text) ),
    maplist(kind, [One, Other], [Kind, OtherKind]),
    Kind \== OtherKind,
    format(string(Line), "~q is ~w and ~q is ~w, so they do not match.", [One, Kind, Other, OtherKind]).

kind(Term, Kind) :-
    member(Test-Kind, [integer-"an integer", float-"a float", string-"a string", atom-"an atom"]),
    call(Test, Term),
    !.

mismatch_advice(Module, Goal, Line) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    findall(Head-Clause, clause(Module:Head, _, Clause), Heads),
    (   Heads == []
    ->  format(string(Line), "~q has no clauses at the moment.", [Name/Arity])
    ;   once(likely_fix(Goal, Heads, Line))
    ;   limit(5, member(_-Clause, Heads)),
        '$clause_variable_names'(Clause, Own, _, Names),
        difference(Goal, Own, Names, Text),
        located(head(Clause), Text, Line)
    ;   length(Heads, Count),
        Count > 5,
        format(string(Line), "None of its ~D clauses matches.", [Count])
    ).

% An argument that no clause at all accepts.
likely_fix(Goal, Heads, Line) :-
    compound(Goal),
    arg(Position, Goal, Given),
    findall(Own, ( member(Head-_, Heads), arg(Position, Head, Own) ), Accepted),
    \+ memberchk(Given, Accepted),
    (   Given == [],
        memberchk([_|_], Accepted)
    ->  format(string(Line), "No clause takes the empty list as argument ~d. Is a base case missing?", [Position])
    ;   '$nearest'(Given, Accepted, Meant)
    ->  format(string(Line), "No clause has ~q as argument ~d. Did you mean ~q?", [Given, Position, Meant])
    ;   arithmetic_value(Given, Value),
        memberchk(Value, Accepted)
    ->  format(string(Line), "Arguments are not evaluated, so ~q is not ~q. Work it out with `is` first.", [Given, Value])
    ;   member(Own, Accepted),
        look_alike(Given, Own, Line)
    ->  true
    ;   is_list(Given),
        member(Own, Accepted),
        subsumes_term([_, _], Own),
        Own = [_, Second],
        var(Second)
    ->  Line = "[H, T] is a list of exactly two elements. For a first element and the rest, write [H|T]."
    ;   number(Given),
        member(Own, Accepted),
        compound(Own),
        compound_name_arity(Own, Sign, 2),
        memberchk(Sign, [+, -, *, /])
    ->  Line = "Arithmetic in a head is not evaluated. Put a variable there, and work it out with `is` in the body."
    ).

difference(Goal, Head, Names, Text) :-
    (   arg(Position, Goal, Given),
        arg(Position, Head, Own),
        Given \= Own
    ->  maplist(shown(in(_, Names), 999), [Own, Given], [OwnText, GivenText]),
        format(string(Text), "argument ~d is ~w here, not ~w.", [Position, OwnText, GivenText])
    ;   shown(in(_, Names), Head, HeadText),
        format(string(Text), "the arguments of ~w cannot all match at once.", [HeadText])
    ).

% --- Putting it into words ---

report(Where, Format-[Goal], Label, In, Advice, Callers) :-
    shown(In, Goal, Text),
    format(string(Message), Format, [Text]),
    findall(Line,
            ( limit(4, member(At-Caller, Callers)),
              format(string(Words), "while trying ~w", [Caller]),
              located(At, Words, Line)
            ),
            Trail),
    append(Advice, Trail, Lines),
    tell_user(Where, Message, Label, Lines).

located(Where, Text, Line) :-
    (   '$where'(Where, Place)
    ->  format(string(Line), "~w: ~w", [Place, Text])
    ;   Line = Text
    ).

% A term with its present values, and the source's names for what is still unbound.
shown(In, Term, Text) :-
    shown(In, 1200, Term, Text).

shown(in(_, Names), Priority, Term, Text) :-
    copy_term_nat(Term-Names, Copy-CopiedNames),
    maplist(name_variable, CopiedNames),
    term_variables(Copy, Unnamed),
    maplist(=('$VAR'('_')), Unnamed),
    format(string(Text), "~W",
           [Copy, [quoted(true), numbervars(true), spacing(next_argument), max_depth(10), priority(Priority)]]).

name_variable(Name = Variable) :-
    ignore(Variable = '$VAR'(Name)).
