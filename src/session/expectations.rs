//! What `should/1` and `should_not/1` need: the expectations so far, and a search that meets them.
//!
//! The search runs copies of the loaded texts in sessions that can reach nothing. It asks the
//! alarm and the budget between any two of them, so the query can be stopped and paused.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::trials::{Bench, Blame, Diagnosis, Examples, Judgement, MOST_SUSPECTS, Repair};
use super::{Error, Session};
use crate::advice::{describe_changed_state, describe_repair, describe_suspects};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next, Part, Parts};
use crate::host::{Clock, MemoryHost, Sandbox};
use crate::load::reports::report;
use crate::source::Source;
use crate::term::{Cell, Result, Wait};

pub const TABLE: &[Builtin] = &[
    Builtin::det(Pure, "$probe(+Number)", probe, "Notes that a run has got here."),
    Builtin::det(
        Pure,
        "$is_trial",
        |m, _| Ok(m.parts.repairer().is_trial),
        "This session only tries a repair.",
    ),
    Builtin::det(Database, "$expect(+Goal, +Holds)", expect, "Keeps an expectation, as text."),
    Builtin::det(Database, "$forget_expectations", forget, "Drops them all."),
    Builtin::control(
        Output,
        "$meet(+Stated, +IsUnmet)",
        meet,
        "All are met, or else it says why not.",
    ),
];

/// How many of a program's files are searched, and how many suspects are named.
const MOST_FILES: usize = 3;

/// A text that has been loaded, and its path if it is a file's.
type Text = (Option<PathBuf>, Arc<Source>);

#[derive(Default)]
pub struct Repairer {
    pub(super) is_trial: bool,
    pub(super) probes: FxHashSet<usize>,
    /// Whether each goal should have an answer.
    expectations: IndexMap<String, bool>,
    /// While the query is paused: how many texts have been searched, and the search in the next.
    paused: Option<(usize, Repair)>,
}

impl Part for Repairer {}

impl Parts {
    pub(super) fn repairer(&mut self) -> &mut Repairer {
        self.repairer.get()
    }
}

fn probe(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let number = args[0].as_int().and_then(|number| usize::try_from(number).ok());
    machine.parts.repairer().probes.extend(number);
    Ok(true)
}

fn expect(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let Some(goal) = machine.heap.as_string(args[0]) else { return Ok(false) };
    let holds = machine.heap.atom_text(args[1]) == Some("true");
    machine.parts.repairer().expectations.insert(goal.to_owned(), holds);
    Ok(true)
}

fn forget(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    machine.parts.repairer().expectations.clear();
    Ok(true)
}

struct Expecting {
    session: Session,
    expectations: Rc<IndexMap<String, bool>>,
}

impl Bench for Expecting {
    fn session(&mut self) -> &mut Session {
        &mut self.session
    }

    fn ask(&mut self, example: usize) -> Judgement {
        let (goal, &holds) =
            self.expectations.get_index(example).expect("each example is an expectation");
        let outcome = self.session.query(goal).succeeds();
        let has_ended = match &outcome {
            Err(Error::Exception(error)) => error.code != "stack",
            other => other.is_ok(),
        };
        Judgement {
            passed: outcome == Ok(holds),
            closeness: if outcome.is_ok() { 0.2 } else { 0.0 },
            has_ended,
        }
    }
}

/// The texts of the program, in the order of loading.
fn texts(machine: &mut Machine) -> Vec<Text> {
    let mut all: Vec<Text> = Vec::new();
    for file in machine.parts.loader().files.0.values() {
        let clauses = file.predicates.iter().flat_map(|&id| machine.database[id].clauses());
        let typed = clauses
            .filter_map(|stored| Some((None, stored.clause.origin.as_ref()?.place.source.clone())));
        for text in file
            .texts
            .iter()
            .map(|(path, source)| (Some(path.clone()), source.clone()))
            .chain(typed)
        {
            if all.iter().all(|(_, source)| !Arc::ptr_eq(source, &text.1)) {
                all.push(text);
            }
        }
    }
    all
}

