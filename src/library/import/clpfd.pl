% Constraints over integers. The solver is native: this file gives its
% constraints their names, and builds a few more out of them.

:- module(clpfd,
          [ op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==),
            op(740, yfx, #\/), op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
            op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<),
            op(700, xfx, #=), op(700, xfx, #\=), op(700, xfx, in), op(700, xfx, ins),
            op(700, xfx, in_set), op(450, xfx, ..),
            (#=)/2, (#\=)/2, (#<)/2, (#=<)/2, (#>)/2, (#>=)/2, (in)/2, (ins)/2,
            (#\)/1, (#\)/2, (#/\)/2, (#\/)/2, (#==>)/2, (#<==)/2, (#<==>)/2,
            all_different/1, all_distinct/1, sum/3, scalar_product/4, element/3,
            tuples_in/2, global_cardinality/2, global_cardinality/3, circuit/1,
            cumulative/1, cumulative/2, serialized/2, disjoint2/1, automaton/3,
            automaton/8, lex_chain/1, chain/2, zcompare/3, transpose/2,
            label/1, indomain/1, labeling/2,
            fd_var/1, fd_inf/2, fd_sup/2, fd_size/2, fd_dom/2, fd_degree/2, fd_set/2,
            (in_set)/2, is_fdset/1, empty_fdset/1, empty_interval/2, fdset_parts/4,
            fdset_interval/3, fdset_singleton/2, fdset_min/2, fdset_max/2, fdset_size/2,
            list_to_fdset/2, fdset_to_list/2, range_to_fdset/2, fdset_to_range/2,
            fdset_add_element/3, fdset_del_element/3, fdset_member/2, fdset_eq/2,
            fdset_subset/2, fdset_disjoint/2, fdset_intersect/2, fdset_intersection/3,
            fdset_subtract/3, fdset_union/2, fdset_union/3, fdset_complement/2
          ]).

attr_unify_hook(Attribute, Value) :- '$fd_unify'(Attribute, Value).

attribute_goals(Var, Goals, Tail) :- '$fd_residuals'(Var, Goals, Tail).

%!  #=(?X, ?Y)
%   The integer expressions X and Y are equal.
X #= Y :- '$fd_post'(X #= Y).

%!  #\=(?X, ?Y)
%   The integer expressions X and Y differ.
X #\= Y :- '$fd_post'(X #\= Y).

%!  #<(?X, ?Y)
%   The integer expression X is less than Y.
X #< Y :- '$fd_post'(X #< Y).

%!  #=<(?X, ?Y)
%   The integer expression X is at most Y.
X #=< Y :- '$fd_post'(X #=< Y).

%!  #>(?X, ?Y)
%   The integer expression X is greater than Y.
X #> Y :- '$fd_post'(X #> Y).

%!  #>=(?X, ?Y)
%   The integer expression X is at least Y.
X #>= Y :- '$fd_post'(X #>= Y).

%!  in(?X, +Domain)
%   X is in Domain, such as 1..9, 0..sup or 1\/3\/5..7.
X in Domain :- '$fd_post'(X in Domain).

%!  ins(+Xs, +Domain)
%   Each of Xs is in Domain.
Xs ins Domain :- '$fd_post'(Xs ins Domain).

%!  #\(+P)
%   The constraint P does not hold.
#\ P :- '$fd_post'(#\ P).

%!  #\(+P, +Q)
%   Exactly one of P and Q holds.
P #\ Q :- '$fd_post'(P #\ Q).

%!  #/\(+P, +Q)
%   P and Q both hold.
P #/\ Q :- '$fd_post'(P #/\ Q).

%!  #\/(+P, +Q)
%   P or Q holds, or both.
P #\/ Q :- '$fd_post'(P #\/ Q).

%!  #==>(+P, +Q)
%   Q holds if P does.
P #==> Q :- '$fd_post'(P #==> Q).

%!  #<==(+P, +Q)
%   P holds if Q does.
P #<== Q :- '$fd_post'(P #<== Q).

%!  #<==>(+P, +Q)
%   P and Q both hold or both fail. A variable stands for a truth value, 0 or 1.
P #<==> Q :- '$fd_post'(P #<==> Q).

%!  all_different(+Xs)
%   No two of Xs are equal.
all_different(Xs) :- '$fd_post'(all_different(Xs)).

%!  all_distinct(+Xs)
%   No two of Xs are equal. It works harder than all_different/1 to narrow them.
all_distinct(Xs) :- '$fd_post'(all_distinct(Xs)).

%!  sum(+Xs, +Comparison, ?Expression)
%   The sum of Xs compares so with Expression, as in sum(Xs, #=, 10).
sum(Xs, Comparison, Expression) :- '$fd_post'(sum(Xs, Comparison, Expression)).

%!  scalar_product(+Weights, +Xs, +Comparison, ?Expression)
%   The sum of each weight times its element of Xs compares so with Expression.
scalar_product(Weights, Xs, Comparison, Expression) :-
    '$fd_post'(scalar_product(Weights, Xs, Comparison, Expression)).

%!  element(?Index, +Xs, ?X)
%   X is at Index in Xs, counting from 1.
element(Index, Xs, X) :- '$fd_post'(element(Index, Xs, X)).

%!  tuples_in(+Tuples, +Rows)
%   Each of Tuples is one of Rows, which are lists of integers.
tuples_in(Tuples, Rows) :- '$fd_post'(tuples_in(Tuples, Rows)).

%!  circuit(+Successors)
%   Following Successors from position to position visits them all in one cycle.
circuit(Successors) :- '$fd_post'(circuit(Successors)).

%!  lex_chain(+Lists)
%   Lists are in dictionary order.
lex_chain(Lists) :- '$fd_post'(lex_chain(Lists)).

%!  serialized(+Starts, +Durations)
%   Tasks with these starts and durations do not overlap.
serialized(Starts, Durations) :- '$fd_post'(serialized(Starts, Durations)).

%!  zcompare(?Order, ?X, ?Y)
%   Order is <, = or >, as the integer X compares with Y.
zcompare(Order, X, Y) :-
    (   integer(X), integer(Y)
    ->  compare(Actual, X, Y),
        Order = Actual
    ;   '$fd_post'(zcompare(Order, X, Y))
    ).

%!  chain(+Xs, +Comparison)
%   Each of Xs compares so with the next.
chain(Xs, Comparison) :-
    must_be(list, Xs),
    must_be(nonvar, Comparison),
    (   memberchk(Comparison, [#=, #<, #=<, #>, #>=])
    ->  maplist(fd_inf, Xs, _),
        links(Xs, Comparison)
    ;   domain_error(chain_relation, Comparison)
    ).

links(Xs, Comparison) :-
    (   Xs = [X, Y|Rest]
    ->  call(Comparison, X, Y),
        links([Y|Rest], Comparison)
    ;   true
    ).

%!  global_cardinality(+Xs, +Counts)
%   Counts has a pair Key-Count for each value in Xs, which says how often it occurs.
global_cardinality(Xs, Counts) :- '$fd_post'(global_cardinality(Xs, Counts, full)).

%!  global_cardinality(+Xs, +Counts, +Options)
%   The same, with the options consistency(value) and cost(Total, Matrix).
global_cardinality(Xs, Counts, Options) :-
    must_be(list, Options),
    (   memberchk(consistency(Strength), Options) -> true ; Strength = full ),
    '$fd_post'(global_cardinality(Xs, Counts, Strength)),
    (   memberchk(cost(Total, Matrix), Options)
    ->  pairs_keys(Counts, Keys),
        maplist(key_cost(Keys), Xs, Matrix, Costs),
        sum(Costs, #=, Total)
    ;   true
    ).

key_cost(Keys, X, Row, Cost) :-
    element(Index, Keys, X),
    element(Index, Row, Cost).

%!  cumulative(+Tasks)
%   Like cumulative/2 with a limit of 1.
cumulative(Tasks) :- cumulative(Tasks, []).

%!  cumulative(+Tasks, +Options)
%   Tasks, each task(Start, Duration, End, Usage, Name), never use more than limit(L) at once.
cumulative(Tasks, Options) :-
    must_be(list, Tasks),
    must_be(list, Options),
    (   Options = [] -> Limit = 1
    ;   Options = [limit(Limit)] -> must_be(integer, Limit)
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ),
    maplist(task, Tasks),
    '$fd_post'(cumulative(Tasks, Limit)).

task(task(Start, Duration, End, Usage, _)) :-
    Duration #> 0,
    Usage #>= 0,
    Start + Duration #= End,
    '$fd_check_labeling'([], [Start, End]).

%!  disjoint2(+Rectangles)
%   No two of Rectangles overlap. Each is a term such as r(X, Width, Y, Height).
disjoint2(Rectangles) :-
    must_be(list, Rectangles),
    foldl(clear_of_all, Rectangles, [], _).

clear_of_all(Rectangle, Earlier, [(X-Width)/(Y-Height)|Earlier]) :-
    Rectangle =.. [_, X, Width, Y, Height],
    maplist(clear_of((X-Width)/(Y-Height)), Earlier).

clear_of(Across1/Down1, Across2/Down2) :-
    clear_if_level(Across1, Across2, Down1, Down2),
    clear_if_level(Down1, Down2, Across1, Across2).

clear_if_level(A-LengthA, B-LengthB, C-LengthC, D-LengthD) :-
    A #=< B #/\ B #< A + LengthA #\/ B #=< A #/\ A #< B + LengthB
    #==> C + LengthC #=< D #\/ D + LengthD #=< C.

%!  automaton(+Symbols, +Nodes, +Arcs)
%   Symbols spell a path along Arcs, each arc(From, Symbol, To), from a source(Node) to a sink(Node).
automaton(Symbols, Nodes, Arcs) :- automaton(_, _, Symbols, Nodes, Arcs, [], [], _).

%!  automaton(+Items, ?Template, +Symbols, +Nodes, +Arcs, +Counters, +Initial, ?Final)
%   The same with counters, whose new values an arc lists as its fourth argument.
automaton(Items, Template, Symbols, Nodes, Arcs, Counters, Initial, Final) :-
    maplist(must_be(list), [Symbols, Nodes, Arcs, Counters, Initial]),
    (   var(Items) -> Items = Symbols ; true ),
    findall(Node, ( member(Arc, Arcs), member(At, [1, 3]), arg(At, Arc, Node)
                  ; member(End, Nodes), arg(1, End, Node) ), Mentioned),
    list_to_set(Mentioned, States),
    foldl(arc_row(States, Counters), Arcs, Rows, Updates, 1, _),
    state_among(source, Nodes, States, First),
    foldl(move(Rows, Template-Counters-Updates), Symbols, Items, First-Initial, Last-Final),
    state_among(sink, Nodes, States, Last).

arc_row(States, Counters, Arc, [Source, Symbol, Target|Tag], Update, Number, Next) :-
    (   Arc = arc(From, Symbol, To) -> Update = Counters ; Arc = arc(From, Symbol, To, Update) ),
    (   Counters == [] -> Tag = [] ; Tag = [Number] ),
    once(nth0(Source, States, From)),
    once(nth0(Target, States, To)),
    Next is Number + 1.

state_among(Kind, Nodes, States, State) :-
    findall([Number], (member(End, Nodes), End =.. [Kind, Node], nth0(Number, States, Node)), Rows),
    tuples_in([[State]], Rows).

move(Rows, Rules, Symbol, Item, From-Before, To-After) :-
    (   Before == []
    ->  After = [],
        tuples_in([[From, Symbol, To]], Rows)
    ;   tuples_in([[From, Symbol, To, Taken]], Rows),
        rules_for_step(Rules, Item-Before-Updates),
        transpose(Updates, Candidates),
        maplist(count(Taken), Candidates, After)
    ).

% Only the template and the counters are renamed: other variables are the caller's.
rules_for_step(Rules, Instance) :-
    Rules = Renamed-_,
    term_variables(Renamed, Local),
    term_variables(Rules, All),
    append(Local, Outer, All),
    copy_term_nat(Outer-Rules, Outer-Instance).

count(Taken, Expressions, Counter) :-
    maplist(#=, Values, Expressions),
    element(Taken, Values, Counter).

%!  transpose(+Rows, ?Columns)
%   Columns are the columns of the matrix Rows.
transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [First|_]
    ->  maplist(same_length(First), Rows),
        foldl(column, First, Columns, Rows, _)
    ;   Columns = []
    ).

column(_, Column, Rows, Rests) :- maplist(head_tail, Rows, Column, Rests).
head_tail([Head|Tail], Head, Tail).

%!  indomain(?X)
%   X takes each value of its domain, from the least.
indomain(X) :- label([X]).

%!  label(+Xs)
%   Xs take each combination of values that the constraints allow.
label(Xs) :-
    '$fd_check_labeling'([], Xs),
    '$fd_label'([], Xs, none).

%!  labeling(+Options, +Xs)
%   Like label/1, with options such as ff, down, bisect, min(Expression) and max(Expression).
labeling(Options, Xs) :-
    '$fd_check_labeling'(Options, Xs),
    optimise(Options, Options, Xs).

% Each objective takes its best value first, and then the best of the others.
optimise([], Options, Xs) :-
    '$fd_label'(Options, Xs, none).
optimise([Option|Later], Options, Xs) :-
    (   Option = min(Cost) -> cheapest_first(Cost, Later, Options, Xs)
    ;   Option = max(Gain) -> cheapest_first(-Gain, Later, Options, Xs)
    ;   optimise(Later, Options, Xs),
        (   Option = upto_in(Count)
        ->  term_variables(Xs, Free),
            foldl(times_size, Free, 1, Count)
        ;   true
        )
    ).

times_size(X, Count0, Count) :- fd_size(X, Size), Count is Count0 * Size.

cheapest_first(Expression, Later, Options, Xs) :-
    Cost #= Expression,
    each_cost(Cost, Options, Xs),
    optimise(Later, Options, Xs).

each_cost(Cost, Options, Xs) :-
    Limit = below(Cost, none),
    forall(search(Options, Xs, Limit), (must_be(integer, Cost), nb_setarg(2, Limit, Cost))),
    arg(2, Limit, Best),
    integer(Best),
    (   Cost = Best
    ;   Cost #> Best,
        each_cost(Cost, Options, Xs)
    ).

search(Options, Xs, Limit) :- '$fd_label'(Options, Xs, Limit).

%!  fd_var(@X)
%   X is a variable that has been constrained.
fd_var(X) :- get_attr(X, clpfd, _).

%!  fd_inf(?X, -Least)
%   Least is the lower bound of X, or inf.
fd_inf(X, Least) :- '$fd_reflect'(inf, X, Least).

%!  fd_sup(?X, -Greatest)
%   Greatest is the upper bound of X, or sup.
fd_sup(X, Greatest) :- '$fd_reflect'(sup, X, Greatest).

%!  fd_size(?X, -Size)
%   X has Size values left, or sup if they have no end.
fd_size(X, Size) :- '$fd_reflect'(size, X, Size).

%!  fd_dom(?X, -Domain)
%   Domain is the values that X has left.
fd_dom(X, Domain) :- '$fd_reflect'(dom, X, Domain).

%!  fd_degree(?X, -Count)
%   X has been put in Count constraints.
fd_degree(X, Count) :- '$fd_reflect'(degree, X, Count).

%!  fd_set(?X, -Set)
%   Set is the values that X has left, as an FD set.
fd_set(X, Set) :- '$fd_reflect'(set, X, Set).

%!  in_set(?X, +Set)
%   X is in the FD set.
X in_set Set :-
    (   var(Set) -> fd_set(X, Set) ; true ),
    fdset_to_range(Set, Range),
    X in Range.

%!  range_to_fdset(+Domain, -Set)
%   Set is the FD set of a domain.
range_to_fdset(Domain, Set) :- '$fd_range_set'(Domain, Set).

%!  fdset_to_range(+Set, -Domain)
%   Domain is the domain of an FD set.
fdset_to_range(Set, Domain) :- '$fd_set_range'(Set, Domain).

%!  is_fdset(@Set)
%   Set is an FD set.
is_fdset(Set) :- fdset_to_range(Set, _).

%!  empty_fdset(?Set)
%   Set is the empty FD set.
empty_fdset(empty).

%!  empty_interval(+Low, +High)
%   No integer lies from Low to High.
empty_interval(Low, High) :-
    (   ( Low == sup ; High == inf ) -> true ; range_to_fdset(Low..High, empty) ).

%!  fdset_interval(?Set, ?Low, ?High)
%   Set is the integers from Low to High, and is not empty.
fdset_interval(Set, Low, High) :- fdset_parts(Set, Low, High, empty).

%!  fdset_singleton(?Set, ?X)
%   X is the only member of Set.
fdset_singleton(Set, X) :- fdset_interval(Set, X, X).

%!  fdset_parts(?Set, ?Low, ?High, ?Rest)
%   The first interval of Set runs from Low to High, and Rest is the others.
fdset_parts(Set, Low, High, Rest) :-
    (   var(Set)
    ->  ground(Low-High),
        \+ empty_interval(Low, High),
        fdset_to_range(Rest, Others),
        range_to_fdset(Low..High \/ Others, Set)
    ;   true
    ),
    fdset_to_range(Set, Range),
    Range \== 1..0,
    first_interval(Range, Low, High),
    range_to_fdset(\ (\Range \/ Low..High), Rest).

first_interval(Range, Low, High) :-
    (   Range = Left \/ _ -> first_interval(Left, Low, High)
    ;   integer(Range) -> Low = Range, High = Range
    ;   Range = Low..High
    ).

%!  fdset_min(+Set, -Least)
%   Least is the lower bound of an FD set that is not empty.
fdset_min(Set, Least) :- measure(inf, Set, Least).

%!  fdset_max(+Set, -Greatest)
%   Greatest is the upper bound of an FD set that is not empty.
fdset_max(Set, Greatest) :- measure(sup, Set, Greatest).

%!  fdset_size(+Set, -Size)
%   Set has Size members, or sup if they have no end.
fdset_size(Set, Size) :- ( Set == empty -> Size = 0 ; measure(size, Set, Size) ).

measure(Property, Set, Value) :-
    findall(Found, (X in_set Set, '$fd_reflect'(Property, X, Found)), [Value]).

%!  list_to_fdset(+Integers, -Set)
%   Set is the FD set of a list.
list_to_fdset(Integers, Set) :-
    must_be(list(integer), Integers),
    foldl(joined, Integers, 1..0, Range),
    range_to_fdset(Range, Set).

joined(Part, Range, Range \/ Part).

%!  fdset_to_list(+Set, -Integers)
%   Integers are the members of a finite FD set, in order.
fdset_to_list(Set, Integers) :-
    fdset_size(Set, Size),
    integer(Size),
    findall(X, fdset_member(X, Set), Integers).

%!  fdset_member(?X, +Set)
%   X is a member of Set, which must be finite if X is unbound.
fdset_member(X, Set) :-
    (   var(X) -> fdset_size(Set, Size), integer(Size) ; integer(X) ),
    Member in_set Set,
    (   var(X) -> indomain(Member) ; true ),
    X = Member.

%!  fdset_add_element(+Set0, +X, -Set)
%   Set is Set0 with X.
fdset_add_element(Set0, X, Set) :- integer(X), combine(Set0, A, empty, _, A \/ X, Set).

%!  fdset_del_element(+Set0, +X, -Set)
%   Set is Set0 without X.
fdset_del_element(Set0, X, Set) :- integer(X), combine(Set0, A, empty, _, \ (\A \/ X), Set).

%!  fdset_complement(+Set, -Others)
%   Others is the integers that are not in Set.
fdset_complement(Set, Others) :- combine(Set, A, empty, _, \A, Others).

%!  fdset_union(+Set1, +Set2, -Union)
%   Union is the members of either FD set.
fdset_union(Set1, Set2, Union) :- combine(Set1, A, Set2, B, A \/ B, Union).

%!  fdset_union(+Sets, -Union)
%   Union is the members of any of Sets.
fdset_union(Sets, Union) :- foldl(fdset_union, Sets, empty, Union).

%!  fdset_intersection(+Set1, +Set2, -Common)
%   Common is the members of both FD sets.
fdset_intersection(Set1, Set2, Common) :- combine(Set1, A, Set2, B, \ (\A \/ \B), Common).

%!  fdset_subtract(+Set1, +Set2, -Rest)
%   Rest is the members of Set1 that are not in Set2.
fdset_subtract(Set1, Set2, Rest) :- combine(Set1, A, Set2, B, \ (\A \/ B), Rest).

combine(Set1, Range1, Set2, Range2, Range, Set) :-
    fdset_to_range(Set1, Range1),
    fdset_to_range(Set2, Range2),
    range_to_fdset(Range, Set).

%!  fdset_eq(+Set1, +Set2)
%   The two FD sets have the same members.
fdset_eq(Set1, Set2) :- fdset_to_range(Set1, Range), fdset_to_range(Set2, Range).

%!  fdset_subset(+Set1, +Set2)
%   Each member of Set1 is in Set2.
fdset_subset(Set1, Set2) :- fdset_subtract(Set1, Set2, empty).

%!  fdset_disjoint(+Set1, +Set2)
%   The two FD sets have no member in common.
fdset_disjoint(Set1, Set2) :- fdset_intersection(Set1, Set2, empty).

%!  fdset_intersect(+Set1, +Set2)
%   The two FD sets have a member in common.
fdset_intersect(Set1, Set2) :- fdset_intersection(Set1, Set2, Common), Common \== empty.
