//! Ties Prolog's variables to the solver's, and keeps the solver in step with backtracking.
//!
//! A global variable holds `store(Depth, Table)`. `Depth` is how many checkpoints the solver
//! should have. Backtracking restores it like any other cell, and each built-in starts by taking
//! the solver back to it, so the engine needs to know nothing of the solver.
//!
//! A constrained variable has the attribute `fd(Id, Var, Goals)`, and `Table` holds that very
//! term at `Id`. A copy of the variable, as `findall/3` makes, has a copy of the attribute, which
//! is not in the table. When the solver first meets one it gives it a new `Id` and posts `Goals`,
//! the constraints that mentioned the original, again.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::scratch::Scratch;
use crate::builtins::terms::attributes::{get_attribute, put_attribute};
use crate::engine::{self, Machine, Parts};
use crate::solver::{Int, Solver, Step, Stop, Store, Var, require};
use crate::term::{
    Atom, Cell, Compound, Error, ErrorKind, Functor, Heap, Number, Result, Tag, Wait,
};

// The arguments of the global term and of an attribute, by their distance from its header.
const DEPTH: usize = 1;
const TABLE: usize = 2;
const ID: usize = 1;
const VARIABLE: usize = 2;
const GOALS: usize = 3;

const NO_ATTRIBUTE: Cell = Cell::NIL;

/// What the values -1, 0 and 1 are called in the first argument of `zcompare/3`.
const ORDERS: [Atom; 3] = [Atom::LESS, Atom::EQUALS, Atom::GREATER];

/// Why a built-in stops short.
pub enum Trouble {
    Solver(Stop),
    Raised(Error),
}

impl From<Stop> for Trouble {
    fn from(stop: Stop) -> Trouble {
        Trouble::Solver(stop)
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Trouble {
        Trouble::Raised(error)
    }
}

pub type Attempt<T = ()> = std::result::Result<T, Trouble>;

#[derive(Clone, Copy)]
struct Names {
    global: Atom,
    module: Atom,
    integer: Atom,
    /// The attribute's name for a variable that stands for `<`, `=` or `>`.
    order: Atom,
}

struct Kept {
    solver: Solver,
    scratch: Scratch,
    names: Names,
}

/// Empty while a built-in has borrowed it, and before the first one.
#[derive(Default)]
pub struct Shelf(Option<Box<Kept>>);

impl Parts {
    fn constraints(&mut self) -> &mut Shelf {
        self.constraints.get()
    }
}

impl engine::Part for Shelf {}

/// The machine and the solver, for the length of one built-in.
pub struct Bridge<'a> {
    pub machine: &'a mut Machine,
    pub solver: &'a mut Solver,
    pub scratch: &'a mut Scratch,
    /// The constraint that is being posted, which each of its variables will remember.
    pub goal: Option<Cell>,
    /// The checkpoint at which this built-in began.
    pub start: usize,
    names: Names,
    /// The heap index of the global term.
    store: usize,
    /// Lists of goals from copied variables, which have yet to be posted.
    copied_goals: Vec<Cell>,
    /// How many more parts of terms can be read before one must have been read twice.
    allowance: usize,
}

/// Runs `work` on the solver, and then binds the variables that it has fixed.
pub fn with_solver(
    machine: &mut Machine,
    work: impl FnOnce(&mut Bridge) -> Attempt,
) -> Result<bool> {
    let done = borrow_solver(machine, |bridge| {
        bridge.catch_up();
        work(bridge)?;
        bridge.settle()?;
        bridge.publish()
    })?;
    Ok(done.is_some())
}

/// The same for work that adds to the constraints, whose propagation may be long enough to pause in.
pub fn constrain(machine: &mut Machine, work: impl FnOnce(&mut Bridge) -> Attempt) -> Result<bool> {
    let steps_left = machine.resumed();
    let done = borrow_solver(machine, |bridge| {
        if let Some(steps_left) = steps_left {
            // Propagation adds no checkpoint to the one that it began at.
            (bridge.solver.steps_left, bridge.start) = (steps_left, bridge.solver.depth() - 1);
        } else {
            bridge.catch_up();
            work(bridge)?;
            bridge.post_copies()?;
        }
        match bridge.within_budget(Solver::propagate) {
            Err(Stop::Suspended) => {
                Err(bridge.machine.suspend(Wait::Budget, bridge.solver.steps_left).into())
            }
            propagated => propagated.map_err(Trouble::from).and_then(|()| bridge.publish()),
        }
    })?;
    Ok(done.is_some())
}

