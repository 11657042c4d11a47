% Builds the textbook tree of a search, for sld_tree/2.
%
% A resolvent is a list of goal(Module, Goal, Node). Node is the one whose clause the
% goal comes from, and so is as far back as a cut reaches. Each branch is drawn and
% then fails. When all that follows a cut has been drawn, it throws '$cut'(Node).

:- module('$sld', ['$sld_tree'/2]).

'$sld_tree'(Qualified, Options) :-
    strip_module(Qualified, Module, Goal),
    '$begin_sld'(Qualified, Options, Names),
    goals(Goal, Module, root, [], Goals),
    catch(\+ solve(Goals, root, at(1, Names, Names)), Ball, true),
    '$draw_tree'(Options),
    (   ( var(Ball) ; Ball == '$tree_is_full' ; Ball == '$cut'(root) )
    ->  true
    ;   '$rethrow'(Ball)
    ).

goals(Body, Module, Node, Rest, Goals) :-
    (   Body == true
    ->  Goals = Rest
    ;   nonvar(Body),
        Body = (First, Second)
    ->  goals(Second, Module, Node, Rest, Later),
        goals(First, Module, Node, Later, Goals)
    ;   Goals = [goal(Module, Body, Node)|Rest]
    ).

% At is at(Depth, Names, Asked): the names of all the variables, and those of the query.
solve([], Parent, at(_, Names, Asked)) :-
    bindings(Asked, Names, Bindings),
    ( Bindings == "" -> Text = "true" ; Text = Bindings ),
    '$add_node'(Parent, success, Text, _),
    fail.
solve([First|Rest], Parent, At) :-
    At = at(_, Names, _),
    maplist(shown(Names), [First|Rest], Texts),
    joined(Texts, Text),
    '$add_node'(Parent, goal, Text, Node),
    (   resolve(First, Rest, Node, At)
    ;   '$fail_if_leaf'(Node),
        fail
    ).

resolve(goal(Module, Goal, From), Rest, Node, At) :-
    must_be(callable, Goal),
    (   Goal == !
    ->  \+ solve(Rest, Node, At),
        throw('$cut'(From))
    ;   Goal = (If ; Else),
        \+ subsumes_term((_ *-> _), If)
    ->  branches(If, Else, goal(Module, From, Rest), Node, At)
    ;   Goal = (_ -> _)
    ->  branches(Goal, fail, goal(Module, From, Rest), Node, At)
    ;   '$own_home'(Module, Goal, Home),
        \+ predicate_property(Home:Goal, tabled)
    ->  findall(Clause, clause(Home:Goal, _, Clause), Clauses),
        try_clauses(Clauses, Home:Goal, Rest, Node, At)
    ;   step(Module:Goal, "", [], Node, At, Step, Next),
        solve(Rest, Step, Next)
    ).

branches(Left, Right, goal(Module, From, Rest), Node, At) :-
    (   subsumes_term((_ -> _), Left)
    ->  Left = (If -> Then),
        (   step(Module:If, "then", [], Node, At, Step, Next)
        ->  Body = Then
        ;   step(true, "else", [], Node, At, Step, Next),
            Body = Right
        )
    ;   member(Body, [Left, Right]),
        Step-Next = Node-At
    ),
    goals(Body, Module, From, Rest, Goals),
    solve(Goals, Step, Next).

try_clauses([Clause|Clauses], Goal, Rest, Node, At) :-
    catch(\+ try_clause(Clause, Goal, Rest, Node, At), '$cut'(To), true),
    (   var(To)
    ->  try_clauses(Clauses, Goal, Rest, Node, At)
    ;   forall(( limit(3, member(Pruned, Clauses)), '$clause_line'(Pruned, Line) ),
               ( string_concat("pruned: ", Line, Text), '$add_node'(Node, pruned, Text, _) )),
        To \== Node,
        throw('$cut'(To))
    ).

try_clause(Clause, Module:Goal, Rest, Node, At) :-
    At = at(Depth, _, _),
    '$clause_variable_names'(Clause, Head, Body, Own),
    maplist(renamed(Depth), Own, New),
    '$clause_line'(Clause, Line),
    step(Goal = Head, Line, New, Node, At, Step, Next),
    goals(Body, Module, Node, Rest, Goals),
    solve(Goals, Step, Next).

renamed(Depth, Name = Variable, New = Variable) :-
    atomic_list_concat([Name, Depth], '_', New).

% Runs Goal, and draws an edge with what it has bound. New names the variables of a clause.
step(Goal, Label, New, Node, at(Depth, Known, Asked), Step, at(Deeper, Left, Asked)) :-
    append(Known, New, Names),
    call(Goal),
    bindings(Names, Names, Bindings),
    include(is_free(Names), Names, Left),
    Deeper is Depth + 1,
    exclude(==(""), [Label, Bindings], Parts),
    (   Parts == []
    ->  Step = Node
    ;   atomic_list_concat(Parts, ': ', Text),
        '$add_node'(Node, step, Text, Step)
    ).

% Of the names that a variable has, the first is the one that it keeps.
is_free(Names, Name = Value) :-
    var(Value),
    once(( member(First = Same, Names), Same == Value )),
    First == Name.

bindings(Variables, Names, Text) :-
    exclude(is_free(Names), Variables, Bound),
    maplist(binding(Names), Bound, Texts),
    joined(Texts, Text).

binding(Names, Name = Value, Text) :-
    '$shown'(in(_, Names), 699, Value, Shown),
    format(string(Text), "~w = ~w", [Name, Shown]).

shown(Names, goal(_, Goal, _), Text) :-
    '$shown'(in(_, Names), 999, Goal, Text).

joined(Texts, Text) :-
    atomic_list_concat(Texts, ', ', Atom),
    atom_string(Atom, Text).
