% Loading programs. The reading and storing is done in Rust, which comes back
% here for whatever needs a goal to run.

:- module('$load',
          [ consult/1, ensure_loaded/1, load_files/1, load_files/2,
            use_module/1, use_module/2, autoload/1, autoload/2, reexport/1, reexport/2,
            make/0, (initialization)/1, (initialization)/2, encoding/1,
            unload_file/1, at_halt/1, '$run_halt_goals'/0,
            '$consult_text'/1, '$main_goal'/1
          ]).

:- meta_predicate
    consult(:),
    ensure_loaded(:),
    load_files(:),
    load_files(:, +),
    use_module(:),
    use_module(:, +),
    autoload(:),
    autoload(:, +),
    reexport(:),
    reexport(:, +),
    at_halt(0),
    initialization(0),
    initialization(0, +).

% after_load(Depth, Goal): run Goal when the file at this depth of loading ends.
:- dynamic after_load/2, '$main_goal'/1, halt_goal/1.

%!  consult(:Files)
%   Loads a file or a list of files, in place of what they defined before.
%   The file `user` is the keyboard.
consult(Files) :-
    load_each(Files, always, all).

%!  ensure_loaded(:Files)
%   Loads the files that have not been loaded yet.
ensure_loaded(Files) :-
    load_each(Files, once, all).

%!  load_files(:Files)
%!  load_files(:Files, +Options)
%   Like consult/1. With if(not_loaded) or if(changed), like ensure_loaded/1.
load_files(Files) :-
    consult(Files).

load_files(Files, Options) :-
    option(if(Condition), Options, true),
    option(imports(Imports), Options, all),
    (   Condition == true
    ->  load_each(Files, always, Imports)
    ;   load_each(Files, once, Imports)
    ).

%!  use_module(:Files)
%!  use_module(:File, +Imports)
%!  autoload(:Files)
%!  autoload(:File, +Imports)
%   Loads a module, and imports all that it exports, a list, or except(List).
use_module(Files) :-
    load_each(Files, once, all).

use_module(File, Imports) :-
    load_each(File, once, Imports).

autoload(Files) :-
    use_module(Files).

autoload(File, Imports) :-
    use_module(File, Imports).

%!  reexport(:Files)
%!  reexport(:File, +Imports)
%   Like use_module/1,2, and exports again what it imports.
reexport(Files) :-
    reexport(Files, all).

reexport(File, Imports) :-
    load_each(File, once, again(Imports)).

%!  make
%   Consults again each file that has changed since it was loaded.
make :-
    '$changed_files'(Files),
    consult(Files),
    (   current_predicate(plunit:after_make/0)
    ->  plunit:after_make
    ;   true
    ).

%!  encoding(+Encoding)
%   As a directive, names the encoding of a source file that is not in Unicode.
encoding(Encoding) :-
    (   '$is_encoding'(Encoding)
    ->  true
    ;   domain_error(encoding, Encoding)
    ).

%!  unload_file(+File)
%   Removes the clauses that File gave when it was loaded.
unload_file(File) :-
    (   exists_source(File),
        '$find_source'(File, file(Path, loaded))
    ->  '$unload'(Path)
    ;   true
    ).

%!  at_halt(:Goal)
%   Runs Goal when Hornbook is about to leave. Those of files run in order, after any others.
at_halt(Goal) :-
    (   '$load_depth'(0)
    ->  asserta(halt_goal(Goal))
    ;   assertz(halt_goal(Goal))
    ).

'$run_halt_goals' :-
    forall(retract(halt_goal(Goal)), attempt(Goal, '$goal_failed'(at_halt, Goal))).

%!  initialization(:Goal)
%!  initialization(:Goal, +When)
%   Runs Goal when the file has been loaded. When may be `after_load`, `now`,
%   or `main`, which runs Goal in place of the prompt and then halts.
initialization(Goal) :-
    '$load_depth'(Depth),
    (   Depth > 0
    ->  assertz(after_load(Depth, Goal))
    ;   initialize(Goal)
    ).

initialization(Goal, When) :-
    (   When == main
    ->  retractall('$main_goal'(_)),
        assertz('$main_goal'(Goal))
    ;   When == now
    ->  initialize(Goal)
    ;   must_be(atom, When),
        memberchk(When, [after_load, program])
    ->  initialization(Goal)
    ;   memberchk(When, [restore, restore_state, prepare_state])
    ->  '$no_effect'('With no saved states, the kind of initialization', When)
    ;   domain_error(initialization_type, When)
    ).

