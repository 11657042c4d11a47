% ?- true.
sum­mer(hot).
