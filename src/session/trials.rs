//! Runs examples on edited programs, in sessions of their own, for the search for a repair.

use super::{Error, Session};
use crate::advice::Fault;
use crate::diagnostic::Diagnostic;
use crate::explain::repair::{self, BUDGET, Conclusion, Lab, Outline, Search, Step};
use crate::source::{Place, Source};
use std::sync::Arc;
use std::time::Duration;

/// A longer program, in bytes, is not searched.
pub const LONGEST_REPAIRED: usize = 100_000;

// What other work is worth, in inferences.
const WORK_OF_SESSION: u64 = 60_000;
const WORK_OF_BYTE: u64 = 15;
const WORK_OF_QUERY: u64 = 2_500;

const INFERENCES_FOR_LOADING: u64 = 2_000_000;
const MEMORY: usize = 128 << 20;

/// How many loaded programs are kept for further trials.
const MOST_KEPT: usize = 24;

/// How an example went, as far as its own kind can tell.
pub struct Judgement {
    pub passed: bool,
    /// How much of what it showed was right, from 0 to 1.
    pub closeness: f32,
    pub has_ended: bool,
}

/// A session that can reach nothing, and some examples to ask in it.
pub trait Bench {
    fn session(&mut self) -> &mut Session;

    fn ask(&mut self, example: usize) -> Judgement;
}

/// Examples that share a session.
pub struct Examples {
    pub queries: Vec<String>,
    /// Gives a new bench, with all but the program that is being repaired.
    pub open: Box<dyn Fn() -> Box<dyn Bench>>,
}

/// A program in one bench for each set of examples.
#[derive(Default)]
struct Loaded {
    benches: Vec<Box<dyn Bench>>,
    /// If its last piece can be replaced, all the rest of it.
    rest: Option<String>,
}

struct Trials {
    name: String,
    sets: Vec<Examples>,
    /// The set of each example, and its number there.
    examples: Vec<(usize, usize)>,
    /// The latest is last.
    loaded: Vec<Loaded>,
    work: u64,
}

/// Lets `act` use a session within a limit, and adds its inferences to `work`.
fn within<T>(
    bench: &mut dyn Bench,
    limit: u64,
    work: &mut u64,
    act: impl FnOnce(&mut dyn Bench) -> T,
) -> T {
    let session = bench.session();
    session.limit_inferences(Some(limit));
    // Only for the rare goal that takes long in few inferences, such as a power of a huge number.
    session.limit_time(Some(Duration::from_millis(300 + limit / 4000)));
    let (before, started) = (session.spent, session.machine.alarm.now());
    let result = act(bench);
    let session = bench.session();
    let is_late = session.machine.alarm.now() - started >= 0.3 + limit as f64 / 4e6;
    *work += if is_late { BUDGET / 20 } else { session.spent - before };
    result
}

impl Trials {
    fn open(&mut self, rest: Option<String>) {
        self.loaded.retain(|loaded| loaded.rest.is_some());
        self.loaded.drain(..self.loaded.len().saturating_sub(MOST_KEPT));
        let mut benches = Vec::from_iter(self.sets.iter().map(|set| (set.open)()));
        for session in benches.iter_mut().map(|bench| bench.session()) {
            session.limit_memory(MEMORY);
            session.machine.parts.repairer().is_trial = true;
            self.work += WORK_OF_SESSION;
        }
        self.loaded.push(Loaded { benches, rest });
    }

    /// Gives the number of errors.
    fn consult(&mut self, name: &str, text: &str) -> usize {
        let load = |bench: &mut dyn Bench| {
            let session = bench.session();
            session.machine.parts.loader().reports.errors = 0;
            let is_cut_short =
                session.consult_text(name, text).is_err_and(|it| !matches!(it, Error::Halted(_)));
            session.machine.parts.loader().reports.errors + usize::from(is_cut_short)
        };
        let mut errors = 0;
        for bench in self.loaded.last_mut().into_iter().flat_map(|it| &mut it.benches) {
            self.work += WORK_OF_QUERY + WORK_OF_BYTE * text.len() as u64;
            errors = errors.max(within(&mut **bench, INFERENCES_FOR_LOADING, &mut self.work, load));
        }
        errors
    }
}

impl Lab for Trials {
    fn count(&self) -> usize {
        self.examples.len()
    }

    fn review(&mut self, text: &str) -> (Outline, Vec<Diagnostic>) {
        let Some(mut bench) = self.sets.first().map(|set| (set.open)()) else {
            return Default::default();
        };
        // Making the edits, which usually follows, is counted here too.
        self.work += WORK_OF_SESSION + 20 * WORK_OF_BYTE * text.len() as u64;
        let (session, name) = (bench.session(), &*self.name);
        let mut messages =
            session.lint(&[text], |session, text| session.loading_parts(&[(name, text)], 0));
        messages
            .retain(|it| it.labels.first().is_some_and(|label| label.place.source.text == text));
        let machine = &mut *session.machine;
        (Outline::read(&mut machine.heap, &machine.syntax, text), messages)
    }

