//! Finds out why a query does not end, by observing it for a short while.
//!
//! Observed code is slow, so the query runs as usual between *looks*. There is one before a stack
//! overflow or Ctrl-C takes effect. Under `--why` there is one at the start and others now and
//! then, and they stop a query that is sure to go round for ever. Otherwise there is one after some
//! seconds of [`silence`].
//!
//! A *round* is one pass through a recursion: from a call to the next call of the same predicate.

mod arguments;
mod counting;
mod silence;

use rustc_hash::FxHashMap;

use self::arguments::ends_its_clause;
use self::counting::Gaps;
use self::silence::Silence;
use super::observe::frames::{Frame, frame, running_goals_cell};
use super::observe::notes::CallNotes;
use crate::advice::{Recursion, endless_repeat, left_running};
use crate::compile::GoalSite;
use crate::diagnostic::Diagnostic;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::source::Place;
use crate::term::{Atom, Cell, Error, ErrorKind, Result};

pub const TABLE: &[Builtin] = &[Builtin::det(
    Pure,
    "$stop_loops(+Bool)",
    stop_loops,
    "Has a goal that cannot end stopped, or not.",
)];

/// How many calls are observed in a look for an endless loop, and in one before a query stops.
const LONG_LOOK: usize = 8000;
const LAST_LOOK: usize = 400;

/// After so many equal rounds that pass no answer up, no later one will.
const QUIET_ROUNDS: usize = 12;

/// The seconds before the second look. Each later wait is twice as long.
const FIRST_WAIT: f64 = 0.5;
const LONGEST_WAIT: f64 = 4.0;

/// The most seconds that a last look may put off Ctrl-C for, since each call may be slow.
const LAST_LOOK_SECONDS: f64 = 0.5;

const SMALL_MEMORY: usize = 64 << 20;

/// The goals that measure or observe their own goal, and so end a look.
const UNWATCHED: [&str; 9] = [
    "time",
    "profile",
    "statistics",
    "call_time",
    "call_with_inference_limit",
    "call_with_time_limit",
    "why",
    "search_tree",
    "proof",
];

#[derive(Default)]
struct Look {
    calls: usize,
    /// How much more work it may do. A large goal counts as several.
    budget: usize,
    polls: usize,
    /// Whether it began with the query, so that no code outside its frames is unobserved.
    sees_all: bool,
    /// Whether an endless query is only spoken of, and not stopped.
    only_tells: bool,
    /// How many things have happened that could make one round differ from the last.
    effects: usize,
    /// The machine's own count of effects, when it was last looked at.
    effects_seen: u64,
    /// The frame of the latest call with each fingerprint.
    latest: FxHashMap<u64, usize>,
    gaps: Gaps,
    /// The latest call that gave reason to think that a count may end.
    latest_doubt: usize,
    /// What stops the query afterwards, and the memory limit to go back to.
    put_off: Option<(Error, usize)>,
}

#[derive(Default)]
pub struct Watch {
    /// Whether someone will read why a query was stopped.
    pub has_reader: bool,
    /// Whether each query is stopped if it cannot end.
    pub stops_loops: bool,
    /// When the next look is due, and the wait after that.
    next_look: Option<(f64, f64)>,
    look: Option<Box<Look>>,
    has_put_off: bool,
    has_mentioned: bool,
    /// For a query at a prompt, until it has been spoken of.
    silence: Option<Silence>,
    /// Why the query was stopped.
    pub verdict: Option<Diagnostic>,
}

impl Watch {
    pub fn is_looking(&self) -> bool {
        self.look.is_some()
    }
}

fn look(machine: &mut Machine) -> Option<&mut Look> {
    machine.parts.explainer().watch.look.as_deref_mut()
}

fn open(machine: &mut Machine, look: Look) {
    let look = Look { effects_seen: machine.effects_so_far(), ..look };
    // Ctrl-C must not wait for input.
    machine.effects.is_stopping = look.put_off.is_some();
    machine.parts.explainer().watch.look = Some(Box::new(look));
    machine.parts.explainer().frames.forget_notes();
    super::review_observation(machine);
}

