//! Plots for the terminal: lines in Braille dots, and bars in blocks, lying on their side.

use std::fmt::Write;

use textplots::{AxisBuilder, Chart, LineStyle, Plot as _, Shape};

use super::{Plot, number_text, widest};

/// The width of the drawing, in characters.
const COLUMNS: usize = 56;

pub fn plot(plot: &Plot) -> String {
    let drawing = if plot.has_bars { bars(plot) } else { line(plot) };
    if plot.title.is_empty() {
        format!("\n{drawing}")
    } else {
        format!("\n{}\n\n{drawing}", plot.title)
    }
}

fn bars(plot: &Plot) -> String {
    let (base, (low, high)) =
        (plot.baseline(), super::bounds(plot.points.iter().map(|point| point.1)));
    let eighths = |distance: f64| {
        (distance / (high.max(base) - low.min(base)) * (8 * COLUMNS) as f64).round() as usize
    };
    let width = widest(plot.labels.iter().map(|(x, _)| x).chain([&plot.x_label]));
    let left = eighths(base - low).div_ceil(8);
    let mut text = String::new();
    if !plot.x_label.is_empty() || !plot.y_title().is_empty() {
        let _ = writeln!(text, "{:>width$} {:left$}│ {}", plot.x_label, "", plot.y_title());
    }
    for (&(_, height), (x, y)) in plot.points.iter().zip(&plot.labels) {
        let (below, above) =
            ("█".repeat(eighths(base - height).div_ceil(8)), eighths(height - base));
        let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][above % 8];
        let _ = writeln!(text, "{x:>width$} {below:>left$}┤{}{tip} {y}", "█".repeat(above / 8));
    }
    text
}

fn line(plot: &Plot) -> String {
    let (ticks, (left, right)) = (plot.y_ticks(), plot.x_range());
    let (bottom, top) = (ticks[0], ticks[ticks.len() - 1]);
    let rows_per_tick = (14 / (ticks.len() - 1)).max(1);
    let rows = rows_per_tick * (ticks.len() - 1);
    let place = |&(x, y): &(f64, f64)| {
        (((x - left) / (right - left)) as f32, ((y - bottom) / (top - bottom)) as f32)
    };
    let mut points: Vec<(f32, f32)> = plot.points.iter().map(place).collect();
    points.push(points[points.len() - 1]);
    let shape = Shape::Lines(&points);
    let mut chart =
        Chart::new_with_y_range(2 * COLUMNS as u32 - 2, 4 * rows as u32, 0.0, 1.0, 0.0, 1.0);
    let chart = chart.x_axis_style(LineStyle::None).y_axis_style(LineStyle::None).lineplot(&shape);
    chart.figures();

    let labels: Vec<String> = ticks.iter().rev().map(|&tick| plot.y_text(tick)).collect();
    let width = widest(labels.iter());
    let mut text = if plot.y_title().is_empty() { String::new() } else { plot.y_title() + "\n" };
    for (row, dots) in chart.frame().lines().enumerate() {
        let label = labels.get(row / rows_per_tick).filter(|_| row % rows_per_tick == 0);
        let axis = if label.is_some() { '┤' } else { '│' };
        let _ = writeln!(
            text,
            "{:>width$} {axis}{}",
            label.map_or("", String::as_str),
            dots.trim_end_matches([' ', '\u{2800}'])
        );
    }
    let [first, middle, last] = [left, left.midpoint(right), right].map(number_text);
    let half = "─".repeat(COLUMNS / 2 - 2);
    let _ = writeln!(text, "{:width$} └┬{half}┬{half}─┬", "");
    let _ = writeln!(
        text,
        "{:width$}  {first:<12}{middle:^inner$}{last:>12}",
        "",
        inner = COLUMNS - 24
    );
    if !plot.x_label.is_empty() {
        let _ =
            writeln!(text, "{}", format!("{:width$}  {:^COLUMNS$}", "", plot.x_label).trim_end());
    }
    text
}
