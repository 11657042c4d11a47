//! Calling a goal that is a term: `call/N`, and what built-ins hand back to the machine.
//!
//! A plain goal needs only its arguments put in the registers. A control construct needs code,
//! which is compiled once for each *shape*: `(p(1), \+ q(X))` and `(p(Y), \+ q(a))` both run the
//! clause for `(p(A), \+ q(B))`. A program that makes up conjunctions without end would do little
//! but compile, so once there are many shapes, a conjunction is at first run goal by goal.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::builtin::Prepared;
use super::hot::for_each_up_to;
use super::stubs;
use super::{Action, Address, Machine, Next};
use crate::compile::{self, BuiltinId, Clause, Code, Entry, MAX_ARITY, Reg, is_control};
use crate::term::{Atom, Attributes, Cell, Error, Functor, Result};

/// A shape stops at this many parts, and calls what lies beyond them separately.
const SHAPE_PARTS: usize = 128;

/// How many shapes keep their code.
const SHAPES_KEPT: usize = 4096;

/// With more than this many, a conjunction gets code only when it is met again.
const MANY_SHAPES: usize = 256;

#[derive(Default)]
pub struct Shapes {
    pub code: FxHashMap<Vec<Cell>, Rc<Code>>,
    /// The hashes of some that were met once.
    met: FxHashSet<u64>,
    /// Kept between calls, so that none allocates.
    scratch: Shape,
}

impl Shapes {
    fn is_worth_compiling(&mut self, parts: &[Cell]) -> bool {
        let first = parts.iter().find(|part| part.as_atom().is_none());
        // A goal that is a variable might turn into a cut, which must not then count as one.
        if self.code.len() <= MANY_SHAPES
            || first != Some(&Cell::header(Functor::new(Atom::COMMA, 2)))
            || parts.contains(&Cell::header(Functor::new(Atom::CALL, 1)))
        {
            return true;
        }
        if self.met.len() == SHAPES_KEPT {
            self.met.clear();
        }
        !self.met.insert(FxBuildHasher.hash_one(parts))
    }
}

/// A control construct, taken apart.
#[derive(Default)]
struct Shape {
    /// Each construct and goal from the outside in, as a functor header. A module is its atom.
    parts: Vec<Cell>,
    /// The arguments of the goals.
    args: Vec<Cell>,
}

impl Machine {
    #[inline]
    pub(super) unsafe fn control(&mut self, id: BuiltinId) -> Result<Address> {
        let row = self.database.builtin(id);
        let Action::Control(run) = row.action else {
            unreachable!("only these get this instruction")
        };
        self.admit(row, &[])?;
        let next = self.run_control(run, 0, row.arity)?;
        self.follow(next)
    }

    /// Does what a built-in asked for.
    #[inline]
    pub(super) unsafe fn follow(&mut self, next: Next) -> Result<Address> {
        self.keep_margin();
        match next {
            Next::Fail => Ok(self.backtrack()),
            Next::Call(goal) => self.call_term(Atom::SYSTEM, goal),
            Next::Enter(Prepared(address)) => Ok(address),
            Next::Succeed => {
                // A loop that fails back into a built-in may never make a call.
                if self.count_call() {
                    return self.poll(0, stubs::proceed());
                }
                Ok(self.stacks.continuation)
            }
        }
    }

    /// The address of code that calls `goal`, for where an error could not be raised yet.
    pub(super) fn call_next(&mut self, goal: Cell) -> Address {
        self.set_register(0, goal);
        stubs::call_goal()
    }

    pub(super) unsafe fn call_term(&mut self, module: Atom, goal: Cell) -> Result<Address> {
        self.keep_margin();
        self.set_register(0, goal);
        self.call_goal(module, 0)
    }

    /// Calls the goal in the first register, with `extra` more arguments from those after it.
    #[inline(never)]
    pub(super) unsafe fn call_goal(&mut self, module: Atom, extra: usize) -> Result<Address> {
        let (module, term) = self.heap.strip_module(module, self.register(0));
        let goal = self.heap.expect_callable(term)?;
        if goal.functor() == Functor::new(Atom::COLON, 2) {
            return Err(self.heap.expected("atom", self.heap.arg(goal, 0)));
        }
        if goal.arity + extra > MAX_ARITY {
            return Err(Error::representation("max_procedure_arity"));
        }
        let (hot, arity, last) = (self.hot(), goal.arity as Reg, extra as Reg);
        if arity == 0 {
            for_each_up_to(extra, |at| hot.set_register(at as Reg, hot.register(at as Reg + 1)));
        } else {
            for_each_up_to(extra, |at| {
                hot.set_register(arity + last - 1 - at as Reg, hot.register(last - at as Reg))
            });
        }
        for_each_up_to(goal.arity, |at| hot.set_register(at as Reg, hot.cell(goal.first + at)));
        let functor = Functor::new(goal.name, goal.arity + extra);
        let predicate = self.database.predicate(&mut self.heap.atoms, module, functor);
        if self.count_call() {
            self.poll_before_entering(predicate)
        } else {
            Ok(self.database.entry(predicate))
        }
    }

    pub(super) fn call_construct(&mut self, module: Atom, functor: Functor) -> Result<Address> {
        let goal = self.heap.compound(functor.name, &self.registers[..functor.arity as usize]);
        self.call_shape(module, goal, self.stacks.level)
    }

