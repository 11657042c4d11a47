//! The steps that run a built-in in line, and the short cuts through the commonest.

use std::cmp::Ordering;

use crate::compile::Instr;
use crate::engine::hot::{Expected, Followed, Hot, has_tag};
use crate::engine::run::{Cpu, Exit, Flow, Step, require};
use crate::engine::{Action, Address, Next};
use crate::term::{Atom, Cell, Functor, Tag};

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

shortcut!(Arg / 3, |cpu, args| {
    let hot = cpu.hot;
    let position = (cpu.small(args[0]).ok_or(Exit::Unusual)? >> 3) as u64;
    let term = found(hot, hot.register(args[1]), Tag::Struct)?;
    if position.wrapping_sub(1) >= hot.part(term, Tag::Struct, 0).functor().arity.into() {
        return Err(Exit::Unusual);
    }
    cpu.unify(hot.register(args[2]), hot.part(term, Tag::Struct, position as usize))?;
});

shortcut!(CompareTerms / 3, |cpu, args| {
    let Followed::Unbound(order) = cpu.hot.follow(cpu.hot.register(args[0])) else {
        return Err(Exit::Unusual);
    };
    let name = match cpu.order(args[1], args[2])? {
        Ordering::Less => Atom::LESS,
        Ordering::Equal => Atom::EQUALS,
        Ordering::Greater => Atom::GREATER,
    };
    cpu.bind(order, name.into())?;
});

shortcut!(FunctorOf / 3, |cpu, args| {
    let hot = cpu.hot;
    let functor =
        hot.part(found(hot, hot.register(args[0]), Tag::Struct)?, Tag::Struct, 0).functor();
    if functor.arity == 0 {
        return Err(Exit::Unusual);
    }
    cpu.unify(hot.register(args[1]), functor.name.into())?;
    cpu.unify(hot.register(args[2]), Cell::int(functor.arity.into()))?;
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

/// The most arguments of a term that the short cut through `=..` takes.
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
