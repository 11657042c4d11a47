//! Grammar rules. `a --> b, c` becomes `a(S0, S) :- b(S0, S1), c(S1, S)`: each part gets the
//! list before it and the list after it as two more arguments.

use super::clauses::Layout;
use crate::term::{Atom, Cell, Error, Heap, Result};

/// A part of a body that is still to be translated.
struct Job {
    /// The cell that holds the part.
    from: usize,
    /// The cell that is to hold its translation.
    to: usize,
    before: Cell,
    after: Cell,
}

struct Translator<'a> {
    heap: &'a mut Heap,
    layout: Option<&'a mut Layout>,
    jobs: Vec<Job>,
}

/// Translates `Head --> Body`.
pub fn translate_rule(heap: &mut Heap, rule: Cell, layout: Option<&mut Layout>) -> Result<Cell> {
    let parts = heap.expect_callable(rule)?;
    let (before, after) = (heap.new_var(), heap.new_var());
    let pushback = heap.matches(heap.arg(parts, 0), Atom::COMMA);
    let head = pushback.map_or(heap.arg(parts, 0), |[head, _]| head);
    expect_nonterminal(heap, heap.strip_module(Atom::USER, head).1)?;
    let head = extended(heap, head, before, after)?;
    let clause = heap.compound(Atom::NECK, &[head, Cell::NIL]);
    let (from, to) = (parts.first + 1, heap.compound_at(clause).first + 1);
    let mut translator = Translator { heap, layout, jobs: Vec::new() };
    if pushback.is_some() {
        // What is pushed back is a body that leads from the rule's rest to its own body's rest.
        let pushed = translator.heap.compound_at(translator.heap.arg(parts, 0)).first + 1;
        let rest = translator.heap.new_var();
        let both = translator.combine(Atom::COMMA, &[(from, before, rest), (pushed, after, rest)]);
        translator.heap.set(to, both);
    } else {
        translator.jobs.push(Job { from, to, before, after });
    }
    translator.run(rule)?;
    Ok(clause)
}

/// Translates a body alone, as `phrase/3` needs.
pub fn translate_body(heap: &mut Heap, body: Cell, before: Cell, after: Cell) -> Result<Cell> {
    let from = heap.pair(body, Cell::NIL).index();
    Translator { heap, layout: None, jobs: vec![Job { from, to: from + 1, before, after }] }
        .run(body)?;
    Ok(heap.at(from + 1))
}

/// Moves the terminals that open a translated rule into its head, where indexing sees them.
pub fn fold_leading_terminals(heap: &mut Heap, clause: Cell, layout: &mut Layout) {
    let body = heap.compound_at(clause).first + 1;
    let conjunction =
        heap.as_compound(heap.at(body)).filter(|goal| goal.name == Atom::COMMA && goal.arity == 2);
    let first = conjunction.map_or(heap.at(body), |both| heap.arg(both, 0));
    let Some([list, terminals]) = heap.matches(first, Atom::EQUALS) else { return };
    let Some(head) = heap.as_compound(heap.at(body - 1)) else { return };
    if heap.as_pair(terminals).is_some()
        && head.arity >= 2
        && list == heap.arg(head, head.arity - 2)
    {
        heap.set(list.index(), terminals);
        heap.set(body, conjunction.map_or(Atom::TRUE.into(), |both| heap.arg(both, 1)));
        conjunction.into_iter().for_each(|both| layout.carry(both.first + 1, body));
    }
}

/// An error for a head that a body would read as terminals or as control.
fn expect_nonterminal(heap: &Heap, head: Cell) -> Result<()> {
    let goal = heap.expect_callable(head)?;
    match (goal.name, goal.arity) {
        (Atom::NIL, 0) => Err(Error::type_error("callable", head)),
        (Atom::PAIR | Atom::COMMA | Atom::SEMICOLON | Atom::BAR, 2)
        | (Atom::ARROW | Atom::SOFT_ARROW, 2)
        | (Atom::NOT_PROVABLE, 1)
        | (Atom::CURLY, 0 | 1)
        | (Atom::CUT, 0) => Err(Error::permission("define", "dcg_nonterminal", head)),
        _ => Ok(()),
    }
}

