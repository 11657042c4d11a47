//! One answer: the words that the prompt shows for it, and its values as terms.

use std::fmt;

use rustc_hash::FxHashMap;

use super::query::Detail;
use super::value::Term;
use super::wording::Wording;
use crate::diagnostic::Picture;
use crate::engine::Machine;

/// One answer to a query. It displays as the prompt shows it, such as `X = 1,\nY = [a, b]`, or
/// as `true` if it binds nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    values: Vec<(String, String)>,
    /// What is left of the program, if the answer is undefined.
    preface: String,
    lines: Vec<String>,
    /// How many of the last lines are pending goals.
    pending: usize,
    terms: Vec<(String, Term)>,
    constraints: Vec<Term>,
    drawings: Vec<(String, Picture)>,
    is_last: bool,
}

impl Answer {
    /// The value of one of the query's variables, as quoted text. `None` if it is unbound.
    pub fn get(&self, variable: &str) -> Option<&str> {
        self.bindings().find(|&(name, _)| name == variable).map(|(_, value)| value)
    }

    /// The name and the value of each bound variable, in the order of the query.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of one of the query's variables. If it is unbound, that is a [`Term::Variable`].
    pub fn term(&self, variable: &str) -> Option<&Term> {
        self.terms.iter().find(|(name, _)| name == variable).map(|(_, term)| term)
    }

    /// The goals that still wait on the answer's variables, such as `dif(X, a)` or `X in 1..9`.
    pub fn constraints(&self) -> &[Term] {
        &self.constraints
    }

    /// The same as text.
    #[doc(hidden)]
    pub fn pending(&self) -> &[String] {
        &self.lines[self.lines.len() - self.pending..]
    }

    /// The variables whose values `use_rendering/1` has asked to have drawn.
    #[doc(hidden)]
    pub fn drawings(&self) -> &[(String, Picture)] {
        &self.drawings
    }

    /// A full stop that does not run into the last value, which may be an atom such as `@@`.
    #[doc(hidden)]
    pub fn full_stop(&self) -> &'static str {
        let last = self.lines.last();
        if last.is_some_and(|line| line.ends_with(crate::syntax::is_symbol_char)) {
            " ."
        } else {
            "."
        }
    }

    /// Whether it is known that no other answer follows.
    pub fn is_last(&self) -> bool {
        self.is_last
    }

    /// Reads the answer that the machine has just found.
    pub(super) fn of(machine: &mut Machine, names: &[String], detail: Detail) -> Answer {
        let wording = Wording::of(machine, names);
        let wording =
            if detail == Detail::Readable { wording.cropped().portrayed() } else { wording };
        let mut answer = Answer::worded(machine, names, &wording);
        if detail == Detail::Terms {
            (answer.terms, answer.constraints) = wording.terms(&machine.heap, names);
        }
        let renderers = &machine.parts.builtins().renderers;
        if detail == Detail::Readable && !renderers.is_empty() {
            let draw = |(name, term)| Some((name, super::rendering::draw(renderers, &term)?));
            answer.drawings = wording.small_terms(&machine.heap, names).filter_map(draw).collect();
        }
        answer
    }

    fn worded(machine: &Machine, names: &[String], wording: &Wording) -> Answer {
        let (mut lines, mut bound) = (Vec::new(), FxHashMap::default());
        for (group, cycles) in wording.groups.iter().zip(&wording.cycles) {
            let mut equations: Vec<String> =
                group.names.windows(2).map(|pair| format!("{} = {}", pair[0], pair[1])).collect();
            if !group.value.is_var() {
                let value = wording.value(machine, group.value);
                equations.push(format!("{} = {value}", group.last_name()));
                bound.extend(group.names.iter().map(|&name| (name, value.clone())));
            }
            let mut line = equations.join(", ");
            for (number, (name, cycle)) in cycles.iter().enumerate() {
                line += &format!(
                    ",{}\n    {name} = {}",
                    if number == 0 { " % where" } else { "" },
                    wording.value(machine, *cycle)
                );
            }
            lines.extend((!line.is_empty()).then_some(line));
        }
        let bindings = lines.len();
        lines.extend(wording.pending(machine));
        let values = names
            .iter()
            .filter_map(|name| Some((name.clone(), bound.remove(name.as_str())?)))
            .collect();
        Answer {
            values,
            preface: wording.residual_program(machine),
            pending: lines.len() - bindings,
            lines,
            terms: Vec::new(),
            constraints: Vec::new(),
            drawings: Vec::new(),
            is_last: !machine.has_alternatives(),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.preface)?;
        if self.lines.is_empty() {
            f.write_str("true")
        } else {
            f.write_str(&self.lines.join(",\n"))
        }
    }
}
