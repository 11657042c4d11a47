//! Work on numbers so large that it must be possible to stop it.

use crate::engine::Machine;
use crate::term::{ErrorKind, Result};

/// Work on a number of more bits than this takes long.
pub const SLOW_BITS: usize = 1 << 20;

/// Does work on a number of so many bits, in a way that Ctrl-C and a time limit can stop.
pub fn stoppably<T: Send + 'static>(
    machine: &Machine,
    bits: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    if bits < SLOW_BITS {
        return Ok(work());
    }
    machine.alarm.unless_rung(work).ok_or_else(|| ErrorKind::Interrupt.into())
}
