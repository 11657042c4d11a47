//! From the intermediate form to instructions, one step at a time.

mod compounds;

use std::rc::Rc;

use super::assembler::Assembler;
use super::ir::{Branch, Fallback, Lowered, Op, Operand, Step, Test, Var};
use super::registers::{Places, Registers, SCRATCH};
use super::{
    Clause, Code, Entry, Guard, Instr, Linker, PredicateId, Reg, Site, Transfers, WIDTH, no_target,
};
use crate::arithmetic::{Function, Operator};
use crate::term::{Cell, Error, Functor, Result, Term};

struct Generator<'a> {
    registers: Registers<'a>,
    entry: Entry,
    arity: u16,
    /// The current step's goal and guard, for the sites of its instructions.
    site: Site,
    /// In a condition that only tests: the jumps to the next branch so far.
    jumps: Option<Vec<usize>>,
}

pub fn generate(
    lowered: &Lowered,
    clause: &Clause,
    entry: Entry,
    linker: &dyn Linker,
) -> Result<Rc<Code>> {
    let head = clause.parts().0.functor();
    let mut out = assemble(lowered, head, entry, Assembler::default())?;
    if out.needs_reserves() {
        out = assemble(lowered, head, entry, Assembler::with_reserves())?;
    }
    out.code.predicate = Some((clause.module, head));
    out.code.origin = clause.origin.clone();
    Ok(out.code.seal(out.instructions, linker))
}

fn assemble(lowered: &Lowered, head: Functor, entry: Entry, out: Assembler) -> Result<Assembler> {
    let guard =
        if entry == Entry::Guarded || lowered.commits { Guard::Clause } else { Guard::None };
    let site = Site {
        offset: 0,
        registers: 0..0,
        slots: 0..0,
        goal: 0,
        culprit: head,
        has_frame: false,
        guard,
    };
    let (registers, arity) = (Registers::new(lowered, out), head.arity as u16);
    let mut generator = Generator { registers, entry, arity, site, jumps: None };
    if entry == Entry::Guarded {
        generator.registers.locked = arity;
    }
    generator.registers.release();
    generator.steps(&lowered.steps, true);
    if generator.registers.overflowed {
        return Err(
            Error::resource("clause_size").because("a clause can keep 65,000 variables at once")
        );
    }
    Ok(generator.registers.finish())
}

/// The operand's value, if it is an integer.
fn integer(operand: Operand) -> Option<Cell> {
    match operand {
        Operand::Constant(cell) => cell.as_int().map(|_| cell),
        Operand::Var(_) => None,
    }
}

