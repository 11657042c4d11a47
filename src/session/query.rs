//! Asking a query, and running it a step at a time.

use rustc_hash::FxHashMap;

use super::{Answer, Error, Session, Term, conversion};
use crate::advice;
use crate::diagnostic::Diagnostic;
use crate::engine::{Machine, Outcome};
use crate::explain;
use crate::load::clauses::{Layout, goal_as_clause};
use crate::source::{Decoded, Place, Source, Span};
use crate::syntax::{NamedVariable, ReadTerm, read_whole};
use crate::term::{Atom, Cell, Functor, Heap, Part, Wait};

/// What the cleanup handlers of a query that has limits may use, once it is given up.
const FOR_CLEANUP: Allowance = Allowance { seconds: Some(1.0), inferences: Some(1_000_000) };

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Allowance {
    pub seconds: Option<f64>,
    pub inferences: Option<u64>,
}

/// How a [step](Answers::step) of a query has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// It has found an answer.
    Answer(Answer),
    /// There are no more answers.
    End,
    /// Its budget is spent, or it is in `sleep/1`.
    Paused,
    /// It waits for [input](crate::MemoryHost::give_input).
    NeedsInput,
}

/// How much of an answer is worked out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Its text, with long values cropped.
    Readable,
    Text,
    Terms,
}

pub struct Query {
    phase: Phase,
    /// The variables that its answers show.
    names: Vec<String>,
    left: Allowance,
    detail: Detail,
}

impl Query {
    /// Its goal, until it starts to run.
    pub(super) fn goal(&mut self) -> Option<&mut Cell> {
        if let Phase::New(start) = &mut self.phase { Some(&mut start.goal) } else { None }
    }
}

enum Phase {
    New(Start),
    Wrong(Diagnostic),
    /// It has given an answer and may have more, or waits for this.
    Open(Option<Wait>),
}

/// A query that has been read, and not yet run.
struct Start {
    goal: Cell,
    layout: Option<Layout>,
    /// Variables of the query, with the values that they start with.
    parameters: Vec<(Cell, Cell)>,
}

/// The answers of one query, found as they are asked for. An error is the last item.
///
/// Dropping it gives up the rest, and runs the cleanup handlers that are left.
pub struct Answers<'a> {
    pub(super) session: &'a mut Session,
    is_kept: bool,
}

