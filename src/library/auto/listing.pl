% Printing clauses as source text: a goal to a line, control constructs in
% columns, and goals that are too long with an argument to a line.
%
% The layout predicates take the column that the output is already at, and
% `Out`, which is out(Stream, WriteOptions).

:- module(prolog_listing,
          [ listing/0, listing/1, listing/2, vm_list/1,
            portray_clause/1, portray_clause/2, portray_clause/3
          ]).

:- meta_predicate
    vm_list(:),
    listing(:),
    listing(:, +),
    portray_clause(+, +, :).

%!  listing
%   Prints every predicate of the program.
listing :-
    forall(defined_in(user, _, _, Head), list_predicate(user:Head, user, [])).

%!  listing(:What)
%!  listing(:What, +Options)
%   Prints the clauses of a predicate.
%   What is Name, Name/Arity, Name//Arity, a head to match, or a list of these.
%   The option variable_names(generated) names variables A, B and so on.
listing(What) :-
    listing(What, []).

listing(What, Options) :-
    strip_module(What, Module, Spec),
    (   is_list(Spec)
    ->  forall(member(One, Spec), listing(Module:One, Options))
    ;   subsumes_term(_:_, Spec)        % the module is unbound
    ->  Spec = _:Plain,
        listing(Module:Plain, Options)
    ;   wanted(Spec, Name, Arity, Head),
        findall(Home:Head, visible(Module, Name, Arity, Home:Head), Found),
        (   Found == []
        ->  existence_error(procedure, Spec)
        ;   forall(member(Pred, Found), list_predicate(Pred, Module, Options))
        )
    ).

%!  vm_list(:What)
%   Writes the instructions that a predicate is compiled to. What is Name or Name/Arity.
vm_list(What) :-
    strip_module(What, Module, Spec),
    must_be(nonvar, Spec),
    wanted(Spec, Name, Arity, Head),
    findall(Home:Head, visible(Module, Name, Arity, Home:Head), Found),
    (   Found == []
    ->  existence_error(procedure, Spec)
    ;   forall(member(Predicate, Found), '$vm_list'(Predicate))
    ).

wanted(Spec, Name, Arity, Head) :-
    (   var(Spec)
    ->  true
    ;   Spec = Name/Arity
    ->  true
    ;   Spec = Name//Written
    ->  (   var(Written)
        ->  true
        ;   Arity is Written + 2
        )
    ;   atom(Spec)
    ->  Name = Spec
    ;   compound(Spec)
    ->  Head = Spec,
        functor(Head, Name, Arity)
    ;   type_error(predicate_indicator, Spec)
    ).

% The module's own predicates come first. Only a name it does not define is
% looked for among those that it imports.
visible(Module, Name, Arity, Home:Head) :-
    (   defined_in(Module, Name, Arity, Head)
    *-> Home = Module
    ;   atom(Name),
        (   integer(Arity)
        ->  true
        ;   between(0, 10, Arity)
        ),
        functor(Head, Name, Arity),
        predicate_property(Module:Head, defined),
        (   predicate_property(Module:Head, imported_from(Home))
        ->  true
        ;   Home = Module
        )
    ).

defined_in(Module, Name, Arity, Head) :-
    findall(Name/Arity, own_predicate(Module, Name, Arity), Found),
    sort(Found, Sorted),
    member(Name/Arity, Sorted),
    functor(Head, Name, Arity).

own_predicate(Module, Name, Arity) :-
    current_predicate(Name, Module:Head),
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, imported_from(_)),
    \+ predicate_property(Module:Head, built_in).

list_predicate(Home:Head, Context, Options) :-
    functor(Head, Name, Arity),
    (   predicate_property(Home:Head, built_in)
    ->  format("%   Built in: ~q~n", [Name/Arity])
    ;   list_declarations(Home:Head, Context),
        forall(clause(Home:Head, _, Ref), list_clause(Ref, Home:Head, Context, Options))
    ),
    nl.

list_declarations(Home:Head, Context) :-
    findall(Kind-Subject, declaration(Home:Head, Kind, Subject), Declarations),
    forall(member(Kind-Subject, Declarations),
           ( seen_from(Context, Home:Subject, Shown),
             format(":- ~w ~q.~n", [Kind, Shown])
           )),
    (   Declarations == []
    ->  true
    ;   nl
    ).