/// A session with all the texts but the one that is `edited`.
fn session_without(clock: Clock, texts: &[Text], edited: usize) -> Session {
    let host = MemoryHost::with_clock(Clock::reading(clock.now));
    host.end_input();
    host.fix_seed();
    // What cannot be copied or loaded makes the examples fail, so that no repair is claimed.
    for (path, source) in texts {
        let _ = path.as_ref().map(|path| host.write_file(path, &source.text));
    }
    let mut session = Session::with_host(Sandbox::new(host, ["/"]));
    session.machine.parts.repairer().is_trial = true;
    session.limit_inferences(Some(2_000_000));
    session.limit_time(Some(std::time::Duration::from_secs(1)));
    let folder = texts.get(edited).and_then(|(path, _)| path.as_ref()?.parent());
    let _ = folder.map(|folder| session.enter(folder));
    for (_, (path, source)) in texts.iter().enumerate().filter(|&(at, _)| at != edited) {
        let _ = match path {
            Some(path) => session.consult_file(path),
            None => session.consult_text(&source.name, &source.text),
        };
    }
    session
}

/// The search in one text. They are counted from the last that was loaded.
fn search_in(machine: &mut Machine, texts: &[Text], from_last: usize) -> Repair {
    let edited = texts.len().saturating_sub(from_last + 1);
    let (name, text) =
        texts.get(edited).map_or(("", ""), |(_, source)| (&source.name, &source.text));
    let expectations = Rc::new(machine.parts.repairer().expectations.clone());
    let (queries, clock, texts) =
        (expectations.keys().cloned().collect(), machine.alarm.clock(), texts.to_vec());
    let open = move || -> Box<dyn Bench> {
        Box::new(Expecting {
            session: session_without(clock, &texts, edited),
            expectations: expectations.clone(),
        })
    };
    Repair::new(name, text, vec![Examples { queries, open: Box::new(open) }])
}

fn meet(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (is_resumed, texts) = (machine.resumed().is_some(), texts(machine));
    let paused = machine.parts.repairer().paused.take().filter(|_| is_resumed);
    let (mut searched, mut repair) = paused.unwrap_or_else(|| (0, search_in(machine, &texts, 0)));
    let diagnosis = loop {
        machine.check_interrupt()?;
        let before = repair.work();
        if repair.step() {
            machine.spend(repair.work() - before);
            if machine.budget_left() == 0 {
                machine.parts.repairer().paused = Some((searched, repair));
                return Err(machine.suspend(Wait::Budget, 0));
            }
            continue;
        }
        let diagnosis = repair.diagnosis();
        searched += 1;
        if diagnosis.repaired.is_some() || searched >= texts.len().min(MOST_FILES) {
            break diagnosis;
        }
        repair = search_in(machine, &texts, searched);
    };
    let (Diagnosis { repaired, faults, suspects }, heap) = (diagnosis, &machine.heap);
    let (stated, is_unmet) =
        (heap.as_string(args[0]).unwrap_or_default(), heap.atom_text(args[1]) == Some("true"));
    let count = machine.parts.repairer().expectations.len();
    let pairs = |all: Vec<Blame>| Vec::from_iter(all.into_iter().map(|it| (it.fault, it.place)));
    let explanation = match repaired {
        Some(_) if faults.is_empty() && !is_unmet => return Ok(Next::Succeed),
        Some(_) if faults.is_empty() => describe_changed_state(stated),
        Some(text) => describe_repair(stated, count, &pairs(faults), &text, &pairs(suspects)),
        None => {
            let named = faults.into_iter().chain(suspects).take(MOST_SUSPECTS);
            describe_suspects(stated, count, &pairs(named.collect()))
        }
    };
    report(machine, explanation).map(|()| Next::Fail)
}
