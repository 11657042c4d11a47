//! The steps that call, return, choose among clauses, and make or cut choice points.

use std::hint::cold_path;

use crate::compile::{Branching, Instr, Key, Purpose, Reg, Target};
use crate::engine::backtrace::LibraryCall;
use crate::engine::choices::Kind;
use crate::engine::hot::{Expected, Followed, Hot, apart, has_tag, opaque};
use crate::engine::run::{Cpu, Exit, Flow, Step, alone};
use crate::engine::{Address, Machine, stubs};
use crate::term::{Atom, Cell, Functor, Tag};

const QUALIFIED: Cell = Cell::header(Functor::new(Atom::COLON, 2));

impl<const QUICK: bool> Cpu<'_, QUICK> {
    #[inline(always)]
    fn call(&mut self, target: &Target) -> Flow<Address> {
        self.machine.errors.last_call = self.pc;
        if self.machine.count_call() {
            cold_path();
            return Err(Exit::Poll);
        }
        Ok(target.get())
    }

    /// Makes room for a choice point that saves this many registers.
    #[inline(always)]
    pub(super) fn make_room_for_choice(&mut self, count: usize) -> Flow {
        if !self.machine.has_room_for_choice(count) {
            cold_path();
            self.take_care()?;
            self.machine.make_room_for_choice(count);
        }
        Ok(())
    }
}

pub struct Allocate<const N: usize>;

impl<const N: usize> Step for Allocate<N> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Allocate { slots, saves });
        if !cpu.machine.push_frame_if_room((*slots).into()) {
            cold_path();
            cpu.take_care()?;
            cpu.machine.push_frame((*slots).into());
        }
        let slots = cpu.machine.slots();
        for (slot, one) in (0..).zip(&saves.list[..N]) {
            slots.set(!slot, cpu.hot.register(one.from));
        }
        cpu.next()
    }
}

step!(Call { target }, |cpu| {
    cpu.machine.stacks.continuation = cpu.pc.wrapping_add(1);
    cpu.call(target)
});

step!(Execute { target }, |cpu| cpu.call(target));

step!(Depart { target }, |cpu| {
    cpu.machine.pop_frame();
    cpu.call(target)
});

step!(Proceed {}, |cpu| Ok(cpu.machine.stacks.continuation));

step!(Return {}, |cpu| {
    // A long run of returns can build terms without making a call.
    if cpu.machine.heap.top() >= cpu.machine.polling.at {
        cold_path();
        return cpu.detour(|machine, _| {
            machine.pop_frame();
            machine.poll(0, stubs::proceed())
        });
    }
    cpu.machine.pop_frame();
    Ok(cpu.machine.stacks.continuation)
});

step!(Jump { offset }, |cpu| Ok(cpu.pc.wrapping_add(*offset as usize)));

step!(Enter { predicate, target, from_program }, |cpu| {
    let machine = &mut *cpu.machine;
    if *from_program {
        let returns_to = (machine.stacks.frame, machine.stacks.continuation);
        machine.errors.library_call = LibraryCall { call: machine.errors.last_call, returns_to };
    }
    if target.get().is_null() {
        cold_path();
        return cpu.detour(|machine, pc| machine.enter(*predicate, pc));
    }
    Ok(target.get())
});

pub struct TryClause<const FIRST: bool>;

impl<const FIRST: bool> Step for TryClause<FIRST> {
    const STARTS_GUARD: bool = true;

    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::TryClause { clause, next, .. });
        if FIRST {
            cpu.machine.stacks.popped = 0;
        }
        cpu.machine.start_guard(*next);
        Ok(*clause)
    }
}

pub struct TryCondition;

impl Step for TryCondition {
    const STARTS_GUARD: bool = true;

    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::TryCondition { otherwise });
        cpu.wake_first()?;
        cpu.machine.start_guard(cpu.pc.wrapping_add(*otherwise as usize));
        cpu.next()
    }
}

step!(Commit {}, |cpu| {
    if cpu.machine.polling.attention {
        cold_path();
        return cpu.detour(|machine, at| machine.commit_slowly(at));
    }
    cpu.machine.commit();
    cpu.next()
});

step!(Neck { arity }, |cpu| {
    if cpu.machine.guard.alternative.is_null() {
        // A woken goal has made the guard a choice point already.
        cold_path();
        cpu.take_care()?;
        cpu.machine.guard.level = None;
        cpu.machine.review_attention();
    } else if cpu.machine.stacks.popped != 0 {
        cpu.machine.restore_popped_choice();
    } else {
        cpu.make_room_for_choice((*arity).into())?;
        cpu.machine.push_guards_choice(cpu.hot, Kind::Plain, (*arity).into());
    }
    cpu.next()
});

