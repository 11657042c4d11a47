% For why/1: grammar rules in the terms that they were written in, without their two lists.
%
% Each cause is a term, which src/advice/failures.rs puts in words.

:- module('$why_grammar', ['$goal_text'/3, '$nonterminal'/5, '$rule_cause'/3, '$terminal_verdict'/5]).

% Goal calls a grammar rule, which is to read from Input and leave Rest.
'$nonterminal'(Module, Goal, Rule, Input, Rest) :-
    compound(Goal),
    '$own_home'(Module, Goal, Home),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    once(catch(clause(Home:Head, _, First), error(_, _), fail)),
    '$grammar_part'(head(First), rule),
    split(Goal, Rule, Input, Rest).

split(Goal, Rule, Input, Rest) :-
    Goal =.. All,
    once(append(Parts, [Input, Rest], All)),
    Rule =.. Parts.

% A goal as the program has it. A grammar rule is followed by the list that it reads.
'$goal_text'(In, Goal, Text) :-
    In = in(Module, _),
    (   '$nonterminal'(Module, Goal, Rule, Input, Rest)
    ->  '$shown'(In, Rule, Name),
        (   var(Input)
        ->  Text = Name
        ;   reading(In, Input, Rest, Words),
            format(string(Text), "~s on ~s", [Name, Words])
        )
    ;   '$shown'(In, Goal, Text)
    ).

reading(In, Input, Rest, Text) :-
    (   is_list(Input),
        is_list(Rest),
        append(Taken, Left, Input),
        Left == Rest
    ->  list_text(In, Taken, Text)
    ;   list_text(In, Input, Whole),
        ( Input == [] -> Text = Whole ; string_concat("the start of ", Whole, Text) )
    ).

% Character codes are shown as the text that they stand for.
list_text(In, List, Text) :-
    (   is_list(List),
        List \== [],
        forall(member(Code, List), ( integer(Code), between(32, 126, Code) )),
        findall(Code, limit(60, member(Code, List)), Codes)
    ->  format(string(Text), "`~s`", [Codes])
    ;   '$shown'(In, List, Text)
    ).

% For a unification that the translation of a rule has made, and that fails.
'$terminal_verdict'(One = Other, Where, In, Verdict, Causes) :-
    '$grammar_part'(Where, Part),
    (   Part = terminal(Text)
    ->  catch(term_string(Terminal, Text), error(_, _), Terminal = []),
        ( string(Terminal) -> string_codes(Terminal, Own) ; Own = Terminal ),
        findall(Cause, once(terminal_cause(In, Own, One, Cause)), Causes),
        ( is_list(Other) -> list_text(In, One, Words) ; reading(In, One, _, Words) ),
        Verdict = terminal_fails(Text, Words)
    ;   One == [],
        list_text(In, Other, Words),
        Verdict-Causes = rule_ends_early-[leaves_over(Words)]
    ).

terminal_cause(In, Own, Input, Cause) :-
    is_list(Own),
    (   \+ is_list(Input)
    ->  nonvar(Input),
        Input \= [_|_],
        Cause = reads_no_list(Input)
    ;   append(Own, Left, Input)
    ->  Left \== [],
        list_text(In, Left, Words),
        Cause = leaves_over(Words)
    ;   Own = [First|_],
        Input = [Word|_],
        (   integer(First),
            atom(Word)
        ->  catch(atom_codes(Text, Own), error(_, _), fail),
            Cause = codes_for_word(Text)
        ;   string(First),
            atom(Word),
            atom_string(Word, First)
        ->  Cause = look_alike(First, string, Word, atom)
        ;   '$nearest'(Word, [First], Meant)
        ->  Cause = near_word(Word, Meant)
        )
    ).

% Why no rule matches. A rule's first terminals are in its head.
'$rule_cause'(Module, Goal, Cause) :-
    In = in(Module, []),
    split(Goal, Rule, Input, _),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    findall(Head-Clause, clause(Module:Head, _, Clause), Heads),
    (   once(( member(Head-Clause, Heads),
               split(Head, Rule, Start, _),
               opening(Start, Own),
               Own \== [],
               terminal_cause(In, Own, Input, Likely),
               ( Likely = codes_for_word(Word) -> Input = [First|_], sub_atom(Word, 0, _, _, First) ; true )
             )),
        Cause = located(head(Clause), Likely)
    ;   limit(5, member(_-Clause, Heads)),
        Cause = located(head(Clause), rule_as_written)
    ;   length(Heads, Count),
        Count > 5,
        Cause = none_matches(Count)
    ).

opening(List, Elements) :-
    (   nonvar(List),
        List = [First|Rest]
    ->  Elements = [First|Others],
        opening(Rest, Others)
    ;   Elements = []
    ).