/// Ends any look, and gives the stop that it had put off.
fn close(machine: &mut Machine) -> Result<()> {
    machine.effects.is_stopping = false;
    machine.remind(None);
    let put_off = machine.parts.explainer().watch.look.take().and_then(|look| look.put_off);
    let Some((stop, limit)) = put_off else { return Ok(()) };
    let is_overflow = !matches!(*stop.0, ErrorKind::Interrupt);
    machine.parts.adviser().recursion = arguments::recursion(machine, LAST_LOOK / 4, is_overflow)
        .or_else(|| silence::generator(machine));
    machine.set_memory_limit(limit);
    Err(stop)
}

/// `is_typed` tells a query that the user wrote from one that loads a file. One that
/// `is_asked` is at a prompt, and not a script's goal.
pub fn begin_query(machine: &mut Machine, is_typed: bool, is_asked: bool) {
    // A query that ended while its stop was put off has no more need of it.
    let _ = close(machine);
    machine.parts.adviser().recursion = None;
    let watch = &mut machine.parts.explainer().watch;
    (watch.next_look, watch.verdict) = (None, None);
    (watch.has_put_off, watch.has_mentioned) = (false, false);
    watch.silence = (is_asked && watch.has_reader).then(Silence::default);
    // Marking has no reader, and a query that ends soon must run there just as it always does.
    let at_once = is_typed && watch.has_reader;
    if watch.stops_loops {
        start(machine, at_once);
    }
}

fn start(machine: &mut Machine, at_once: bool) {
    let now = machine.alarm.now();
    machine.parts.explainer().watch.next_look = Some((now + FIRST_WAIT, 2.0 * FIRST_WAIT));
    if at_once {
        open(machine, Look { budget: LONG_LOOK, sees_all: true, ..Look::default() });
    }
}

fn stop_loops(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    machine.parts.explainer().watch.next_look = None;
    let stop = close(machine);
    if args[0] == Atom::TRUE.into() {
        start(machine, true);
    }
    super::review_observation(machine);
    stop.map(|()| true)
}

/// Puts off a stack overflow or Ctrl-C for a last look, and starts any other look that is due.
pub fn on_poll(machine: &mut Machine, stop: Result<()>) -> Result<()> {
    let inferences = machine.inferences();
    let watch = &mut machine.parts.explainer().watch;
    if stop.is_ok() && watch.silence.as_mut().is_some_and(|it| silence::is_time(it, inferences)) {
        silence::glance(machine);
    } else if stop.is_ok() && watch.look.is_none() && watch.next_look.is_none() {
        return Ok(());
    }
    let outcome = review_look(machine, stop);
    super::review_observation(machine);
    outcome
}

fn review_look(machine: &mut Machine, stop: Result<()>) -> Result<()> {
    // An overflow must be raised inside the `catch/3` that waits for it.
    let is_overflow = stop.as_ref().is_err_and(|stop| matches!(*stop.0, ErrorKind::Formal { .. }));
    let (is_limited, is_awaited) = (machine.has_limits(), is_overflow && machine.may_catch());
    let watch = &mut machine.parts.explainer().watch;
    match (stop, watch.look.as_deref_mut(), watch.next_look) {
        (Err(stop), ..) if matches!(*stop.0, ErrorKind::Ball(_) | ErrorKind::OutOfTime) => {
            return Err(stop);
        }
        (Err(stop), ..) if watch.has_put_off || !watch.has_reader || is_awaited => {
            return close(machine).and(Err(stop));
        }
        (Err(stop), ..) => {
            watch.has_put_off = true;
            let limit = machine.memory.limit();
            if is_overflow {
                machine.make_room_for_a_few_calls();
            }
            machine.remind((!is_overflow).then_some(LAST_LOOK_SECONDS));
            let put_off = Some((stop, limit));
            open(machine, Look { budget: LAST_LOOK, put_off, ..Look::default() });
        }
        // A loop inside a library makes no calls to observe.
        (_, Some(look), _) if look.put_off.is_some() => {
            look.polls += 1;
            if look.polls > 2 + look.calls {
                return close(machine);
            }
        }
        (_, None, Some((due, wait))) if machine.alarm.now() >= due && !is_limited => {
            watch.next_look = Some((machine.alarm.now() + wait, (2.0 * wait).min(LONGEST_WAIT)));
            open(machine, Look { budget: LONG_LOOK, ..Look::default() });
        }
        _ => {}
    }
    Ok(())
}

/// Whether the query has been observed from its start until now.
pub fn has_seen_all(machine: &mut Machine) -> bool {
    look(machine).is_some_and(|look| look.sees_all)
}

