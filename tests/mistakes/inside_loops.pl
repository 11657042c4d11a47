% ?- foldl(weigh, [1, 2], [a, b], 0, Sum).
% ?- maplist([X, Y]>>size(X, Y), [a, c], Sizes).
% ?- maplist(size, Names, [1, 7]).
% ?- maplist(size, [a, a], [1]).
% ?- catch(size(c, _), _, true).
size(a, 1).
weigh(Count, Name, Before, After) :- size(Name, Size), After is Before + Count * Size.
total(List, Sum) :- foldl([X, Y]>>(Y is X), List, 0, Sum).
sizes(List) :- maplist(weigh, List, _).
