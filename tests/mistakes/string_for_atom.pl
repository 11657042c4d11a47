% ?- is_tom(1).
name_of(1, "tom").
is_tom(Id) :- name_of(Id, tom).