/// Notes any effect that a built-in has had since the last port.
fn catch_up(machine: &mut Machine) {
    let so_far = machine.effects_so_far();
    if look(machine).is_some_and(|look| std::mem::replace(&mut look.effects_seen, so_far) != so_far)
    {
        note_effect(machine);
    }
}

fn note_effect(machine: &mut Machine) {
    if let Some(look) = look(machine) {
        (look.effects, look.latest_doubt) = (look.effects + 1, look.calls);
    }
}

pub fn call(machine: &mut Machine, at: usize, goal: Cell) -> Result<()> {
    let Some(parts) = machine.heap.as_callable(goal).filter(|_| look(machine).is_some()) else {
        return Ok(());
    };
    let &mut Frame { own, site, .. } = frame(machine, at);
    catch_up(machine);
    let mut notes = CallNotes::default();
    let (mut cost, gaps);
    if let Some(predicate) = own {
        (notes.fingerprint, cost) = arguments::fingerprint(&mut machine.heap, goal);
        cost /= 100;
        notes.changes = arguments::changes(machine, goal);
        // A tabled goal may call itself again, and still end.
        notes.has_effect = machine.database[predicate].wrapper.is_some();
        gaps = counting::head_gaps(machine, predicate, parts, &notes.changes);
    } else {
        (cost, gaps) = (0, counting::built_in_gaps(machine, parts));
    }
    let is_unwatched = own.is_none() && UNWATCHED.contains(&machine.heap.atoms.text(parts.name));
    if notes.has_effect {
        note_effect(machine);
    }
    let Some(look) = look(machine) else { return Ok(()) };
    let cost = 1 + if look.put_off.is_some() { cost / 100 } else { cost };
    (look.calls, look.budget) = (look.calls + 1, look.budget.saturating_sub(cost));
    if !look.gaps.are_widening(site, gaps) {
        look.latest_doubt = look.calls;
    }
    (notes.call_number, notes.effects) = (look.calls, look.effects);
    let same = notes.fingerprint.and_then(|print| Some((print, look.latest.insert(print, at)?)));
    let (is_last_look, is_over) = (look.put_off.is_some(), look.budget == 0 || is_unwatched);
    let counts_for_ever =
        is_over && look.calls > LONG_LOOK / 16 && look.latest_doubt < look.calls / 2;
    let early = look.calls / 2;
    frame(machine, at).notes = notes;
    if is_last_look {
        return if is_over { close(machine) } else { Ok(()) };
    }
    if let Some((print, earlier)) = same.filter(|&(_, earlier)| earlier < at)
        && is_endless(machine, earlier, at, goal)
    {
        let recursion = arguments::repetition_of(machine, print);
        judge(machine, recursion)?;
    } else if let Some((print, earlier)) = same.filter(|&(_, earlier)| earlier < at)
        && is_generating(machine, earlier)
        && let Some(recursion) = arguments::repetition_of(machine, print)
    {
        let notice = recursion.still_running(machine);
        silence::tell(machine, notice);
        return close(machine);
    } else if counts_for_ever {
        let recursion = arguments::recursion(machine, early, false);
        judge(machine, recursion)?;
    } else if is_over && !is_unwatched {
        mention_long_recursion(machine, early);
    }
    if is_over { close(machine) } else { Ok(()) }
}

/// Whether a long query is to be told that a goal which has had answers has led to itself again.
fn is_generating(machine: &mut Machine, earlier: usize) -> bool {
    let only_tells = look(machine).is_some_and(|look| look.only_tells);
    let watch = &machine.parts.explainer().watch;
    let has_run_long = watch.next_look.is_some_and(|(_, wait)| wait >= LONGEST_WAIT);
    let is_wanted = watch.silence.is_some() && (only_tells || has_run_long);
    let first = frame(machine, earlier);
    is_wanted && first.is_running && first.exits > 0 && !first.notes.has_effect
}

/// Once a query has run for some seconds, says what it is doing. It may yet end, so it goes on.
fn mention_long_recursion(machine: &mut Machine, early: usize) {
    let only_tells = look(machine).is_some_and(|look| look.only_tells);
    let is_heard = only_tells && machine.streams.console().has_keys();
    let watch = &mut machine.parts.explainer().watch;
    if !watch.has_mentioned
        && (is_heard || watch.next_look.is_some_and(|(_, wait)| wait >= LONGEST_WAIT))
        && let Some(recursion) = arguments::recursion(machine, early, false)
    {
        let notice = recursion.still_running(machine);
        silence::tell(machine, notice);
    }
}

