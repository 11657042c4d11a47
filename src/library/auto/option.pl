% Lists of options, each written Name(Value) or Name=Value.

:- module(swi_option,
          [ option/2, option/3, select_option/3, select_option/4,
            merge_options/3, meta_options/3
          ]).

:- meta_predicate meta_options(1, :, -).

%!  option(?Option, +Options)
%!  option(?Option, +Options, +Default)
%   Option matches the first of Options with its name.
%   If there is none, its value is Default, or without one the call fails.
option(Option, Options) :-
    (   is_list(Options)
    ->  find_option(Option, Options, Found, _),
        Option = Found
    ;   existence_error(matching_rule, swi_option:option(Option, Options))
    ).

option(Option, Options, Default) :-
    '$skip_list'(_, Options, End),
    must_be(list_or_partial_list, End),
    select_option(Option, Options, _, Default).

%!  select_option(?Option, +Options, -Rest)
%!  select_option(?Option, +Options, -Rest, +Default)
%   Like option/2 and option/3, and Rest is the other options.
select_option(Option, Options, Rest) :-
    find_option(Option, Options, Found, Others),
    Option = Found,
    Rest = Others.

select_option(Option, Options, Rest, Default) :-
    (   find_option(Option, Options, Found, Others)
    ->  Option = Found,
        Rest = Others
    ;   arg(1, Option, Default),
        Rest = Options
    ).

find_option(Option, Options, Found, Rest) :-
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   select(Found, Options, Rest)
    ->  true
    ;   Found =.. [Name, Value],
        selectchk(Name=Value, Options, Rest)
    ).

%!  merge_options(+New, +Old, -Merged)
%   Merged is New and those of Old whose names are not in New, sorted.
merge_options(New, Old, Merged) :-
    maplist(expect_options, [New, Old]),
    once(maplist(standard_form, New, Preferred)),
    once(maplist(standard_form, Old, Defaults)),
    (   ( New == [] ; Old == [] )
    ->  append(Preferred, Defaults, Merged)
    ;   exclude(named_in(Preferred), Defaults, Kept),
        append(Preferred, Kept, All),
        sort(All, Merged)
    ).

% An unbound list is taken to be empty.
expect_options(Options) :-
    (   var(Options)
    ->  true
    ;   '$skip_list'(_, Options, End),
        must_be(list, End)
    ).

standard_form(Written, Option) :-
    (   Written = (Name=Value)
    ->  Option =.. [Name, Value]
    ;   Option = Written
    ).

named_in(Options, Option) :-
    find_option(Option, Options, _, _).

%!  meta_options(:IsMeta, :Options, -Qualified)
%   Adds the caller's module to the options whose names pass IsMeta.
meta_options(IsMeta, Options, Qualified) :-
    strip_module(Options, Module, List),
    maplist(qualified_option(IsMeta, Module), List, Qualified).

qualified_option(IsMeta, Module, Option, Qualified) :-
    (   Option = (Name=Value),
        call(IsMeta, Name)
    ->  Qualified = (Name=Module:Value)
    ;   Option =.. [Name, Value],
        call(IsMeta, Name)
    ->  Qualified =.. [Name, Module:Value]
    ;   Qualified = Option
    ).
