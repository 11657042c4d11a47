//! The steps that compute and compare. Small integers take a short path, and all other numbers go
//! to the general evaluator.

use std::cmp::Ordering;
use std::hint::cold_path;

use crate::arithmetic::{Function, Operator};
use crate::compile::{Instr, Reg, TypeTest};
use crate::engine::fast_arithmetic::{accepts, accepts_small, small_result};
use crate::engine::hot::{Expected, Hot, has_tag};
use crate::engine::run::{Cpu, Exit, Flow, Step, alone, careful, require};
use crate::engine::{Address, Machine};
use crate::term::{Cell, Tag};

impl<const QUICK: bool> Cpu<'_, QUICK> {
    /// A register's term as a tagged word, if it is a small integer.
    #[inline(always)]
    pub(super) unsafe fn small(&self, reg: Reg) -> Option<i64> {
        let term = self.hot.register(reg);
        if has_tag(term, Tag::Int) {
            return Some(term.bits() as i64);
        }
        cold_path();
        let Expected::Found(integer) = self.hot.expect_behind(term, Tag::Int) else { return None };
        self.remember(reg, integer);
        Some(integer.bits() as i64)
    }

    /// A register's term, if it is an atom or a small integer, at most one binding away.
    #[inline(always)]
    unsafe fn constant(&self, reg: Reg) -> Option<Cell> {
        let term = self.hot.register(reg);
        if term.is_immediate() {
            return Some(term);
        }
        if has_tag(term, Tag::Ref)
            && let value = self.hot.part(term, Tag::Ref, 0)
            && value.is_immediate()
        {
            self.remember(reg, value);
            return Some(value);
        }
        None
    }

    /// Saves the next use of a register from following its bindings, unless a guard may undo them.
    #[inline(always)]
    unsafe fn remember(&self, reg: Reg, value: Cell) {
        if self.machine.guard.alternative.is_null() {
            self.hot.set_register(reg, value);
        }
    }

    /// The standard order of two registers' terms.
    #[inline(always)]
    pub(super) unsafe fn order(&self, a: Reg, b: Reg) -> Flow<Ordering> {
        let (a, b) = (self.hot.value(a), self.hot.value(b));
        if a.tag() == Tag::Int && b.tag() == Tag::Int {
            return Ok((a.bits() as i64).cmp(&(b.bits() as i64)));
        }
        cold_path();
        if a == b || (a.is_var() && b.is_var()) {
            return Ok(a.index().cmp(&b.index()));
        }
        if let Some((a, b)) = a.as_atom().zip(b.as_atom()) {
            let atoms = &self.machine.heap.atoms;
            let order = atoms.rank(a).cmp(&atoms.rank(b));
            if order.is_ne() {
                return Ok(order);
            }
        }
        self.take_care()?;
        Ok(self.machine.heap.compare(a, b))
    }

    /// Stores the short path's result, or takes the long path if it has none.
    #[inline(always)]
    unsafe fn store(
        &mut self,
        to: &Reg,
        result: Option<i64>,
        function: Option<(&Operator, &Function)>,
        operands: impl FnOnce(&Self) -> (Cell, Option<Cell>),
    ) -> Flow<Address> {
        let Some(result) = result else {
            cold_path();
            let (a, b) = operands(self);
            let function = function.map(|(&operator, &function)| (operator, function));
            return self.detour(|machine, pc| machine.compute(pc, *to, function, a, b));
        };
        self.hot.set_register(*to, Cell::from_bits(result as u64));
        self.next()
    }

    #[inline(always)]
    unsafe fn put_float(&mut self, to: Reg, value: f64) -> Flow<Address> {
        let start = self.machine.take_cells(2);
        self.hot.set_cell(start, Cell::FLOAT_HEADER);
        self.hot.set_cell(start + 1, Cell::from_bits(value.to_bits()));
        self.hot.set_register(to, Cell::pointer(Tag::Boxed, start));
        self.next()
    }

    /// Goes on if a test holds, and otherwise to the next branch or alternative.
    #[inline(always)]
    pub(super) unsafe fn test(&mut self, holds: bool, otherwise: &u32) -> Flow<Address> {
        if holds {
            return self.next();
        }
        self.wake_first()?;
        require(*otherwise != 0)?;
        Err(Exit::Jump(self.pc.wrapping_add(*otherwise as usize)))
    }
}

