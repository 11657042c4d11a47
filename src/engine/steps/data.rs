//! The steps that move values, unify them, and build terms.

use std::hint::cold_path;

use crate::compile::Instr;
use crate::engine::hot::{
    Expected,
    Followed::{Bound, Unbound},
    Hot, Variable,
};
use crate::engine::run::{Cpu, Exit, Flow, Step, require};
use crate::engine::{Address, Machine};
use crate::term::{Cell, Tag};

impl<const QUICK: bool> Cpu<'_, QUICK> {
    #[inline(always)]
    pub(super) unsafe fn bind(&mut self, variable: Variable, value: Cell) -> Flow {
        if !QUICK {
            self.machine.bind(self.hot, variable.cell, value);
        } else if !self.machine.bind_plainly(self.hot, variable, value) {
            cold_path();
            return Err(Exit::Unusual);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) unsafe fn unify(&mut self, a: Cell, b: Cell) -> Flow {
        if !QUICK {
            let hot = self.hot;
            if let Expected::Found(a) = hot.expect(a, Tag::Struct)
                && let Expected::Found(b) = hot.expect(b, Tag::Struct)
            {
                require(hot.part(a, Tag::Struct, 0) == hot.part(b, Tag::Struct, 0))?;
                return require(unify_arguments(self.machine, hot, a, b));
            }
            return require(self.machine.unify_in_line(hot, a, b));
        }
        match self.hot.follow(a) {
            Unbound(a) => match self.hot.follow(b) {
                Bound(b) => self.bind(a, b),
                Unbound(b) if a.cell == b.cell => Ok(()),
                // Of two variables, the younger is bound.
                Unbound(b) if a.cell.bits() > b.cell.bits() => self.bind(a, b.cell),
                Unbound(b) => self.bind(b, a.cell),
            },
            Bound(a) => match self.hot.follow(b) {
                Unbound(b) => self.bind(b, a),
                Bound(b) if a == b => Ok(()),
                Bound(b) if self.hot.differ_outside(a, b) => Err(Exit::Fail),
                Bound(_) => Err(Exit::Unusual),
            },
        }
    }
}

/// Unifies two structures that have one header. It starts again the long way if they hold others.
#[inline(never)]
unsafe fn unify_arguments(machine: &mut Machine, hot: Hot, a: Cell, b: Cell) -> bool {
    let mut cpu = Cpu::<true> { pc: std::ptr::null(), machine, hot };
    for at in 1..1 + hot.part(a, Tag::Struct, 0).functor().arity as usize {
        match cpu.unify(hot.part(a, Tag::Struct, at), hot.part(b, Tag::Struct, at)) {
            Ok(()) => {}
            Err(Exit::Fail) => return false,
            Err(_) => return machine.unify_parts(a, b),
        }
    }
    true
}

pub struct Move<const N: usize>;

impl<const N: usize> Step for Move<N> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Move(all));
        for one in &all.list[..N] {
            cpu.hot.set_register(one.to, cpu.hot.register(one.from));
        }
        cpu.next()
    }
}

pub struct Load<const N: usize>;

impl<const N: usize> Step for Load<N> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Load(all));
        let slots = cpu.machine.slots();
        for one in &all.list[..N] {
            cpu.hot.set_register(one.to, slots.get(one.from));
        }
        cpu.next()
    }
}

pub struct Save<const N: usize>;

impl<const N: usize> Step for Save<N> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Save(all));
        let slots = cpu.machine.slots();
        for one in &all.list[..N] {
            slots.set(one.to, cpu.hot.register(one.from));
        }
        cpu.next()
    }
}

step!(Constant { to, value }, |cpu| {
    cpu.hot.set_register(*to, *value);
    cpu.next()
});

step!(Unify { a, b }, |cpu| {
    let (a, b) = (cpu.hot.register(*a), cpu.hot.register(*b));
    // It usually gives a result to the caller's variable.
    if QUICK
        && let Some(variable) = cpu.hot.as_plain_variable(a)
        && let Bound(value) = cpu.hot.follow(b)
    {
        cpu.bind(variable, value)?;
    } else {
        cold_path();
        cpu.unify(a, b)?;
    }
    cpu.next()
});

step!(UnifyConstant { reg, value }, |cpu| {
    let term = cpu.hot.register(*reg);
    if term == *value {
        // A switch has often seen to that.
    } else if let Some(variable) = cpu.hot.as_plain_variable(term) {
        cpu.bind(variable, *value)?;
    } else {
        match cpu.hot.follow(term) {
            Bound(term) => require(term == *value)?,
            Unbound(variable) => cpu.bind(variable, *value)?,
        }
    }
    cpu.next()
});

/// For a `KNOWN` that is not fixed, but read from the instruction.
pub const ANY: u8 = u8::MAX;

/// The tag of a compound, and the offset of its first argument.
const fn layout(is_pair: bool) -> (Tag, usize) {
    if is_pair { (Tag::Pair, 0) } else { (Tag::Struct, 1) }
}