impl Session {
    /// Asks a query, whose final full stop may be left out. Nothing runs until the first answer
    /// is asked for, and dropping the iterator gives up the rest.
    pub fn query(&mut self, text: &str) -> Answers<'_> {
        self.query_named("query", text)
    }

    /// The same for a query that messages will call `name`.
    #[doc(hidden)]
    pub fn query_named(&mut self, name: &str, text: &str) -> Answers<'_> {
        self.end_query(true);
        self.latest = (text.into(), 0);
        let source = Source::saved(name, Decoded { text: text.into(), ..Decoded::default() });
        match read_whole(&mut self.machine.heap, &self.machine.syntax, &source.text) {
            Ok(mut read) => {
                let (goal, names) = (read.term, self.shown_names(&mut read));
                let layout = Some(Layout::of(read, &source));
                self.ask(Phase::New(Start { goal, layout, parameters: Vec::new() }), names)
            }
            Err(error) => {
                self.ask(Phase::Wrong(advice::unreadable_term(&error, &source)), Vec::new())
            }
        }
    }

    /// The query whose goal `build` makes.
    pub(crate) fn calling(&mut self, build: impl FnOnce(&mut Heap) -> Cell) -> Answers<'_> {
        self.end_query(true);
        let goal = build(&mut self.machine.heap);
        self.ask(Phase::New(Start { goal, layout: None, parameters: Vec::new() }), Vec::new())
    }

    fn ask(&mut self, phase: Phase, names: Vec<String>) -> Answers<'_> {
        self.machine.alarm.take_stop();
        self.query = Some(Query { phase, names, left: self.allowance, detail: Detail::Terms });
        self.kept_query()
    }

    /// The query that was [kept](Answers::keep). If there is none, it has no answers.
    #[doc(hidden)]
    pub fn kept_query(&mut self) -> Answers<'_> {
        Answers { session: self, is_kept: false }
    }

    /// The names of the variables that a query's answers show. Those are moved to the front.
    fn shown_names(&mut self, query: &mut ReadTerm) -> Vec<String> {
        let projection = self.machine.heap.atoms.intern("projection");
        let (heap, database) = (&self.machine.heap, &self.machine.database);
        let own = database.find_defined(Atom::USER, Functor::new(projection, 1));
        let is_own = own.is_some_and(|id| !database.module(database[id].module).is_library);
        let first = heap.matches(query.term, Atom::QUERY).map_or(query.term, |[goal]| goal);
        let tails = std::iter::successors(Some(first), |&goal| {
            heap.matches(goal, Atom::COMMA).map(|[_, rest]| rest)
        });
        let mut goals =
            tails.map(|tail| heap.matches(tail, Atom::COMMA).map_or(tail, |[it, _]| it));
        let chosen = goals.find_map(|goal| heap.matches(goal, projection)).filter(|_| !is_own);
        let rank = |named: &NamedVariable| match chosen {
            Some([list]) => heap.elements(list).position(|it| it == heap.resolve(named.variable)),
            None => (!(self.hides_underscored && named.name.starts_with('_'))).then_some(0),
        };
        query.variables.sort_by_cached_key(|named| rank(named).unwrap_or(usize::MAX));
        let shown = query.variables.iter().take_while(|named| rank(named).is_some());
        shown.map(|named| named.name.clone()).collect()
    }

    pub(super) fn end_query(&mut self, runs_handlers: bool) {
        let Some(Query { phase: Phase::Open(_), left, .. }) = self.query.take() else { return };
        let machine = &mut *self.machine;
        if runs_handlers {
            allow(machine, if left == Allowance::default() { left } else { FOR_CLEANUP });
            machine.run_cleanup_handlers();
        }
        machine.end_query();
        machine.parts.loader().loads.open.clear();
        machine.streams.is_muted = false;
    }
}

fn allow(machine: &mut Machine, allowance: Allowance) {
    machine.limit_query_time(allowance.seconds);
    machine.replace_budget(allowance.inferences);
}

/// Runs `Goal, '$answer'(Values, Shown, Pending)`, where the values are the variables in `names`.
fn begin(machine: &mut Machine, start: Start, names: &[String]) -> Outcome {
    let (Start { goal, layout, parameters }, heap) = (start, &mut machine.heap);
    let has_source = layout.is_some();
    let mut layout =
        layout.unwrap_or_else(|| Layout::only(Place::new(&Source::new("", ""), Span::default())));
    let variables: Vec<Cell> =
        layout.variables.iter().take(names.len()).map(|named| named.variable).collect();
    let parts = [heap.compound(Atom::CALL, &variables), heap.new_var(), heap.new_var()];
    let last = heap.term("$answer", &parts);
    // A query written as `?- Goal.` is taken as the goal.
    let goal = heap.matches(goal, Atom::QUERY).map_or(goal, |[goal]| goal);
    let draws = explain::begin_query(machine, goal, has_source.then_some(&layout));
    // The parameters come in by the head, so that their values are never compiled. So do the
    // variables that a drawing names, even if no answer shows them.
    let given = parameters.iter().map(|&(variable, _)| variable);
    let drawn = layout.variables.iter().filter(|_| draws).map(|named| named.variable);
    let kept = Vec::from_iter(parts.into_iter().chain(given).chain(drawn));
    let kept = machine.heap.term("$answer", &kept);
    let goal = crate::load::consult::expanding(machine, goal);
    let heap = &mut machine.heap;
    let body = heap.compound(Atom::COMMA, &[goal, last]);
    let slot = heap.pair(body, Cell::NIL).index();
    (machine.errors.place, machine.errors.goals) = (None, Vec::new());
    match goal_as_clause(&mut machine.heap, Atom::USER, kept, slot, &mut layout) {
        Ok(mut clause) => {
            clause.origin = clause.origin.filter(|_| has_source);
            let is_bound = parameters.into_iter().all(|(name, value)| machine.unify(name, value));
            if is_bound { machine.start_query(&clause, kept) } else { Outcome::NoAnswer }
        }
        Err(_) => {
            machine.errors.place = Some(layout.place);
            let formal = Part::Compound("type_error", vec!["callable".into(), goal.into()]);
            Outcome::Uncaught(machine.error_term(&formal, None, None))
        }
    }
}