step!(Evaluate { to, from }, |cpu| {
    cpu.store(to, cpu.small(*from), None, |cpu| (cpu.hot.register(*from), None))
});

/// For an `OPERATOR` that is not fixed, but read from the instruction.
pub const ANY_OPERATOR: u8 = Operator::Other as u8;

/// The operator that a step is fixed to, or else the instruction's.
#[inline(always)]
fn operator_of<const OPERATOR: u8>(own: &Operator) -> Operator {
    const FIXED: [Operator; 6] = [
        Operator::Add,
        Operator::Subtract,
        Operator::Multiply,
        Operator::Divide,
        Operator::Modulo,
        Operator::Absolute,
    ];
    FIXED.into_iter().find(|&fixed| fixed as u8 == OPERATOR).unwrap_or(*own)
}

pub struct Apply<const OPERATOR: u8>;

impl<const OPERATOR: u8> Step for Apply<OPERATOR> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Apply { to, a, b, is_unary, operator, function });
        let result = match cpu.small(*a) {
            Some(a) if let Some(b) = cpu.small(*b) => {
                small_result(operator_of::<OPERATOR>(operator), a, b)
            }
            _ => None,
        };
        cpu.store(to, result, Some((operator, function)), |cpu| {
            (cpu.hot.register(*a), (!is_unary).then(|| cpu.hot.register(*b)))
        })
    }

    #[inline(always)]
    unsafe fn fall_back(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
        alone::<WithFloats<Self, OPERATOR>>()(pc, machine, hot)
    }
}

pub struct ApplyConstant<const OPERATOR: u8>;

impl<const OPERATOR: u8> Step for ApplyConstant<OPERATOR> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::ApplyConstant { to, a, b, operator, function });
        let fixed = operator_of::<OPERATOR>(operator);
        let result = cpu.small(*a).and_then(|a| small_result(fixed, a, b.bits() as i64));
        cpu.store(to, result, Some((operator, function)), |cpu| (cpu.hot.register(*a), Some(*b)))
    }

    #[inline(always)]
    unsafe fn fall_back(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
        alone::<WithFloats<Self, OPERATOR>>()(pc, machine, hot)
    }
}

/// Compares with a register or with a constant. `ACCEPT` is the instruction's.
pub struct Comparison<const CONSTANT: bool, const ACCEPT: u8>;

impl<const CONSTANT: bool, const ACCEPT: u8> Step for Comparison<CONSTANT, ACCEPT> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        let (a, b, otherwise) = if CONSTANT {
            operands!(cpu, Instr::CompareConstant { a, b, otherwise, .. });
            (cpu.small(*a), Some(b.bits() as i64), otherwise)
        } else {
            operands!(cpu, Instr::Compare { a, b, otherwise, .. });
            (Some(cpu.small(*a).ok_or(Exit::Unusual)?), cpu.small(*b), otherwise)
        };
        let (a, b) = a.zip(b).ok_or(Exit::Unusual)?;
        cpu.test(accepts_small(ACCEPT, a, b), otherwise)
    }

    #[inline(always)]
    unsafe fn fall_back(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
        alone::<WithFloats<CompareAny, ANY_OPERATOR>>()(pc, machine, hot)
    }
}

/// The last try at a comparison, for any numbers and expressions.
struct CompareAny;

impl Step for CompareAny {
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        let (a, b, accept, otherwise) = match cpu.instruction() {
            Instr::Compare { a, b, accept, otherwise } => {
                (a, cpu.hot.register(*b), accept, otherwise)
            }
            Instr::CompareConstant { a, b, accept, otherwise } => (a, *b, accept, otherwise),
            _ => unreachable!("only a comparison falls back on this"),
        };
        cpu.wake_first()?;
        let holds =
            cpu.attempt(|machine| machine.compare_numbers(machine.register(*a), b, *accept))?;
        cpu.test(holds, otherwise)
    }
}

