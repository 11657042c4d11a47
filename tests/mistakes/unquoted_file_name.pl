% ?- consult(family.pl).
% ?- [work/family.pl].
% ?- quit.
mail(tom, tom@example.com).
size(L, N) :- N = L.length.
a(1).b(2).
