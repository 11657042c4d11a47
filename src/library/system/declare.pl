% Declarations and ways of calling that are rarely needed, in terms of the usual ones.

:- module('$declare',
          [ (dynamic)/2, (thread_local)/1, (volatile)/1, (public)/1,
            import/1, call_cleanup/3, call_dcg/3, notrace/1, with_mutex/2,
            functor/4, copy_term/4, nth_clause/3, source_file/2, compile_aux_clauses/1,
            read_clause/3, require/1, set_prolog_stack/2
          ]).

:- meta_predicate
    dynamic(:, +),
    thread_local(:),
    import(:),
    call_cleanup(0, ?, 0),
    call_dcg(//, ?, ?),
    notrace(0),
    with_mutex(+, 0),
    nth_clause(:, ?, ?),
    source_file(:, ?),
    compile_aux_clauses(:).

%!  dynamic(:Indicators, +Options)
%!  thread_local(:Indicators)
%   Like dynamic/1. The options multifile(true) and discontiguous(true) declare those too.
dynamic(Indicators, Options) :-
    must_be(list, Options),
    dynamic(Indicators),
    forall(( member(Option, [incremental(true), monotonic(true)]), option(Option, Options) ),
           ( strip_module(Indicators, Module, Plain), dynamic(Module:(Plain as incremental)) )),
    forall(option(multifile(true), Options), multifile(Indicators)),
    forall(option(discontiguous(true), Options), discontiguous(Indicators)),
    forall(( member(Option, [volatile(true), abstract(_)]), option(Option, Options) ),
           '$no_effect'('The option', Option)).

thread_local(Indicators) :-
    dynamic(Indicators).

%!  volatile(+Indicators)
%!  public(+Indicators)
%   Notes for SWI-Prolog's tools. Hornbook says that they have no effect.
volatile(Indicators) :-
    must_be(nonvar, Indicators),
    '$no_effect'('The declaration', 'volatile/1').

public(Indicators) :-
    must_be(nonvar, Indicators),
    '$no_effect'('The declaration', 'public/1').

%!  import(:Indicator)
%   Makes Module:Name/Arity visible in the module that is being loaded, or in user.
import(Qualified) :-
    (   Qualified = _:(Module:Name)/Arity
    ->  Indicator = Name/Arity
    ;   Qualified = Module:Indicator
    ),
    ( prolog_load_context(module, Into) -> true ; Into = user ),
    '$import'(Module, Into, [Indicator]).

%!  call_cleanup(:Goal, ?Reason, :Cleanup)
%   Like setup_call_catcher_cleanup/4, with nothing to set up.
call_cleanup(Goal, Reason, Cleanup) :-
    setup_call_catcher_cleanup(true, Goal, Reason, Cleanup).

%!  call_dcg(:Body, ?Before, ?After)
%   Like phrase/3, for a state that need not be a list.
call_dcg(Module:Body, Before, After) :-
    must_be(nonvar, Body),
    '$translate_body'(Body, Start, End, Goal),
    Start-End = Before-After,
    call(Module:Goal).

%!  notrace(:Goal)
%!  with_mutex(+Name, :Goal)
%   The first answer of Goal.
notrace(Goal) :- once(Goal).
with_mutex(_, Goal) :- once(Goal).

%!  functor(?Term, ?Name, ?Arity, ?Type)
%   Like functor/3. Type is atom, atomic or compound, so f() differs from f.
functor(Term, Name, Arity, Type) :-
    (   var(Type)
    ->  true
    ;   must_be(atom, Type)
    ),
    (   ( compound(Term) ; var(Term), ( Type == compound ; integer(Arity), Arity > 0 ) )
    ->  compound_name_arity(Term, Name, Arity),
        memberchk(Type, [compound, callable])
    ;   var(Term), var(Type), atom(Name), Arity == 0
    ->  instantiation_error(Type)
    ;   functor(Term, Name, Arity),
        (   atom(Term) -> Kinds = [atom, atomic, callable]
        ;   Kinds = [atomic]
        ),
        memberchk(Type, Kinds)
    ).

%!  copy_term(+Variables, +Term, -NewVariables, -Copy)
%   Copy is Term with only these Variables renamed.
copy_term(Variables, Term, NewVariables, Copy) :-
    term_variables(Variables, Renamed),
    term_variables(Renamed-Term, All),
    append(Renamed, Kept, All),
    copy_term(Kept-Variables-Term, Kept-NewVariables-Copy).

%!  nth_clause(:Head, ?Number, ?Reference)
%   Reference is the clause with this Number, from 1, of Head's predicate.
nth_clause(Module:Head, Number, Reference) :-
    (   var(Head)
    ->  clause(Some, _, Reference),
        most_general_goal(Some, Head)
    ;   true
    ),
    most_general_goal(Head, General),
    findall(Each, clause(Module:General, _, Each), References),
    (   var(Reference)
    ->  nth1(Number, References, Reference)
    ;   once(nth1(Number, References, Reference))
    ).

%!  source_file(:Head, ?File)
%   Head's predicate was loaded from File.
source_file(Head, File) :-
    predicate_property(Head, file(File)).

%!  compile_aux_clauses(:Clauses)
%   Adds clauses to the file that is being loaded, as from an expansion rule.
compile_aux_clauses(Module:Clauses) :-
    forall(member(Clause, Clauses), '$load_expanded'(Module:Clause, _)).

%!  read_clause(+Stream, -Term, +Options)
%   Like read_term/3, but it reports a syntax error and reads the next term.
read_clause(Stream, Term, Options) :-
    repeat,
    catch(read_term(Stream, Read, Options),
          error(syntax_error(Cause), Where),
          ( print_message(error, error(syntax_error(Cause), Where)), fail )),
    !,
    Term = Read.

%!  require(+Indicators)
%   Has no effect, because a library is loaded when it is first called.
require(Indicators) :-
    must_be(nonvar, Indicators),
    '$no_effect'('The declaration', require/1).

%!  set_prolog_stack(+Stack, +Setting)
%   With limit(Bytes), sets the flag `stack_limit`. Other settings have no effect.
set_prolog_stack(_, Setting) :-
    must_be(compound, Setting),
    (   Setting = limit(Expression)
    ->  Bytes is integer(Expression),
        set_prolog_flag(stack_limit, Bytes)
    ;   '$no_effect'('The stack setting', Setting)
    ).