declaration(Home:Head, Kind, Name/Arity) :-
    functor(Head, Name, Arity),
    member(Kind-Property, [(table)-tabled, (dynamic)-(dynamic), (multifile)-(multifile)]),
    predicate_property(Home:Head, Property).
declaration(Pred, meta_predicate, Spec) :-
    predicate_property(Pred, meta_predicate(Spec)).

seen_from(Context, Home:Term, Shown) :-
    (   Home == Context
    ->  Shown = Term
    ;   Shown = Home:Term
    ).

list_clause(Ref, Home:Pattern, Context, Options) :-
    functor(Pattern, Name, Arity),
    functor(Head, Name, Arity),
    '$clause_variable_names'(Ref, Found, Body, SourceNames),
    strip_module(Found, _, Head),
    (   memberchk(variable_names(generated), Options)
    ->  Names = []
    ;   Names = SourceNames
    ),
    seen_from(Context, Home:Head, Shown),
    current_output(Stream),
    portray_clause(Stream, (Shown :- Body), Context:[variable_names(Names)]).

%!  portray_clause(+Clause)
%!  portray_clause(+Stream, +Clause)
%!  portray_clause(+Stream, +Clause, :Options)
%   Prints Clause as it would be written in a program.
%   Options are variable_names(Bindings), indent(Column) and those of write_term/2.
portray_clause(Clause) :-
    current_output(Stream),
    portray_clause(Stream, Clause).

portray_clause(Stream, Clause) :-
    portray_clause(Stream, Clause, user:[]).

portray_clause(Stream, Clause, QualifiedOptions) :-
    strip_module(QualifiedOptions, Module, Options),
    select_option(variable_names(Bindings), Options, Options1, []),
    select_option(indent(Column), Options1, Given, 0),
    merge_options(Given,
                  [ quoted(true), numbervars(true), spacing(next_argument),
                    portray(true), module(Module)
                  ],
                  WriteOptions),
    copy_term_nat(Clause-Bindings, Copy-Names),
    name_variables(Copy, Names, AllNames),
    Out = out(Stream, [variable_names(AllNames)|WriteOptions]),
    tab(Stream, Column),
    clause_layout(Copy, Column, Out).

% A variable without a name becomes _ if it occurs once, else a free letter.
name_variables(Term, Given, Names) :-
    include(names_variable, Given, Named),
    term_variables(Named, NamedVars),
    term_variables(NamedVars-Term, AllVars),
    append(NamedVars, Unnamed, AllVars),
    findall(Unnamed, mark_singletons(Term), [Marks]),
    fresh_names(Unnamed, Marks, 0, Named, Fresh),
    append(Named, Fresh, Names).

names_variable(_ = Value) :-
    var(Value).

mark_singletons(Term) :-
    (   cyclic_term(Term)
    ->  true
    ;   numbervars(Term, 0, _, [singletons(true)])
    ).

fresh_names([], [], _, _, []).
fresh_names([Var|Vars], [Mark|Marks], Count, Taken, [Name=Var|Names]) :-
    (   Mark == '$VAR'('_')
    ->  Name = '_',
        Next = Count
    ;   between(Count, inf, N),
        format(atom(Name), "~W", ['$VAR'(N), [numbervars(true)]]),
        \+ memberchk(Name=_, Taken)
    ->  Next is N + 1
    ),
    fresh_names(Vars, Marks, Next, Taken, Names).

clause_layout(Term, Column, Out) :-
    (   ( var(Term) ; cyclic_term(Term) )
    ->  last_term(Term, Out)
    ;   Term = (Head :- Body),
        Body == true
    ->  last_term(Head, Out)
    ;   neck(Term, Head, Neck, Body)
    ->  term(Head, 1199, Out),
        text(Neck, Out),
        Indent is Column + 4,
        new_line(Indent, Out),
        body(Body, Indent, Out),
        full_stop(Body, Out)
    ;   ( Term = (:- Body) ; Term = (?- Body) )
    ->  functor(Term, Prompt, 1),
        text(Prompt, Out),
        text(' ', Out),
        Indent is Column + 3,
        directive(Body, Indent, Out),
        full_stop(Body, Out)
    ;   ( is_control(Term) ; Term = (\+ _) ; Term = {_} )
    ->  body(Term, Column, Out),
        full_stop(Term, Out)
    ;   last_term(Term, Out)
    ).

