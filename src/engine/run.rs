//! The run loop, and how one instruction leads to the next.
//!
//! Each line of code holds its *handler*, the function that carries it out. A handler's last act is
//! to call the next line's, which an optimising build turns into a jump. So the address, the
//! machine, its registers and its heap stay in the processor's registers from line to line.
//!
//! What an instruction does is a [`Step`], written once and compiled twice. The *quick* form calls
//! no function, and gives up on anything unusual, such as a big number or an attributed variable.
//! The *careful* form then does the instruction again from its start, and returns to the loop.

use super::hot::Hot;
use super::lines::{instruction, line};
use super::{Address, Machine};
use crate::compile::Instr;
use crate::term::{Error, Result};

/// Runs one line or more, and gives the line for the loop to go on at, or null to end it.
pub type Handler = unsafe fn(Address, &mut Machine, Hot) -> Address;

/// What a step works with.
pub struct Cpu<'a, const QUICK: bool> {
    /// The line that is being carried out.
    pub pc: Address,
    pub machine: &'a mut Machine,
    pub hot: Hot,
}

/// Why a step does not go on in the usual way.
#[derive(Clone, Copy)]
pub enum Exit {
    Jump(Address),
    Fail,
    /// A call has been made, but must poll before its predicate starts.
    Poll,
    /// The quick form gives up. It has written no register, and is safe to repeat.
    Unusual,
}

pub type Flow<T = ()> = std::result::Result<T, Exit>;

/// One kind of instruction, with some of its operands fixed for speed.
pub trait Step: Sized {
    /// Whether a failure in the steps after it will probably end a guard.
    const STARTS_GUARD: bool = false;

    /// Gives the line that usually comes next.
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address>;

    /// The handler that takes over when the quick form gives up.
    #[inline(always)]
    unsafe fn fall_back(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
        careful::<Self>(pc, machine, hot)
    }
}

impl<const QUICK: bool> Cpu<'_, QUICK> {
    #[inline(always)]
    pub unsafe fn instruction<'a>(&self) -> &'a Instr {
        instruction(self.pc)
    }

    #[inline(always)]
    pub fn next(&self) -> Flow<Address> {
        Ok(self.pc.wrapping_add(1))
    }

    /// Leaves what follows to the careful form.
    #[inline(always)]
    pub fn take_care(&self) -> Flow {
        if QUICK { Err(Exit::Unusual) } else { Ok(()) }
    }

    /// Does something that may raise an error or move the heap.
    #[inline(always)]
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Machine) -> Result<T>) -> Flow<T> {
        self.take_care()?;
        match work(self.machine) {
            Ok(value) => {
                self.hot = self.machine.hot();
                Ok(value)
            }
            Err(error) => Err(Exit::Jump(self.machine.stop_with(error, self.pc))),
        }
    }

    /// Leaves the step for the line that `work` gives.
    #[inline(always)]
    pub fn detour<T>(
        &mut self,
        work: impl FnOnce(&mut Machine, Address) -> Result<Address>,
    ) -> Flow<T> {
        let pc = self.pc;
        Err(Exit::Jump(self.attempt(|machine| work(machine, pc))?))
    }

    /// Goals woken by a binding wait until something could tell that they have not run.
    #[inline(always)]
    pub unsafe fn wake_first(&mut self) -> Flow {
        if self.machine.polling.attention {
            std::hint::cold_path();
            self.take_care()?;
            if self.machine.has_woken_goals() {
                return self.detour(|machine, at| machine.wake_before(at));
            }
        }
        Ok(())
    }
}

#[inline(always)]
pub fn require(holds: bool) -> Flow {
    if holds { Ok(()) } else { Err(Exit::Fail) }
}

impl Machine {
    /// Runs until the query has an answer or has none. An error comes with its line.
    pub(super) unsafe fn run(
        &mut self,
        mut pc: Address,
    ) -> std::result::Result<bool, (Error, Address)> {
        while !pc.is_null() {
            #[cfg(test)]
            super::sampling::note(pc);
            let hot = self.hot();
            pc = handler_of(pc)(pc, self, hot);
        }
        self.stopped.take().expect("a handler that ends the loop says why")
    }

    #[cold]
    fn stop_with(&mut self, error: Error, at: Address) -> Address {
        self.stopped = Some(Err((error, at)));
        std::ptr::null()
    }
}