/// The second try at an arithmetic step `S`: one operand is a float, and the other may be an integer.
struct WithFloats<S, const OPERATOR: u8>(S);

#[inline(always)]
unsafe fn as_floats(hot: Hot, a: Cell, b: Cell) -> Flow<(f64, f64)> {
    let as_float = |term: Cell| match term.as_int() {
        Some(value) => Ok(value as f64),
        None if term.tag() == Tag::Boxed && hot.part(term, Tag::Boxed, 0) == Cell::FLOAT_HEADER => {
            Ok(f64::from_bits(hot.part(term, Tag::Boxed, 1).bits()))
        }
        None => Err(Exit::Unusual),
    };
    let (a, b) = (hot.resolve(a), hot.resolve(b));
    if a.tag() == Tag::Int && b.tag() == Tag::Int {
        return Err(Exit::Unusual);
    }
    Ok((as_float(a)?, as_float(b)?))
}

impl<S: Step, const OPERATOR: u8> Step for WithFloats<S, OPERATOR> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        let hot = cpu.hot;
        let (a, b) = match *cpu.instruction() {
            Instr::Apply { a, b, .. } | Instr::Compare { a, b, .. } => (a, hot.register(b)),
            Instr::ApplyConstant { a, b, .. } | Instr::CompareConstant { a, b, .. } => (a, b),
            _ => return Err(Exit::Unusual),
        };
        let (a, b) = as_floats(hot, hot.register(a), b)?;
        match cpu.instruction() {
            Instr::Apply { to, operator, .. } | Instr::ApplyConstant { to, operator, .. }
                if cpu.machine.evaluator.has_plain_floats() =>
            {
                let result = operator_of::<OPERATOR>(operator).on_floats(a, b);
                cpu.put_float(*to, result.ok_or(Exit::Unusual)?)
            }
            Instr::Compare { accept, otherwise, .. }
            | Instr::CompareConstant { accept, otherwise, .. } => {
                cpu.test(accepts(*accept, a.partial_cmp(&b)), otherwise)
            }
            _ => Err(Exit::Unusual),
        }
    }

    #[inline(always)]
    unsafe fn fall_back(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
        careful::<S>(pc, machine, hot)
    }
}

step!(Float { to, value }, |cpu| cpu.put_float(*to, *value));

step!(Order { a, b, accept, otherwise }, |cpu| {
    cpu.wake_first()?;
    let holds = accepts(*accept, Some(cpu.order(*a, *b)?));
    cpu.test(holds, otherwise)
});

/// `==/2` or `\==/2`.
pub struct IsIdentical<const WANTED: bool>;

impl<const WANTED: bool> Step for IsIdentical<WANTED> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Identical { a, b, otherwise, .. });
        if let Some(a) = cpu.constant(*a)
            && let Some(b) = cpu.constant(*b)
        {
            return cpu.test((a == b) == WANTED, otherwise);
        }
        cpu.wake_first()?;
        let (a, b) = (cpu.hot.value(*a), cpu.hot.value(*b));
        if a == b {
            return cpu.test(WANTED, otherwise);
        }
        if a.is_var() || cpu.hot.differ_outside(a, b) {
            return cpu.test(!WANTED, otherwise);
        }
        cpu.take_care()?;
        cpu.test(cpu.machine.heap.compare(a, b).is_eq() == WANTED, otherwise)
    }
}

/// A type test. `TEST` is the instruction's.
pub struct HasType<const TEST: u8>;

impl<const TEST: u8> Step for HasType<TEST> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Type { reg, otherwise, .. });
        cpu.wake_first()?;
        let holds =
            cpu.machine.has_type(cpu.hot, cpu.hot.register(*reg), TypeTest::ALL[TEST as usize]);
        cpu.test(holds, otherwise)
    }
}