neck((Head :- Body), Head, ' :-', Body).
neck((Head --> Body), Head, ' -->', Body).
neck(=>(Head, Body), Head, ' =>', Body).

directive(Goal, Column, Out) :-
    (   subsumes_term(module(_, [_|_]), Goal)
    ->  Goal = module(Name, Exports),
        text('module(', Out),
        term(Name, 999, Out),
        Inner is Column + 7,
        comma(Inner, Out),
        long_list(Exports, Inner, Out),
        text(')', Out)
    ;   is_declaration(Goal, Out)
    ->  term(Goal, 999, Out)
    ;   body(Goal, Column, Out)
    ).

% A goal such as `dynamic p/1`, which always gets brackets of its own.
is_declaration(Goal, Out) :-
    compound(Goal),
    compound_name_arity(Goal, Name, 1),
    operator_priority(Goal, Out, Priority),
    Priority > 999,
    atom_codes(Name, [First|_]),
    code_type(First, alpha).

last_term(Term, out(Stream, Options)) :-
    write_term(Stream, Term, [fullstop(true), nl(true)|Options]).

% A symbol at the end of the body would join the full stop into one token.
full_stop(Body, Out) :-
    (   compound(Body),
        Body = (_, Last)
    ->  full_stop(Last, Out)
    ;   Out = out(_, Options),
        \+ is_control(Body),
        format(atom(Text), "~W", [Body, Options]),
        sub_atom(Text, _, 1, 0, Char),
        sub_atom('+-*/\\^<>=~:.?@#&$', _, 1, _, Char)
    ->  text(' .\n', Out)
    ;   text('.\n', Out)
    ).

% body(+Goals, +Column, +Out): a conjunction needs no brackets here.
body(Goals, Column, Out) :-
    (   nonvar(Goals),
        Goals = (First, Rest)
    ->  body(First, Column, Out),
        comma(Column, Out),
        body(Rest, Column, Out)
    ;   goal(Goals, Column, Out)
    ).

goal(Goal, Column, Out) :-
    (   atom(Goal)
    ->  term(Goal, 1200, Out)
    ;   \+ compound(Goal)
    ->  term(Goal, 999, Out)
    ;   Goal = (_, _)
    ->  block('( ', Goal, ')', Column, Out)
    ;   Goal = {Inside}
    ->  block('{ ', Inside, '}', Column, Out)
    ;   is_control(Goal)
    ->  text('(   ', Out),
        branches(Goal, Column, Out),
        new_line(Column, Out),
        text(')', Out)
    ;   Goal = (\+ Negated)
    ->  text('\\+ ', Out),
        Inner is Column + 3,
        goal(Negated, Inner, Out)
    ;   control_argument(Goal, Out, Spec)
    ->  Spec =.. [_|Kinds],
        long_compound(Goal, Kinds, Column, Out)
    ;   operator_priority(Goal, Out, Priority),
        Priority > 999
    ->  text('( ', Out),
        (   is_declaration(Goal, Out)
        ->  term(Goal, 999, Out)
        ;   term(Goal, 1200, Out)
        ),
        new_line(Column, Out),
        text(')', Out)
    ;   argument(Goal, Column, Out)
    ).

block(Open, Goals, Close, Column, Out) :-
    text(Open, Out),
    Inner is Column + 2,
    body(Goals, Inner, Out),
    new_line(Column, Out),
    text(Close, Out).

branches(Goal, Column, Out) :-
    (   nonvar(Goal),
        Goal = (First ; Others)
    ->  branch(First, Column, Out),
        new_line(Column, Out),
        text(';   ', Out),
        branches(Others, Column, Out)
    ;   branch(Goal, Column, Out)
    ).

