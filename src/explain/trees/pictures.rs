//! What `search_tree/2` and `proof/2` share: their options, names for variables, and the output.

use std::rc::Rc;

use crate::builtins::arguments::options::options;
use crate::builtins::arguments::text::{expect_count, expect_text};
use crate::builtins::save_text;
use crate::compile::PredicateId;
use crate::diagnostic::{Diagnostic, Picture, Severity, Tree};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, StoredClause};
use crate::explain::observe::wording::brief;
use crate::source::Place;
use crate::syntax::NamedVariable;
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Pure,
        "$begin_picture(+Options)",
        begin,
        "Has the program observed for a drawing.",
    ),
    Builtin::det(Pure, "$end_picture", end, "Undoes that."),
];

/// How many drawings are being made.
#[derive(Default)]
pub struct OpenPictures(pub usize);

fn begin(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    Options::of(&machine.heap, args[0])?;
    machine.parts.explainer().pictures.0 += 1;
    crate::explain::review_observation(machine);
    Ok(true)
}

fn end(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let open = &mut machine.parts.explainer().pictures.0;
    *open = open.saturating_sub(1);
    crate::explain::review_observation(machine);
    Ok(true)
}

pub struct Options {
    pub max_nodes: usize,
    file: Option<Cell>,
}

impl Options {
    pub fn of(heap: &Heap, list: Cell) -> Result<Options> {
        let mut chosen = Options { max_nodes: 100, file: None };
        for (name, value) in options(heap, list)? {
            match &*name {
                "max_nodes" => chosen.max_nodes = expect_count(heap, value)?,
                "file" => chosen.file = expect_text(heap, value).map(|_| Some(value))?,
                _ => {
                    return Err(Error::domain("tree_option", &*name)
                        .because("the options are max_nodes(Count) and file(Name)"));
                }
            }
        }
        Ok(chosen)
    }

    /// Saves the tree, has the console draw it, or writes it as text.
    pub fn show(&self, machine: &mut Machine, tree: &Tree, nests: bool) -> Result<bool> {
        let Some(file) = self.file else {
            if machine.streams.draws() {
                machine.streams.console().draw(Picture::Tree(tree.clone()));
                return Ok(true);
            }
            let mut port = machine.streams.port(machine.streams.current_output());
            let start = if port.stream().position.column > 0 { "\n" } else { "" };
            return port.write(&(start.to_owned() + &tree.text(nests))).map(|()| true);
        };
        let name = expect_text(&machine.heap, file)?.to_lowercase();
        let text = match name.rsplit_once('.').map(|(_, ending)| ending) {
            Some("dot") => tree.dot(),
            Some("tex") => tree.tex(),
            Some("svg") => tree.svg(),
            _ => {
                let note = "The drawing is saved as SVG. The endings that choose a format are .svg, .dot and .tex.";
                machine.streams.inform(Diagnostic::new(Severity::Note, "ending", note));
                tree.svg()
            }
        };
        save_text(machine, file, &text).map(|()| true)
    }
}

/// A global variable, whose value backtracking restores.
pub fn global(machine: &mut Machine, name: &str) -> Option<Cell> {
    let name = machine.heap.atoms.intern(name);
    machine.global(name)
}

pub fn set_global(machine: &mut Machine, name: &str, value: Cell) {
    let name = machine.heap.atoms.intern(name);
    let cell = machine.global_cell(name);
    machine.assign(cell, value);
}

pub const QUERY_NAMES: &str = "$query_names";

/// Keeps the names of a query's variables, if it asks for a drawing, and tells whether it does.
pub fn keep_names(machine: &mut Machine, query: Cell, variables: &[NamedVariable]) -> bool {
    let heap = &mut machine.heap;
    let asks = |part| {
        let goal = heap.as_compound(part);
        goal.is_some_and(|goal| {
            matches!(heap.atoms.text(goal.name), "search_tree" | "sld_tree" | "proof")
        })
    };
    let draws = heap.contains(query, asks);
    if draws {
        let names = variables.iter().map(|named| (named.name.clone(), named.variable)).collect();
        let list = Names(names).to_list(heap);
        set_global(machine, QUERY_NAMES, list);
    }
    draws
}

/// Variables with their names. Between two built-ins they live on the heap, as a list.
#[derive(Default)]
pub struct Names(pub Vec<(String, Cell)>);

impl Names {
    pub fn from_list(heap: &Heap, list: Cell) -> Names {
        let named = |item| {
            let [name, variable] = heap.matches(item, Atom::EQUALS)?;
            Some((heap.atom_text(name)?.to_owned(), variable))
        };
        Names(heap.elements(list).filter_map(named).collect())
    }

    pub fn to_list(&self, heap: &mut Heap) -> Cell {
        let mut item = |(name, variable): &(String, Cell)| {
            let name = heap.atom(name);
            heap.compound(Atom::EQUALS, &[name, *variable])
        };
        let items: Vec<Cell> = self.0.iter().map(&mut item).collect();
        heap.list(&items)
    }

    /// The earliest name of a variable.
    pub fn of(&self, variable: Cell) -> Option<&str> {
        self.0.iter().find(|&&(_, own)| own == variable).map(|(name, _)| name.as_str())
    }

    /// A term as text, with `_` for each variable that has no name.
    pub fn show(&self, machine: &Machine, term: Cell) -> String {
        let named = |variable| (variable, self.of(variable).unwrap_or("_").to_owned());
        let variable_names = machine.heap.variables(term).into_iter().map(named).collect();
        brief(machine, term, variable_names)
    }
}

/// Says where a clause is. The file is named only if it is not the first that was.
#[derive(Default)]
pub struct Lines {
    first_file: Option<String>,
}

impl Lines {
    pub fn of(&mut self, place: Option<&Place>) -> String {
        let Some(place) = place else { return "asserted".to_owned() };
        if *self.first_file.get_or_insert_with(|| place.source.name.clone()) == place.source.name {
            format!("line {}", place.start().0)
        } else {
            place.file_and_line()
        }
    }
}

/// The first few clauses whose heads unify with a goal.
pub fn matching_clauses(
    machine: &mut Machine,
    predicate: PredicateId,
    goal: Cell,
    most: usize,
) -> Vec<Rc<StoredClause>> {
    let (mut found, mut cursor) = (Vec::new(), Some(machine.cursor(predicate)));
    while found.len() < most
        && let Some((stored, next)) = cursor.and_then(|cursor| machine.find_clause(cursor, goal))
    {
        let term = machine.heap.paste(&stored.clause.term);
        let head = machine.heap.matches(term, Atom::NECK).map_or(term, |[head, _]| head);
        found.extend(machine.can_unify(goal, head).then_some(stored));
        cursor = next;
    }
    found
}

pub fn clause_place(stored: &StoredClause) -> Option<&Place> {
    stored.clause.origin.as_ref().map(|origin| &origin.place)
}
