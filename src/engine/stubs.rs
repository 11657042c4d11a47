//! Fixed scraps of code, for the places where the engine needs an address and has no clause.

use super::Address;
use super::run::{Handler, Nothing, Step, careful, quick};
use super::steps::{CallGoal, Fail, NextInteger, Proceed, Rare, Retry};
use crate::compile::{Code, Instr, Line, LiveSlots, Site};
use crate::term::{Atom, Cell};

/// A line for a step that is always careful.
pub const fn careful_line<S: Step>(instr: Instr) -> Line {
    Line { handler: std::cell::Cell::new(careful::<S> as Handler as *const ()), instr }
}

const fn quick_line<S: Step>(instr: Instr) -> Line {
    let handler: Handler = quick::<S, Nothing, Nothing, Nothing>;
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

/// The line at an address that the machine holds.
#[inline(always)]
pub fn line<'a>(address: Address) -> &'a Line {
    // SAFETY: code outlives every address into it (rule 4), and callers keep none past a collection.
    unsafe { &*address }
}

#[inline(always)]
pub fn instruction<'a>(address: Address) -> &'a Instr {
    &line(address).instr
}

/// The block that an address is in, unless it is a stub.
pub fn code_of<'a>(mut address: Address) -> Option<&'a Code> {
    loop {
        if let Instr::End(code) = *instruction(address) {
            // SAFETY: `End` is null or points at the block that it closes, which is alive.
            return unsafe { code.as_ref() };
        }
        address = address.wrapping_add(1);
    }
}

/// The block and the site for going on at an instruction that the compiler gave a site.
pub fn site_of<'a>(address: Address) -> (&'a Code, &'a Site) {
    let code = code_of(address).expect("only a clause's instructions are asked for their site");
    (code, &code.sites(address)[0])
}

/// An address as a small integer, which the collector leaves alone.
pub fn address_to_cell<T>(address: *const T) -> Cell {
    Cell::size(address.expose_provenance())
}

pub fn cell_to_address<T>(cell: Cell) -> *const T {
    std::ptr::with_exposed_provenance(cell.index())
}
