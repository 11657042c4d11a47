//! The steps that run a built-in in line, and the short cuts through the commonest.

use std::cmp::Ordering;

use super::data::NewVar;
use crate::compile::{Instr, Reg, WIDTH};
use crate::engine::hot::{Expected, Followed, Hot, for_each_up_to, has_tag};
use crate::engine::run::{Cpu, Exit, Flow, Step, alone, require};
use crate::engine::{Action, Address, Machine, Next};
use crate::term::{Atom, Cell, Functor, Tag, nearest_size};

/// Calls a built-in with `N` arguments, and leaves the registers as they are.
pub struct Builtin<const N: usize>;

impl<const N: usize> Step for Builtin<N> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Builtin { id, args, .. });
        cpu.take_care()?;
        cpu.wake_first()?;
        let mut values = [Cell::default(); N];
        unrolled!(at < N, { values[at] = cpu.hot.value(args[at]) });
        let row = cpu.machine.database.builtin(*id);
        let next = cpu.attempt(|machine| {
            machine.admit(row, &values)?;
            let next = match row.action {
                Action::Det(run) => run(machine, &values).map(Next::from),
                Action::Usually(run) => run(machine, &values),
                _ => unreachable!("only these run in line"),
            };
            machine.keep_margin();
            next
        })?;
        match next {
            Next::Succeed => cpu.next(),
            Next::Fail => Err(Exit::Fail),
            Next::Call(goal) => cpu.detour(|machine, pc| machine.run_instead(pc, goal)),
            Next::Enter(_) => unreachable!("it has no clause to go on with"),
        }
    }
}

/// Defines a step that does the usual case of a built-in, and leaves the rest to the built-in itself.
macro_rules! shortcut {
    ($name:ident / $arity:literal, |$cpu:ident, $args:ident| $body:block) => {
        pub struct $name;

        impl $name {
            #[inline(always)]
            unsafe fn usual<const QUICK: bool>($cpu: &mut Cpu<QUICK>) -> Flow<Address> {
                operands!($cpu, Instr::Builtin { args: $args, .. });
                $cpu.wake_first()?;
                $body
                $cpu.next()
            }
        }

        impl Step for $name {
            #[inline(always)]
            unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
                match Self::usual(cpu) {
                    Err(Exit::Unusual) if !QUICK => Builtin::<$arity>::run(cpu),
                    done => done,
                }
            }
        }
    };
}

#[inline(always)]
unsafe fn found(hot: Hot, term: Cell, tag: Tag) -> Flow<Cell> {
    match hot.expect(term, tag) {
        Expected::Found(term) => Ok(term),
        _ => Err(Exit::Unusual),
    }
}

#[inline(always)]
unsafe fn argument<const QUICK: bool>(cpu: &Cpu<QUICK>, args: &[Reg; WIDTH]) -> Flow<Cell> {
    let hot = cpu.hot;
    let position = (cpu.small(args[0]).ok_or(Exit::Unusual)? >> 3) as u64;
    let term = found(hot, hot.register(args[1]), Tag::Struct)?;
    if position.wrapping_sub(1) >= hot.part(term, Tag::Struct, 0).functor().arity.into() {
        return Err(Exit::Unusual);
    }
    Ok(hot.part(term, Tag::Struct, position as usize))
}

#[inline(always)]
unsafe fn order_name<const QUICK: bool>(cpu: &Cpu<QUICK>, args: &[Reg; WIDTH]) -> Flow<Cell> {
    Ok(Cell::atom(match cpu.order(args[1], args[2])? {
        Ordering::Less => Atom::LESS,
        Ordering::Equal => Atom::EQUALS,
        Ordering::Greater => Atom::GREATER,
    }))
}

/// The name and the arity of a structure that has arguments.
#[inline(always)]
unsafe fn name_and_arity(hot: Hot, term: Cell) -> Flow<[Cell; 2]> {
    match hot.part(term, Tag::Struct, 0).functor() {
        Functor { arity: 0, .. } => Err(Exit::Unusual),
        Functor { name, arity } => Ok([name.into(), Cell::int(arity.into())]),
    }
}

shortcut!(Arg / 3, |cpu, args| {
    cpu.unify(cpu.hot.register(args[2]), argument(cpu, args)?)?;
});

shortcut!(CompareTerms / 3, |cpu, args| {
    let Followed::Unbound(order) = cpu.hot.follow(cpu.hot.register(args[0])) else {
        return Err(Exit::Unusual);
    };
    cpu.bind(order, order_name(cpu, args)?)?;
});

shortcut!(FunctorOf / 3, |cpu, args| {
    let (hot, top) = (cpu.hot, cpu.machine.heap.top());
    match hot.expect(hot.register(args[0]), Tag::Struct) {
        Expected::Found(term) => {
            let [name, arity] = name_and_arity(hot, term)?;
            cpu.unify(hot.register(args[1]), name)?;
            cpu.unify(hot.register(args[2]), arity)?;
        }
        Expected::Unbound(variable)
            if let Some(name) = hot.value(args[1]).as_atom().filter(|&name| name != Atom::PAIR)
                && let Some(arity @ 1..=FEW) = hot.value(args[2]).as_int().map(nearest_size)
                && top + 1 + FEW < cpu.machine.polling.at =>
        {
            cpu.bind(variable, Cell::pointer(Tag::Struct, top))?;
            hot.set_cell(
                cpu.machine.take_cells(1 + arity),
                Cell::header(Functor::new(name, arity)),
            );
            for_each_up_to(arity, |at| _ = hot.new_variable(top + 1 + at));
        }
        _ => return Err(Exit::Unusual),
    }
});