    /// Calls a goal whose cuts go back to a level that compiled code has noted.
    pub fn call_within(&mut self, goal: Cell, level: Cell) -> Result<Next> {
        // SAFETY: the level is used only once it has been found on the stack (rule 5).
        unsafe {
            let wanted = level.as_int().map(|level| level as usize);
            let found = self
                .levels()
                .find(|&level| Some(level) <= wanted)
                .filter(|&level| Some(level) == wanted);
            let level = found.ok_or_else(|| Error::domain("cut_level", level))?;
            self.call_shape(Atom::USER, goal, level).map(|address| Next::Enter(Prepared(address)))
        }
    }

    fn call_shape(&mut self, module: Atom, goal: Cell, level: usize) -> Result<Address> {
        let mut shape = std::mem::take(&mut self.linking.shapes.scratch);
        shape.parts.clear();
        shape.args.clear();
        shape.parts.push(module.into());
        if !self.take_apart(goal, &mut shape, false) {
            return Err(Error::type_error("callable", goal));
        }
        let known = self.linking.shapes.code.get(&shape.parts).map(|code| code.start());
        let start = match known {
            Some(start) => start,
            None if self.linking.shapes.is_worth_compiling(&shape.parts) => {
                self.compile_shape(shape.parts.clone())?.start()
            }
            None => {
                let in_turn =
                    self.heap.term("$call_in_turn", &[goal, module.into(), Cell::size(level)]);
                shape.args.splice(.., [in_turn]);
                stubs::call_goal()
            }
        };
        self.registers[..shape.args.len()].copy_from_slice(&shape.args);
        self.registers[shape.args.len()] = Cell::size(level);
        self.linking.shapes.scratch = shape;
        self.keep_margin();
        Ok(start)
    }

    /// Adds a goal to a shape, if it is callable. The shape's size bounds the recursion.
    fn take_apart(&self, goal: Cell, shape: &mut Shape, follows_semicolon: bool) -> bool {
        let goal = self.heap.resolve(goal);
        let is_full = shape.parts.len() >= SHAPE_PARTS || shape.args.len() >= MAX_ARITY;
        let mut call_by = |name| {
            shape.parts.push(Cell::header(Functor::new(name, 1)));
            shape.args.push(goal);
            true
        };
        let Some(compound) = self.heap.as_callable(goal) else {
            return goal.is_var() && call_by(Atom::CALL);
        };
        // An if-then-else must keep its arrow, however full the shape is.
        let is_arrow =
            matches!(compound.name, Atom::ARROW | Atom::SOFT_ARROW) && compound.arity == 2;
        if is_full && !(follows_semicolon && is_arrow) {
            return call_by(Atom::CALL_WITHIN);
        }
        if compound.arity > MAX_ARITY {
            return call_by(Atom::CALL);
        }
        if let Some([module, inner]) = self.heap.matches(goal, Atom::COLON) {
            if module.as_atom().is_none() {
                return call_by(Atom::CALL);
            }
            shape.parts.push(module);
            return self.take_apart(inner, shape, false);
        }
        shape.parts.push(Cell::header(compound.functor()));
        if !is_control(compound.functor()) {
            shape.args.extend(compound.slots().map(|slot| self.heap.cells()[slot]));
            return true;
        }
        let is_semicolon = matches!(compound.name, Atom::SEMICOLON | Atom::BAR);
        self.heap
            .args(compound)
            .enumerate()
            .all(|(at, part)| self.take_apart(part, shape, is_semicolon && at == 0))
    }

    #[cold]
    fn compile_shape(&mut self, parts: Vec<Cell>) -> Result<Rc<Code>> {
        let top = self.heap.top();
        let mut args = Vec::new();
        let body = self.put_together(&mut parts.iter().copied(), &mut args);
        let head = self.heap.callable(Atom::CALL_WITHIN, &args);
        let rule = self.heap.compound(Atom::NECK, &[head, body]);
        let clause = Clause {
            term: self.heap.record(rule, Attributes::Drop),
            module: Atom::SYSTEM,
            origin: None,
        };
        self.heap.truncate(top);
        let code =
            compile::compile(&mut self.heap, &mut self.database, &clause, Entry::GivenLevel)?;
        if self.linking.shapes.code.len() >= SHAPES_KEPT {
            self.forget_shapes();
        }
        self.linking.shapes.code.insert(parts, code.clone());
        Ok(code)
    }

    pub(super) fn forget_shapes(&mut self) {
        self.linking.shapes.code.drain().for_each(|(_, code)| self.database.retire(code));
    }

    /// Builds the goal that a shape stands for, with new variables, which are added to `args`.
    fn put_together(
        &mut self,
        parts: &mut impl Iterator<Item = Cell>,
        args: &mut Vec<Cell>,
    ) -> Cell {
        let part = parts.next().expect("a shape lists every part");
        if let Some(module) = part.as_atom() {
            let inner = self.put_together(parts, args);
            return self.heap.qualified(module, inner);
        }
        let functor = part.functor();
        let own_args: Vec<Cell> = if is_control(functor) {
            (0..functor.arity).map(|_| self.put_together(parts, args)).collect()
        } else {
            let variables: Vec<Cell> = (0..functor.arity).map(|_| self.heap.new_var()).collect();
            args.extend(&variables);
            variables
        };
        self.heap.callable(functor.name, &own_args)
    }
}
