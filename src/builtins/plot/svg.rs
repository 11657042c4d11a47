//! Plots and boards as SVG.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use rustc_hash::FxHashSet;

use super::canvas::Canvas;
use super::{Mark, Plot, Square, number_text, widest};

/// The text of a picture.
pub type Drawn = Result<String, Box<dyn std::error::Error>>;

const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(31, 97, 171);
const GRID: RGBColor = RGBColor(225, 225, 225);
const SQUARES: [RGBColor; 2] = [RGBColor(244, 232, 208), RGBColor(205, 173, 133)];

/// In pixels: the room for the labels under a plot, and about the width of one of their letters.
const LABEL_ROOM: usize = 515;
const LETTER: usize = 9;

/// More bars than this are read as a shape, so they stay upright and only some get a label.
const MOST_LYING_BARS: usize = 60;

pub fn plot(plot: &Plot) -> Drawn {
    let count = plot.points.len();
    let label_width = LETTER * (widest(plot.labels.iter().map(|(x, _)| x)) + 1);
    let labels_that_fit = LABEL_ROOM / label_width;
    // Bars lie on their side, the first at the top, if their labels would run into each other.
    let is_lying = plot.has_bars && (labels_that_fit + 1..=MOST_LYING_BARS).contains(&count);
    let place = |x: f64, y: f64| if is_lying { (y, -x) } else { (x, y) };
    let (margin, height) = if is_lying { (label_width + 40, 140 + 22 * count) } else { (85, 420) };

    let mut svg = String::new();
    {
        let size = ((LABEL_ROOM + 40 + margin) as u32, height as u32);
        let area = Canvas(SVGBackend::with_string(&mut svg, size)).into_drawing_area();
        area.fill(&WHITE)?;
        let (ticks, (left, right)) = (plot.y_ticks(), plot.x_range());
        let heights = ticks[0]..ticks[ticks.len() - 1];
        let (across, up) = if is_lying { (heights, -right..-left) } else { (left..right, heights) };
        let mut chart = ChartBuilder::on(&area)
            .caption(&plot.title, (FONT, 24))
            .margin(20)
            .x_label_area_size(50)
            .y_label_area_size(margin as u32)
            .build_cartesian_2d(across, up)?;
        let x_text = |&x: &f64| match plot.labels.get(x.abs().round() as usize) {
            _ if !plot.has_bars => number_text(x),
            Some((label, _)) if (x - x.round()).abs() < 1e-6 => label.clone(),
            _ => String::new(),
        };
        let y_text = |&y: &f64| plot.y_text(y);
        let mut mesh = chart.configure_mesh();
        if is_lying {
            mesh.disable_y_mesh();
            mesh.y_labels(count + 1).y_label_formatter(&x_text).y_desc(&plot.x_label);
            mesh.x_labels(ticks.len()).x_label_formatter(&y_text).x_desc(plot.y_title());
        } else {
            let labels = if plot.has_bars { count.min(labels_that_fit) + 1 } else { 10 };
            mesh.disable_x_mesh();
            mesh.x_labels(labels).x_label_formatter(&x_text).x_desc(&plot.x_label);
            mesh.y_labels(ticks.len()).y_label_formatter(&y_text).y_desc(plot.y_title());
        }
        mesh.max_light_lines(0).bold_line_style(GRID).label_style((FONT, 16)).draw()?;
        if plot.has_bars {
            let base = plot.baseline();
            let bar = |&(x, y): &(f64, f64)| {
                Rectangle::new([place(x - 0.35, base), place(x + 0.35, y)], INK.filled())
            };
            chart.draw_series(plot.points.iter().map(bar))?;
        } else {
            let dot = if plot.points.len() <= 60 { 3 } else { 0 };
            chart.draw_series(
                LineSeries::new(plot.points.clone(), INK.filled().stroke_width(2)).point_size(dot),
            )?;
        }
        area.present()?;
    }
    Ok(svg)
}

pub fn board(rows: i32, columns: i32, marks: &[Mark]) -> Drawn {
    let side = (960 / rows.max(columns)).clamp(32, 48);
    let corner = |(row, column): Square| (column * side, row * side);
    let inside = |square, offset| (corner(square).0 + offset, corner(square).1 + offset);
    let mut svg = String::new();
    {
        let area = Canvas(SVGBackend::with_string(
            &mut svg,
            ((columns * side) as u32, (rows * side) as u32),
        ))
        .into_drawing_area();
        area.fill(&SQUARES[0])?;
        for square in (0..rows)
            .flat_map(|row| (1 - row % 2..columns).step_by(2).map(move |column| (row, column)))
        {
            area.draw(&Rectangle::new(
                [corner(square), inside(square, side)],
                SQUARES[1].filled(),
            ))?;
        }
        // Paths come first, so that no line runs over a number.
        let (paths, texts): (Vec<_>, Vec<_>) =
            marks.iter().partition(|mark| matches!(mark, Mark::Path(_)));
        let mut on_paths = FxHashSet::default();
        for mark in paths.into_iter().chain(texts) {
            let centred =
                |size| TextStyle::from((FONT, size)).pos(Pos::new(HPos::Center, VPos::Center));
            match mark {
                Mark::Text(square, text) => {
                    area.draw_text(text, &centred(side), inside(*square, side / 2))?;
                }
                Mark::Note(square, text) if on_paths.contains(square) => {
                    let (centre, radius) = (inside(*square, side / 2), 3 * side / 10);
                    area.draw(&Circle::new(centre, radius, WHITE.filled()))?;
                    area.draw(&Circle::new(centre, radius, INK.stroke_width(1)))?;
                    let size = (3 * radius / text.chars().count().max(1) as i32).min(3 * side / 8);
                    area.draw_text(text, &centred(size), centre)?;
                }
                Mark::Note(square, text) => {
                    area.draw_text(text, &(FONT, side / 3).into(), inside(*square, 3))?
                }
                Mark::Path(squares) => {
                    on_paths.extend(squares.iter().copied());
                    let centres: Vec<_> =
                        squares.iter().map(|&square| inside(square, side / 2)).collect();
                    area.draw(&PathElement::new(centres.clone(), INK.stroke_width(2)))?;
                    centres
                        .into_iter()
                        .try_for_each(|centre| area.draw(&Circle::new(centre, 3, INK.filled())))?;
                }
            }
        }
        area.present()?;
    }
    Ok(svg)
}
