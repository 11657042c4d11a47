% A small imperative language: tokens, a parser, constant folding, code for a stack machine, an
% assembler, and the machine itself.

source("n := 2; found := 0; total := 0;
        while n < 900 do
          d := 2; prime := 1;
          while d * d < n + 1 do
            if n % d = 0 then prime := 0 else skip end;
            d := d + (3 - 2)
          end;
          if prime = 1 then found := found + 1; total := total + n * (2 * 2 - 3) else skip end;
          n := n + 1
        end;
        steps := 0; k := 27;
        while 1 < k do
          if k % 2 = 0 then k := k / 2 else k := 3 * k + 1 end;
          steps := steps + 1
        end;
        print found; print total; print steps").

% Tokens

tokens(Tokens) --> [C], { C =< 32 }, !, tokens(Tokens).
tokens([Token|Tokens]) --> token(Token), !, tokens(Tokens).
tokens([]) --> [].

token(number(N)) --> digit(D), digits(Ds), { number_codes(N, [D|Ds]) }.
token(Token) --> letter(L), letters(Ls), { atom_codes(Word, [L|Ls]), word_token(Word, Token) }.
token(:=) --> ":=".
token(Symbol) --> [C], { atom_codes(Symbol, [C]) }.

digits([D|Ds]) --> digit(D), !, digits(Ds).
digits([]) --> [].

letters([L|Ls]) --> letter(L), !, letters(Ls).
letters([]) --> [].

digit(C) --> [C], { C >= 0'0, C =< 0'9 }.
letter(C) --> [C], { C >= 0'a, C =< 0'z }.

word_token(Word, Word) :- keyword(Word), !.
word_token(Word, name(Word)).

keyword(while). keyword(do). keyword(end). keyword(if).
keyword(then). keyword(else). keyword(skip). keyword(print).

% The parser

statements([S|Ss]) --> statement(S), ( [;] -> statements(Ss) ; { Ss = [] } ).

statement(assign(X, E)) --> [name(X), :=], expression(E).
statement(while(T, Body)) --> [while], test(T), [do], statements(Body), [end].
statement(if(T, A, B)) --> [if], test(T), [then], statements(A), [else], statements(B), [end].
statement(print(E)) --> [print], expression(E).
statement(skip) --> [skip].

test(op(<, A, B)) --> expression(A), [<], expression(B).
test(op(=, A, B)) --> expression(A), [=], expression(B).

expression(E) --> product(P), sums(P, E).

sums(Left, E) --> [Op], { memberchk(Op, [+, -]) }, !, product(P), sums(op(Op, Left, P), E).
sums(E, E) --> [].

product(E) --> factor(F), products(F, E).

products(Left, E) --> [Op], { memberchk(Op, [*, /, '%']) }, !, factor(F), products(op(Op, Left, F), E).
products(E, E) --> [].

factor(number(N)) --> [number(N)].
factor(name(X)) --> [name(X)].
factor(E) --> ['('], expression(E), [')'].

% Constant folding

fold(op(Op, A, B), Folded) :-
    !,
    fold(A, X),
    fold(B, Y),
    simplify(Op, X, Y, Folded).
fold(Term, Folded) :-
    compound(Term),
    !,
    Term =.. [Name|Parts],
    maplist(fold, Parts, FoldedParts),
    Folded =.. [Name|FoldedParts].
fold(Atomic, Atomic).

simplify(Op, number(A), number(B), number(C)) :- !, operate(Op, A, B, C).
simplify(*, X, number(1), X) :- !.
simplify(+, X, number(0), X) :- !.
simplify(Op, X, Y, op(Op, X, Y)).

operate(+, A, B, C) :- C is A + B.
operate(-, A, B, C) :- C is A - B.
operate(*, A, B, C) :- C is A * B.
operate(/, A, B, C) :- C is A // B.
operate('%', A, B, C) :- C is A mod B.
operate(<, A, B, C) :- ( A < B -> C = 1 ; C = 0 ).
operate(=, A, B, C) :- ( A =:= B -> C = 1 ; C = 0 ).

% Code. A label is a variable until the assembler gives it an address.

code([]) --> [].
code([S|Ss]) --> code(S), code(Ss).
code(skip) --> [].
code(assign(X, E)) --> code(E), [store(X)].
code(print(E)) --> code(E), [print].
code(while(T, Body)) -->
    [label(Top)], code(T), [unless(End)], code(Body), [jump(Top), label(End)].
code(if(T, A, B)) -->
    code(T), [unless(Else)], code(A), [jump(End), label(Else)], code(B), [label(End)].
code(number(N)) --> [push(N)].
code(name(X)) --> [load(X)].
code(op(Op, A, B)) --> code(A), code(B), [apply(Op)].

assemble([], _, [halt]).
assemble([label(Address)|Code], Address, Program) :-
    !,
    assemble(Code, Address, Program).
assemble([Instruction|Code], Address, [Instruction|Program]) :-
    Next is Address + 1,
    assemble(Code, Next, Program).

compile_source(Text, Program) :-
    string_codes(Text, Codes),
    phrase(tokens(Tokens), Codes),
    phrase(statements(Tree), Tokens),
    !,
    fold(Tree, Folded),
    phrase(code(Folded), Code),
    assemble(Code, 1, Instructions),
    Program =.. [program|Instructions].

% The machine

run(Program, state(Counter, Stack, Store, Output), Printed) :-
    arg(Counter, Program, Instruction),
    (   Instruction == halt
    ->  reverse(Output, Printed)
    ;   Next is Counter + 1,
        step(Instruction, state(Next, Stack, Store, Output), State),
        run(Program, State, Printed)
    ).

step(push(N), state(C, S, M, O), state(C, [N|S], M, O)).
step(load(X), state(C, S, M, O), state(C, [V|S], M, O)) :- lookup(X, M, V).
step(store(X), state(C, [V|S], M, O), state(C, S, M1, O)) :- update(M, X, V, M1).
step(apply(Op), state(C, [B,A|S], M, O), state(C, [V|S], M, O)) :- operate(Op, A, B, V).
step(jump(C), state(_, S, M, O), state(C, S, M, O)).
step(unless(To), state(C, [V|S], M, O), state(C1, S, M, O)) :- ( V =:= 0 -> C1 = To ; C1 = C ).
step(print, state(C, [V|S], M, O), state(C, S, M, [V|O])).

lookup(X, [X-V|_], V) :- !.
lookup(X, [_|Store], V) :- lookup(X, Store, V).

update([], X, V, [X-V]).
update([X-_|Store], X, V, [X-V|Store]) :- !.
update([Entry|Store], X, V, [Entry|Updated]) :- update(Store, X, V, Updated).

main :-
    source(Text),
    forall(between(1, 500, _), compile_source(Text, _)),
    compile_source(Text, Program),
    findall(Printed, ( between(1, 5, _), run(Program, state(1, [], [], []), Printed) ), [First|_]),
    print(First), nl.
