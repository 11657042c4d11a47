% ?- confirm.
% ?- yess.
confirm :- write('Sure? '), read(Reply), agrees(Reply).
agrees(yes).
agrees(certainly).
