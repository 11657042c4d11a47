% ?- fib(5, F).
fib(0, 0).
fib(1, 1).
fib(N, F) :- fib(N - 1, A), fib(N - 2, B), F is A + B.
