% Predicates of Quintus Prolog that older course files call.

:- module(quintus,
          [ abs/2, sign/2, sqrt/2, sin/2, cos/2, tan/2, asin/2, acos/2, atan/2,
            log/2, log10/2, floor/2, ceiling/2, round/2, pow/3, atan2/3,
            otherwise/0, simple/1, genarg/3, atom_char/2, prolog_flag/2, mode/1,
            raise_exception/1, on_exception/3, skip_line/0, skip_line/1,
            midstring/3, midstring/4, midstring/5, midstring/6,
            compile/1, no_style_check/1, date/1, unix/1, current_stream/3, stream_position/3
          ]).

:- meta_predicate
    on_exception(+, 0, 0),
    compile(:).

%!  abs(+X, -Y)
%!  sign(+X, -Y)
%!  sqrt(+X, -Y)
%!  sin(+X, -Y)
%!  cos(+X, -Y)
%!  tan(+X, -Y)
%!  asin(+X, -Y)
%!  acos(+X, -Y)
%!  atan(+X, -Y)
%!  log(+X, -Y)
%!  log10(+X, -Y)
%!  floor(+X, -Y)
%!  ceiling(+X, -Y)
%!  round(+X, -Y)
%   Y is the arithmetic function of the same name, applied to X.
abs(X, Y) :- Y is abs(X).
sign(X, Y) :- Y is sign(X).
sqrt(X, Y) :- Y is sqrt(X).
sin(X, Y) :- Y is sin(X).
cos(X, Y) :- Y is cos(X).
tan(X, Y) :- Y is tan(X).
asin(X, Y) :- Y is asin(X).
acos(X, Y) :- Y is acos(X).
atan(X, Y) :- Y is atan(X).
log(X, Y) :- Y is log(X).
log10(X, Y) :- Y is log10(X).
floor(X, Y) :- Y is floor(X).
ceiling(X, Y) :- Y is ceiling(X).
round(X, Y) :- Y is round(X).

%!  pow(+Base, +Exponent, -Power)
%   Power is Base ** Exponent.
pow(Base, Exponent, Power) :- Power is Base ** Exponent.

%!  atan2(+Y, +X, -Angle)
%   Angle is the direction of the point (X, Y), in radians.
atan2(Y, X, Angle) :- Angle is atan2(Y, X).

%!  otherwise
%   Always succeeds. It reads well as the last condition of an if-then-else.
otherwise.

%!  simple(@Term)
%   Term is a variable or is atomic.
simple(Term) :- \+ compound(Term).

%!  genarg(?Position, +Term, ?Argument)
%   Another name for arg/3.
genarg(Position, Term, Argument) :- arg(Position, Term, Argument).

%!  atom_char(?Char, ?Code)
%   Another name for char_code/2.
atom_char(Char, Code) :- char_code(Char, Code).

%!  prolog_flag(?Flag, ?Value)
%   Another name for current_prolog_flag/2.
prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).

%!  mode(+Declaration)
%   Accepts a mode declaration, which has no effect.
mode(_) :- '$no_effect'('The declaration', mode/1).

%!  raise_exception(+Ball)
%   Another name for throw/1.
raise_exception(Ball) :- throw(Ball).

%!  on_exception(?Ball, :Goal, :Recovery)
%   Like catch/3, with the ball first.
on_exception(Ball, Goal, Recovery) :- catch(Goal, Ball, Recovery).

%!  skip_line
%!  skip_line(+Stream)
%   Reads past the end of the current line.
skip_line :- skip(0'\n).
skip_line(Stream) :- skip(Stream, 0'\n).

%!  midstring(?Whole, ?Middle, ?Outside)
%!  midstring(?Whole, ?Middle, ?Outside, ?Before)
%!  midstring(?Whole, ?Middle, ?Outside, ?Before, ?Length)
%!  midstring(?Whole, ?Middle, ?Outside, ?Before, ?Length, ?After)
%   Like sub_atom/5, and Outside is Whole with Middle cut out.
midstring(Whole, Middle, Outside) :-
    midstring(Whole, Middle, Outside, _, _, _).
midstring(Whole, Middle, Outside, Before) :-
    midstring(Whole, Middle, Outside, Before, _, _).
midstring(Whole, Middle, Outside, Before, Length) :-
    midstring(Whole, Middle, Outside, Before, Length, _).
midstring(Whole, Middle, Outside, Before, Length, After) :-
    (   var(Whole)
    ->  atom_concat(Front, Back, Outside),
        atom_length(Front, Before),
        atomic_list_concat([Front, Middle, Back], Whole)
    ;   true
    ),
    sub_atom(Whole, Before, Length, After, Middle),
    sub_atom(Whole, 0, Before, _, Front),
    sub_atom(Whole, _, After, 0, Back),
    atom_concat(Front, Back, Outside).

%!  compile(:Files)
%   Another name for consult/1.
compile(Files) :- consult(Files).

%!  no_style_check(+Check)
%   Switches off the warning about single_var or discontiguous clauses.
no_style_check(Check) :-
    (   Check == single_var
    ->  style_check(-singleton)
    ;   style_check(-Check)
    ).

%!  date(-Date)
%   Date is today, as date(Year, Month, Day).
date(Date) :-
    get_time(Now),
    stamp_date_time(Now, Full, local),
    date_time_value(date, Full, Date).

%!  unix(+Action)
%   Action is system(Command), shell(Command), cd(Folder), access(File, 0) or argv(List).
unix(system(Command)) :- shell(Command).
unix(shell(Command)) :- shell(Command).
unix(cd(Folder)) :- working_directory(_, Folder).
unix(access(File, 0)) :- access_file(File, read).
unix(args(Words)) :- current_prolog_flag(argv, Words).
unix(argv(Values)) :-
    current_prolog_flag(argv, Words),
    maplist([Word, Value]>>( atom_codes(Word, Codes), name(Value, Codes) ), Words, Values).

%!  current_stream(?File, ?Mode, ?Stream)
%   Stream is open on File, to read or to write.
current_stream(File, Mode, Stream) :-
    stream_property(Stream, file_name(File)),
    (   stream_property(Stream, input)
    ->  Mode = read
    ;   Mode = write
    ).

%!  stream_position(+Stream, -Old, +New)
%   Moves Stream from the position Old to New.
stream_position(Stream, Old, New) :-
    stream_property(Stream, position(Old)),
    set_stream_position(Stream, New).
