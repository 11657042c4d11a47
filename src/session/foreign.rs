//! Predicates that the embedder writes in Rust.
//!
//! Each is one clause that calls `'$foreign'/2` with its number, so the rest of Hornbook takes it
//! for any other predicate.

use rustc_hash::FxHashMap;

use super::conversion::{build, plain_name, read};
use super::{Error, Session, Term};
use crate::engine::Effect::World;
use crate::engine::{self, Builtin, Machine, Next, Parts};
use crate::term::{self, Atom, Cell, ErrorKind};

// Nothing is known of what the function does, so `why` does not run it.
pub const TABLE: &[Builtin] =
    &[Builtin::control(World, "$foreign(+Number, ?Arguments)", call, "Asks the embedder.")];

type Function = Box<dyn FnMut(&[Term]) -> Result<Vec<Vec<Term>>, Term>>;

#[derive(Default)]
pub struct Functions(Vec<Function>);

impl Parts {
    fn embedder(&mut self) -> &mut Functions {
        self.embedder.get()
    }
}

impl engine::Part for Functions {}

impl Session {
    /// Gives the number that `'$foreign'/2` calls a function by.
    pub(super) fn numbered(&mut self, function: Function) -> Cell {
        let functions = &mut self.machine.parts.embedder().0;
        functions.push(function);
        Cell::size(functions.len() - 1)
    }

    /// Defines the predicate `name/N` by a function, in place of any that it had before.
    ///
    /// The function gets a call's arguments. It gives one array for each answer, to be unified
    /// with them, or else a term to throw.
    ///
    /// ```
    /// use hornbook::Term;
    ///
    /// let mut session = hornbook::Session::new();
    /// session.define("word", |[text, _]| {
    ///     let words = text.as_str().ok_or("not_text")?.split(' ');
    ///     Ok(words.map(|word| [text.clone(), Term::from(word)]).collect())
    /// })?;
    /// assert_eq!(session.query("word('to be', W)").count(), 2);
    /// # Ok::<(), hornbook::Error>(())
    /// ```
    pub fn define<const N: usize>(
        &mut self,
        name: &str,
        mut function: impl FnMut([Term; N]) -> Result<Vec<[Term; N]>, Term> + 'static,
    ) -> Result<(), Error> {
        let number = self.numbered(Box::new(move |given| {
            let Ok(given) = <&[Term; N]>::try_from(given) else { return Ok(Vec::new()) };
            Ok(function(given.clone())?.into_iter().map(Vec::from).collect())
        }));
        let defining = self.calling(|heap| {
            let (name, args) = (heap.atoms.intern(name), [(); N].map(|()| heap.new_var()));
            let (head, list) = (heap.callable(name, &args), heap.list(&args));
            let body = heap.term("$foreign", &[number, list]);
            let clause = heap.compound(Atom::NECK, &[head, body]);
            let steps = [heap.term("retractall", &[head]), heap.term("assertz", &[clause])];
            heap.compound(Atom::COMMA, &steps)
        });
        defining.succeeds().map(drop)
    }
}

fn call(machine: &mut Machine, args: &[Cell]) -> term::Result<Next> {
    let heap = &mut machine.heap;
    let (number, cells) = (heap.expect_integer(args[0])?, heap.expect_list(args[1])?);
    if heap.is_cyclic(args[1]) {
        return Err(term::Error::type_error("acyclic_term", args[1]));
    }
    let given = Vec::from_iter(cells.iter().map(|&cell| read(heap, cell, &FxHashMap::default())));
    let known: FxHashMap<String, Cell> =
        heap.variables(args[1]).into_iter().map(|it| (plain_name(it), it)).collect();
    let functions = &mut machine.parts.embedder().0;
    let function = usize::try_from(number).ok().and_then(|number| functions.get_mut(number));
    let answers = function.ok_or_else(|| term::Error::existence("function", args[0]))?(&given);
    let answers =
        answers.map_err(|ball| ErrorKind::Ball(build(heap, &ball, &mut known.clone())))?;
    let mut rows = Vec::new();
    for answer in answers {
        let mut variables = known.clone();
        // What comes back unchanged may hold a handle, which cannot be built again.
        let value = |(at, term): (usize, &Term)| match *term == given[at] {
            true => cells[at],
            false => build(heap, term, &mut variables),
        };
        let row: Vec<Cell> = answer.iter().enumerate().map(value).collect();
        rows.push(heap.list(&row));
    }
    machine.unify_each(args[1], &rows)
}
