% Old names that older books and courses still use.

:- module(backward_compatibility,
          [ sumlist/2, checklist/2, sublist/3, proper_list/1, merge/3,
            merge_set/3, concat/3, concat_atom/2, concat_atom/3,
            string_to_atom/2, string_to_list/2, substring/4, sformat/2,
            sformat/3, write_ln/1, displayq/1, displayq/2, flush/0,
            read_clause/1, read_clause/2, read_variables/2, read_variables/3,
            free_variables/2, hash_term/2, feature/2, set_feature/2, 'C'/3,
            setup_and_call_cleanup/3, setup_and_call_cleanup/4,
            export_list/2, convert_time/2, convert_time/8, current_module/2,
            at_initialization/1, index/1, hash/1
          ]).

:- meta_predicate
    at_initialization(0),
    checklist(1, +),
    sublist(1, +, ?),
    setup_and_call_cleanup(0, 0, 0),
    setup_and_call_cleanup(0, 0, ?, 0).

%!  sumlist(+Numbers, -Sum)
%   An old name for sum_list/2.
sumlist(Numbers, Sum) :- sum_list(Numbers, Sum).

%!  checklist(:Goal, +List)
%   An old name for maplist/2.
checklist(Goal, List) :- maplist(Goal, List).

%!  sublist(:Test, +List, -Passed)
%   An old name for include/3.
sublist(Test, List, Passed) :- include(Test, List, Passed).

%!  proper_list(@Term)
%   An old name for is_list/1.
proper_list(Term) :- is_list(Term).

%!  merge(+Sorted1, +Sorted2, -Merged)
%   Merges two sorted lists, and keeps duplicates.
merge([], Ys, Ys) :- !.
merge(Xs, [], Xs) :- !.
merge([X|Xs], [Y|Ys], [First|Rest]) :-
    (   X @=< Y
    ->  First = X,
        merge(Xs, [Y|Ys], Rest)
    ;   First = Y,
        merge([X|Xs], Ys, Rest)
    ).

%!  merge_set(+Set1, +Set2, -Union)
%   An old name for ord_union/3.
merge_set(Set1, Set2, Union) :- once(ord_union(Set1, Set2, Union, _)).

%!  concat(?Front, ?Back, ?Whole)
%   An old name for atom_concat/3.
concat(Front, Back, Whole) :- atom_concat(Front, Back, Whole).

%!  concat_atom(+Parts, -Atom)
%!  concat_atom(?Parts, +Separator, ?Atom)
%   An old name for atomic_list_concat.
concat_atom(Parts, Atom) :-
    (   ( is_list(Parts) ; var(Parts), nonvar(Atom) ),
        Parts = [Front, Back]
    ->  atom_concat(Front, Back, Atom)
    ;   atomic_list_concat(Parts, Atom)
    ).

concat_atom(Parts, Separator, Atom) :- atomic_list_concat(Parts, Separator, Atom).

%!  string_to_atom(?String, ?Atom)
%   String and Atom have the same text.
string_to_atom(String, Atom) :- atom_string(Atom, String).

%!  string_to_list(?String, ?Codes)
%   An old name for string_codes/2.
string_to_list(String, Codes) :- string_codes(String, Codes).

%!  substring(+String, +Start, +Length, -Part)
%   Part is Length characters of String from Start, counting from 1.
substring(String, Start, Length, Part) :-
    Before is Start - 1,
    sub_string(String, Before, Length, _, Part).

%!  sformat(-String, +Format)
%!  sformat(-String, +Format, +Arguments)
%   String is the text that format/2 would write.
sformat(String, Format) :- sformat(String, Format, []).
sformat(String, Format, Arguments) :- format(string(String), Format, Arguments).

%!  write_ln(+Term)
%   An old name for writeln/1.
write_ln(Term) :- writeln(Term).

%!  displayq(+Term)
%!  displayq(+Stream, +Term)
%   Writes Term with quotes and without operators.
displayq(Term) :- write_term(Term, [quoted(true), ignore_ops(true)]).
displayq(Stream, Term) :- write_term(Stream, Term, [quoted(true), ignore_ops(true)]).

%!  flush
%   An old name for flush_output/0.
flush :- flush_output.

%!  read_clause(-Term)
%!  read_clause(+Stream, -Term)
%   Reads a clause.
read_clause(Term) :- read_term(Term, []).
read_clause(Stream, Term) :- read_term(Stream, Term, []).

%!  read_variables(-Term, -Bindings)
%!  read_variables(+Stream, -Term, -Bindings)
%   Reads Term, and gives its variables as a list of Name=Var.
read_variables(Term, Bindings) :- read_term(Term, [variable_names(Bindings)]).
read_variables(Stream, Term, Bindings) :- read_term(Stream, Term, [variable_names(Bindings)]).

%!  free_variables(+Term, -Variables)
%   An old name for term_variables/2.
free_variables(Term, Variables) :- term_variables(Term, Variables).

%!  hash_term(+Term, -Hash)
%   An old name for term_hash/2.
hash_term(Term, Hash) :- term_hash(Term, Hash).

%!  feature(?Flag, ?Value)
%   An old name for current_prolog_flag/2.
feature(Flag, Value) :- current_prolog_flag(Flag, Value).

%!  set_feature(+Flag, +Value)
%   An old name for set_prolog_flag/2.
set_feature(Flag, Value) :- set_prolog_flag(Flag, Value).

%!  'C'(?List, ?Head, ?Tail)
%   List is [Head|Tail]. Older systems read a grammar's terminals with it.
'C'([Head|Tail], Head, Tail).

%!  setup_and_call_cleanup(:Setup, :Goal, :Cleanup)
%!  setup_and_call_cleanup(:Setup, :Goal, ?Catcher, :Cleanup)
%   Old names for setup_call_cleanup/3 and setup_call_catcher_cleanup/4.
setup_and_call_cleanup(Setup, Goal, Cleanup) :-
    setup_call_cleanup(Setup, Goal, Cleanup).
setup_and_call_cleanup(Setup, Goal, Catcher, Cleanup) :-
    setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup).

%!  export_list(+Module, -Exports)
%   Exports lists the predicates that Module exports.
export_list(Module, Exports) :- module_property(Module, exports(Exports)).

%!  convert_time(+Stamp, -String)
%!  convert_time(+Stamp, -Year, -Month, -Day, -Hour, -Minute, -Second, -Milliseconds)
%   The local time of Stamp, in words or in parts.
convert_time(Stamp, String) :- format_time(string(String), '%+', Stamp).

convert_time(Stamp, Year, Month, Day, Hour, Minute, Second, Milliseconds) :-
    stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Seconds, _, _, _), local),
    Second is truncate(Seconds),
    Milliseconds is round(1000 * (Seconds - Second)).

%!  current_module(?Module, ?File)
%   Module was loaded from File.
current_module(Module, File) :- module_property(Module, file(File)).

%!  at_initialization(:Goal)
%   The same as initialization/1.
at_initialization(Goal) :- initialization(Goal).

%!  index(+Head)
%!  hash(+Head)
%   Has no effect, because every argument is indexed when it is needed.
index(Head) :- must_be(callable, Head), '$no_effect'('The declaration', index/1).
hash(Head) :- must_be(callable, Head), '$no_effect'('The declaration', hash/1).
