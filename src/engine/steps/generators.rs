//! `member/2` and `between/3`, which most searches draw their candidates from.
//!
//! Each next answer changes one word of the choice point that has just been popped, and puts it back.

use std::hint::cold_path;

use crate::compile::Instr;
use crate::engine::choices::Kind;
use crate::engine::hot::Followed::Bound;
use crate::engine::hot::{Expected, Hot, Variable, has_tag};
use crate::engine::run::{Cpu, Exit, Flow, Step};
use crate::engine::{Address, stubs};
use crate::term::{Atom, Cell, Tag};

/// A cyclic list must not keep the machine from its poll.
const MOST_SKIPPED: usize = 1024;

impl<const QUICK: bool> Cpu<'_, QUICK> {
    /// Counts a retry as a call, since a loop that fails back into one may make no other. Tells
    /// whether it must poll.
    #[inline(always)]
    fn count_retry(&mut self) -> Flow<bool> {
        let machine = &mut *self.machine;
        if QUICK && (machine.polling.calls_left == 1 || machine.heap.top() >= machine.polling.at) {
            cold_path();
            return Err(Exit::Unusual);
        }
        Ok(machine.count_call() && !QUICK)
    }
}

step!(NextInteger {}, |cpu| {
    let [value, last, variable] = [cpu.hot.register(0), cpu.hot.register(1), cpu.hot.register(2)];
    let must_poll = cpu.count_retry()?;
    cpu.bind(Variable::at(variable), value)?;
    if value != last {
        let next = Cell::from_bits(value.bits().wrapping_add(Cell::int(1).bits()));
        cpu.machine.restore_popped_choice_with(0, next);
    }
    if must_poll {
        return cpu.detour(|machine, _| machine.poll(0, stubs::proceed()));
    }
    Ok(cpu.machine.stacks.continuation)
});

/// The code of `'$member'(X, List)`, given the instruction that unifies the first two registers.
pub fn member_code(unify: Instr) -> Vec<Instr> {
    let round = |is_first, otherwise| {
        [Instr::Member { is_first, otherwise }, unify.clone(), Instr::Proceed]
    };
    [round(true, 3), round(false, 0)].concat()
}

/// A structure's header, and the position and value of its first atom or small integer.
#[inline(always)]
unsafe fn clue(hot: Hot, term: Cell) -> Option<(Cell, usize, Cell)> {
    let header = has_tag(term, Tag::Struct).then(|| hot.part(term, Tag::Struct, 0))?;
    let mut arguments = (1..1 + header.functor().arity as usize)
        .map(|position| (header, position, hot.resolve(hot.part(term, Tag::Struct, position))));
    arguments.find(|(_, _, value)| value.is_immediate())
}

/// Whether two structures with one header have plainly different arguments, from position `first` on.
#[inline(always)]
unsafe fn arguments_clash(hot: Hot, a: Cell, b: Cell, first: usize) -> bool {
    (first..1 + hot.part(a, Tag::Struct, 0).functor().arity as usize).any(|position| {
        let Bound(x) = hot.follow(hot.part(a, Tag::Struct, position)) else { return false };
        x.is_immediate()
            && matches!(hot.follow(hot.part(b, Tag::Struct, position)), Bound(y) if x != y)
    })
}

/// Whether two lists have plainly different elements in one of their first places.
#[inline(always)]
unsafe fn lists_clash(hot: Hot, mut a: Cell, mut b: Cell) -> bool {
    for _ in 0..32 {
        let [x, y] = [a, b].map(|pair| hot.resolve(hot.part(pair, Tag::Pair, 0)));
        if x != y && x.is_immediate() {
            return !y.is_var();
        }
        [a, b] = [a, b].map(|pair| hot.resolve(hot.part(pair, Tag::Pair, 1)));
        if !has_tag(a, Tag::Pair) || !has_tag(b, Tag::Pair) {
            break;
        }
    }
    false
}

pub struct Member<const FIRST: bool>;

impl<const FIRST: bool> Step for Member<FIRST> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Member { otherwise, .. });
        let hot = cpu.hot;
        let (mut rest, mut skipped) = (hot.register(1), 0);
        let wanted = hot.value(0);
        let clue = clue(hot, wanted);
        let element = loop {
            let pair = match hot.expect(rest, Tag::Pair) {
                Expected::Found(pair) => pair,
                Expected::Other => return Err(Exit::Fail),
                Expected::Unbound(tail) => {
                    return cpu.detour(|machine, _| {
                        let goal = machine.heap.term("$open_member", &[hot.register(0), tail.cell]);
                        machine.call_term(Atom::SYSTEM, goal)
                    });
                }
            };
            let element = hot.part(pair, Tag::Pair, 0);
            (rest, skipped) = (hot.part(pair, Tag::Pair, 1), skipped + 1);
            let other = hot.resolve(element);
            let is_ruled_out = if wanted.is_var() || other.is_var() {
                false
            } else if let Some((header, position, value)) = clue
                && has_tag(other, Tag::Struct)
            {
                hot.part(other, Tag::Struct, 0) != header
                    || matches!(hot.follow(hot.part(other, Tag::Struct, position)), Bound(own) if own != value)
                    || arguments_clash(hot, wanted, other, position + 1)
            } else if has_tag(wanted, Tag::Pair) && has_tag(other, Tag::Pair) {
                lists_clash(hot, wanted, other)
            } else {
                wanted != other && hot.differ_outside(wanted, other)
            };
            if !is_ruled_out || skipped == MOST_SKIPPED {
                break element;
            }
        };
        if FIRST {
            cpu.make_room_for_choice(2)?;
        }
        let must_poll = !FIRST && cpu.count_retry()?;
        if !matches!(hot.expect(rest, Tag::Pair), Expected::Other) {
            if FIRST {
                hot.set_register(1, rest);
                cpu.machine.start_guard(cpu.pc.wrapping_add(*otherwise as usize));
                cpu.machine.push_guards_choice(hot, Kind::Plain, 2);
            } else {
                cpu.machine.restore_popped_choice_with(1, rest);
            }
        }
        hot.set_register(1, element);
        if must_poll {
            return cpu.detour(|machine, pc| machine.poll(2, pc.wrapping_add(1)));
        }
        cpu.next()
    }
}
