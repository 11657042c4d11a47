//! Finds a test that could stand earlier in its clause, from the counts of a profile.
//!
//! A goal whose variables are all ground binds nothing, so it is a *test*, whatever it calls. It
//! can move up for as long as they were ground there too, and no cut or effect is in the way. That
//! pays if it passes a goal that gives several answers.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Goal, Variables, is_same_clause};
use crate::advice::LateTest;
use crate::check::calls::{Call, calls};
use crate::compile::Clause;
use crate::engine::{Effect, Machine, StoredClause};
use crate::term::{Atom, Cell, Functor};

/// The variables of a clause that a set has room for.
pub fn variables(clause: &Clause) -> Vec<Cell> {
    let mut all = clause.term.variables(clause.term.root());
    all.truncate(Variables::BITS as usize);
    all
}

pub fn set_of(members: impl Iterator<Item = bool>) -> Variables {
    members.zip(0..Variables::BITS).map(|(is_in, bit)| Variables::from(is_in) << bit).sum()
}

/// Goals, each as its clause and its cell there.
type Effects = FxHashSet<(*const StoredClause, Cell)>;

/// The goals that may come to call a built-in with an effect.
fn with_effects(machine: &mut Machine) -> Effects {
    let mut found = FxHashSet::default();
    for row in machine.database.builtins().iter().filter(|row| row.effect > Effect::Pure) {
        found.insert(Functor::new(machine.heap.atoms.intern(row.name), row.arity));
    }
    let calls = calls(machine);
    loop {
        let goals = Vec::from_iter(calls.iter().filter(|call| found.contains(&call.functor)));
        let before = found.len();
        found.extend(goals.iter().map(|call| call.stored.clause.parts().0.functor()));
        if found.len() == before {
            let cell =
                |call: &Call| (Rc::as_ptr(&call.stored), call.stored.clause.term.at(call.slot));
            return goals.into_iter().map(cell).collect();
        }
    }
}

/// The tests that could stand earlier. Those that would save the most calls come first.
pub fn late_tests(machine: &mut Machine, goals: &[Goal]) -> Vec<LateTest> {
    let effects = with_effects(machine);
    let failing = (goals.chunk_by(is_same_clause))
        .flat_map(|own| own.iter().filter(|it| it.counts.failures > 0).map(move |it| (own, it)));
    let mut late = Vec::from_iter(failing.filter_map(|(own, test)| as_late(own, test, &effects)));
    late.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    late.into_iter().map(|(_, test)| test).collect()
}

/// About how many calls it would save to move a goal up among those of its `own` clause.
fn as_late(own: &[Goal], test: &Goal, effects: &Effects) -> Option<(f64, LateTest)> {
    let clause = &test.stored.clause;
    let (terms, row) = (&clause.term, Vec::from_iter(clause.conjuncts()));
    let is_fixed = |slot| {
        terms.contains(terms.at(slot), |part| {
            part == Atom::CUT.into() || effects.contains(&(Rc::as_ptr(&test.stored), part))
        })
    };
    let position =
        row.iter().position(|&slot| slot == test.slot).filter(|_| !is_fixed(test.slot))?;
    let all = Some(variables(clause)).filter(|all| all.len() < Variables::BITS as usize)?;
    let mentioned = |slot| {
        let own = terms.variables(terms.at(slot));
        set_of(all.iter().map(|variable| own.contains(variable)))
    };
    // A variable that only the test has needs no value.
    let others = clause.parts().0.slots().chain(row.iter().copied().filter(|&it| it != test.slot));
    let needed = mentioned(test.slot) & others.map(mentioned).fold(0, |all, one| all | one);
    if needed & test.counts.open != 0 {
        return None;
    }
    let (mut passed_calls, mut best) = (test.counts.calls, None);
    for &slot in row[..position].iter().rev().take_while(|&&slot| !is_fixed(slot)) {
        let Some(goal) = own.iter().find(|goal| goal.slot == slot) else { continue };
        if needed & goal.counts.open != 0 {
            break;
        }
        passed_calls += goal.counts.calls;
        if goal.counts.exits > goal.counts.calls - goal.counts.failures {
            best = Some((passed_calls, goal));
        }
    }
    let (passed_calls, generator) = best?;
    let (calls, failures) = (test.counts.calls, test.counts.failures);
    let late =
        LateTest { test: test.place.clone(), calls, failures, before: generator.place.clone() };
    Some((passed_calls as f64 * failures as f64 / calls as f64, late))
}