/// Runs `work` on the solver just as it was left. Gives `None` for a failure.
pub fn borrow_solver<T>(
    machine: &mut Machine,
    work: impl FnOnce(&mut Bridge) -> Attempt<T>,
) -> Result<Option<T>> {
    let mut kept = machine.parts.constraints().0.take().unwrap_or_else(|| first_use(machine));
    let Kept { solver, scratch, names } = &mut *kept;
    solver.steps_left = machine.inferences_left();
    let global = machine.global_cell(names.global);
    if machine.heap.at(global).tag() != Tag::Struct {
        let table = machine.heap.compound(names.global, &[NO_ATTRIBUTE; 32]);
        let store = machine.heap.compound(names.global, &[Cell::size(0), table]);
        machine.assign(global, store);
    }
    let attempt = work(&mut Bridge {
        store: machine.heap.at(global).index(),
        allowance: machine.heap.top(),
        machine,
        solver,
        scratch,
        goal: None,
        start: 0,
        names: *names,
        copied_goals: Vec::new(),
    });
    let is_spent = solver.steps_left == 0;
    machine.parts.constraints().0 = Some(kept);
    match attempt {
        Ok(value) => Ok(Some(value)),
        Err(Trouble::Solver(Stop::Failed)) => Ok(None),
        Err(Trouble::Solver(Stop::Interrupted)) if is_spent => {
            machine.run_out_of_inferences().map(|()| None)
        }
        Err(Trouble::Solver(Stop::Interrupted | Stop::Suspended)) => {
            Err(ErrorKind::Interrupt.into())
        }
        Err(Trouble::Solver(Stop::TooLarge)) => {
            Err(Error::resource("memory")
                .because("a constraint needs an integer that is too large"))
        }
        Err(Trouble::Raised(error)) => Err(error),
    }
}

#[cold]
fn first_use(machine: &mut Machine) -> Box<Kept> {
    let [global, module, integer, order] =
        ["$clpfd", "clpfd", "fd", "order"].map(|name| machine.heap.atoms.permanent(name));
    let mut solver = Solver::default();
    solver.alarm = machine.alarm.clone();
    let names = Names { global, module, integer, order };
    Box::new(Kept { solver, scratch: Scratch::default(), names })
}

#[inline]
pub fn as_integer(heap: &Heap, term: Cell) -> Option<Int> {
    if let Some(value) = term.as_int() {
        return Some(Int::Small(value));
    }
    heap.as_number(term)?.to_big().map(Int::from)
}

pub fn expect_integer(heap: &Heap, term: Cell) -> Result<Int> {
    as_integer(heap, term).ok_or_else(|| heap.expected("integer", term))
}

/// An integer, `inf` or `sup`.
pub fn int_term(heap: &mut Heap, value: &Int) -> Cell {
    match value {
        Int::Inf => heap.atom("inf"),
        Int::Small(value) => heap.integer(*value),
        Int::Big(_) => heap.number(&Number::Big(value.to_big())),
        Int::Sup => heap.atom("sup"),
    }
}

/// The same, or `<`, `=` or `>` for the value of an order.
#[inline(always)]
pub fn value_term(heap: &mut Heap, value: &Int, is_order: bool) -> Cell {
    match *value {
        Int::Small(sign) if is_order => ORDERS[(sign + 1) as usize].into(),
        Int::Small(value) => heap.integer(value),
        _ => int_term(heap, value),
    }
}

/// A module's attribute, if the variable has no other.
#[inline(always)]
pub fn sole_attribute(heap: &Heap, variable: Cell, module: Atom) -> Option<Cell> {
    let link = heap.as_compound(heap.attributes(variable)?).filter(|link| link.arity == 3)?;
    (heap.arg(link, 0) == module.into() && heap.arg(link, 2) == Cell::NIL)
        .then(|| heap.arg(link, 1))
}

