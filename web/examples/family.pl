% Welcome to Prolog. This program is yours to change.
%
% Ask it something in the box that starts with ?- and press Enter:
%
%     ?- grandparent(Who, maya).
%     ?- ancestor(ada, Descendant).
%     ?- sibling(maya, theo).

% Facts: parent(Parent, Child).
parent(ada, ben).
parent(ada, cleo).
parent(omar, ben).
parent(ben, maya).
parent(ben, noah).
parent(cleo, theo).

% Rules: read :- as "if" and a comma as "and".
grandparent(Grandparent, Child) :-
    parent(Grandparent, Parent),
    parent(Parent, Child).

sibling(One, Other) :-
    parent(Parent, One),
    parent(Parent, Other),
    One \= Other.

% A rule may use itself.
ancestor(Ancestor, Person) :-
    parent(Ancestor, Person).
ancestor(Ancestor, Person) :-
    parent(Ancestor, Child),
    ancestor(Child, Person).
