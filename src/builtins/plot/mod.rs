//! What `library(plot)` draws with. This file reads and checks the terms; [`text`] draws for the
//! terminal and [`svg`] for a file or the page. It also notes what `use_rendering/1` asks for.

mod canvas;
mod svg;
mod text;

use crate::builtins::arguments::options::{expect_choice, options};
use crate::builtins::arguments::text::{any_text, expect_count};
use crate::builtins::io::files::save_text;
use crate::builtins::io::writing::term_text;
use crate::diagnostic::Picture;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, Error, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        World,
        "$plot(+Kind, +Points, +Options)",
        plot,
        "Draws a line plot or a bar plot.",
    ),
    Builtin::det(
        World,
        "$board_plot(+Rows, +Columns, +Marks, +File)",
        board_plot,
        "Saves a chessboard.",
    ),
    Builtin::det(
        Database,
        "$use_rendering(+Name, +Header)",
        use_rendering,
        "Has answers drawn. Fails if they cannot be.",
    ),
];

/// Beyond this, a board's squares would be smaller than a dot.
const MOST_SQUARES_ACROSS: usize = 1000;

#[derive(Default)]
struct Plot {
    has_bars: bool,
    title: String,
    x_label: String,
    y_label: String,
    is_log: bool,
    /// On a log scale, each height is the logarithm. A bar's X is its position.
    points: Vec<(f64, f64)>,
    /// Each point's X and Y as they were given.
    labels: Vec<(String, String)>,
}

fn bounds(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0)
}

impl Plot {
    fn x_range(&self) -> (f64, f64) {
        let (low, high) = bounds(self.points.iter().map(|point| point.0));
        let margin = if self.has_bars || low == high { 0.5_f64.max(low.abs() / 1e3) } else { 0.0 };
        (low - margin, high + margin)
    }

    /// Round numbers at equal distances, from below all the heights to above them.
    fn y_ticks(&self) -> Vec<f64> {
        let (mut low, mut high) = bounds(self.points.iter().map(|point| point.1));
        if self.has_bars {
            (low, high) =
                if self.is_log { (low - 0.01, high) } else { (low.min(0.0), high.max(0.0)) };
        }
        // Heights that differ by less than this share are drawn as one.
        let rough = ((high - low) / 5.0).max(high.abs() / 1e4);
        let rough = if rough > 0.0 { rough } else { 1.0 };
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|digit| digit * power)
            .into_iter()
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * power);
        let step = if self.is_log { step.max(1.0) } else { step };
        let first = (low / step).floor() as i64;
        (first..=((high / step).ceil() as i64).max(first + 1))
            .map(|count| count as f64 * step)
            .collect()
    }

    fn y_text(&self, height: f64) -> String {
        number_text(if self.is_log { 10_f64.powf(height) } else { height })
    }

    /// The height from which bars rise.
    fn baseline(&self) -> f64 {
        if self.is_log { self.y_ticks()[0] } else { 0.0 }
    }

    fn y_title(&self) -> String {
        format!("{}{}", self.y_label, if self.is_log { " (log scale)" } else { "" })
            .trim()
            .to_owned()
    }
}

