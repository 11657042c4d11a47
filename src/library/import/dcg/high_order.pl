% Grammar rules that take other rules: repetition, separators and options.

:- module(dcg_high_order,
          [ sequence//2, sequence//3, sequence//5, optional//2,
            foreach//2, foreach//3
          ]).

:- meta_predicate
    sequence(3, ?, ?, ?),
    sequence(3, //, ?, ?, ?),
    sequence(//, 3, //, //, ?, ?, ?),
    optional(//, //, ?, ?),
    foreach(0, //, ?, ?),
    foreach(0, //, //, ?, ?).

%!  sequence(:Element, ?List)//
%   An Element for each member of List, the longest match first.
sequence(Element, List) -->
    repeated(List, Element).

repeated([X|Xs], Element) --> call(Element, X), repeated(Xs, Element).
repeated([], _) --> [].

%!  sequence(:Element, :Separator, ?List)//
%   Elements with a Separator between them. An Element must follow a Separator.
sequence(Element, Separator, List) -->
    separated(List, Element, Separator).

separated([X|Xs], Element, Separator) -->
    call(Element, X),
    (   { Xs \== [] },
        body(Separator)
    ->  !,
        { Xs = [_|_] },
        separated(Xs, Element, Separator)
    ;   !,
        { Xs = [] }
    ).
separated([], _, _) --> [].

%!  sequence(:Open, :Element, :Separator, :Close, ?List)//
%   Like sequence//3, between Open and Close. It matches at most once.
sequence(Open, Element, Separator, Close, List) -->
    body(Open),
    separated(List, Element, Separator),
    body(Close),
    !.

%!  optional(:Match, :Default)//
%   Match if it is there, and otherwise Default.
optional(Match, Default) -->
    (   body(Match)
    ->  []
    ;   body(Default)
    ).

%!  foreach(:Generator, :Element)//
%!  foreach(:Generator, :Element, :Separator)//
%   An Element for each solution of Generator, with Separator between them.
foreach(Generator, Element) -->
    foreach(Generator, Element, []).

foreach(Generator, Element, Separator) -->
    {   term_variables(Generator, Varying),
        term_variables(Varying-Element, All),
        append(Varying, Shared, All),
        findall(Shared-Element, Generator, Copies),
        pairs_keys_values(Copies, Keys, Elements),
        maplist(=(Shared), Keys)
    },
    joined(Elements, Separator).

joined([], _) --> [].
joined([Element|Elements], Separator) -->
    body(Element),
    (   { Elements == [] }
    ->  []
    ;   body(Separator),
        joined(Elements, Separator)
    ).

body(Body, Before, After) :-
    phrase(Body, Before, After).