#[inline(always)]
unsafe fn handler_of(pc: Address) -> Handler {
    // SAFETY: a line has its handler before anything leads to it.
    unsafe { std::mem::transmute::<*const (), Handler>(line(pc).handler.get()) }
}

/// Goes on at a line. A build that would not turn the call into a jump returns to the loop instead.
#[inline(always)]
unsafe fn go(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
    if cfg!(tail_calls) { handler_of(pc)(pc, machine, hot) } else { pc }
}

/// Stands where a handler has no further step.
pub struct Nothing;

impl Step for Nothing {
    #[inline(always)]
    unsafe fn run<const QUICK: bool>(cpu: &mut Cpu<QUICK>) -> Flow<Address> {
        Ok(cpu.pc)
    }
}

/// The handler for up to six steps in a row.
#[inline(never)]
pub unsafe fn quick<A: Step, B: Step, C: Step, D: Step, E: Step, F: Step>(
    pc: Address,
    machine: &mut Machine,
    hot: Hot,
) -> Address {
    let mut cpu = Cpu::<true> { pc, machine, hot };
    macro_rules! step {
        ($step:ty, $is_guarded:expr) => {
            match <$step>::run(&mut cpu) {
                Ok(next) => cpu.pc = next,
                Err(Exit::Jump(target)) => return go(target, cpu.machine, hot),
                Err(Exit::Fail) if const { $is_guarded } => {
                    return fail_in_guard(cpu.pc, cpu.machine, hot)
                }
                Err(Exit::Fail) => return fail(cpu.pc, cpu.machine, hot),
                Err(Exit::Poll) => return poll(cpu.pc, cpu.machine, hot),
                Err(Exit::Unusual) => {
                    #[cfg(test)]
                    super::sampling::note_giving_up();
                    return <$step>::fall_back(cpu.pc, cpu.machine, hot);
                }
            }
        };
    }
    step!(A, false);
    step!(B, A::STARTS_GUARD);
    step!(C, A::STARTS_GUARD || B::STARTS_GUARD);
    step!(D, A::STARTS_GUARD || B::STARTS_GUARD || C::STARTS_GUARD);
    step!(E, A::STARTS_GUARD || B::STARTS_GUARD || C::STARTS_GUARD || D::STARTS_GUARD);
    step!(F, B::STARTS_GUARD || C::STARTS_GUARD || D::STARTS_GUARD || E::STARTS_GUARD);
    go(cpu.pc, cpu.machine, hot)
}

/// The handler for one step.
pub const fn alone<S: Step>() -> Handler {
    quick::<S, Nothing, Nothing, Nothing, Nothing, Nothing>
}

#[inline(never)]
pub unsafe fn careful<S: Step>(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
    match S::run(&mut Cpu::<false> { pc, machine, hot }) {
        Ok(next) | Err(Exit::Jump(next)) => next,
        Err(Exit::Fail) if machine.polling.attention || machine.guard.alternative.is_null() => {
            machine.backtrack()
        }
        Err(Exit::Fail) => {
            let hot = machine.hot();
            machine.leave_guard(hot)
        }
        Err(Exit::Poll) => poll(pc, machine, hot),
        Err(Exit::Unusual) => unreachable!("only the quick form gives up"),
    }
}

#[inline(never)]
unsafe fn fail(_: Address, machine: &mut Machine, hot: Hot) -> Address {
    if machine.polling.attention {
        std::hint::cold_path();
        return machine.backtrack();
    }
    if machine.guard.alternative.is_null() {
        return go(machine.pop_choice(hot), machine, hot);
    }
    go(machine.leave_guard(hot), machine, hot)
}

#[inline(always)]
unsafe fn fail_in_guard(pc: Address, machine: &mut Machine, hot: Hot) -> Address {
    if machine.polling.attention || machine.guard.alternative.is_null() {
        std::hint::cold_path();
        return fail(pc, machine, hot);
    }
    go(machine.leave_guard(hot), machine, hot)
}

#[cold]
#[inline(never)]
unsafe fn poll(call: Address, machine: &mut Machine, _: Hot) -> Address {
    let (predicate, _) = instruction(call).callee().expect("only a call asks for this");
    machine.poll_before_entering(predicate).unwrap_or_else(|error| machine.stop_with(error, call))
}
