//! Running a goal whose calls may nest only so deep, for `call_with_depth_limit/3`.
//!
//! Ordinary code does not know its depth, so each predicate is compiled once more, with two more
//! arguments. The second is `depths(Limit, Deepest)`.
//!
//! ```prolog
//! up(X, Y) :- X > 0, up(Y).
//! up(X, Y, Depth, Depths) :- '$reach'(Depth, Depths), Deeper is Depth + 1,
//!     '$reach'(Deeper, Depths), X > 0, '$call_at_depth'(user:up(Y), Deeper, Depths).
//! ```

use super::builtin::Prepared;
use super::{Action, Definition, Machine, Next};
use crate::compile::{Clause, Purpose, is_control};
use crate::term::{Atom, Attributes, Cell, Compound, Error, Result};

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
        let start = match &self.database[id].compiled[Purpose::Limiting as usize] {
            Some(compiled) => compiled.start,
            None => self.compile_predicate(id, Purpose::Limiting)?,
        };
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

    /// A clause as it is compiled to run at a depth.
    pub(super) fn limited_clause(&mut self, clause: &Clause) -> Result<Clause> {
        let top = self.heap.top();
        let term = self.heap.paste(&clause.term);
        let [head, body] = self.heap.matches(term, Atom::NECK).unwrap_or([term, Atom::TRUE.into()]);
        let [depth, deeper, depths] = [(); 3].map(|()| self.heap.new_var());
        let mut body = self.limited_body(clause.module, body, [deeper, depths])?;
        let heap = &mut self.heap;
        let head = heap.expect_callable(head)?;
        let args = Vec::from_iter(heap.args(head).chain([depth, depths]));
        let sum = heap.compound(Atom::PLUS, &[depth, Cell::int(1)]);
        for goal in
            [heap.compound(Atom::IS, &[deeper, sum]), heap.compound(Atom::REACH, &[depth, depths])]
        {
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
                    if goal.is_some_and(|goal| self.calls_nothing(module, goal)) {
                        let reach = self.heap.compound(Atom::REACH, &at);
                        self.heap.compound(Atom::COMMA, &[reach, qualified])
                    } else {
                        self.heap.compound(Atom::CALL_AT_DEPTH, &[qualified, at[0], at[1]])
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
