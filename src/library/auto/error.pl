% Checking the types of arguments, and throwing the standard errors.
%
% A program adds a type of its own with a clause for error:has_type/2.

:- module(error,
          [ must_be/2, is_of_type/2, current_type/3,
            type_error/2, domain_error/2, existence_error/2, existence_error/3,
            permission_error/3, instantiation_error/1, uninstantiation_error/1,
            resource_error/1, representation_error/1, syntax_error/1
          ]).

:- multifile has_type/2.
:- dynamic has_type/2.

%!  must_be(+Type, @Term)
%   Succeeds if Term is of Type, and otherwise throws the fitting error.
%   Types include atom, integer, nonneg, positive_integer, boolean, callable,
%   list, list(Type), oneof(List) and between(Low, High).
must_be(Type, Term) :-
    (   is_of_type(Type, Term)
    ->  true
    ;   \+ current_type(Type, _, _)
    ->  existence_error(type, Type)
    ;   reject(Type, Term)
    ).

reject(var, Term) :-
    uninstantiation_error(Term).
reject(cyclic, Term) :-
    domain_error(cyclic_term, Term).
reject(acyclic, Term) :-
    domain_error(acyclic_term, Term).
reject(list_or_partial_list, Term) :-
    type_error(list, Term).
reject(chars, Term) :-
    reject(list(char), Term).
reject(codes, Term) :-
    reject(list(code), Term).
reject(list(Type), Term) :-
    is_list(Term),
    member(Element, Term),
    \+ must_be(Type, Element).
reject(Type, Term) :-
    (   too_vague(Type, Term)
    ->  instantiation_error(Term)
    ;   type_error(Type, Term)
    ).

% Binding a variable of Term might still give it the type.
too_vague(Type, Term) :-
    (   ( Type = list ; Type = list(_) )
    ->  '$skip_list'(_, Term, Tail),
        var(Tail)
    ;   decided_by_outside(Type)
    ->  var(Term)
    ;   \+ ground(Term)
    ).

decided_by_outside(Type) :-
    memberchk(Type,
              [ atom, atomic, between(_, _), boolean, callable, char, code,
                compound, constant, encoding, float, integer, negative_integer,
                nonneg, number, pair, positive_integer, proper_list, symbol, type
              ]).

%!  is_of_type(+Type, @Term)
%   Term is of Type, which is one of the types of must_be/2.
is_of_type(Type, Term) :-
    (   var(Type)
    ->  instantiation_error(Type)
    ;   has_type(Type, Term)
    ->  true
    ).

%!  current_type(?Type, @Term, -Test)
%   Type is a known type, and Test is the goal that checks Term against it.
current_type(Type, Term, Test) :-
    clause(has_type(Type, Term), Body),
    (   Body = _:_
    ->  Test = Body
    ;   Test = error:Body
    ).

has_type(any, _).
has_type(var, X) :- var(X).
has_type(nonvar, X) :- nonvar(X).
has_type(ground, X) :- ground(X).
has_type(cyclic, X) :- cyclic_term(X).
has_type(acyclic, X) :- \+ cyclic_term(X).
has_type(atom, X) :- atom(X).
has_type(symbol, X) :- atom(X).
has_type(atomic, X) :- atomic(X).
has_type(constant, X) :- atomic(X).
has_type(callable, X) :- callable(X).
has_type(compound, X) :- compound(X).
has_type(string, X) :- string(X).
has_type(number, X) :- number(X).
has_type(float, X) :- float(X).
has_type(rational, X) :- rational(X).
has_type(integer, X) :- integer(X).
has_type(nonneg, X) :- integer(X), X >= 0.
has_type(positive_integer, X) :- integer(X), X > 0.
has_type(negative_integer, X) :- integer(X), X < 0.
has_type(between(Low, High), X) :- in_range(Low, High, X).
has_type(boolean, X) :- ( X == true ; X == false ).
has_type(oneof(Choices), X) :- nonvar(X), \+ \+ memberchk(X, Choices).
has_type(pair, X) :- nonvar(X), X = _-_.
has_type(char, X) :- atom(X), atom_length(X, 1).
has_type(code, X) :- integer(X), between(0, 0x10ffff, X).
has_type(chars, X) :- has_type(list(char), X).
has_type(codes, X) :- has_type(list(code), X).
has_type(text, X) :- ( atom(X) ; string(X) ; has_type(chars, X) ; has_type(codes, X) ).
has_type(list, X) :- is_list(X).
has_type(proper_list, X) :- is_list(X).
has_type(list(Type), X) :- is_list(X), all_of_type(X, Type).
has_type(list_or_partial_list, X) :- '$skip_list'(_, X, Tail), \+ Tail \= [].
has_type(stream, X) :- nonvar(X), is_stream(X).
has_type(encoding, X) :- \+ \+ encoding(X).
has_type(type, X) :- ground(X), \+ \+ current_type(X, _, _).

in_range(Low, High, X) :-
    (   integer(Low),
        ( integer(High) ; High == inf ; High == infinite )
    ->  integer(X),
        between(Low, High, X)
    ;   number(X),
        X >= Low,
        X =< High
    ).

all_of_type([], _).
all_of_type([X|Xs], Type) :-
    is_of_type(Type, X),
    all_of_type(Xs, Type).

encoding(Name) :-
    memberchk(Name, [ octet, ascii, iso_latin_1, text, utf8, unicode_be,
                      unicode_le, utf16be, utf16le, wchar_t ]).

%!  type_error(+Type, +Culprit)
%   Throws the error that says Culprit is not of Type.
type_error(Type, Culprit) :-
    throw(error(type_error(Type, Culprit), _)).

%!  domain_error(+Domain, +Culprit)
%   Throws the error that says Culprit is not among the allowed values.
domain_error(Domain, Culprit) :-
    throw(error(domain_error(Domain, Culprit), _)).

%!  existence_error(+Kind, +Culprit)
%!  existence_error(+Kind, +Culprit, +Place)
%   Throws the error that says there is no such thing as Culprit.
existence_error(Kind, Culprit) :-
    throw(error(existence_error(Kind, Culprit), _)).

existence_error(Kind, Culprit, Place) :-
    throw(error(existence_error(Kind, Culprit, Place), _)).

%!  permission_error(+Action, +Kind, +Culprit)
%   Throws the error that says Action is not allowed on Culprit.
permission_error(Action, Kind, Culprit) :-
    throw(error(permission_error(Action, Kind, Culprit), _)).

%!  instantiation_error(@Culprit)
%   Throws the error that says an argument is not bound enough.
instantiation_error(_) :-
    throw(error(instantiation_error, _)).

%!  uninstantiation_error(+Culprit)
%   Throws the error that says Culprit should have been a variable.
uninstantiation_error(Culprit) :-
    throw(error(uninstantiation_error(Culprit), _)).

%!  resource_error(+Resource)
%   Throws the error that says Resource has run out.
resource_error(Resource) :-
    throw(error(resource_error(Resource), _)).

%!  representation_error(+Limit)
%   Throws the error that says a value is beyond Limit.
representation_error(Limit) :-
    throw(error(representation_error(Limit), _)).

%!  syntax_error(+Cause)
%   Throws the error that says some text could not be read.
syntax_error(Cause) :-
    throw(error(syntax_error(Cause), _)).
