//! Fixed scraps of code, for the places where the engine needs an address and has no clause.
//!
//! A stub is made of steps, and steps lead to stubs, so these two must know each other.

use super::Address;
use super::run::{Handler, Step, alone, careful};
use super::steps::{CallGoal, Fail, NextInteger, Proceed, Rare, Retry};
use crate::compile::{Instr, Line, LiveSlots};
use crate::term::Atom;

/// A line for a step that is always careful.
pub const fn careful_line<S: Step>(instr: Instr) -> Line {
    Line { handler: std::cell::Cell::new(careful::<S> as Handler as *const ()), instr }
}

const fn quick_line<S: Step>(instr: Instr) -> Line {
    let handler: Handler = alone::<S>();
    Line { handler: std::cell::Cell::new(handler as *const ()), instr }
}

/// Closes lines that belong to no block.
pub const fn no_code() -> Line {
    careful_line::<Rare>(Instr::End(std::ptr::null()))
}

/// Lines that every machine shares.
struct Fixed<const N: usize>([Line; N]);

// SAFETY: none of them is a call or a switch, and the engine changes no other line.
unsafe impl<const N: usize> Sync for Fixed<N> {}

pub fn fail() -> Address {
    static CODE: Fixed<2> = Fixed([quick_line::<Fail>(Instr::Fail), no_code()]);
    CODE.0.as_ptr()
}

pub fn proceed() -> Address {
    static CODE: Fixed<2> = Fixed([quick_line::<Proceed>(Instr::Proceed), no_code()]);
    CODE.0.as_ptr()
}

pub fn retry() -> Address {
    static CODE: Fixed<2> = Fixed([careful_line::<Retry>(Instr::Retry), no_code()]);
    CODE.0.as_ptr()
}

pub fn next_integer() -> Address {
    static CODE: Fixed<2> = Fixed([quick_line::<NextInteger>(Instr::NextInteger), no_code()]);
    CODE.0.as_ptr()
}

/// Calls the goal in the first register.
pub fn call_goal() -> Address {
    static CODE: Fixed<2> = Fixed([
        careful_line::<CallGoal<0>>(Instr::CallGoal { module: Atom::SYSTEM, extra: 0 }),
        no_code(),
    ]);
    CODE.0.as_ptr()
}

pub fn no_answer() -> Address {
    static CODE: Fixed<2> = Fixed([careful_line::<Rare>(Instr::Stop { answer: false }), no_code()]);
    CODE.0.as_ptr()
}

/// A place to return to, after the marker that tells the collector which slots it needs.
const fn after_return(live: LiveSlots, instr: Instr) -> Fixed<3> {
    Fixed([careful_line::<Rare>(Instr::Returned { live }), careful_line::<Rare>(instr), no_code()])
}

/// The continuation of a whole query, whose frame has one slot.
pub fn answer() -> Address {
    static CODE: Fixed<3> = after_return(LiveSlots(1), Instr::Stop { answer: true });
    CODE.0.as_ptr().wrapping_add(1)
}

/// The continuation of a goal that interrupted a clause.
pub fn resume() -> Address {
    static CODE: Fixed<3> = after_return(LiveSlots::COUNTED, Instr::Resume);
    CODE.0.as_ptr().wrapping_add(1)
}
