//! The steps that run a built-in in line, and the short cuts through the commonest.

use crate::compile::Instr;
use crate::engine::hot::{Expected, Followed, Hot};
use crate::engine::run::{Cpu, Exit, Flow, Step, careful};
use crate::engine::{Action, Address, Machine, Next};
use crate::term::{Atom, Cell, Tag};

/// Calls a built-in with `N` arguments, and leaves the registers as they are.
pub struct Builtin<const N: usize>;

impl<const N: usize> Step for Builtin<N> {
    #[inline(always)]
    fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Builtin { id, args, .. });
        cpu.take_care()?;
        cpu.wake_first()?;
        let mut values = [Cell::default(); N];
        unrolled!(at < N, { values[at] = cpu.hot.value(args[at]) });
        let action = cpu.machine.database.builtin(*id).action;
        let next = cpu.attempt(|machine| {
            let next = match action {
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

/// Defines a step that does the usual case of a built-in with three arguments, and leaves the rest
/// to the built-in itself.
macro_rules! shortcut {
    ($name:ident, |$cpu:ident, $args:ident| $body:block) => {
        pub struct $name;

        impl Step for $name {
            #[inline(always)]
            fn run<const QUICK: bool>($cpu: &mut Cpu<QUICK>) -> Flow<Address> {
                operands!($cpu, Instr::Builtin { args: $args, .. });
                $cpu.wake_first()?;
                $body
                $cpu.next()
            }

            #[inline(always)]
            fn fall_back(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
                careful::<Builtin<3>>(pc, machine, hot)
            }
        }
    };
}

#[inline(always)]
fn found(hot: Hot, term: Cell, tag: Tag) -> Flow<Cell> {
    match hot.expect(term, tag) {
        Expected::Found(term) => Ok(term),
        _ => Err(Exit::Unusual),
    }
}

shortcut!(Arg, |cpu, args| {
    let hot = cpu.hot;
    let position = (cpu.small(args[0]).ok_or(Exit::Unusual)? >> 3) as usize;
    let term = found(hot, hot.register(args[1]), Tag::Struct)?;
    if position.wrapping_sub(1) >= hot.part(term, Tag::Struct, 0).functor().arity as usize {
        return Err(Exit::Unusual);
    }
    cpu.unify(hot.register(args[2]), hot.part(term, Tag::Struct, position))?;
});

shortcut!(CompareTerms, |cpu, args| {
    let a = cpu.small(args[1]).ok_or(Exit::Unusual)?;
    let b = cpu.small(args[2]).ok_or(Exit::Unusual)?;
    let Followed::Unbound(order) = cpu.hot.follow(cpu.hot.register(args[0])) else {
        return Err(Exit::Unusual);
    };
    let name = if a < b {
        Atom::LESS
    } else if a > b {
        Atom::GREATER
    } else {
        Atom::EQUALS
    };
    cpu.bind(order, name.into())?;
});

shortcut!(FunctorOf, |cpu, args| {
    let hot = cpu.hot;
    let functor =
        hot.part(found(hot, hot.register(args[0]), Tag::Struct)?, Tag::Struct, 0).functor();
    if functor.arity == 0 {
        return Err(Exit::Unusual);
    }
    cpu.unify(hot.register(args[1]), functor.name.into())?;
    cpu.unify(hot.register(args[2]), Cell::int(functor.arity.into()))?;
});

shortcut!(Nth, |cpu, args| {
    let hot = cpu.hot;
    let skip =
        cpu.small(args[0]).filter(|skip| (0..8 * 4096).contains(skip)).ok_or(Exit::Unusual)? >> 3;
    let mut pair = found(hot, hot.register(args[1]), Tag::Pair)?;
    for _ in 0..skip {
        pair = found(hot, hot.part(pair, Tag::Pair, 1), Tag::Pair)?;
    }
    cpu.unify(hot.register(args[2]), hot.part(pair, Tag::Pair, 0))?;
});
