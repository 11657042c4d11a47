% ?- consult('D:\prolog\family.pl').
% ?- consult(C:\work\family.pl).
% ?- consult('lab\sam.pl').
% ?- working_directory(_, 'C:\temp').