step!(Either { otherwise }, |cpu| {
    cpu.wake_first()?;
    cpu.make_room_for_choice(0)?;
    // The collector finds the live slots just before a continuation.
    cpu.machine.stacks.continuation = cpu.pc.wrapping_add(1);
    cpu.machine.push_bare_choice(cpu.pc.wrapping_add(*otherwise as usize));
    cpu.next()
});

step!(Mark { to }, |cpu| {
    cpu.wake_first()?;
    cpu.hot.set_register(*to, Cell::size(cpu.machine.stacks.level));
    cpu.next()
});

step!(Cut { level }, |cpu| {
    cpu.wake_first()?;
    let level = cpu.hot.register(*level).index();
    if level < cpu.machine.cleanups.highest {
        cold_path();
        cpu.take_care()?;
    }
    match cpu.machine.cut(level) {
        Some(handler) => cpu.detour(|machine, pc| machine.run_before(pc, handler)),
        None => cpu.next(),
    }
});

step!(Fail {}, |cpu| {
    cpu.wake_first()?;
    Err(Exit::Fail)
});

/// A row of a switch's table.
#[inline(always)]
pub unsafe fn row<'a>(table: *const Branching, at: usize) -> &'a Branching {
    // SAFETY: a switch is reached only from its predicate's current code, which owns the table, and
    // asks only for the rows that its instruction says are there.
    unsafe { &*table.add(at) }
}

/// A switch that has been given a pair before, and expects another. If it `OPENS`, the line for a
/// pair only takes that pair apart, and this does so in its place.
pub struct ExpectList<const OPENS: bool>;

impl<const OPENS: bool> Step for ExpectList<OPENS> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::Switch { reg, pair, .. });
        let (hot, mut list) = (cpu.hot, cpu.hot.register(*reg));
        // The next step would have to wait for a needless write to the register.
        if !has_tag(list, Tag::Pair) {
            cold_path();
            let Expected::Found(found) = hot.expect_behind(list, Tag::Pair) else {
                return Err(Exit::Unusual);
            };
            hot.set_register(*reg, found);
            list = found;
        }
        cpu.pc = pair.get();
        if !OPENS {
            return Ok(cpu.pc);
        }
        operands!(cpu, Instr::Match { args, .. });
        hot.set_register(args[0], hot.part(list, Tag::Pair, 0));
        hot.set_register(args[1], hot.part(list, Tag::Pair, 1));
        cpu.next()
    }

    #[inline(always)]
    unsafe fn fall_back(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
        alone::<Switch>()(pc, machine, hot)
    }
}

step!(Switch { reg, mask, table, pair }, |cpu| {
    let (hot, mut term) = (cpu.hot, cpu.hot.register(*reg));
    if term.is_var() {
        cold_path();
        let Followed::Bound(value) = hot.follow(term) else {
            return Ok(row_for_key(*table, *mask, None).target.get());
        };
        hot.set_register(*reg, value);
        term = value;
    }
    let key = if term.is_immediate() {
        Some(Key(term))
    } else if has_tag(term, Tag::Struct) {
        Some(Key(hot.part(term, Tag::Struct, 0)))
    } else if term.is_compound() {
        return Ok(pair.get());
    } else {
        cold_path();
        cpu.take_care()?;
        Key::of(&cpu.machine.heap, term)
    };
    Ok(row_for_key(*table, *mask, key).target.get())
});

#[inline(always)]
pub unsafe fn row_for_key<'a>(
    table: *const Branching,
    mask: u32,
    key: Option<Key>,
) -> &'a Branching {
    match key {
        Some(key) => Branching::find(key, mask, |at| row(table, at)),
        None => row(table, mask as usize + 1),
    }
}

step!(SwitchOnOrder { a, b, table }, |cpu| {
    let branch = |at| Ok(row(*table, at).target.get());
    let Some(a) = cpu.small(*a) else { return branch(3) };
    let Some(b) = cpu.small(*b) else { return branch(3) };
    if a < b {
        return branch(0).map(apart::<0>);
    }
    if a > b { branch(2).map(apart::<2>) } else { branch(1) }
});

/// Copies a structure's first arguments to the first registers.
#[inline(always)]
unsafe fn put_arguments(hot: Hot, term: Cell, mut count: usize) {
    while count > 0 {
        hot.set_register(count as Reg - 1, hot.part(term, Tag::Struct, count));
        count = opaque(count - 1);
    }
}

/// `call/N` with `EXTRA` arguments. The quick form takes a small goal that has been called lately.
pub struct CallGoal<const EXTRA: usize>;

