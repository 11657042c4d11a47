//! Observes the goals inside a goal: those of `call/N`, and those that `findall/3` and its kin call.

use crate::compile::{GoalSite, joins_goals, observed_body};
use crate::engine::{Action, Definition, Machine};
use crate::term::{Atom, Cell, Compound, Heap};

/// The libraries that do nothing with a goal but call it. Others may print it or take it apart.
const CALLING_LIBRARIES: [&str; 5] =
    ["$control", "$bags", "aggregate", "apply", "solution_sequences"];

/// The most arguments that `'$observe'` can add to a closure.
const MOST_ADDED: i64 = 4;

/// What to run in place of `call/N` or a control construct, which has no ports of its own.
pub fn without_ports(heap: &mut Heap, module: Atom, term: Cell, site: GoalSite) -> Option<Cell> {
    let goal = heap.as_callable(term)?;
    if joins_goals(heap, term) {
        // A body that cannot be called is left as it is, to raise its own error.
        let body =
            if is_callable(heap, term) { observed_body(heap, module, term, site) } else { term };
        return Some(heap.qualified(module, body));
    } else if goal.name != Atom::CALL || goal.arity == 0 {
        return None;
    }
    let (module, closure) = heap.strip_module(module, heap.arg(goal, 0));
    let closure = heap.as_callable(closure).filter(|closure| closure.name != Atom::COLON)?;
    let args: Vec<Cell> = heap.args(closure).chain(heap.args(goal).skip(1)).collect();
    let whole = heap.callable(closure.name, &args);
    Some(observed(heap, module, whole, site))
}

fn is_callable(heap: &Heap, body: Cell) -> bool {
    let mut pending = vec![body];
    // Only a cyclic body has more goals than the heap has cells.
    for _ in 0..heap.top() {
        let Some(goal) = pending.pop() else { return true };
        let goal = heap.strip_module(Atom::USER, goal).1;
        match heap.as_callable(goal) {
            Some(both) if joins_goals(heap, goal) => pending.extend(heap.args(both)),
            None if !goal.is_var() => return false,
            _ => {}
        }
    }
    false
}

fn observed(heap: &mut Heap, module: Atom, goal: Cell, site: GoalSite) -> Cell {
    let goal = heap.qualified(module, goal);
    heap.compound(Atom::OBSERVE, &[goal, site.cell()])
}

/// How a built-in or a library uses each argument, as in a `meta_predicate` declaration.
fn modes(machine: &mut Machine, definition: Definition) -> Option<Vec<Cell>> {
    match definition {
        Definition::Builtin(id) => {
            let row = machine.database.builtin(id);
            let mode = |at| if row.qualified >> at & 1 == 1 { Cell::int(0) } else { Cell::NIL };
            matches!(row.action, Action::Inline).then(|| (0..row.arity).map(mode).collect())
        }
        Definition::Clauses(id) => {
            let predicate = &machine.database[id];
            let modes = predicate.modes.as_ref()?;
            let only_calls = machine.database.module(predicate.module).is_library
                && CALLING_LIBRARIES.contains(&machine.heap.atoms.text(predicate.module));
            Some(modes.args(modes.as_compound(modes.root()).filter(|_| only_calls)?).collect())
        }
    }
}

/// The goal, with each argument that it will call made to report from the same site.
pub fn with_observed_arguments(
    machine: &mut Machine,
    (module, goal): (Atom, Compound),
    definition: Definition,
    site: GoalSite,
) -> Option<Cell> {
    let modes = modes(machine, definition)?;
    let mut args: Vec<Cell> = machine.heap.args(goal).collect();
    for (arg, mode) in args.iter_mut().zip(modes) {
        *arg = observed_argument(machine, module, *arg, mode, site).unwrap_or(*arg);
    }
    let goal = machine.heap.callable(goal.name, &args);
    Some(machine.heap.qualified(module, goal))
}

fn observed_argument(
    machine: &mut Machine,
    module: Atom,
    argument: Cell,
    mode: Cell,
    site: GoalSite,
) -> Option<Cell> {
    let heap = &mut machine.heap;
    let (mut module, mut goal) = heap.strip_module(module, argument);
    let mut quantified = Vec::new();
    while let Some([variables, inner]) = heap.matches(goal, Atom::CARET)
        && (mode == Atom::CARET.into() || mode == Cell::int(0))
        && quantified.len() < heap.top()
    {
        quantified.push(variables);
        (module, goal) = heap.strip_module(module, inner);
    }
    let mut functor = heap.as_callable(goal)?.functor();
    let is_called = match mode.as_atom() {
        Some(Atom::CARET) => true,
        // Only the name of a grammar rule is a closure.
        Some(Atom::DOUBLE_SLASH) => {
            functor.arity += 2;
            machine.database.find_defined(module, functor).is_some()
        }
        _ => mode.as_int().is_some_and(|added| added <= MOST_ADDED),
    };
    let goal = is_called.then(|| observed(heap, module, goal, site))?;
    Some(quantified.into_iter().fold(goal, |goal, free| heap.compound(Atom::CARET, &[free, goal])))
}
