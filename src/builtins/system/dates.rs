//! Time stamps, which count seconds since 1970, and dates.
//!
//! A date is `date(Year, Month, Day, Hour, Minute, Second, Offset, Zone, DaylightSaving)`. Its
//! offset is in seconds *west* of Greenwich.

use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use crate::builtins::arguments::streams::Destination;
use crate::builtins::arguments::text::expect_any_text;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::term::{Atom, Cell, Error, Heap, Result};

const FORMAT_TIME: &str = "Writes a stamp or a date, with the % codes of C's strftime.";

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Pure,
        "stamp_date_time(+Stamp, -Date, +Zone)",
        stamp_date_time,
        "Date is a date/9 term for Stamp in Zone: local, 'UTC' or seconds west of Greenwich.",
    ),
    Builtin::det(
        Pure,
        "date_time_stamp(+Date, -Stamp)",
        date_time_stamp,
        "Stamp is the time of a date/9 or date/3 term. A field may overflow into the next.",
    ),
    Builtin::det(Output, "format_time(+Output, +Format, +Time)", format_time, FORMAT_TIME),
    Builtin::det(Output, "format_time(+Output, +Format, +Time, +Locale)", format_time, FORMAT_TIME),
];

fn out_of_range<E>(_: E) -> Error {
    Error::representation("time")
}

fn expect_seconds(heap: &Heap, term: Cell) -> Result<SignedDuration> {
    let seconds = heap.as_number(term).ok_or_else(|| heap.expected("float", term))?;
    SignedDuration::try_from_secs_f64(seconds.to_float()).map_err(out_of_range)
}

fn expect_stamp(heap: &Heap, term: Cell) -> Result<Timestamp> {
    Timestamp::from_duration(expect_seconds(heap, term)?).map_err(out_of_range)
}

fn fixed_zone(heap: &Heap, west: Cell) -> Result<TimeZone> {
    let east = i32::try_from(heap.expect_integer(west)?.saturating_neg()).map_err(out_of_range)?;
    Ok(Offset::from_seconds(east).map_err(out_of_range)?.to_time_zone())
}

/// The last three arguments of a date in the local zone.
fn local_fields(heap: &mut Heap, time: &ZonedDateTime) -> [Cell; 3] {
    let zone = time.time_zone().to_offset_info(time.timestamp());
    let is_saving = if zone.dst().is_dst() { Atom::TRUE } else { Atom::FALSE };
    [Cell::int((-time.offset().seconds()).into()), heap.atom(zone.abbreviation()), is_saving.into()]
}

fn stamp_date_time(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (heap, none) = (&mut machine.heap, Atom::MINUS.into());
    let stamp = expect_stamp(heap, args[0])?;
    let (time, zone) = match heap.atom_text(args[2]) {
        Some("local") => {
            let time = stamp.to_zoned_datetime(machine.streams.outside.time_zone());
            let zone = local_fields(heap, &time);
            (time, zone)
        }
        Some("UTC") => (stamp.to_zoned_datetime(TimeZone::UTC), [Cell::int(0), args[2], none]),
        Some(_) => return Err(Error::domain("timezone", args[2])),
        None => (stamp.to_zoned_datetime(fixed_zone(heap, args[2])?), [args[2], none, none]),
    };
    let mut fields = vec![Cell::int(time.year().into())];
    fields.extend(
        [time.month(), time.day(), time.hour(), time.minute()].map(|it| Cell::int(it.into())),
    );
    fields.push(heap.float(f64::from(time.second()) + f64::from(time.subsec_nanosecond()) / 1e9));
    fields.extend(zone);
    let date = heap.term("date", &fields);
    Ok(machine.unify(args[1], date))
}

/// Reads a date. One with no offset is local, and its unbound zone fields are filled in.
fn expect_date(machine: &mut Machine, term: Cell) -> Result<ZonedDateTime> {
    let heap = &mut machine.heap;
    let date = heap.as_compound(term).filter(|date| heap.atoms.text(date.name) == "date");
    let date = date.filter(|date| matches!(date.arity, 3 | 9));
    let mut fields: Vec<Cell> =
        heap.args(date.ok_or_else(|| heap.expected("time", term))?).collect();
    fields.resize(fields.len().max(6), Cell::int(0));
    let field = |at: usize| heap.expect_integer(fields[at]).map(i128::from);
    let months = 12 * field(0)? + field(1)? - 1;
    let year = i16::try_from(months.div_euclid(12)).map_err(out_of_range)?;
    let month = Date::new(year, months.rem_euclid(12) as i8 + 1, 1).map_err(out_of_range)?;
    let minutes = ((field(2)? - 1) * 24 + field(3)?) * 60 + field(4)?;
    let whole = SignedDuration::from_secs(i64::try_from(60 * minutes).map_err(out_of_range)?);
    let time = DateTime::from(month).checked_add(whole).map_err(out_of_range)?;
    let time = time.checked_add(expect_seconds(heap, fields[5])?).map_err(out_of_range)?;
    let zone = match fields[6..] {
        [offset, ..] if !offset.is_var() => fixed_zone(heap, offset)?,
        [_, name, _] if heap.atom_text(name) == Some("UTC") => TimeZone::UTC,
        _ => machine.streams.outside.time_zone(),
    };
    let time = time.to_zoned_datetime(zone).map_err(out_of_range)?;
    if fields.get(6).is_some_and(|offset| offset.is_var()) {
        for (&field, value) in fields[6..].iter().zip(local_fields(heap, &time)) {
            machine.unify(field, value);
        }
    }
    Ok(time)
}

fn date_time_stamp(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let seconds = expect_date(machine, args[0])?.timestamp().as_duration().as_secs_f64();
    let stamp = machine.heap.float(seconds);
    Ok(machine.unify(args[1], stamp))
}

fn format_time(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let destination = Destination::expect(machine, args[0])?;
    let time = if args[2].is_compound() {
        expect_date(machine, args[2])?
    } else {
        expect_stamp(&machine.heap, args[2])?.to_zoned_datetime(machine.streams.outside.time_zone())
    };
    let format = expect_any_text(&machine.heap, args[1])?;
    let (mut text, mut rest) = (String::new(), &*format);
    while let Some(start) = rest.find('%') {
        text += &rest[..start];
        rest = &rest[start..];
        let letter = rest.char_indices().skip(1).find(|(_, c)| !"0123456789:-_^#".contains(*c));
        let code;
        (code, rest) = rest.split_at(letter.map_or(rest.len(), |(at, c)| at + c.len_utf8()));
        let spelled_out = match code {
            "%c" | "%+" => "%a %b %e %H:%M:%S %Y",
            "%x" => "%m/%d/%y",
            "%r" => "%I:%M:%S %p",
            "%f" => "%6f",
            "%Q" => "%",
            code => code,
        };
        text += &jiff::fmt::strtime::format(spelled_out, &time)
            .map_err(|_| Error::existence("format", code))?;
    }
    text += rest;
    destination.receive(machine, &text)
}
