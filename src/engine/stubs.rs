//! Fixed scraps of code, for the places where the engine needs an address and has no clause.

use super::Address;
use crate::compile::{Code, Instr, LiveSlots, Site};
use crate::term::Cell;

pub const NO_CODE: Instr = Instr::End(std::ptr::null());

pub fn fail() -> Address {
    const { &[Instr::Fail, NO_CODE] }.as_ptr()
}

pub fn proceed() -> Address {
    const { &[Instr::Proceed, NO_CODE] }.as_ptr()
}

pub fn retry() -> Address {
    const { &[Instr::Retry, NO_CODE] }.as_ptr()
}

pub fn no_answer() -> Address {
    const { &[Instr::Stop { answer: false }, NO_CODE] }.as_ptr()
}

/// The continuation of a whole query, whose frame has one slot.
pub fn answer() -> Address {
    const { &[Instr::Returned { live: LiveSlots(1) }, Instr::Stop { answer: true }, NO_CODE] }
        .as_ptr()
        .wrapping_add(1)
}

/// The continuation of a goal that interrupted a clause.
pub fn resume() -> Address {
    const { &[Instr::Returned { live: LiveSlots::COUNTED }, Instr::Resume, NO_CODE] }
        .as_ptr()
        .wrapping_add(1)
}

/// The instruction at an address that the machine holds.
#[inline(always)]
pub fn instruction<'a>(address: Address) -> &'a Instr {
    // SAFETY: code outlives every address into it (rule 4), and callers keep none past a collection.
    unsafe { &*address }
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
