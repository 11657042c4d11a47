//! `labeling/2`: its options, and the choice point that resumes the solver's search.
//!
//! The search runs inside the solver, and Prolog's variables are bound only at a solution. If one
//! of them carries another module's attribute, the search pauses after each branch instead, so
//! that the goals which wait on it run in time to prune.
//!
//! At a solution, the branches that are left are shared out among several choice points, with the
//! bindings between them. The next solution then has to bind only what has changed.

use super::bridge::{
    Attempt, Bridge, as_integer, borrow_solver, expect_integer, sole_attribute, with_solver,
};
use crate::engine::{Machine, Next};
use crate::solver::{Branching, Int, Order, Progress, Selection, Stop, Strategy, Var};
use crate::term::{Cell, Error, Heap, Result};

/// So many bindings are worth a choice point that keeps them.
const WORTH_KEEPING: usize = 6;

fn read_options(heap: &Heap, options: Cell) -> Result<Strategy> {
    let mut strategy = Strategy::default();
    // The option that has set the selection, the order and the branching.
    let mut settings = [None; 3];
    for option in heap.expect_list(options)? {
        let unknown = || match option.is_var() {
            true => Error::instantiation(),
            false => Error::domain("labeling_option", option),
        };
        let term = heap.as_callable(option).ok_or_else(unknown)?;
        let seed = || heap.expect_integer(heap.arg(term, 0)).map(|seed| seed as u64);
        let (mut selection, mut order, mut branching) = (None, None, None);
        match (heap.atoms.text(term.name), term.arity) {
            ("leftmost", 0) => selection = Some(Selection::Leftmost),
            ("ff", 0) => selection = Some(Selection::SmallestDomain),
            ("ffc", 0) => selection = Some(Selection::MostConstrained),
            ("min", 0) => selection = Some(Selection::LeastMinimum),
            ("max", 0) => selection = Some(Selection::GreatestMaximum),
            ("random_variable", 1) => selection = Some(Selection::Random(seed()?)),
            ("up", 0) => order = Some(Order::Up),
            ("down", 0) => order = Some(Order::Down),
            ("random_value", 1) => order = Some(Order::Random(seed()?)),
            ("step", 0) => branching = Some(Branching::Step),
            ("enum", 0) => branching = Some(Branching::Enumerate),
            ("bisect", 0) => branching = Some(Branching::Bisect),
            ("upto_in", 0 | 1) => strategy.skips_free = true,
            ("upto_ground", 0) => strategy.skips_free = false,
            ("min" | "max", 1) => {}
            _ => return Err(unknown()),
        }
        let kinds = [selection.is_some(), order.is_some(), branching.is_some()];
        match kinds
            .iter()
            .position(|&is_set| is_set)
            .and_then(|kind| settings[kind].replace(option))
        {
            Some(same) if same == option => {
                return Err(Error::domain("nonrepeating_labeling_options", options));
            }
            Some(_) => return Err(Error::domain("consistent_labeling_options", options)),
            None => {}
        }
        strategy.selection = selection.unwrap_or(strategy.selection);
        strategy.order = order.unwrap_or(strategy.order);
        strategy.branching = branching.unwrap_or(strategy.branching);
    }
    Ok(strategy)
}

/// The solver's variables for those terms that are still unbound. Each must have a finite domain.
fn open_vars(bridge: &mut Bridge, terms: &[Cell]) -> Attempt<Vec<Var>> {
    let unbounded = || {
        let advice = "a variable has no finite domain: give it bounds first, as in X in 1..9";
        Error::instantiation().blaming("labeling", 2).because(advice)
    };
    let mut vars = Vec::with_capacity(terms.len());
    for &term in terms {
        if term.is_var() {
            vars.push(bridge.existing_var(term)?.ok_or_else(unbounded)?);
        } else {
            expect_integer(&bridge.machine.heap, term)?;
        }
    }
    bridge.settle()?;
    for var in &mut vars {
        *var = bridge.solver.store.root(*var);
        if !bridge.solver.store.is_finite(*var) || bridge.is_order(*var) {
            return Err(unbounded().into());
        }
    }
    Ok(vars)
}

pub fn check(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let blame = |error: Error| error.blaming("labeling", 2);
    machine.heap.expect_list(args[0]).map_err(blame)?;
    let terms = machine.heap.expect_list(args[1]).map_err(blame)?;
    with_solver(machine, |bridge| {
        open_vars(bridge, &terms)?;
        read_options(&bridge.machine.heap, args[0])?;
        Ok(())
    })
    .map_err(blame)
}