/// Matches a pair or a structure with `N` arguments. Reading and building are separate code.
pub struct Match<const PAIR: bool, const N: usize, const KNOWN: u8>;

impl<const PAIR: bool, const N: usize, const KNOWN: u8> Step for Match<PAIR, N, KNOWN> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Match { reg, header, known, args });
        let (hot, (tag, first)) = (cpu.hot, layout(PAIR));
        let known = if KNOWN == ANY { *known } else { KNOWN };
        let is_known = |at: usize| known >> at & 1 == 1;
        match hot.expect(hot.register(*reg), tag) {
            Expected::Found(term) => {
                require(PAIR || hot.part(term, tag, 0) == *header)?;
                unrolled!(at < N, {
                    if is_known(at) {
                        cpu.unify(hot.part(term, tag, first + at), hot.register(args[at]))?;
                    }
                });
                unrolled!(at < N, {
                    if !is_known(at) {
                        hot.set_register(args[at], hot.part(term, tag, first + at));
                    }
                });
            }
            Expected::Unbound(variable) => {
                cpu.bind(variable, Cell::pointer(tag, cpu.machine.heap.top()))?;
                let start = cpu.machine.take_cells(first + N);
                if !PAIR {
                    hot.set_cell(start, *header);
                }
                unrolled!(at < N, {
                    if is_known(at) {
                        hot.set_cell(start + first + at, hot.register(args[at]));
                    }
                });
                unrolled!(at < N, {
                    if !is_known(at) {
                        hot.set_register(args[at], hot.new_variable(start + first + at));
                    }
                });
            }
            Expected::Other => return Err(Exit::Fail),
        }
        cpu.next()
    }
}

step!(OpenPair { reg, head, tail, otherwise }, |cpu| {
    cpu.wake_first()?;
    let hot = cpu.hot;
    let Expected::Found(pair) = hot.expect(hot.register(*reg), Tag::Pair) else {
        return cpu.test(false, otherwise);
    };
    hot.set_register(*head, hot.part(pair, Tag::Pair, 0));
    hot.set_register(*tail, hot.part(pair, Tag::Pair, 1));
    cpu.next()
});

step!(MatchWide { reg, header, to }, |cpu| {
    let hot = cpu.hot;
    let term = match hot.expect(hot.register(*reg), Tag::Struct) {
        Expected::Found(term) if hot.part(term, Tag::Struct, 0) == *header => term,
        Expected::Unbound(variable) => {
            let term = Cell::pointer(Tag::Struct, cpu.machine.heap.top());
            cpu.bind(variable, term)?;
            let size = 1 + header.functor().arity as usize;
            let start = cpu.machine.take_cells(size);
            hot.set_cell(start, *header);
            (start + 1..start + size).for_each(|index| _ = hot.new_variable(index));
            term
        }
        _ => return Err(Exit::Fail),
    };
    hot.set_register(*to, term);
    cpu.next()
});

step!(Peek { to, from, offset }, |cpu| {
    let hot = cpu.hot;
    hot.set_register(*to, hot.cell(hot.register(*from).index() + *offset as usize));
    cpu.next()
});

step!(NewVar { to }, |cpu| {
    cpu.hot.set_register(*to, cpu.hot.new_variable(cpu.machine.take_cells(1)));
    cpu.next()
});

pub struct Build<const PAIR: bool, const N: usize, const KNOWN: u8>;

impl<const PAIR: bool, const N: usize, const KNOWN: u8> Step for Build<PAIR, N, KNOWN> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Build { to, header, known, args });
        let (hot, (tag, first)) = (cpu.hot, layout(PAIR));
        let known = if KNOWN == ANY { *known } else { KNOWN };
        let start = cpu.machine.take_cells(first + N);
        if !PAIR {
            hot.set_cell(start, *header);
        }
        unrolled!(at < N, {
            let index = start + first + at;
            if known >> at & 1 == 0 {
                hot.set_register(args[at], hot.new_variable(index));
            } else {
                hot.set_cell(index, hot.register(args[at]));
            }
        });
        hot.set_register(*to, Cell::pointer(tag, start));
        cpu.next()
    }
}

step!(BuildWide { to, header }, |cpu| {
    let start = cpu.machine.take_cells(1);
    cpu.hot.set_cell(start, *header);
    cpu.hot.set_register(*to, Cell::pointer(Tag::Struct, start));
    cpu.next()
});

step!(Push { reg }, |cpu| {
    let index = cpu.machine.take_cells(1);
    cpu.hot.set_cell(index, cpu.hot.register(*reg));
    cpu.next()
});

step!(Paste { to, record }, |cpu| {
    cpu.take_care()?;
    // SAFETY: the running block owns the record.
    let term = cpu.machine.heap.paste(unsafe { &**record });
    cpu.hot.set_register(*to, term);
    cpu.machine.keep_margin();
    cpu.next()
});
