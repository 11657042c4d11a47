% ?- letters(N).
letters(N) :-
    atom_length(Word, N),
    Word = tea.
