% ?- top(Name).
% ?- passed(All).
% ?- why.
% ?- setof(Name, mark(Name, Mark), Names).
% ?- why.
% ?- findall(Name, mark(Name, _), [ann]).
mark(ann, 35).
mark(bob, 20).

passed(All) :- findall(Name, (mark(Name, Mark), Mark > 40), All).
top(Name) :- passed(All), All = [Name|_].
best(Name) :- findall(Own, (mark(Own, Mark), Mark > 90), All), last(All, Name).
% ?- best(Name).
names(All) :- setof(Name, (mark(Name, Mark), Mark > 0), All).