/// A number for an axis: six digits at most, and none that say nothing.
fn number_text(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-6..1e9).contains(&rounded.abs()) {
        (rounded + 0.0).to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// Any term as one line of text.
fn label(machine: &Machine, term: Cell) -> String {
    let options = WriteOptions { crop_at: Some(200), ..WriteOptions::write() };
    let written = match any_text(&machine.heap, term).filter(|_| term.is_atomic()) {
        Some(text) => text.to_string(),
        None => term_text(machine, term, &options),
    };
    // XML has no way to write these.
    written.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

fn coordinate(machine: &Machine, term: Cell, is_log: bool) -> Result<f64> {
    let value = machine
        .heap
        .as_number(term)
        .ok_or_else(|| machine.heap.expected("number", term))?
        .to_float();
    match value {
        _ if is_log && value > 0.0 && value.is_finite() => Ok(value.log10()),
        _ if is_log => {
            Err(Error::domain("positive_number", term).because("a log scale has no others"))
        }
        _ if value == 0.0 || (1e-30..1e30).contains(&value.abs()) => Ok(value),
        _ => {
            Err(Error::domain("plottable_number", term)
                .because("use scale(log) beyond 1e30 or 1e-30"))
        }
    }
}

fn plot(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let has_bars = machine.heap.atom_text(args[0]) == Some("bar");
    draw_plot(machine, has_bars, args[1], args[2])
        .map_err(|error| error.blaming(if has_bars { "bar_plot" } else { "line_plot" }, 2))
}

fn draw_plot(
    machine: &mut Machine,
    has_bars: bool,
    points: Cell,
    option_list: Cell,
) -> Result<bool> {
    let (heap, mut plot, mut file) = (&machine.heap, Plot { has_bars, ..Plot::default() }, None);
    for (name, value) in options(heap, option_list)? {
        match &*name {
            "title" => plot.title = label(machine, value),
            "x_label" => plot.x_label = label(machine, value),
            "y_label" => plot.y_label = label(machine, value),
            "scale" => {
                plot.is_log = expect_choice(
                    heap,
                    value,
                    "linear_or_log",
                    &[("linear", false), ("log", true)],
                )?
            }
            "file" => file = Some(value),
            _ => {
                return Err(Error::domain("plot_option", &*name)
                    .because("there are title, x_label, y_label, scale and file"));
            }
        }
    }
    for (position, point) in heap.expect_list(points)?.into_iter().enumerate() {
        let [x, y] =
            heap.matches(point, Atom::MINUS).ok_or_else(|| heap.expected("pair", point))?;
        let across = if has_bars { position as f64 } else { coordinate(machine, x, false)? };
        plot.points.push((across, coordinate(machine, y, plot.is_log)?));
        let y_text =
            heap.as_number(y).filter(|_| y.as_int().is_none()).map(|y| number_text(y.to_float()));
        plot.labels.push((label(machine, x), y_text.unwrap_or_else(|| label(machine, y))));
    }
    if plot.points.is_empty() {
        return Err(Error::domain("non_empty_list", points));
    }
    match file {
        Some(file) => save(machine, file, svg::plot(&plot)),
        None if machine.streams.draws() => {
            let picture = Picture::Svg(drawn(svg::plot(&plot))?);
            machine.streams.console().draw(picture);
            Ok(true)
        }
        None => machine
            .streams
            .port(machine.streams.current_output())
            .write(&text::plot(&plot))
            .map(|()| true),
    }
}

fn drawn(picture: svg::Drawn) -> Result<String> {
    picture.map_err(|error| Error::representation("svg").because(error.to_string()))
}

fn save(machine: &Machine, file: Cell, picture: svg::Drawn) -> Result<bool> {
    save_text(machine, file, &drawn(picture)?).map(|()| true)
}

/// A way to draw the values in answers.
#[derive(PartialEq)]
pub enum Renderer {
    Chess,
    Sudoku,
    /// With the headings of its columns.
    Table(Vec<String>),
    Tree,
}

fn use_rendering(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let header = machine.heap.expect_list(args[1])?.into_iter().map(|it| label(machine, it));
    let renderer = match machine.heap.atom_text(args[0]) {
        Some("chess") => Renderer::Chess,
        Some("sudoku") => Renderer::Sudoku,
        Some("table") => Renderer::Table(header.collect()),
        Some("svgtree") => Renderer::Tree,
        _ => return Ok(false),
    };
    let renderers = &mut machine.parts.builtins().renderers;
    renderers.retain(|earlier| *earlier != renderer);
    renderers.push(renderer);
    Ok(machine.streams.console().draws())
}

/// A row and a column, from 0.
type Square = (i32, i32);

enum Mark {
    Text(Square, String),
    Note(Square, String),
    Path(Vec<Square>),
}

fn board_plot(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let heap = &machine.heap;
    let within = |term, most| match expect_count(heap, term)? {
        number if (1..=most).contains(&number) => Ok(number),
        _ => Err(Error::domain(&format!("number_from_1_to_{most}"), term)),
    };
    let (rows, columns) =
        (within(args[0], MOST_SQUARES_ACROSS)?, within(args[1], MOST_SQUARES_ACROSS)?);
    let square = |term| match heap.expect_list(term)?[..] {
        [row, column] => Ok((within(row, rows)? as i32 - 1, within(column, columns)? as i32 - 1)),
        _ => Err(Error::type_error("row_and_column", term)),
    };
    let mark =
        |term| {
            let mark = heap.expect_callable(term)?;
            match (heap.atoms.text(mark.name), &Vec::from_iter(heap.args(mark))[..]) {
                ("text", &[at, text]) => Ok(Mark::Text(square(at)?, label(machine, text))),
                ("note", &[at, text]) => Ok(Mark::Note(square(at)?, label(machine, text))),
                ("path", &[squares]) => heap
                    .expect_list(squares)?
                    .into_iter()
                    .map(square)
                    .collect::<Result<_>>()
                    .map(Mark::Path),
                _ => Err(Error::domain("board_mark", term)
                    .because("there are text/2, note/2 and path/1")),
            }
        };
    let marks: Vec<Mark> =
        heap.expect_list(args[2])?.into_iter().map(mark).collect::<Result<_>>()?;
    save(machine, args[3], svg::board(rows as i32, columns as i32, &marks))
}