pub fn label(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let mut strategy = read_options(&machine.heap, args[0])?;
    let terms = machine.heap.expect_list(args[1])?;
    let next = borrow_solver(machine, |bridge| {
        bridge.catch_up();
        let vars = open_vars(bridge, &terms)?;
        strategy.pauses = terms.iter().any(|&term| {
            term.is_var() && sole_attribute(&bridge.machine.heap, term, bridge.module()).is_none()
        });
        let search = bridge.solver.begin_search(vars, strategy);
        let place = [search, bridge.start, 0, bridge.solver.fixed_at(bridge.start)];
        let [search, start, spared, bound] = place.map(Cell::size);
        advance(bridge, [args[0], args[1], args[2], search, start, spared, bound])
    })?;
    Ok(next.unwrap_or(Next::Fail))
}

/// Backtracking has unbound the variables, but the solver is still at or beyond the last solution.
fn retry(machine: &mut Machine, state: &[Cell]) -> Result<Next> {
    let next = borrow_solver(machine, |bridge| {
        bridge.start = state[4].index();
        if let [.., high, low] = state[7..] {
            bridge.solver.steps_left = [high, low]
                .iter()
                .fold(0, |all, half| all << 32 | half.as_int().unwrap_or(0) as u64);
        }
        advance(bridge, std::array::from_fn(|at| state[at]))
    })?;
    Ok(next.unwrap_or(Next::Fail))
}

/// `state` is the arguments of [`label`], the search's number, its first checkpoint, how many of its
/// branches belong to older choice points, and how many fixed variables are bound. A search that is
/// suspended adds the two halves of the solver's steps left.
fn advance(bridge: &mut Bridge, mut state: [Cell; 7]) -> Attempt<Next> {
    let [search, mut spared, mut bound] = [state[3], state[5], state[6]].map(Cell::index);
    let ceiling = ceiling(bridge, state[2])?;
    let progress =
        match bridge.within_budget(|solver| solver.resume_search(search, spared, ceiling)) {
            Err(Stop::Suspended) => {
                let steps = bridge.solver.steps_left;
                let halves = [steps >> 32, steps & 0xffff_ffff].map(|half| Cell::int(half as i64));
                bridge.machine.push_retry(retry, &[&state[..], &halves].concat());
                return Ok(bridge.machine.pause_then_retry());
            }
            progress => progress?,
        };
    let count = bridge.solver.choice_count(search);
    for choice in state[5].index()..count {
        let fixed = bridge.solver.fixed_at(bridge.solver.choice_checkpoint(search, choice));
        if fixed < bound + WORTH_KEEPING || progress == Progress::Paused {
            continue;
        }
        if choice > spared {
            bridge.machine.push_retry(retry, &state);
            (spared, state[5]) = (choice, Cell::size(choice));
        }
        // A goal that is woken runs only after the last choice point, which would take it back.
        if !bridge.bind_fixed(bound..fixed, false)? {
            break;
        }
        (bound, state[6]) = (fixed, Cell::size(fixed));
    }
    if count > spared {
        bridge.machine.push_retry(retry, &state);
    }
    bridge.publish_from(bound)?;
    if progress == Progress::Solved {
        return Ok(Next::Succeed);
    }
    let goal = bridge.machine.heap.term("search", &state[..3]);
    let module = bridge.module();
    Ok(Next::Call(bridge.machine.heap.qualified(module, goal)))
}

/// For `below(Cost, Best)`, once `Best` is a number, the most that the cost may be.
fn ceiling(bridge: &mut Bridge, limit: Cell) -> Attempt<Option<(Var, Int)>> {
    let heap = &bridge.machine.heap;
    let Some(limit) = heap.as_compound(limit).filter(|limit| limit.arity == 2) else {
        return Ok(None);
    };
    let Some(best) = as_integer(heap, heap.arg(limit, 1)) else { return Ok(None) };
    let cost = heap.arg(limit, 0);
    // A cost that is bound already allows no solution if it is too high, and all if not.
    let excess = as_integer(heap, cost).map(|cost| (Var::FALSE, (&best - &cost).previous()));
    Ok(excess.or(bridge.existing_var(cost)?.map(|var| (var, best.previous()))))
}
