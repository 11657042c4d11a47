//! Compares each call of a recursion with the call before it: do the arguments repeat or grow?

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::ports::{self, Frame, Frames};
use super::wording::without_numbered_variables;
use crate::builtins::{Recursion, opens_its_body};
use crate::engine::{ActiveGoal, Machine};
use crate::term::{Atom, Cell, Heap};

/// The largest goal, in cells, that is copied to be compared.
const LARGEST_GOAL: usize = 4000;

/// How many goals may lie between two rounds.
const LONGEST_ROUND: usize = 24;

/// How many rounds must agree before anything is said about them.
const FEWEST_ROUNDS: usize = 12;

/// How an argument differs from the same one a round earlier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Unbound,
    Same,
    Up,
    Down,
    Grows,
    /// It grows as `N - 1` does, when nothing works it out.
    Unevaluated,
    Shrinks,
    Other,
}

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
    let cell = ports::running_goals_cell(machine);
    let (frames, heap) = (machine.states.get::<Frames>(), &machine.heap);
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
    let frames = std::mem::take(machine.states.get::<Frames>());
    let mut chain: Vec<&Frame> =
        frames.ancestry(frames.current).filter(|it| it.own.is_some()).collect();
    chain.reverse();
    let result = read(machine, &chain);
    *machine.states.get() = frames;
    result
}

/// Describes a chain whose last call is the same as its first.
fn repetition(machine: &Machine, chain: &[&Frame]) -> Recursion {
    let rounds = chain.iter().filter(|frame| frame.own == chain[0].own);
    let texts: Vec<String> = rounds.map(|frame| without_numbered_variables(&frame.text)).collect();
    let arguments = match &texts[1..texts.len() - 1] {
        [] if chain[0].functor.arity == 0 => {
            "It has no arguments, so each round is like the last.".to_owned()
        }
        [] => format!("The arguments repeat: {} leads to the very same call.", texts[0]),
        between => {
            let more = if between.len() > 4 { ", and so on" } else { "" };
            let between = between[..between.len().min(4)].join(", then ");
            format!(
                "The arguments repeat: {0} leads to {between}{more}, and back to {0}.",
                texts[0]
            )
        }
    };
    let name = machine.heap.atoms.text(chain[0].functor.name);
    let table = format!("`:- table {name}/{}.`", chain[0].functor.arity);
    let are_last =
        chain[1..].iter().all(|frame| super::loops::ends_its_clause(machine, frame.site));
    let calls = calls(machine, chain);
    let fix = if texts.len() > 2 && calls.iter().all(opens_its_body) {
        format!(
            "The rule leads back to itself. Give the facts another name than the rule, or declare {table}"
        )
    } else if texts.len() > 2 {
        format!(
            "Keep a list of what has been visited and do not go there again, or declare {table}"
        )
    } else {
        "Give the next round a smaller problem, and add a base case where it is solved.".to_owned()
    };
    let may_be_left_recursion = texts.len() == 2 && !are_last;
    Recursion { calls, arguments, fix, may_be_left_recursion }
}

/// The recursion that has brought the current goal back to a running one with this fingerprint.
pub fn repetition_of(machine: &mut Machine, fingerprint: u64) -> Option<Recursion> {
    with_chain(machine, |machine, chain| {
        let is_same = |frame: &&Frame| frame.round.fingerprint == Some(fingerprint);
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
        if at.len() < FEWEST_ROUNDS || chain[at[0]].round.call_number > early {
            return None;
        }
        let mut seen = FxHashMap::default();
        for &later in &at {
            let earlier =
                chain[later].round.fingerprint.and_then(|print| seen.insert(print, later));
            if let Some(earlier) = earlier {
                return Some(repetition(machine, &chain[earlier..=later]));
            }
        }
        let rounds: Vec<&Frame> = at[at.len() / 2..].iter().map(|&at| chain[at]).collect();
        let always = |change| {
            let is_steady =
                |position| rounds.iter().all(|it| it.round.changes.get(position) == Some(&change));
            (0..commonest.arity as usize)
                .find(|&position| is_steady(position))
                .map(|position| position + 1)
        };
        let (change, words, position) = [
            (Change::Shrinks, "gets smaller"),
            (Change::Unevaluated, "grows"),
            (Change::Down, "goes down"),
            (Change::Up, "goes up"),
            (Change::Grows, "grows"),
        ]
        .into_iter()
        .find_map(|(change, words)| Some((change, words, always(change)?)))?;
        let mut examples: Vec<String> =
            at[..3].iter().map(|&at| without_numbered_variables(&chain[at].text)).collect();
        examples.dedup();
        let examples = if examples.len() == 3 && !examples[0].contains("...") {
            format!(": {}, and so on", examples.join(", "))
        } else {
            String::new()
        };
        let fix = match change {
            Change::Shrinks if !even_shrinking => return None,
            Change::Shrinks => {
                "So it may end, given more memory: raise --stack-limit, or make the recursive call the last goal."
            }
            Change::Unevaluated => {
                "Arguments are not evaluated, so it never becomes the number of a base case. Work it out with `is` first."
            }
            Change::Grows => {
                "A recursion ends when each call takes a part of its argument, and a base case takes the smallest."
            }
            _ => "It needs a base case, and a test on that number so that it cannot step past.",
        };
        Some(Recursion {
            calls: calls(machine, &chain[at[at.len() - 2]..=at[at.len() - 1]]),
            arguments: format!("Argument {position} {words} at each call{examples}."),
            fix: fix.to_owned(),
            may_be_left_recursion: false,
        })
    })
}
