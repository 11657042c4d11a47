% ?- why(X).
% ?- p(2).
why(mine).
why.
p(1).