/// Where a stretch of running has got to.
enum Reached<T> {
    Answer(T),
    End,
    Pause(Wait),
}

impl Answers<'_> {
    /// Gives one of the query's variables a value, so that no text has to be pasted together.
    /// The answers leave that variable out.
    ///
    /// ```
    /// let mut session = hornbook::Session::new();
    /// let mut answers = session.query("atom_length(Word, N)").with("Word", "it's");
    /// assert_eq!(answers.next().unwrap()?.term("N"), Some(&4.into()));
    /// # Ok::<(), hornbook::Error>(())
    /// ```
    ///
    /// If the query has no such variable, or has begun to run, its next item is an error.
    #[must_use]
    pub fn with(self, variable: &str, value: impl Into<Term>) -> Self {
        let Session { query: Some(query), machine, .. } = &mut *self.session else { return self };
        let problem = match &mut query.phase {
            Phase::Wrong(_) => return self,
            Phase::New(Start { layout: Some(layout), parameters, .. }) => {
                let variables = &mut layout.variables;
                if let Some(at) = variables.iter().position(|named| named.name == variable) {
                    let named = variables.iter().map(|it| (it.name.clone(), it.variable));
                    let mut named: FxHashMap<_, _> = named.collect();
                    let value = conversion::build(&mut machine.heap, &value.into(), &mut named);
                    parameters.push((variables[at].variable, value));
                    variables[at..].rotate_left(1);
                    query.names.retain(|name| name != variable);
                    return self;
                }
                format!("The query has no variable {variable}")
            }
            _ => format!("The query has begun, so {variable} cannot be given a value"),
        };
        self.session.end_query(true);
        self.session.ask(Phase::Wrong(Diagnostic::error("parameter", problem)), Vec::new()).keep();
        self
    }

    /// Runs until something happens, but for no more than about `budget` inferences.
    ///
    /// Only a query that is stepped can wait for input. To one that is iterated, input that has
    /// not come has ended.
    pub fn step(&mut self, budget: u64) -> Result<Step, Error> {
        let detail = self.detail();
        Ok(
            match self
                .run(Some(budget.max(1)), |machine, names| Answer::of(machine, names, detail))?
            {
                Reached::Answer(answer) => Step::Answer(answer),
                Reached::End => Step::End,
                Reached::Pause(Wait::Input) => Step::NeedsInput,
                Reached::Pause(Wait::Budget | Wait::Time) => Step::Paused,
            },
        )
    }

    #[doc(hidden)]
    #[must_use]
    pub fn in_detail(self, detail: Detail) -> Self {
        self.session.query.iter_mut().for_each(|query| query.detail = detail);
        self
    }

    /// Makes a new query the argument of a library predicate, such as `proof/1`.
    #[doc(hidden)]
    #[must_use]
    pub fn under(self, name: &str) -> Self {
        let Session { query, machine, .. } = &mut *self.session;
        if let Some(Query { phase: Phase::New(Start { goal, .. }), .. }) = query {
            let heap = &mut machine.heap;
            let own = heap.matches(*goal, Atom::QUERY).map_or(*goal, |[goal]| goal);
            let own = heap.compound(Atom::COLON, &[Atom::USER.into(), own]);
            let outer = heap.term(name, &[own]);
            *goal = heap.compound(Atom::COLON, &[Atom::SYSTEM.into(), outer]);
        }
        self
    }

    fn detail(&self) -> Detail {
        self.session.query.as_ref().map_or(Detail::Text, |query| query.detail)
    }

    /// Lets go of the session, but leaves the query for [`Session::kept_query`].
    #[doc(hidden)]
    pub fn keep(mut self) {
        self.is_kept = true;
    }

    /// For writing and reading between two answers. Another query would end this one.
    #[doc(hidden)]
    pub fn session(&mut self) -> &mut Session {
        self.session
    }

    /// The variables that the answers show, in order, until the query is finished.
    #[doc(hidden)]
    pub fn names(&self) -> &[String] {
        self.session.query.as_ref().map_or(&[], |query| &query.names)
    }

    #[doc(hidden)]
    pub fn is_sleeping(&self) -> bool {
        matches!(self.session.query, Some(Query { phase: Phase::Open(Some(Wait::Time)), .. }))
    }

    /// Whether there is a first answer. It is not put into words.
    #[doc(hidden)]
    pub fn succeeds(mut self) -> Result<bool, Error> {
        // With no variables to show, no pending constraints are collected either.
        self.session.query.iter_mut().for_each(|query| query.names.clear());
        self.advance(|_, _| ()).transpose().map(|answer| answer.is_some())
    }

    /// Looks for the next answer with no pause, and lets `read` see it while it is on the heap.
    pub(super) fn advance<T>(
        &mut self,
        read: impl FnOnce(&mut Machine, &[String]) -> T,
    ) -> Option<Result<T, Error>> {
        let found = |reached| if let Reached::Answer(found) = reached { Some(found) } else { None };
        self.run(None, read).map(found).transpose()
    }

    fn run<T>(
        &mut self,
        budget: Option<u64>,
        read: impl FnOnce(&mut Machine, &[String]) -> T,
    ) -> Result<Reached<T>, Error> {
        let Session { query: Some(query), machine, spent: total, latest, .. } = &mut *self.session
        else {
            return Ok(Reached::End);
        };
        let Query { phase, names, left, .. } = query;
        let inferences = budget.into_iter().chain(left.inferences).min();
        let started = left.seconds.map(|_| machine.alarm.now());
        machine.streams.outside.may_pause = budget.is_some();
        let outcome = match std::mem::replace(phase, Phase::Open(None)) {
            Phase::Wrong(error) => {
                self.session.query = None;
                return Err(Error::Exception(error));
            }
            Phase::New(start) => {
                allow(machine, Allowance { inferences, ..*left });
                begin(machine, start, names)
            }
            Phase::Open(_) => {
                allow(machine, Allowance { inferences, ..*left });
                machine.go_on()
            }
        };
        machine.streams.outside.may_pause = false;
        let spent = inferences.unwrap_or(0).saturating_sub(machine.replace_budget(None));
        left.inferences = left.inferences.map(|inferences| inferences - spent);
        machine.limit_query_time(None);
        *total += spent;
        latest.1 += usize::from(matches!(outcome, Outcome::Answer));
        let reached = match outcome {
            Outcome::Answer => Ok(Reached::Answer(read(machine, names))),
            Outcome::NoAnswer => Ok(Reached::End),
            Outcome::Paused(_) if left.inferences == Some(0) => Err(Error::OutOfInferences),
            Outcome::Paused(wait) => Ok(Reached::Pause(wait)),
            Outcome::Uncaught(ball) => Err(Error::Exception(advice::describe(machine, ball))),
            Outcome::Interrupted => {
                let verdict = machine.parts.explainer().watch.verdict.take();
                Err(verdict.map_or(Error::Interrupted, Error::Exception))
            }
            Outcome::OutOfTime => Err(Error::OutOfTime),
            Outcome::Halted(status) => Err(Error::Halted(status)),
        };
        left.seconds =
            left.seconds.zip(started).map(|(left, at)| left - (machine.alarm.now() - at));
        match reached {
            Ok(Reached::Answer(_)) if machine.has_alternatives() => {}
            Ok(Reached::Pause(wait)) => *phase = Phase::Open(Some(wait)),
            _ => self.session.end_query(!matches!(reached, Err(Error::Halted(_)))),
        }
        reached
    }
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let detail = self.detail();
        self.advance(|machine, names| Answer::of(machine, names, detail))
    }
}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        if !self.is_kept {
            self.session.end_query(true);
        }
    }
}
