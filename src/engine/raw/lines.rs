//! From an address to the line of code there, and to its block.

use crate::compile::{Code, Instr, Line, Site};
use crate::engine::Address;
use crate::term::Cell;

/// The line at an address that the machine holds.
#[inline(always)]
pub unsafe fn line<'a>(address: Address) -> &'a Line {
    // SAFETY: code outlives every address into it (rule 4), and callers keep none past a collection.
    unsafe { &*address }
}

#[inline(always)]
pub unsafe fn instruction<'a>(address: Address) -> &'a Instr {
    &line(address).instr
}

/// The block that an address is in, unless it is a stub.
pub unsafe fn code_of<'a>(mut address: Address) -> Option<&'a Code> {
    loop {
        if let Instr::End(code) = *instruction(address) {
            // SAFETY: `End` is null or points at the block that it closes, which is alive.
            return unsafe { code.as_ref() };
        }
        address = address.wrapping_add(1);
    }
}

/// The block and the site for going on at an instruction that the compiler gave a site.
pub unsafe fn site_of<'a>(address: Address) -> (&'a Code, &'a Site) {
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
