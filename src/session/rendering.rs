//! The pictures that `use_rendering/1` asks for. Each is for values of one shape.

use super::Term;
use crate::builtins::Renderer;
use crate::diagnostic::{Grid, Look, Picture, Tree};

const WIDEST_BOARD: usize = 100;
const MOST_NODES: usize = 1000;

/// The picture of the latest renderer that suits the value.
pub fn draw(renderers: &[Renderer], value: &Term) -> Option<Picture> {
    renderers.iter().rev().find_map(|renderer| match renderer {
        Renderer::Chess => chess(value.as_list()?).map(Picture::Grid),
        Renderer::Sudoku => sudoku(value.as_list()?).map(Picture::Grid),
        Renderer::Table(header) => table(value.as_list()?, header).map(Picture::Grid),
        Renderer::Tree => tree(value).map(Picture::Tree),
    })
}

/// The list has the row of each column's queen, counted from 1, or from 0 if one of them is 0.
fn chess(queens: &[Term]) -> Option<Grid> {
    let places: Vec<i64> = queens.iter().map(Term::as_i64).collect::<Option<_>>()?;
    let first = i64::from(!places.contains(&0));
    let lines = first..first + places.len() as i64;
    let fits =
        (1..=WIDEST_BOARD).contains(&places.len()) && places.iter().all(|it| lines.contains(it));
    let row =
        |line| places.iter().map(|&at| if at == line { "♛" } else { "" }.to_owned()).collect();
    fits.then(|| Grid { style: "chess", header: Vec::new(), rows: lines.map(row).collect() })
}

/// Nine rows of nine, or four of four, with a digit or a variable in each square.
fn sudoku(rows: &[Term]) -> Option<Grid> {
    let square = |square: &Term| match *square {
        Term::Integer(digit) if (1..=rows.len() as i64).contains(&digit) => Some(digit.to_string()),
        Term::Variable(_) => Some(String::new()),
        _ => None,
    };
    let row = |row: &Term| {
        row.as_list().filter(|it| it.len() == rows.len())?.iter().map(square).collect()
    };
    let rows: Vec<Vec<String>> = rows.iter().map(row).collect::<Option<_>>()?;
    matches!(rows.len(), 4 | 9).then(|| Grid { style: "sudoku", header: Vec::new(), rows })
}

/// A term's name and arguments. A list has no name.
fn parts(term: &Term) -> Option<(&str, &[Term])> {
    match term {
        Term::List(parts) if !parts.is_empty() => Some(("", parts)),
        Term::Compound(name, parts) => Some((name, parts)),
        _ => None,
    }
}

/// Lists of one length, or terms of one name and arity.
fn table(rows: &[Term], header: &[String]) -> Option<Grid> {
    let (name, first) = parts(rows.first()?)?;
    let row = |row| {
        let (_, cells) =
            parts(row).filter(|(own, cells)| (*own, cells.len()) == (name, first.len()))?;
        Some(cells.iter().map(Term::to_string).collect())
    };
    let header = if header.len() == first.len() { header.to_vec() } else { Vec::new() };
    Some(Grid { style: "table", header, rows: rows.iter().map(row).collect::<Option<_>>()? })
}

/// A compound term, with its name over its arguments.
fn tree(root: &Term) -> Option<Tree> {
    let is_compound = matches!(root, Term::Compound(..));
    let (mut tree, mut later) = (Tree::default(), vec![(None, root)]);
    while let Some((parent, term)) = later.pop().filter(|_| is_compound) {
        let (look, text, parts) = match term {
            Term::Compound(name, parts) => (Look::Goal, name.clone(), &parts[..]),
            Term::List(parts) if parts.iter().any(|part| matches!(part, Term::Compound(..))) => {
                (Look::Goal, "[…]".to_owned(), &parts[..])
            }
            leaf => (Look::Step, leaf.to_string(), &[][..]),
        };
        let number = tree.add(parent, look, text, String::new());
        later.extend(parts.iter().rev().map(|part| (Some(number), part)));
    }
    (1..=MOST_NODES).contains(&tree.nodes.len()).then_some(tree)
}