    fn load(&mut self, text: &str) -> usize {
        self.open(None);
        self.consult(&self.name.clone(), text)
    }

    fn load_in_pieces(&mut self, rest: String, piece: &str) -> usize {
        match self.loaded.iter().rposition(|it| it.rest.as_ref() == Some(&rest)) {
            Some(at) => self.loaded[at..].rotate_left(1),
            None => {
                self.open(Some(rest.clone()));
                self.consult(&self.name.clone(), &rest);
            }
        }
        self.consult("the edited predicate", piece)
    }

    fn ask(&mut self, example: usize, most_inferences: u64) -> repair::Mark {
        let ((set, number), before) = (self.examples[example], self.work);
        let Some(loaded) = self.loaded.last_mut() else { return Default::default() };
        let bench = &mut *loaded.benches[set];
        let Judgement { passed, closeness, has_ended } =
            within(bench, most_inferences, &mut self.work, |bench| bench.ask(number));
        let (machine, inferences) = (&mut bench.session().machine, self.work - before);
        let has_effect = machine.effects.first_change.is_some();
        let probes = machine.parts.repairer().probes.drain().collect();
        loaded.rest.take_if(|_| has_effect);
        self.work += WORK_OF_QUERY;
        repair::Mark { passed, closeness, has_ended, inferences, has_effect, probes }
    }

    fn work(&self) -> u64 {
        self.work
    }
}

/// Something that is wrong with a program, or only suspect.
pub struct Blame {
    pub(super) fault: Fault,
    pub place: Place,
    /// Whether each example has to do with it, through all the sets in order.
    pub touches: Vec<bool>,
}

/// `FILE:LINE: what is wrong`
impl std::fmt::Display for Blame {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}: {}", self.place.file_and_line(), self.fault.words(&self.place))
    }
}

/// A message names no more suspect clauses than this, since a longer list would not help.
pub const MOST_SUSPECTS: usize = 3;

/// What a search has found.
#[derive(Default)]
pub struct Diagnosis {
    /// The program's text once it passes, which may be as it was.
    pub repaired: Option<String>,
    pub faults: Vec<Blame>,
    /// The clauses that are most suspect, in order. Beside a repair, those where another passes too.
    pub suspects: Vec<Blame>,
}

/// A search for the change that makes a program pass some examples.
pub struct Repair {
    source: Arc<Source>,
    search: Search,
    trials: Trials,
}

impl Repair {
    /// Messages call the program `name`.
    pub fn new(name: &str, text: &str, sets: Vec<Examples>) -> Repair {
        let source = Source::typed(name, text);
        let queries = Vec::from_iter(sets.iter().flat_map(|set| set.queries.iter().cloned()));
        let numbered =
            |(at, set): (usize, &Examples)| (0..set.queries.len()).map(move |it| (at, it));
        let examples = sets.iter().enumerate().flat_map(numbered).collect();
        let trials = Trials { name: name.into(), sets, examples, loaded: Vec::new(), work: 0 };
        Repair { search: Search::new(&source.text, &queries), source, trials }
    }

    /// The program as the search reads it: with plain line ends, and its accents composed.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Tries one more program, and tells whether there is more to do.
    pub fn step(&mut self) -> bool {
        self.source.text.len() <= LONGEST_REPAIRED && self.search.step(&mut self.trials)
    }

    /// In inferences, or their worth.
    pub(super) fn work(&self) -> u64 {
        self.trials.work
    }

    /// How much of the budget is spent, in hundredths.
    pub fn progress(&self) -> u64 {
        (100 * self.work() / BUDGET).min(100)
    }

    pub fn diagnosis(self) -> Diagnosis {
        let blames = |steps: Vec<Step>| {
            let blame = |Step { fault, at, touches }| Blame {
                fault,
                place: Place::new(&self.source, at),
                touches,
            };
            Vec::from_iter(steps.into_iter().map(blame))
        };
        match self.search.conclusion() {
            Conclusion::Sound => {
                Diagnosis { repaired: Some(self.source.text.clone()), ..Diagnosis::default() }
            }
            Conclusion::Repaired { text, steps, rivals } => {
                let mut faults = blames(steps);
                faults.sort_by_key(|fault| fault.place.span.start);
                Diagnosis { repaired: Some(text), faults, suspects: blames(rivals) }
            }
            Conclusion::Unrepaired { faults, suspects } => {
                Diagnosis { repaired: None, faults: blames(faults), suspects: blames(suspects) }
            }
        }
    }
}
