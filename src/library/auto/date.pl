% Dates as terms: date(Year, Month, Day), or the date/9 of stamp_date_time/3.

:- module(date, [date_time_value/3, day_of_the_week/2, day_of_the_year/2, parse_time/2, parse_time/3]).

%!  date_time_value(?Key, +Date, ?Value)
%   Value is the year, month, day, hour, minute, second, utc_offset, time_zone,
%   daylight_saving, date or time of a date/9 term.
date_time_value(year, date(Year, _, _, _, _, _, _, _, _), Year).
date_time_value(month, date(_, Month, _, _, _, _, _, _, _), Month).
date_time_value(day, date(_, _, Day, _, _, _, _, _, _), Day).
date_time_value(hour, date(_, _, _, Hour, _, _, _, _, _), Hour).
date_time_value(minute, date(_, _, _, _, Minute, _, _, _, _), Minute).
date_time_value(second, date(_, _, _, _, _, Second, _, _, _), Second).
date_time_value(utc_offset, date(_, _, _, _, _, _, Offset, _, _), Offset).
date_time_value(time_zone, date(_, _, _, _, _, _, _, Zone, _), Zone) :- Zone \== (-).
date_time_value(daylight_saving, date(_, _, _, _, _, _, _, _, Saving), Saving) :- Saving \== (-).
date_time_value(date, date(Year, Month, Day, _, _, _, _, _, _), date(Year, Month, Day)).
date_time_value(time, date(_, _, _, Hour, Minute, Second, _, _, _), time(Hour, Minute, Second)).

%!  day_of_the_week(+Date, -Number)
%!  day_of_the_year(+Date, -Number)
%   Counts days from 1, which is Monday or the first of January.
day_of_the_week(date(Year, Month, Day), Number) :-
    day_number(Year, Month, Day, Days),
    Number is (Days + 3) mod 7 + 1.

day_of_the_year(date(Year, Month, Day), Number) :-
    day_number(Year, Month, Day, Days),
    day_number(Year, 1, 0, Before),
    Number is Days - Before.

day_number(Year, Month, Day, Days) :-
    date_time_stamp(date(Year, Month, Day, 0, 0, 0, 0, -, -), Stamp),
    Days is round(Stamp / 86400).

%!  parse_time(+Text, -Stamp)
%!  parse_time(+Text, ?Format, -Stamp)
%   Stamp is the time that Text gives in the Format iso_8601 or rfc_1123.
parse_time(Text, Stamp) :-
    parse_time(Text, _, Stamp).

parse_time(Text, Format, Stamp) :-
    atom_codes(Text, Codes),
    once(phrase(moment(Format, Date), Codes)),
    date_time_stamp(Date, Stamp).

moment(iso_8601, date(Year, Month, Day, Hour, Minute, Second, Offset, -, -)) -->
    digits(4, Year),
    day(Year, Month, Day),
    (   ( "T" ; " " ),
        clock(Hour, Minute, Second),
        zone(Offset)
    ;   { [Hour, Minute, Second, Offset] = [0, 0, 0, 0] }
    ).
moment(rfc_1123, date(Year, Month, Day, Hour, Minute, Second, Offset, -, -)) -->
    [_, _, _], ", ", ( digits(2, Day) ; digits(1, Day) ), " ", [A, B, C], " ",
    { atom_codes(Name, [A, B, C]),
      nth1(Month, ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'],
           Name)
    },
    digits(4, Year), " ", clock(Hour, Minute, Second), maybe(` `), zone(Offset).

day(_, Month, Day) -->
    maybe(`-`), digits(2, Month), maybe(`-`), digits(2, Day).
day(_, 1, Day) -->
    maybe(`-`), digits(3, Day).
day(_, Month, 0) -->
    "-", digits(2, Month).
day(Year, 1, Day) -->
    maybe(`-`), "W", digits(2, Week), ( maybe(`-`), digits(1, Weekday) ; { Weekday = 1 } ),
    % The fourth of January is always in week 1.
    { day_of_the_week(date(Year, 1, 4), Fourth),
      Day is 4 - Fourth + 7 * (Week - 1) + Weekday
    }.

clock(Hour, Minute, Second) -->
    digits(2, Hour),
    (   maybe(`:`), digits(2, Minute),
        (   maybe(`:`), digits(2, Whole), fraction(Part), { Second is Whole + Part }
        ;   { Second = 0 }
        )
    ;   { Minute = 0, Second = 0 }
    ).

fraction(Part) -->
    (   ( "." ; "," ), { between(1, 12, Count) }, digits(Count, Digits),
        { Part is Digits / 10.0 ** Count }
    ;   { Part = 0 }
    ).

% With no zone, the offset stays unbound, which stands for local time.
zone(Offset) -->
    (   ( "Z" ; "GMT" ; "UTC" ), { Offset = 0 }
    ;   ( "+", { Sign = -1 } ; "-", { Sign = 1 } ),
        clock(Hours, Minutes, 0),
        { Offset is Sign * (3600 * Hours + 60 * Minutes) }
    ;   []
    ).

maybe([Code]) -->
    ( [Code] ; [] ).

digits(Count, Number, Codes, Rest) :-
    length(Digits, Count),
    append(Digits, Rest, Codes),
    maplist(between(0'0, 0'9), Digits),
    number_codes(Number, Digits).