/// Whether the goal at `later` is bound to repeat what the one at `earlier` has done.
fn is_endless(machine: &mut Machine, earlier: usize, later: usize, goal: Cell) -> bool {
    let cell = running_goals_cell(machine);
    let frames = &mut machine.parts.explainer().frames;
    let (first, last) = (&frames.all[earlier], &frames.all[later]);
    if !first.is_running
        || first.notes.fingerprint != last.notes.fingerprint
        || first.notes.effects != last.notes.effects
        || first.own != last.own
    {
        return false;
    } else if first.exits == 0 {
        return true;
    }
    // In a left recursion each round has answers, but in time none gets as far as the first.
    if first.site == last.site {
        let (oldest, exits_then, quiet) = first.notes.first.unwrap_or((earlier, 0, 0));
        let exits = frames.all[oldest].exits;
        let quiet = if exits == exits_then { quiet + 1 } else { 0 };
        frames.all[later].notes.first = Some((oldest, exits, quiet));
        if quiet == QUIET_ROUNDS {
            return true;
        }
    }
    let first = &frames.all[earlier];
    // Its answers were turned down. The same ones will be, if they go to the same place.
    let between = frames.ancestry(Some(later)).take_while(|it| !std::ptr::eq(*it, first));
    let sites: Vec<(GoalSite, bool)> =
        between.map(|it| (it.site, it.own.is_some())).take(200).collect();
    let earlier_goal = machine.heap.elements(machine.heap.at(cell)).nth(sites.len());
    sites.len() < 200
        && earlier_goal.is_some_and(|earlier| machine.heap.compare(earlier, goal).is_eq())
        && sites.iter().all(|&(site, is_own)| is_own && ends_its_clause(machine, site))
}

/// Stops the query, unless it has its own way out of the recursion.
fn judge(machine: &mut Machine, recursion: Option<Recursion>) -> Result<()> {
    let Some(recursion) = recursion else { return Ok(()) };
    // It may be waiting for its own overflow, until time shows that its memory does not grow.
    let has_run_long =
        machine.parts.explainer().watch.next_look.is_some_and(|(_, wait)| wait >= LONGEST_WAIT);
    let is_small = machine.memory_used().iter().sum::<usize>() < SMALL_MEMORY;
    if machine.has_limits() || (machine.may_catch() && !(has_run_long && is_small)) {
        machine.parts.explainer().watch.look = None;
        return Ok(());
    }
    let verdict = recursion.stopped(machine);
    stop_with(machine, verdict)
}

fn stop_with(machine: &mut Machine, verdict: Diagnostic) -> Result<()> {
    let watch = &mut machine.parts.explainer().watch;
    if watch.look.take().is_some_and(|look| look.only_tells) {
        silence::tell(machine, left_running(verdict));
        return Ok(());
    }
    (watch.verdict, watch.next_look) = (Some(verdict), None);
    Err(ErrorKind::Interrupt.into())
}

pub fn exit(machine: &mut Machine, at: usize) -> Result<()> {
    let Some(sees_all) = look(machine).map(|look| look.sees_all) else { return Ok(()) };
    catch_up(machine);
    // What runs next may be code that is not observed, or a table that keeps the answer.
    let is_unseen = match frame(machine, at).parent {
        Some(parent) => frame(machine, parent).notes.has_effect,
        None => !sees_all,
    };
    if is_unseen || frame(machine, at).notes.has_effect {
        note_effect(machine);
    }
    let &mut Frame { functor, own, exits, site, .. } = frame(machine, at);
    let Some(look) = look(machine) else { return Ok(()) };
    // An answer may pass through many frames, so those count too.
    look.budget = look.budget.saturating_sub(1);
    let (effects, is_last_look) = (look.effects, look.put_off.is_some());
    if own.is_some() || machine.heap.atoms.text(functor.name) != "repeat" {
        return Ok(());
    }
    let before = std::mem::replace(&mut frame(machine, at).notes.effects, effects);
    if exits < 2 || before != effects || is_last_look || machine.has_limits() {
        return Ok(());
    }
    let place: Option<Place> =
        machine.database.observation.origin(site).map(|(origin, goal)| origin.place_of(goal));
    stop_with(machine, endless_repeat(place))
}
