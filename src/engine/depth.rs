//! Running a goal whose calls may nest only so deep, for `call_with_depth_limit/3`.
//!
//! Ordinary code does not know its depth, so each predicate is compiled once more, with two more
//! arguments. The second is `depths(Limit, Deepest)`.
//!
//! ```prolog
//! up(X, Y) :- X > 0, up(Y).
//! up(X, Y, Depth, Depths) :- reach(Depth, Depths), Deeper is Depth + 1,
//!     reach(Deeper, Depths), X > 0, reach(Deeper, Depths), up(Y, Deeper, Depths).
//! ```
//!
//! The longer `up` is a *stand-in*, with a name that no program can write. A goal that is not a static
//! predicate of its own module goes through `'$call_at_depth'/3`, which looks it up each time.

use super::builtin::Prepared;
use super::{Action, Address, Definition, Machine, Next};
use crate::compile::{Clause, MAX_ARITY, PredicateId, Purpose, is_control};
use crate::term::{Atom, Attributes, Cell, Compound, Error, Functor, Result};

impl Machine {
    /// Notes that a call is at a depth, and tells whether that is within the limit.
    pub fn reach(&mut self, depth: Cell, depths: Cell) -> Result<bool> {
        let pair = self.heap.as_compound(depths).filter(|it| it.arity == 2);
        let first = pair.ok_or_else(|| Error::type_error("depths", depths))?.first;
        if depth.as_int() > self.heap.at(first + 1).as_int() {
            self.heap.set(first + 1, depth);
        }
        let limit = self.heap.at(first);
        Ok(depth.as_int() <= limit.as_int().or(Some(i64::MAX)))
    }

    /// Calls `Module:Goal` at a depth. What has no clauses to compile is left to Prolog.
    pub fn call_at_depth(&mut self, &[qualified, depth, depths]: &[Cell; 3]) -> Result<Next> {
        let (module, term) = self.heap.strip_module(Atom::USER, qualified);
        let goal = self.heap.expect_callable(term)?;
        if !self.reach(depth, depths)? {
            return Ok(Next::Fail);
        }
        let deeper = || Cell::int(depth.as_int().unwrap_or(0).min(Cell::MAX_INT - 1) + 1);
        if is_control(goal.functor()) {
            return self.limited_body(module, term, [deeper(), depths]).map(Next::Call);
        }
        let own = match self.definition(module, goal.functor())? {
            Some(Definition::Clauses(id)) => Some(id).filter(|&id| {
                let predicate = &self.database[id];
                predicate.outermost_wrapper().is_none()
                    && predicate.functor == goal.functor()
                    && (predicate.has_rules() || !predicate.is_searched())
                    && !self.database.module(predicate.module).is_system
            }),
            _ => None,
        };
        let Some(id) = own else {
            let args = [term, module.into(), depth, depths];
            return Ok(Next::Call(self.heap.term("$call_other_at_depth", &args)));
        };
        let start = self.limited_start(id)?;
        for (reg, slot) in goal.slots().enumerate() {
            let mut arg = self.heap.at(slot);
            if reg < 32 && self.database[id].qualified >> reg & 1 == 1 {
                let (module, plain) = self.heap.strip_module(module, arg);
                arg = self.heap.qualified(module, plain);
            }
            self.registers[reg] = arg;
        }
        self.registers[goal.arity..][..2].copy_from_slice(&[depth, depths]);
        Ok(Next::Enter(Prepared(start)))
    }

    pub(super) fn limited_start(&mut self, id: PredicateId) -> Result<Address> {
        match &self.database[id].compiled[Purpose::Limiting as usize] {
            Some(compiled) => Ok(compiled.start),
            None => self.compile_predicate(id, Purpose::Limiting),
        }
    }

    /// The name of the stand-in for a goal, if it can have one.
    fn stand_in(&mut self, module: Atom, goal: Compound) -> Option<Atom> {
        let id = self.database.find_defined(module, goal.functor()).filter(|&id| {
            let predicate = &self.database[id];
            (predicate.module, predicate.functor) == (module, goal.functor())
                && predicate.outermost_wrapper().is_none()
                && predicate.qualified == 0
                && !predicate.is_searched()
                && goal.arity + 2 <= MAX_ARITY
                && !self.database.module(module).is_system
        })?;
        let stand_in = self.database[id].stand_in.unwrap_or_else(|| {
            let functor = Functor::new(self.heap.atoms.new_symbol("$at_depth"), goal.arity + 2);
            self.database.predicate(&mut self.heap.atoms, Atom::SYSTEM, functor)
        });
        (self.database[id].stand_in, self.database[stand_in].stands_for) =
            (Some(stand_in), Some(id));
        Some(self.database[stand_in].functor.name)
    }

