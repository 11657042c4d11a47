//! Compares each call of a recursion with the call before it: do the arguments repeat or grow?

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use crate::advice::{Pattern, Recursion, Trend};
use crate::compile::GoalSite;
use crate::engine::{ActiveGoal, Machine};
use crate::explain::observe::frames::{Frame, running_goals_cell};
use crate::explain::observe::notes::Change;
use crate::explain::observe::wording::without_numbered_variables;
use crate::source::Span;
use crate::syntax::{Highlight, highlight};
use crate::term::{Atom, Cell, Heap};

/// The largest goal, in cells, that is copied to be compared.
const LARGEST_GOAL: usize = 4000;

/// How many goals may lie between two rounds.
const LONGEST_ROUND: usize = 24;

/// How many rounds must agree before anything is said about them.
const FEWEST_ROUNDS: usize = 12;

/// A number that is the same for goals that differ only in the names of their variables, and the
/// goal's size. A goal with constraints has none, since they may be what differs.
pub fn fingerprint(heap: &mut Heap, goal: Cell) -> (Option<u64>, usize) {
    let mut cells = vec![goal];
    let is_whole = heap.copy_canonically(&mut cells, LARGEST_GOAL, drop);
    let mut hasher = DefaultHasher::new();
    cells.hash(&mut hasher);
    (is_whole.then(|| hasher.finish()), cells.len())
}

/// Whether `part` lies in the outer few levels of `whole`.
fn is_inside(heap: &Heap, part: Cell, whole: Cell) -> bool {
    let mut nearby = vec![whole];
    for at in 0..32 {
        let Some(&term) = nearby.get(at) else { break };
        nearby.extend(heap.as_compound(term).into_iter().flat_map(|term| heap.args(term).take(8)));
    }
    nearby[1..].contains(&part)
}

fn change(heap: &Heap, before: Cell, now: Cell) -> Change {
    let text_length = |term| heap.atom_text(term).or(heap.as_string(term)).map(str::len);
    if now.is_var() {
        Change::Unbound
    } else if before == now {
        Change::Same
    } else if heap.as_number(before).is_some() && heap.as_number(now).is_some() {
        [Change::Down, Change::Same, Change::Up][(heap.compare(now, before) as i8 + 1) as usize]
    } else if [Atom::PLUS, Atom::MINUS].into_iter().any(|sign| {
        heap.matches(now, sign).is_some_and(|[old, step]| old == before && step.as_int().is_some())
    }) {
        Change::Unevaluated
    } else if is_inside(heap, before, now) && !before.is_var() {
        Change::Grows
    } else if is_inside(heap, now, before) {
        Change::Shrinks
    } else if text_length(before).is_some() && text_length(now) > text_length(before) {
        Change::Grows
    } else {
        Change::Other
    }
}

/// The change in each argument of the goal that has just been called, if it is a recursive call.
pub fn changes(machine: &mut Machine, goal: Cell) -> Vec<Change> {
    let cell = running_goals_cell(machine);
    let (frames, heap) = (&mut machine.parts.explainer().frames, &machine.heap);
    let mut running = frames.ancestry(frames.current).zip(heap.elements(heap.at(cell)));
    let own = running.next().and_then(|(frame, _)| frame.own);
    let earlier = running.take(LONGEST_ROUND).find(|(frame, _)| frame.own == own);
    let both =
        earlier.and_then(|(_, earlier)| heap.as_compound(earlier).zip(heap.as_compound(goal)));
    both.map_or_else(Vec::new, |(before, now)| {
        heap.args(before).zip(heap.args(now)).map(|(a, b)| change(heap, a, b)).collect()
    })
}

/// The goals of the program that lead from one frame down to a later one, outermost first.
fn calls(machine: &Machine, chain: &[&Frame]) -> Vec<ActiveGoal> {
    let mut calls = Vec::new();
    for (caller, frame) in chain.iter().zip(&chain[1..]) {
        let call =
            machine.database.observation.origin(frame.site).map(|(origin, goal)| ActiveGoal {
                place: origin.place_of(goal),
                goal: frame.functor,
                head: caller.functor,
                clause: origin.place.clone(),
            });
        calls.extend(call.filter(|call| !calls.contains(call)));
    }
    calls
}