/// A nonterminal with its two lists added.
fn extended(heap: &mut Heap, nonterminal: Cell, before: Cell, after: Cell) -> Result<Cell> {
    let (module, plain) = heap.strip_module(Atom::NIL, nonterminal);
    let goal = heap.expect_callable(plain)?;
    let args: Vec<Cell> = heap.args(goal).chain([before, after]).collect();
    let goal = heap.compound(goal.name, &args);
    Ok(if module == Atom::NIL { goal } else { heap.qualified(module, goal) })
}

/// The goal that takes a list or a string of terminals off the front of `before`.
fn consume(heap: &mut Heap, terminals: Cell, before: Cell, after: Cell) -> Result<Cell> {
    let elements = match heap.as_string(terminals) {
        Some(text) => text.chars().map(|character| Cell::int(character as i64)).collect(),
        None if heap.skip_list(terminals).1.is_var() => {
            let append = heap.term("append", &[terminals, after, before]);
            let lists = heap.atoms.intern("lists");
            return Ok(heap.qualified(lists, append));
        }
        None => heap
            .expect_list(terminals)
            .map_err(|_| Error::type_error("list_or_partial_list", terminals))?,
    };
    let list = heap.list_with_tail(elements, after);
    Ok(heap.compound(Atom::EQUALS, &[before, list]))
}

impl Translator<'_> {
    fn run(mut self, whole: Cell) -> Result<()> {
        let cells = self.heap.top();
        for steps in 0.. {
            let Some(job) = self.jobs.pop() else { break };
            self.heap.check_unfolding(whole, steps, cells)?;
            let goal = self.translate(&job)?;
            self.heap.set(job.to, goal);
            self.layout.iter_mut().for_each(|layout| layout.carry(job.from, job.to));
        }
        Ok(())
    }

    /// Makes `name(...)` with one argument for each part, and leaves jobs to fill them in.
    fn combine(&mut self, name: Atom, parts: &[(usize, Cell, Cell)]) -> Cell {
        let goal = self.heap.compound(name, &vec![Cell::NIL; parts.len()]);
        let slots = self.heap.compound_at(goal).slots();
        self.jobs.extend(parts.iter().zip(slots).rev().map(|(&(from, before, after), to)| Job {
            from,
            to,
            before,
            after,
        }));
        goal
    }

    fn translate(&mut self, &Job { from, before, after, .. }: &Job) -> Result<Cell> {
        let part = self.heap.at(from);
        if part == Cell::NIL
            || self.heap.as_pair(part).is_some()
            || self.heap.as_string(part).is_some()
        {
            return consume(self.heap, part, before, after);
        }
        if part.is_var() {
            return Ok(self.heap.compound(Atom::PHRASE, &[part, before, after]));
        }
        let goal = self.heap.expect_callable(part)?;
        let first = goal.first;
        // These consume nothing. The lists are unified last, so that a cut comes first.
        let test = match (goal.name, goal.arity) {
            (Atom::COMMA | Atom::ARROW | Atom::SOFT_ARROW, 2) => {
                let between = self.heap.new_var();
                return Ok(self
                    .combine(goal.name, &[(first, before, between), (first + 1, between, after)]));
            }
            (Atom::SEMICOLON | Atom::BAR, 2) => {
                return Ok(self.combine(
                    Atom::SEMICOLON,
                    &[(first, before, after), (first + 1, before, after)],
                ));
            }
            (Atom::COLON, 2) => {
                let qualified = self.heap.compound(Atom::COLON, &[self.heap.at(first), Cell::NIL]);
                let to = self.heap.compound_at(qualified).first + 1;
                self.jobs.push(Job { from: first + 1, to, before, after });
                return Ok(qualified);
            }
            (Atom::NOT_PROVABLE, 1) => {
                let rest = self.heap.new_var();
                self.combine(Atom::NOT_PROVABLE, &[(first, before, rest)])
            }
            (Atom::CURLY, 1) => self.heap.at(first),
            (Atom::CURLY, 0) => Atom::TRUE.into(),
            (Atom::CUT, 0) => part,
            _ => return extended(self.heap, part, before, after),
        };
        let same = self.heap.compound(Atom::EQUALS, &[after, before]);
        let both = self.heap.compound(Atom::COMMA, &[test, same]);
        let test_slot = self.heap.compound_at(both).first;
        self.layout.iter_mut().for_each(|layout| layout.carry(from, test_slot));
        Ok(both)
    }
}