    /// A goal that does what [`Machine::reach`] does, in line unless the depth is a new record.
    fn reach_goal(&mut self, at: [Cell; 2]) -> Cell {
        let heap = &mut self.heap;
        let [limit, deepest] = [(); 2].map(|()| heap.new_var());
        let parts = heap.term("depths", &[limit, deepest]);
        let take_apart = heap.compound(Atom::EQUALS, &[at[1], parts]);
        let note =
            [heap.compound(Atom::GREATER, &[at[0], deepest]), heap.compound(Atom::REACH, &at)];
        let branches =
            [heap.compound(Atom::ARROW, &note), heap.compound(Atom::AT_MOST, &[at[0], limit])];
        let test = heap.compound(Atom::SEMICOLON, &branches);
        heap.compound(Atom::COMMA, &[take_apart, test])
    }

    /// A clause as it is compiled to run at a depth.
    pub(super) fn limited_clause(&mut self, clause: &Clause) -> Result<Clause> {
        let top = self.heap.top();
        let term = self.heap.paste(&clause.term);
        let [head, body] = self.heap.matches(term, Atom::NECK).unwrap_or([term, Atom::TRUE.into()]);
        let [depth, deeper, depths] = [(); 3].map(|()| self.heap.new_var());
        let mut body = self.limited_body(clause.module, body, [deeper, depths])?;
        let reach = self.reach_goal([depth, depths]);
        let heap = &mut self.heap;
        let head = heap.expect_callable(head)?;
        let args = Vec::from_iter(heap.args(head).chain([depth, depths]));
        let sum = heap.compound(Atom::PLUS, &[depth, Cell::int(1)]);
        for goal in [heap.compound(Atom::IS, &[deeper, sum]), reach] {
            body = heap.compound(Atom::COMMA, &[goal, body]);
        }
        let head = heap.compound(head.name, &args);
        let rule = heap.compound(Atom::NECK, &[head, body]);
        let term = heap.record(rule, Attributes::Drop);
        heap.truncate(top);
        Ok(Clause { term, module: Atom::SYSTEM, origin: None })
    }

    /// A copy of a body whose goals are called at a depth.
    fn limited_body(&mut self, module: Atom, body: Cell, at: [Cell; 2]) -> Result<Cell> {
        let (result, cells) = (self.heap.pair(body, Cell::NIL).index(), self.heap.top());
        let mut pending = vec![(result, module)];
        for steps in 0.. {
            let Some((slot, module)) = pending.pop() else { break };
            self.heap.check_unfolding(body, steps, cells)?;
            let (module, term) = self.heap.strip_module(module, self.heap.at(slot));
            let limited = match self.heap.as_callable(term) {
                Some(goal) if is_control(goal.functor()) => {
                    let parts = Vec::from_iter(self.heap.args(goal));
                    let copy = self.heap.compound(goal.name, &parts);
                    pending.extend(self.heap.compound_at(copy).slots().map(|slot| (slot, module)));
                    copy
                }
                Some(goal) if takes_no_level(goal) => term,
                goal => {
                    let qualified = self.heap.qualified(module, term);
                    let direct = match goal {
                        Some(goal) if self.calls_nothing(module, goal) => Some(qualified),
                        Some(goal) => self.stand_in(module, goal).map(|name| {
                            let args = Vec::from_iter(self.heap.args(goal).chain(at));
                            self.heap.compound(name, &args)
                        }),
                        None => None,
                    };
                    match direct {
                        Some(direct) => {
                            let reach = self.reach_goal(at);
                            self.heap.compound(Atom::COMMA, &[reach, direct])
                        }
                        None => self.heap.compound(Atom::CALL_AT_DEPTH, &[qualified, at[0], at[1]]),
                    }
                }
            };
            self.heap.set(slot, limited);
        }
        Ok(self.heap.at(result))
    }

    fn calls_nothing(&self, module: Atom, goal: Compound) -> bool {
        let definition = self.database.definition(&self.heap.atoms, module, goal.functor());
        let Some(Definition::Builtin(id)) = definition else { return false };
        let row = self.database.builtin(id);
        row.qualified == 0 || matches!(row.action, Action::Det(_))
    }
}

fn takes_no_level(goal: Compound) -> bool {
    matches!(
        (goal.name, goal.arity),
        (Atom::CUT | Atom::TRUE | Atom::FAIL, 0)
            | (Atom::VAR | Atom::NONVAR, 1)
            | (Atom::EQUALS | Atom::IDENTICAL | Atom::NOT_IDENTICAL, 2)
    )
}