/// Lets `read` see the running frames of the program's own predicates, outermost first.
fn with_chain<T>(machine: &mut Machine, read: impl FnOnce(&Machine, &[&Frame]) -> T) -> T {
    let frames = std::mem::take(&mut machine.parts.explainer().frames);
    let mut chain: Vec<&Frame> =
        frames.ancestry(frames.current).filter(|it| it.own.is_some()).collect();
    chain.reverse();
    let result = read(machine, &chain);
    machine.parts.explainer().frames = frames;
    result
}

pub fn ends_its_clause(machine: &Machine, site: GoalSite) -> bool {
    let Some((origin, goal)) = machine.database.observation.origin(site) else { return false };
    let (place, whole) = (origin.place_of(goal), origin.place.span);
    let rest = &place.source.text[Span { start: place.span.end.min(whole.end), ..whole }.range()];
    place.span != whole
        && highlight(rest).all(|(kind, span)| {
            kind == Highlight::Comment || matches!(rest[span.range()].trim(), ")" | ".")
        })
        && !rest.contains(',')
}

/// Describes a chain whose last call is the same as its first.
fn repetition(machine: &Machine, chain: &[&Frame]) -> Recursion {
    let rounds = chain.iter().filter(|frame| frame.own == chain[0].own);
    let goals = rounds.map(|frame| without_numbered_variables(&frame.text)).collect();
    let are_last_calls = chain[1..].iter().all(|frame| ends_its_clause(machine, frame.site));
    let pattern = Pattern::Repeats { functor: chain[0].functor, goals, are_last_calls };
    Recursion { calls: calls(machine, chain), pattern }
}

/// The recursion that has brought the current goal back to a running one with this fingerprint.
pub fn repetition_of(machine: &mut Machine, fingerprint: u64) -> Option<Recursion> {
    with_chain(machine, |machine, chain| {
        let is_same = |frame: &&Frame| frame.notes.fingerprint == Some(fingerprint);
        let first = chain[..chain.len().checked_sub(1)?].iter().rposition(is_same)?;
        Some(repetition(machine, &chain[first..]))
    })
}

/// The recursion that the running frames are in, if it began within the first `early` calls seen.
/// One whose problem gets smaller is described only if `even_shrinking`.
pub fn recursion(machine: &mut Machine, early: usize, even_shrinking: bool) -> Option<Recursion> {
    with_chain(machine, |machine, chain| {
        let mut counts = FxHashMap::default();
        chain.iter().for_each(|frame| *counts.entry(frame.functor).or_insert(0) += 1);
        let commonest = chain.iter().rev().max_by_key(|frame| counts[&frame.functor])?.functor;
        let at: Vec<usize> =
            (0..chain.len()).filter(|&at| chain[at].functor == commonest).collect();
        if at.len() < FEWEST_ROUNDS || chain[at[0]].notes.call_number > early {
            return None;
        }
        let mut seen = FxHashMap::default();
        for &later in &at {
            let earlier =
                chain[later].notes.fingerprint.and_then(|print| seen.insert(print, later));
            if let Some(earlier) = earlier {
                return Some(repetition(machine, &chain[earlier..=later]));
            }
        }
        let rounds: Vec<&Frame> = at[at.len() / 2..].iter().map(|&at| chain[at]).collect();
        let always = |change| {
            let is_steady =
                |position| rounds.iter().all(|it| it.notes.changes.get(position) == Some(&change));
            (0..commonest.arity as usize)
                .find(|&position| is_steady(position))
                .map(|position| position + 1)
        };
        let (trend, position) = [
            (Change::Shrinks, Trend::Shrinks),
            (Change::Unevaluated, Trend::Unevaluated),
            (Change::Down, Trend::Down),
            (Change::Up, Trend::Up),
            (Change::Grows, Trend::Grows),
        ]
        .into_iter()
        .find_map(|(change, trend)| Some((trend, always(change)?)))
        .filter(|&(trend, _)| trend != Trend::Shrinks || even_shrinking)?;
        let mut goals: Vec<String> =
            at[..3].iter().map(|&at| without_numbered_variables(&chain[at].text)).collect();
        // Goals that were cropped would not show the change.
        goals.dedup();
        if goals.len() < 3 || goals[0].contains("...") {
            goals.clear();
        }
        Some(Recursion {
            calls: calls(machine, &chain[at[at.len() - 2]..=at[at.len() - 1]]),
            pattern: Pattern::Changes { position, trend, goals },
        })
    })
}