/// Binds fixed variables for as long as each is the usual case: its value is small, its attribute has
/// this header, and it has no other. Gives those that are left.
#[inline(never)]
fn bind_plainly<'a>(
    machine: &mut Machine,
    store: &Store,
    table: Compound,
    header: Cell,
    mut left: &'a [Var],
) -> &'a [Var] {
    while let [var, later @ ..] = left {
        let (cells, var) = (machine.heap.cells(), *var);
        let attribute = cells[table.slots()].get(var.index()).map_or(NO_ATTRIBUTE, |&it| it);
        if attribute == NO_ATTRIBUTE {
            left = later;
            continue;
        }
        let row = |pointer: Cell, length| cells.get(pointer.index()..pointer.index() + length);
        if let Some(&[own_header, _, variable]) = row(attribute, 3)
            && let Some(&[held, link]) = row(variable, 2)
            && let Some(&[_, _, first, Cell::NIL]) = row(link, 4)
            && (own_header, held, first) == (header, variable, attribute)
            && variable.tag() == Tag::Attributed
            && store.is_single(var)
        {
            machine.assign(variable.index(), Cell::int(store.range(var).0));
            left = later;
        } else {
            break;
        }
    }
    left
}

#[inline(always)]
fn entry(heap: &Heap, table: Compound, var: Var) -> Option<Cell> {
    let entry = (var.index() < table.arity).then(|| heap.cells()[table.first + var.index()]);
    entry.filter(|&entry| entry != NO_ATTRIBUTE)
}