/// Defines a step for some `NewVar` lines and the short cut after them that gives those variables
/// their values. The values go straight to the registers, so no variable is made and bound.
macro_rules! results {
    ($name:ident after $count:literal, |$cpu:ident, $args:ident| $values:expr) => {
        pub struct $name;

        impl Step for $name {
            #[inline(always)]
            unsafe fn run<const QUICK: bool>($cpu: &mut Cpu<QUICK>) -> Flow<Address> {
                $cpu.wake_first()?;
                let start = $cpu.pc;
                $cpu.pc = start.wrapping_add($count);
                operands!($cpu, Instr::Builtin { args: $args, .. });
                $cpu.pc = start;
                let values: [(Reg, Cell); $count] = $values;
                values.into_iter().for_each(|(reg, value)| $cpu.hot.set_register(reg, value));
                Ok(start.wrapping_add($count + 1))
            }

            #[inline(always)]
            unsafe fn fall_back(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
                alone::<NewVar>()(pc, machine, hot)
            }
        }
    };
}

results!(NewArg after 1, |cpu, args| [(args[2], argument(cpu, args)?)]);
results!(NewOrder after 1, |cpu, args| [(args[0], order_name(cpu, args)?)]);
results!(NewFunctor after 2, |cpu, args| {
    let term = found(cpu.hot, cpu.hot.register(args[0]), Tag::Struct)?;
    let [name, arity] = name_and_arity(cpu.hot, term)?;
    [(args[1], name), (args[2], arity)]
});

shortcut!(Nth / 3, |cpu, args| {
    let hot = cpu.hot;
    let skip =
        cpu.small(args[0]).filter(|skip| (0..8 * 4096).contains(skip)).ok_or(Exit::Unusual)? >> 3;
    let mut pair = found(hot, hot.register(args[1]), Tag::Pair)?;
    for _ in 0..skip {
        pair = found(hot, hot.part(pair, Tag::Pair, 1), Tag::Pair)?;
    }
    cpu.unify(hot.register(args[2]), hot.part(pair, Tag::Pair, 0))?;
});

/// The most arguments of a term that a short cut builds or lists.
const FEW: usize = 8;

shortcut!(Univ / 2, |cpu, args| {
    let (hot, list) = (cpu.hot, cpu.hot.value(args[1]));
    let top = cpu.machine.heap.top();
    if top + 2 * (1 + FEW) >= cpu.machine.polling.at {
        return Err(Exit::Unusual);
    }
    let next = |pair: Cell| hot.resolve(hot.part(pair, Tag::Pair, 1));
    let (mut end, mut length) = (list, 0);
    while has_tag(end, Tag::Pair) && length <= FEW {
        (end, length) = (next(end), length + 1);
    }
    match hot.expect(hot.register(args[0]), Tag::Struct) {
        Expected::Found(term) => {
            let functor = hot.part(term, Tag::Struct, 0).functor();
            let arity = functor.arity as usize;
            let part =
                |at| if at == 0 { functor.name.into() } else { hot.part(term, Tag::Struct, at) };
            if !(1..=FEW).contains(&arity) || (end != Cell::NIL && !end.is_var()) {
                return Err(Exit::Unusual);
            }
            require(if end == Cell::NIL { length == 1 + arity } else { length <= 1 + arity })?;
            let mut rest = list;
            for at in 0..length {
                cpu.unify(hot.part(rest, Tag::Pair, 0), part(at))?;
                rest = next(rest);
            }
            if end.is_var() {
                let start = cpu.machine.take_cells(2 * (1 + arity - length));
                let mut others = Cell::NIL;
                for at in (length..=arity).rev() {
                    let pair = start + 2 * (at - length);
                    hot.set_cell(pair, part(at));
                    hot.set_cell(pair + 1, others);
                    others = Cell::pointer(Tag::Pair, pair);
                }
                cpu.unify(end, others)?;
            }
        }
        Expected::Unbound(variable) if end == Cell::NIL && length > 1 => {
            let name = hot.resolve(hot.part(list, Tag::Pair, 0)).as_atom();
            let name = name.filter(|&name| name != Atom::PAIR).ok_or(Exit::Unusual)?;
            cpu.machine.take_cells(length);
            hot.set_cell(top, Cell::header(Functor::new(name, length - 1)));
            let mut rest = list;
            for at in 1..length {
                rest = next(rest);
                hot.set_cell(top + at, hot.resolve(hot.part(rest, Tag::Pair, 0)));
            }
            cpu.bind(variable, Cell::pointer(Tag::Struct, top))?;
        }
        _ => return Err(Exit::Unusual),
    }
});
