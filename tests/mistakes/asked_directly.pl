% ?- why(p(1)).
% ?- why(member(x, [a])).
% ?- why.
p(1).