impl Bridge<'_> {
    pub fn module(&self) -> Atom {
        self.names.module
    }

    /// Undoes in the solver what backtracking has undone in the machine.
    pub fn catch_up(&mut self) {
        self.solver.restore(self.machine.heap.at(self.store + DEPTH).index());
        self.start = self.solver.checkpoint();
    }

    /// Has the solver forget the finished work that backtracking cannot stop in the middle of.
    #[cold]
    pub fn compact(&mut self) -> Attempt {
        // The newest choice point may be a labeling's, which needs the checkpoints of its search.
        let restored = self.machine.value_after_backtracking(self.store + DEPTH);
        let depth = self.solver.past_search(restored.map_or(0, Cell::index));
        let Some(renaming) = self.solver.compact(depth)? else { return Ok(()) };
        let mut entries = vec![NO_ATTRIBUTE; 32];
        for (old, new) in renaming.into_iter().enumerate() {
            if let Some((new, attribute)) = new.zip(self.attribute_of(Var::from_index(old))) {
                entries.resize(entries.len().max(new.index() + 1), NO_ATTRIBUTE);
                entries[new.index()] = attribute;
                self.machine.assign(attribute.index() + ID, Cell::size(new.index()));
            }
        }
        let table = self.machine.heap.compound(self.names.global, &entries);
        self.machine.assign(self.store + TABLE, table);
        self.machine.assign(self.store + DEPTH, Cell::size(depth));
        self.start = depth;
        Ok(())
    }

    /// Posts the constraints of the copies that have turned up, and propagates.
    pub fn settle(&mut self) -> Attempt {
        self.post_copies()?;
        Ok(self.solver.propagate()?)
    }

    /// Lets the solver work until the query's budget is spent, and charges it for the steps.
    #[inline]
    pub fn within_budget<T>(&mut self, work: impl FnOnce(&mut Solver) -> Step<T>) -> Step<T> {
        let (before, budget) = (self.solver.steps_left, self.machine.budget_left());
        self.solver.suspends_at = before.saturating_sub(budget.max(1));
        let outcome = work(self.solver);
        if budget < u64::MAX {
            self.solver.suspends_at = 0;
            self.machine.spend(before - self.solver.steps_left);
        }
        outcome
    }

    fn post_copies(&mut self) -> Attempt {
        let mut posted = FxHashSet::default();
        while let Some(goals) = self.copied_goals.pop() {
            if let Some((newest, older)) = self.machine.heap.as_pair(goals) {
                if posted.insert(goals) {
                    self.copied_goals.extend([newest, older]);
                }
            } else if goals.is_compound() && posted.insert(goals) {
                self.post(goals)?;
            }
        }
        self.goal = None;
        Ok(())
    }

    /// Binds and joins Prolog's variables as the solver has, and notes the solver's depth.
    pub fn publish(&mut self) -> Attempt {
        self.publish_from(self.solver.fixed_at(self.start))
    }

    /// The same, if so many of the solver's fixed variables are bound already.
    pub fn publish_from(&mut self, bound: usize) -> Attempt {
        self.bind_fixed(bound..self.solver.fixed().len(), true)?;
        while let Some((kept, gone)) = self.solver.merged.pop() {
            if let (Some(kept), Some(gone)) = (self.variable_of(kept), self.variable_of(gone)) {
                self.unify(kept, gone)?;
            }
        }
        if self.solver.depth() == self.start + 1 {
            self.solver.drop_idle_checkpoint();
        }
        if self.solver.depth() > self.start {
            self.machine.assign(self.store + DEPTH, Cell::size(self.solver.depth()));
            self.machine
                .check_growth(self.machine.heap.top() + self.solver.bytes() / size_of::<Cell>())?;
        }
        Ok(())
    }

    /// Binds these of the solver's fixed variables, and tells whether it got to their end. Unless it
    /// `may_wake`, it stops before one that another module's goals wait for.
    pub fn bind_fixed(&mut self, range: Range<usize>, may_wake: bool) -> Attempt<bool> {
        let (machine, names) = (&mut *self.machine, self.names);
        if range.is_empty() {
            return Ok(true);
        }
        let table = machine.heap.compound_at(machine.heap.at(self.store + TABLE));
        let integer = Cell::header(Functor::new(names.integer, GOALS));
        let mut vars = &self.solver.fixed()[range];
        while let [var, later @ ..] =
            bind_plainly(machine, &self.solver.store, table, integer, vars)
        {
            vars = later;
            let (var, Some(attribute)) = (*var, entry(&machine.heap, table, *var)) else {
                continue;
            };
            let is_order = machine.heap.compound_at(attribute).name == names.order;
            let value = value_term(&mut machine.heap, &self.solver.store.min(var), is_order);
            let variable = machine.heap.at(attribute.index() + VARIABLE);
            if sole_attribute(&machine.heap, variable, names.module) == Some(attribute) {
                machine.assign(variable.index(), value);
            } else if variable != value {
                if !may_wake {
                    return Ok(false);
                }
                require(machine.unify(variable, value))?;
            }
        }
        Ok(true)
    }

    pub fn unify(&mut self, a: Cell, b: Cell) -> Attempt {
        if self.machine.unify(a, b) { Ok(()) } else { Err(Stop::Failed.into()) }
    }

    /// Counts a step in reading `term`, so that a cyclic or vast one cannot hang the reader.
    #[inline]
    pub fn count_step(&mut self, term: Cell) -> Attempt {
        const STEPS_BETWEEN_CHECKS: usize = 1 << 16;
        self.allowance -= 1;
        if self.allowance.is_multiple_of(STEPS_BETWEEN_CHECKS) {
            self.machine.check_interrupt()?;
            self.machine
                .check_growth(self.scratch.cells() + self.solver.bytes() / size_of::<Cell>())?;
        }
        if self.allowance == 0 {
            self.allowance = self.machine.heap.top();
            if self.machine.heap.is_cyclic(term) {
                return Err(Error::type_error("acyclic_term", term).into());
            }
        }
        Ok(())
    }

    /// The attribute that the table holds for a variable of the solver.
    #[inline]
    fn attribute_of(&self, var: Var) -> Option<Cell> {
        let heap = &self.machine.heap;
        entry(heap, heap.compound_at(heap.at(self.store + TABLE)), var)
    }

    pub fn variable_of(&self, var: Var) -> Option<Cell> {
        Some(self.machine.heap.at(self.attribute_of(var)?.index() + VARIABLE))
    }

    pub fn is_order(&self, var: Var) -> bool {
        let name = |attribute| self.machine.heap.compound_at(attribute).name;
        self.attribute_of(var).map(name) == Some(self.names.order)
    }

    #[inline]
    fn attribute_on(&self, variable: Cell) -> Option<Cell> {
        get_attribute(&self.machine.heap, variable, self.names.module)
    }

    /// The solver's variable for an unbound variable, if it has been constrained.
    pub fn existing_var(&mut self, variable: Cell) -> Attempt<Option<Var>> {
        self.attribute_on(variable).map(|attribute| self.adopt(attribute)).transpose()
    }

    /// The solver's variable for a term that must be a variable or an integer.
    #[inline]
    pub fn var(&mut self, term: Cell) -> Attempt<Var> {
        let term = self.machine.heap.resolve(term);
        if term.is_var() {
            return self.constrain(term, self.names.integer);
        }
        Ok(self.solver.store.constant(&expect_integer(&self.machine.heap, term)?))
    }

    pub fn vars(&mut self, list: Cell) -> Attempt<Box<[Var]>> {
        self.machine.heap.expect_list(list)?.into_iter().map(|term| self.var(term)).collect()
    }

    /// The same for a term that must be a variable, `<`, `=` or `>`.
    pub fn order_var(&mut self, term: Cell) -> Attempt<Var> {
        let term = self.machine.heap.resolve(term);
        if !term.is_var() {
            return Ok(self.solver.store.constant(&order_value(term)?));
        }
        let var = self.constrain(term, self.names.order)?;
        self.solver.store.keep_range(var, -1, 1)?;
        Ok(var)
    }

    fn constrain(&mut self, variable: Cell, kind: Atom) -> Attempt<Var> {
        let attribute = match self.attribute_on(variable) {
            Some(attribute) => attribute,
            None => {
                let attribute =
                    self.machine.heap.compound(kind, &[Cell::size(0), variable, Cell::NIL]);
                put_attribute(self.machine, variable, self.names.module, attribute)?;
                let heap = &mut self.machine.heap;
                heap.set(attribute.index() + VARIABLE, heap.resolve(variable));
                attribute
            }
        };
        let var = self.adopt(attribute)?;
        // No value is both an integer and an order.
        require(self.machine.heap.compound_at(attribute).name == kind)?;
        if let Some(goal) = self.goal {
            self.remember(attribute, goal);
        }
        Ok(var)
    }

    /// Adds a goal, or a list of them, to an attribute.
    #[inline]
    fn remember(&mut self, attribute: Cell, goal: Cell) {
        let heap = &mut self.machine.heap;
        let goals = heap.at(attribute.index() + GOALS);
        if heap.as_pair(goals).is_none_or(|(newest, _)| newest != goal) {
            let goals = heap.pair(goal, goals);
            self.machine.assign(attribute.index() + GOALS, goals);
        }
    }

    /// The variable that an attribute stands for. A new attribute or a copy is given one.
    #[inline]
    fn adopt(&mut self, attribute: Cell) -> Attempt<Var> {
        let heap = &self.machine.heap;
        if heap.as_compound(attribute).is_none_or(|compound| compound.arity != GOALS) {
            return Err(Error::type_error("clpfd_attribute", attribute).into());
        }
        let var = Var::from_index(heap.at(attribute.index() + ID).index());
        if self.attribute_of(var) == Some(attribute) {
            return Ok(self.solver.store.root(var));
        }
        Ok(self.enter(attribute))
    }

    fn enter(&mut self, attribute: Cell) -> Var {
        let var = self.solver.store.new_named_var();
        let heap = &mut self.machine.heap;
        let goals = heap.at(attribute.index() + GOALS);
        let mut table = heap.compound_at(heap.at(self.store + TABLE));
        if var.index() >= table.arity {
            let mut entries: Vec<Cell> = heap.args(table).collect();
            entries.resize(2 * var.index(), NO_ATTRIBUTE);
            let larger = heap.compound(table.name, &entries);
            table = heap.compound_at(larger);
            self.machine.assign(self.store + TABLE, larger);
        }
        self.machine.assign(table.first + var.index(), attribute);
        self.machine.assign(attribute.index() + ID, Cell::size(var.index()));
        if goals != Cell::NIL {
            self.machine.assign(attribute.index() + GOALS, Cell::NIL);
            self.copied_goals.push(goals);
        }
        var
    }
}

fn order_value(term: Cell) -> Attempt<Int> {
    let position = ORDERS.iter().position(|&order| term == order.into()).ok_or(Stop::Failed)?;
    Ok(Int::Small(position as i64 - 1))
}

pub fn after_binding(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (attribute, value) = (args[0], args[1]);
    constrain(machine, |bridge| {
        let var = bridge.adopt(attribute)?;
        if !value.is_var() {
            let heap = &bridge.machine.heap;
            let value = if bridge.is_order(var) {
                order_value(value)?
            } else {
                expect_integer(heap, value)?
            };
            return Ok(bridge.solver.store.assign(var, &value)?);
        }
        let Some(survivor) = bridge.attribute_on(value) else {
            return Ok(put_attribute(bridge.machine, value, bridge.names.module, attribute)?);
        };
        let other = bridge.constrain(value, bridge.machine.heap.compound_at(attribute).name)?;
        bridge.remember(survivor, bridge.machine.heap.at(attribute.index() + GOALS));
        Ok(bridge.solver.store.equate(other, var)?)
    })
}