impl Generator<'_> {
    fn emit(&mut self, instruction: Instr) {
        self.registers.out.emit(instruction);
    }

    /// Marks the next instruction as one at which the engine may have to stop.
    fn add_site(&mut self) {
        let has_frame = self.registers.places.has_frame;
        self.registers.add_site(Site { has_frame, ..self.site.clone() });
    }

    fn emit_at_site(&mut self, instruction: Instr) {
        self.add_site();
        self.emit(instruction);
    }

    /// Compiles steps, which end the clause if `is_last`. Tells whether the code after them can run.
    fn steps(&mut self, steps: &[Step], is_last: bool) -> bool {
        for (number, step) in steps.iter().enumerate() {
            (self.site.goal, self.site.culprit) = (step.goal, step.culprit);
            let is_last = is_last && number + 1 == steps.len();
            let goes_on = match &step.op {
                Op::Branches(branches) => self.branches(branches, is_last),
                op => {
                    self.registers.position = step.position;
                    self.step(op, is_last)
                }
            };
            if !goes_on {
                return false;
            }
            self.registers.position = step.position;
            self.registers.release();
        }
        if is_last {
            self.emit(if self.registers.places.has_frame { Instr::Return } else { Instr::Proceed });
        }
        !is_last
    }

    fn step(&mut self, op: &Op, is_last: bool) -> bool {
        match *op {
            Op::Define(var) => _ = self.registers.fetch(Operand::Var(var)),
            Op::Assign { to, from } => self.assign(to, from),
            Op::Unify(var, value) => {
                let reg = self.registers.fetch(Operand::Var(var));
                self.unify(reg, value);
            }
            Op::Build { to, functor, ref args } => self.build(to, functor, args),
            Op::Match { var, functor, ref args } => self.take_apart(var, functor, args),
            Op::OpenPair { var, parts } => self.open_pair(var, parts),
            Op::Paste { to, ref record } if let Term::Float(value) = record.view(record.root()) => {
                self.registers.out.take_heap(2);
                let to = self.registers.define(to);
                self.emit(Instr::Float { to, value });
            }
            Op::Paste { to, ref record } => {
                self.registers.out.code.records.push(record.clone());
                let to = self.registers.define(to);
                self.emit(Instr::Paste { to, record: Rc::as_ptr(record) });
            }
            Op::Evaluate { to, from } => {
                let from = self.registers.fetch(from);
                let to = self.result(to);
                self.emit(Instr::Evaluate { to, from });
            }
            Op::Apply { to, operator, function, ref args } => {
                self.apply(to, operator, function, args)
            }
            Op::Test { ref test, ref args } => self.test(test, args),
            Op::Builtin { id, shortcut, ref args } => {
                let mut registers = [SCRATCH; WIDTH];
                registers
                    .iter_mut()
                    .zip(args)
                    .for_each(|(reg, &arg)| *reg = self.registers.fetch(arg));
                self.emit_at_site(Instr::Builtin {
                    id,
                    arity: args.len() as u8,
                    shortcut,
                    args: registers,
                });
            }
            Op::Call { predicate, ref args } => {
                self.call(predicate, args, is_last);
                return !is_last;
            }
            Op::Mark { to } if self.registers.is_needed_later(to) => self.mark(to),
            Op::Cut(level) => {
                let level = self.registers.fetch(Operand::Var(level));
                self.emit_at_site(Instr::Cut { level });
            }
            Op::SoftCut(level) => {
                let level = self.registers.fetch(Operand::Var(level));
                self.emit_at_site(Instr::SoftCut { level });
            }
            Op::Commit => self.end_guard(Instr::Commit),
            Op::Neck if self.entry == Entry::Guarded => {
                self.end_guard(Instr::Neck { arity: self.arity })
            }
            Op::Fail => {
                self.emit_at_site(Instr::Fail);
                return false;
            }
            Op::Mark { .. } | Op::Neck | Op::Branches(_) => {}
        }
        true
    }

    fn end_guard(&mut self, instruction: Instr) {
        self.emit_at_site(instruction);
        (self.site.guard, self.registers.locked) = (Guard::None, 0);
    }

    fn mark(&mut self, to: Var) {
        self.add_site();
        let to = self.registers.define(to);
        self.emit(Instr::Mark { to });
    }

    /// The register for the result of an instruction that has a site. It may be an operand's.
    fn result(&mut self, var: Var) -> Reg {
        self.add_site();
        self.registers.release();
        self.registers.define(var)
    }

    fn assign(&mut self, to: Var, from: Operand) {
        if let Operand::Constant(value) = from {
            let to = self.registers.define(to);
            return self.emit(Instr::Constant { to, value });
        }
        let from = self.registers.fetch(from);
        self.registers.release();
        let to = self.registers.define(to);
        if to != from {
            self.emit(Instr::Move(Transfers::one(to, from)));
        }
    }

    fn unify(&mut self, reg: Reg, value: Operand) {
        let instruction = match value {
            Operand::Constant(value) => Instr::UnifyConstant { reg, value },
            Operand::Var(_) => Instr::Unify { a: reg, b: self.registers.fetch(value) },
        };
        self.emit(instruction);
    }

    /// The variable, if this operand is one that has no value yet.
    fn new_var(&self, operand: Operand) -> Option<Var> {
        match operand {
            Operand::Var(var) if !self.registers.has_value(var) => Some(var),
            _ => None,
        }
    }

    fn apply(&mut self, to: Var, operator: Operator, function: Function, args: &[Operand]) {
        let (a, b) = match (operator, args) {
            (Operator::Add | Operator::Multiply, &[a, b]) if integer(a).is_some() => (b, Some(a)),
            _ => (args[0], args.get(1).copied()),
        };
        // The result may be a float.
        self.registers.out.take_heap(2);
        let a = self.registers.fetch(a);
        if let Some(b) = b.and_then(integer)
            && matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply)
        {
            let to = self.result(to);
            return self.emit(Instr::ApplyConstant { to, a, b, operator, function });
        }
        let (is_unary, b) = (b.is_none(), b.map_or(a, |b| self.registers.fetch(b)));
        let to = self.result(to);
        self.emit(Instr::Apply { to, a, b, is_unary, operator, function });
    }

    fn test(&mut self, test: &Test, args: &[Operand]) {
        let (a, otherwise) = (self.registers.fetch(args[0]), 0);
        let instruction = match *test {
            Test::Type(test) => Instr::Type { reg: a, test, otherwise },
            Test::Identical(wanted) => {
                Instr::Identical { a, b: self.registers.fetch(args[1]), wanted, otherwise }
            }
            Test::Order(accept) => {
                Instr::Order { a, b: self.registers.fetch(args[1]), accept, otherwise }
            }
            Test::Compare(accept) => match integer(args[1]) {
                Some(b) => Instr::CompareConstant { a, b, accept, otherwise },
                None => Instr::Compare { a, b: self.registers.fetch(args[1]), accept, otherwise },
            },
        };
        if let Some(jumps) = &mut self.jumps {
            jumps.push(self.registers.out.offset());
        }
        self.emit_at_site(instruction);
    }

    fn call(&mut self, predicate: PredicateId, args: &[Operand], is_last: bool) {
        if !is_last {
            for &arg in args {
                if self.new_var(arg).is_some_and(|var| self.registers.is_needed_later(var)) {
                    self.registers.fetch(arg);
                }
            }
            self.registers.save_all();
        }
        let targets: Vec<(Reg, Operand)> = (0..).zip(args.iter().copied()).collect();
        self.registers.arrange(&targets);
        self.registers.forget_registers();
        self.registers.release();
        let target = no_target();
        self.emit_at_site(match (is_last, self.registers.places.has_frame) {
            (false, _) => Instr::Call { predicate, target, live: self.registers.live_slots() },
            (true, false) => Instr::Execute { predicate, target },
            (true, true) => Instr::Depart { predicate, target },
        });
    }

    /// Compiles an if-then-else or a disjunction. Tells whether the code after it can run.
    fn branches(&mut self, branches: &[Branch], is_last: bool) -> bool {
        let end = branches.last().map_or(0, |last| last.end);
        // Branches that meet again must agree on whether there is a frame.
        if !is_last && branches.iter().any(Branch::needs_frame) {
            self.registers.allocate_frame();
        }
        let mut meeting: Option<Places> = None;
        let mut jumps_to_end = Vec::new();
        for (at, branch) in branches.iter().enumerate() {
            let (to_next, places_at_next) = self.enter(branch);
            let mut goes_on = self.condition(branch);
            let tests = self.jumps.take();
            self.registers.skipped.push((branch.end, end));
            self.registers.release();
            goes_on = goes_on && self.steps(&branch.body, is_last);
            self.registers.skipped.pop();
            if goes_on {
                self.registers.position = end;
                self.meet(branches, &branches[at + 1..], &mut meeting);
                if branch.fallback != Fallback::None {
                    jumps_to_end.push(self.registers.out.offset());
                    self.emit(Instr::Jump { offset: 0 });
                }
            }
            to_next
                .into_iter()
                .chain(tests.into_iter().flatten())
                .for_each(|jump| self.registers.out.land(jump));
            (self.registers.places, self.registers.position) = (places_at_next, branch.end);
            self.registers.release();
            if branch.fallback == Fallback::Guard {
                self.add_site();
            }
        }
        jumps_to_end.into_iter().for_each(|jump| self.registers.out.land(jump));
        meeting.map(|places| self.registers.places = places).is_some()
    }

    /// Prepares the way to the next branch. Gives the instruction that leads there, if there
    /// is one yet, and where the values will be on arrival.
    fn enter(&mut self, branch: &Branch) -> (Option<usize>, Places) {
        self.registers.position = branch.start;
        let mut places = self.registers.places.clone();
        match branch.fallback {
            Fallback::None => return (None, places),
            Fallback::Jump => {
                self.jumps = Some(Vec::new());
                return (None, places);
            }
            Fallback::Guard => {
                self.emit_at_site(Instr::TryCondition { otherwise: 0 });
                self.site.guard = Guard::Condition;
            }
            Fallback::Choice(level) => {
                level.into_iter().for_each(|level| self.mark(level));
                self.registers.save_all();
                self.emit_at_site(Instr::Either {
                    otherwise: 0,
                    live: self.registers.live_slots(),
                });
                places = self.registers.places.without_registers();
            }
        }
        (Some(self.registers.out.offset() - 1), places)
    }

    fn condition(&mut self, branch: &Branch) -> bool {
        let goes_on = self.steps(&branch.condition, false);
        if branch.fallback == Fallback::Guard {
            self.end_guard(Instr::Commit);
        }
        goes_on
    }

    /// The first branch to reach the end decides where the values are; the others follow it.
    fn meet(&mut self, branches: &[Branch], later: &[Branch], meeting: &mut Option<Places>) {
        self.registers.release();
        if let Some(places) = meeting {
            return self.registers.conform(places);
        }
        // A variable that only another branch mentions must exist after this one too.
        Branch::each_var(branches, &mut |var| {
            if self.registers.is_needed_later(var) && !self.registers.has_value(var) {
                self.registers.fetch(Operand::Var(var));
            }
        });
        // What a later branch saves must not be saved again after it: its choice points need the
        // slot as it was, and the register may by then hold the variable's value instead.
        if later.iter().any(Branch::needs_frame) {
            self.registers.save_all();
        }
        *meeting = Some(self.registers.places.clone());
    }
}