impl<const EXTRA: usize> Step for CallGoal<EXTRA> {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        operands!(cpu, Instr::CallGoal { module, extra });
        if !QUICK {
            return cpu.attempt(|machine| machine.call_goal(*module, (*extra).into()));
        }
        let (hot, machine) = (cpu.hot, &mut *cpu.machine);
        let named = |goal: Cell| {
            let goal = hot.resolve(goal);
            match has_tag(goal, Tag::Struct) {
                true => Ok((goal, hot.part(goal, Tag::Struct, 0))),
                false if has_tag(goal, Tag::Atom) => Ok((goal, goal)),
                false => Err(Exit::Unusual),
            }
        };
        let (mut module, (mut goal, mut name)) = (Cell::from(*module), named(hot.register(0))?);
        if name == QUALIFIED {
            module = hot.part(goal, Tag::Struct, 1);
            (goal, name) = named(hot.part(goal, Tag::Struct, 2))?;
            if name == QUALIFIED {
                return Err(Exit::Unusual);
            }
        }
        let header = name.with_more_arguments(EXTRA);
        let own = header.functor().arity as usize - EXTRA;
        let predicate = machine.database.find_recent(module, header).ok_or(Exit::Unusual)?;
        if machine.polling.calls_left == 1 || machine.heap.top() >= machine.polling.at {
            return Err(Exit::Unusual);
        }
        machine.polling.calls_left -= 1;
        if own == 0 {
            unrolled!(at < EXTRA, {
                hot.set_register(at as Reg, hot.register_alone(at as Reg + 1))
            });
            return Ok(machine.database.entry(predicate));
        }
        unrolled!(at < EXTRA, {
            let from = (EXTRA - at) as Reg;
            hot.set_register(own as Reg + from - 1, hot.register_alone(from));
        });
        put_arguments(hot, goal, own);
        Ok(machine.database.entry(predicate))
    }
}

// The short cut through `clause/2`, for a predicate that has code for it. The built-in follows.
step!(ReadClause { module }, |cpu| {
    let (hot, database) = (cpu.hot, &cpu.machine.database);
    if let Expected::Found(head) = hot.expect(hot.register(0), Tag::Struct)
        && let header = hot.part(head, Tag::Struct, 0)
        && let Some(predicate) = database.find_recent((*module).into(), header)
        && let Some(code) = &database[predicate].compiled[Purpose::Reading as usize]
    {
        let arity = header.functor().arity as usize;
        hot.set_register(arity as Reg, hot.register(1));
        put_arguments(hot, head, arity);
        return Err(Exit::Jump(code.start));
    }
    cpu.next()
});

step!(Control { id }, |cpu| cpu.attempt(|machine| machine.control(*id)));

step!(Retry {}, |cpu| {
    cpu.attempt(|machine| machine.retry().and_then(|next| machine.follow(next)))
});

step!(FirstClause { predicate }, |cpu| cpu.attempt(|machine| machine.first_clause(*predicate)));

step!(NextClause { predicate }, |cpu| cpu.attempt(|machine| machine.next_clause(*predicate)));

step!(Qualify { reg, module }, |cpu| {
    let (hot, term) = (cpu.hot, cpu.hot.value(*reg));
    if term.tag() != Tag::Struct || hot.part(term, Tag::Struct, 0) != QUALIFIED {
        let start = cpu.machine.take_cells(3);
        hot.set_cell(start, QUALIFIED);
        hot.set_cell(start + 1, (*module).into());
        hot.set_cell(start + 2, term);
        hot.set_register(*reg, Cell::pointer(Tag::Struct, start));
    }
    cpu.next()
});

/// The instructions that run too seldom to need a step each.
pub struct Rare;

impl Step for Rare {
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        let instruction = cpu.instruction();
        match *instruction {
            Instr::Reserve => {
                cpu.take_care()?;
                cpu.machine.keep_margin();
                cpu.next()
            }
            Instr::SoftCut { level } => {
                cpu.wake_first()?;
                cpu.machine.disarm(cpu.hot.register(level).index());
                cpu.next()
            }
            Instr::Unbuilt(switch) => cpu.detour(|machine, pc| machine.build_branch(switch, pc)),
            Instr::Link { predicate } => cpu.attempt(|machine| machine.link_call(predicate)),
            Instr::CallGoal { module, extra } => {
                cpu.attempt(|machine| machine.call_goal(module, extra.into()))
            }
            Instr::Construct { module, header } => {
                cpu.attempt(|machine| machine.call_construct(module, header.functor()))
            }
            Instr::Resume => cpu.attempt(|machine| Ok(machine.resume())),
            Instr::Stop { answer: true } if cpu.machine.polling.attention => {
                cpu.detour(|machine, pc| machine.poll(0, pc))
            }
            Instr::Stop { answer } => cpu.attempt(|machine| {
                machine.stopped = Some(Ok(answer));
                Ok(std::ptr::null())
            }),
            _ => unreachable!("{instruction:?} has a step of its own, or is never run"),
        }
    }
}
