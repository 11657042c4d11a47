//! How the terms of an answer are named and written.
//!
//! Variables with the same value share it, as in `X = Y, Y = 1`. An unbound variable goes by the
//! last name that the query has for it, and one with no name is `_`, or `_A` if it repeats.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::conversion;
use super::value::Term;
use crate::builtins::AnswerFormat;
use crate::engine::Machine;
use crate::syntax::{WriteOptions, numbered_variable, write_term};
use crate::tabling::Residue;
use crate::term::{Atom, Cell, Heap};

/// The most of one value that the prompt shows.
const READABLE_BYTES: usize = 10_000;

/// The most parts that a drawn value may have.
const DRAWN_SIZE: usize = 10_000;

/// Each head, with the goals of each of its bodies.
type ResidualProgram = Vec<(Cell, Vec<Vec<Cell>>)>;

/// The terms of the answer that the machine has just found, and how to write them.
pub struct Wording<'a> {
    /// One for each of the query's variables.
    pub values: Vec<Cell>,
    goals: Vec<Cell>,
    program: ResidualProgram,
    pub groups: Vec<Group<'a>>,
    pub cycles: Vec<Vec<(String, Cell)>>,
    /// The parts that `portray/1` has a text for.
    portrayed: FxHashMap<Cell, String>,
    options: RefCell<WriteOptions>,
}

impl<'a> Wording<'a> {
    pub fn of(machine: &mut Machine, names: &'a [String]) -> Wording<'a> {
        let kept = machine.heap.compound_at(machine.kept_term());
        let format = AnswerFormat::of(machine);
        let (condition, program) = undefined_part(machine, format.lists_residue);
        let heap = &mut machine.heap;
        let values: Vec<Cell> = heap.args(heap.compound_at(heap.arg(kept, 1))).collect();
        let (goals, texts) = heap
            .matches(heap.arg(kept, 2), Atom::MINUS)
            .map_or((heap.arg(kept, 2), Cell::NIL), |[goals, texts]| (goals, texts));
        let text_of = |pair| {
            let [text, part] = heap.matches(pair, Atom::EQUALS)?;
            Some((part, heap.as_string(text)?.to_owned()))
        };
        let portrayed = heap.elements(texts).filter_map(text_of).collect();
        let goals: Vec<Cell> = heap.elements(goals).collect();
        let goals: Vec<Cell> =
            goals.into_iter().map(|goal| without_modules(heap, goal)).chain(condition).collect();
        let groups = group(heap, names, &values);
        let Naming { names, cycles } = Naming::new(heap, names, &groups, &goals);
        let options = WriteOptions { variable_names: names, ..format.options };
        Wording { values, goals, program, groups, cycles, portrayed, options: options.into() }
    }

    /// The clauses that make the answer undefined, as lines to go before it.
    pub fn residual_program(&self, machine: &Machine) -> String {
        let goal = |&goal: &Cell| {
            let (heap, mut options) = (&machine.heap, self.options.borrow_mut());
            for variable in heap.variables(goal) {
                options.variable_names.entry(variable).or_insert_with(|| "_".to_owned());
            }
            drop(options);
            self.text(machine, goal, Some(999))
        };
        let clause = |(head, bodies): &(Cell, Vec<Vec<Cell>>)| {
            let joined =
                |body: &Vec<Cell>, comma| Vec::from_iter(body.iter().map(goal)).join(comma);
            let body = match &bodies[..] {
                [only] => joined(only, ",\n        "),
                _ => {
                    let each =
                        Vec::from_iter(bodies.iter().map(|it| joined(it, ",\n            ")));
                    format!("(   {}\n        )", each.join("\n        ;   "))
                }
            };
            format!("    {} :-\n        {body}.\n", goal(head))
        };
        let title = self.program.first().map(|_| "% WFS residual program\n".to_owned());
        title.into_iter().chain(self.program.iter().map(clause)).collect()
    }

    /// Has each term end in `...` where a person would have stopped reading.
    pub fn cropped(self) -> Self {
        self.options.borrow_mut().crop_at = Some(READABLE_BYTES);
        self
    }

    /// Has the parts that `portray/1` knows shown in its words.
    pub fn portrayed(self) -> Self {
        self.options.borrow_mut().variable_names.extend(self.portrayed.clone());
        self
    }

    fn text(&self, machine: &Machine, term: Cell, priority: Option<u16>) -> String {
        if let Some(text) = self.portrayed.get(&term)
            && self.options.borrow().variable_names.contains_key(&term)
        {
            return text.clone();
        }
        let (mut text, mut options) = (String::new(), self.options.borrow_mut());
        options.priority = priority;
        write_term(&mut text, &machine.heap, &machine.syntax, term, &options);
        text
    }

    /// A term as it stands after `=`.
    pub fn value(&self, machine: &Machine, term: Cell) -> String {
        self.text(machine, term, Some(699))
    }

    /// A term with no brackets around it.
    pub fn alone(&self, machine: &Machine, term: Cell) -> String {
        self.text(machine, term, None)
    }

    /// Each variable's value, that of each cycle that has a name of its own, and the pending goals.
    pub fn terms(&self, heap: &Heap, names: &[String]) -> (Vec<(String, Term)>, Vec<Term>) {
        let term =
            |&cell: &Cell| conversion::read(heap, cell, &self.options.borrow().variable_names);
        let cycles = self.cycles.iter().flatten().map(|(name, cell)| (name, cell));
        let values = names.iter().zip(&self.values).chain(cycles);
        (
            values.map(|(name, cell)| (name.clone(), term(cell))).collect(),
            self.goals.iter().map(term).collect(),
        )
    }

    /// The values that are small enough to draw.
    pub fn small_terms(
        &self,
        heap: &Heap,
        names: &[String],
    ) -> impl Iterator<Item = (String, Term)> {
        let is_small = |&(_, &cell): &(_, &Cell)| {
            !heap.is_cyclic(cell) && heap.unshared_size(cell) <= DRAWN_SIZE
        };
        names.iter().zip(&self.values).filter(is_small).map(|(name, &cell)| {
            (name.clone(), conversion::read(heap, cell, &self.options.borrow().variable_names))
        })
    }

    /// The goals that still wait on the answer's variables.
    pub fn pending(&self, machine: &Machine) -> Vec<String> {
        self.goals.iter().map(|&goal| self.text(machine, goal, Some(999))).collect()
    }
}

/// The goal that an undefined answer rests on, and the clauses behind it if they are `wanted`.
fn undefined_part(machine: &mut Machine, wanted: bool) -> (Option<Cell>, ResidualProgram) {
    match Residue::of(machine, 0) {
        Ok(Residue { goals, program }) if wanted || goals.is_empty() => {
            let both = |rest, goal| machine.heap.compound(Atom::COMMA, &[goal, rest]);
            (goals.into_iter().rev().reduce(both), program)
        }
        _ => (Some(machine.heap.atom("undefined")), Vec::new()),
    }
}

/// A pending goal as the user would type it: `dif(X, a)`, and `freeze(X, p)` without `user:`.
fn without_modules(heap: &mut Heap, goal: Cell) -> Cell {
    let (_, goal) = heap.strip_module(Atom::USER, goal);
    let Some(compound) = heap.as_compound(goal) else { return goal };
    let plain = |arg| {
        heap.matches(arg, Atom::COLON)
            .filter(|&[module, _]| module == Atom::USER.into())
            .map_or(arg, |[_, plain]| plain)
    };
    let args: Vec<Cell> = heap.args(compound).map(plain).collect();
    heap.compound(compound.name, &args)
}

/// Variables of the query that have identical values.
pub struct Group<'a> {
    pub names: Vec<&'a str>,
    pub value: Cell,
}