branch(Goal, Column, Out) :-
    Inner is Column + 4,
    (   nonvar(Goal),
        arrow(Goal, Condition, Arrow, Then)
    ->  body(Condition, Inner, Out),
        new_line(Column, Out),
        text(Arrow, Out),
        body(Then, Inner, Out)
    ;   body(Goal, Inner, Out)
    ).

arrow((Condition -> Then), Condition, '->  ', Then).
arrow((Condition *-> Then), Condition, '*-> ', Then).

is_control(Goal) :-
    nonvar(Goal),
    \+ \+ ( Goal = (_, _) ; Goal = (_ ; _) ; arrow(Goal, _, _, _) ).

% Goal is a meta-call, such as findall/3, with a control construct to call.
control_argument(Goal, out(_, Options), Spec) :-
    arg(Position, Goal, Argument),
    is_control(Argument),
    (   Goal = _:_
    ->  Spec = :(?, 0)
    ;   memberchk(module(Module), Options),
        predicate_property(Module:Goal, meta_predicate(Spec))
    ),
    arg(Position, Spec, Kind),
    integer(Kind),
    !.

% A term goes on one line if it fits, or if operators give no place to break it.
argument(Term, Column, Out) :-
    (   ( \+ compound(Term) ; fits(Term, Column, Out) )
    ->  term(Term, 999, Out)
    ;   Term = [_|_]
    ->  long_list(Term, Column, Out)
    ;   Term = {Inside}
    ->  block('{ ', Inside, '}', Column, Out)
    ;   ( operator_priority(Term, Out, _) ; compound_name_arity(Term, _, 0) )
    ->  term(Term, 999, Out)
    ;   compound_name_arguments(Term, _, Arguments),
        same_length(Arguments, Kinds),
        long_compound(Term, Kinds, Column, Out)
    ).

% The margin is at column 78. To break where SWI-Prolog does, a term is measured
% without quotes or spaces, and with each variable written as $VAR(Name).
fits(Term, Column, out(_, Options)) :-
    memberchk(variable_names(Names), Options),
    \+ \+ ( maplist(wrap_name, Names),
            write_length(Term, Length, [numbervars(false)]),
            Column + Length =< 78
          ).

wrap_name(Name = Var) :-
    ignore(Var = '$VAR'(Name)).

operator_priority(Term, out(_, Options), Priority) :-
    compound_name_arity(Term, Name, Arity),
    atom(Name),
    memberchk(module(Module), Options),
    current_op(Priority, Type, Module:Name),
    atom_length(Type, Letters),
    Arity =:= Letters - 1,
    !.

long_compound(Term, Kinds, Column, Out) :-
    compound_name_arguments(Term, Name, Arguments),
    format(atom(Opening), "~q(", [Name]),
    text(Opening, Out),
    atom_length(Opening, Width),
    Inner is Column + Width,
    argument_lines(Arguments, Kinds, Inner, Out),
    text(')', Out).

argument_lines([Argument|Arguments], [Kind|Kinds], Column, Out) :-
    (   integer(Kind)
    ->  goal(Argument, Column, Out)
    ;   argument(Argument, Column, Out)
    ),
    (   Arguments == []
    ->  true
    ;   comma(Column, Out),
        argument_lines(Arguments, Kinds, Column, Out)
    ).

long_list(List, Column, Out) :-
    text('[ ', Out),
    element_lines(List, Column, Out),
    new_line(Column, Out),
    text(']', Out).

element_lines([Element|Tail], Column, Out) :-
    Inner is Column + 2,
    argument(Element, Inner, Out),
    (   Tail == []
    ->  true
    ;   nonvar(Tail),
        Tail = [_|_]
    ->  comma(Inner, Out),
        element_lines(Tail, Column, Out)
    ;   new_line(Column, Out),
        text('| ', Out),
        argument(Tail, Inner, Out)
    ).

term(Term, Priority, out(Stream, Options)) :-
    write_term(Stream, Term, [priority(Priority)|Options]).

text(Text, out(Stream, _)) :-
    write(Stream, Text).

comma(Column, Out) :-
    text(',', Out),
    new_line(Column, Out).

new_line(Column, out(Stream, _)) :-
    nl(Stream),
    tab(Stream, Column).