initialize(Goal) :-
    attempt(Goal, '$goal_failed'(initialization, Goal)).

% Runs Goal once. An error is shown, and loading goes on.
attempt(Goal, OnFailure) :-
    (   catch(Goal, Error, '$report_term'(error, Error))
    ->  true
    ;   call(OnFailure)
    ).

% A file in a list that cannot be loaded does not stop the others.
load_each(Qualified, HowOften, Imports) :-
    strip_module(Qualified, Module, Files),
    (   Files == []
    ->  true
    ;   nonvar(Files),
        Files = [First|Rest]
    ->  catch(load_each(Module:First, HowOften, Imports),
              error(Formal, Context),
              '$report_term'(error, error(Formal, Context))),
        load_each(Module:Rest, HowOften, Imports)
    ;   without_alias(Files, File),
        '$find_source'(File, Source),
        load_source(Source, Module, HowOften, Imports)
    ).

% Alias(Name) may be in a folder that the program's file_search_path/2 gives.
without_alias(File, Found) :-
    (   compound(File),
        functor(File, _, 1),
        current_predicate(user:file_search_path/2),
        absolute_file_name(File, Path, [file_type(prolog), access(read), file_errors(fail)])
    ->  Found = Path
    ;   Found = File
    ).

load_source(library(From), Into, _, Imports) :-
    import(Imports, From, Into).
load_source(file(Path, Status), Into, HowOften, Imports) :-
    (   ( Status == new ; Status == loaded, HowOften == always )
    ->  load_file(Path, Into)
    ;   true
    ),
    (   '$file_module'(Path, From)
    ->  import(Imports, From, Into)
    ;   true
    ).

'$consult_text'(Name) :-
    load_source(file(Name, new), user, always, all).

load_file(Path, Module) :-
    setup_call_cleanup('$begin_load'(Path, Module), load_items(Goals), '$end_load'),
    initialize_all(Goals).

initialize_all([]).
initialize_all([Goal|Goals]) :-
    initialize(Goal),
    initialize_all(Goals).

load_items(Goals) :-
    repeat,
    attempt(( '$load_next'(Item), load_item(Item) ), '$goal_failed'(directive, _)),
    Item == end_of_file,
    !,
    '$load_depth'(Depth),
    findall(Goal, retract(after_load(Depth, Goal)), Goals).

load_item(ran).
load_item(end_of_file).
load_item(condition(Goal)) :-
    ignore(( call(Goal), '$take_branch' )).
load_item(unexpanded(Term)) :-
    '$expand_for_loading'(Term, Terms),
    forall(member(Each, Terms),
           attempt('$load_expanded'(Each, Term), '$goal_failed'(directive, _))).

import(Imports, From, Into) :-
    '$exports'(From, Exports),
    (   nonvar(Imports),
        Imports = again(Which)
    ->  chosen(Which, Exports, Items),
        '$import'(From, Into, Items),
        forall(member(Item, Items), ( new_name(Item, Named), export(Into:Named) ))
    ;   chosen(Imports, Exports, Items),
        '$import'(From, Into, Items)
    ).

chosen(Imports, Exports, Items) :-
    (   Imports == all
    ->  Items = Exports
    ;   nonvar(Imports),
        Imports = except(Exceptions)
    ->  findall(Item, ( member(Export, Exports), excepted(Export, Exceptions, Item) ), Items)
    ;   must_be(list, Imports),
        findall(Item, ( member(Item, Imports), matching(Item, Exports) ), Items)
    ).

excepted(Export, Exceptions, Item) :-
    (   memberchk(Export as Name, Exceptions)
    ->  Item = (Export as Name)
    ;   \+ memberchk(Export, Exceptions),
        Item = Export
    ).

% A pattern such as op(_, _, _) stands for each operator that it matches.
matching(Item, Exports) :-
    (   Item = op(_, _, _)
    ->  member(Item, Exports)
    ;   true
    ).

new_name(Item, Named) :-
    (   Item = (Indicator as Name)
    ->  Indicator =.. [Slash, _, Arity],
        Named =.. [Slash, Name, Arity]
    ;   Named = Item
    ).