impl Group<'_> {
    pub fn last_name(&self) -> &str {
        self.names[self.names.len() - 1]
    }
}

fn group<'a>(heap: &Heap, names: &'a [String], values: &[Cell]) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    for (name, &value) in names.iter().zip(values) {
        match groups.iter_mut().find(|group| heap.compare(group.value, value).is_eq()) {
            Some(group) => group.names.push(name),
            None => groups.push(Group { names: vec![name], value }),
        }
    }
    groups
}

/// What to call each variable, and each compound at which a term comes back into itself.
struct Naming {
    names: FxHashMap<Cell, String>,
    /// For each group, the cycles that it is the first to show and that need a line of their own.
    cycles: Vec<Vec<(String, Cell)>>,
}

impl Naming {
    fn new(heap: &mut Heap, taken: &[String], groups: &[Group], goals: &[Cell]) -> Naming {
        let unbound = groups.iter().filter(|group| group.value.is_var());
        let mut names: FxHashMap<Cell, String> =
            unbound.map(|group| (group.value, group.last_name().to_owned())).collect();
        let is_free = |name: &String| !taken.contains(name);
        let mut cycle_names = (1..).map(|number| format!("_S{number}")).filter(is_free);
        let mut cycles = Vec::new();
        for group in groups {
            let mut own = Vec::new();
            for entry in heap.cycle_entries(group.value, |compound| names.contains_key(&compound)) {
                if entry == group.value {
                    names.insert(entry, group.last_name().to_owned());
                } else if let Some(name) = cycle_names.next() {
                    own.push((name.clone(), entry));
                    names.insert(entry, name);
                }
            }
            cycles.push(own);
        }
        let mut shown = Vec::new();
        for (group, own) in groups.iter().zip(&cycles) {
            shown.push(group.value);
            shown.extend(own.iter().map(|&(_, cycle)| cycle));
        }
        shown.extend(goals);
        let occurrences = if names.keys().any(|named| named.is_compound()) {
            heap.written_occurrences(&shown, |compound| names.contains_key(&compound))
        } else {
            let shown = heap.list(&shown);
            heap.occurrences(shown)
        };
        let mut letters =
            (0..).map(|number| format!("_{}", numbered_variable(number))).filter(is_free);
        for (variable, repeats) in occurrences {
            names.entry(variable).or_insert_with(|| {
                repeats.then(|| letters.next()).flatten().unwrap_or_else(|| "_".to_owned())
            });
        }
        Naming { names, cycles }
    }
}
