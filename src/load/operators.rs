//! Operators that a module declares for itself, which end with its file.

use crate::engine::Machine;
use crate::term::{Atom, Cell, Result};

/// `op/3`, as called in `module`. It outlasts each file being loaded that is another module's.
pub fn declare(
    machine: &mut Machine,
    module: Atom,
    [priority, kind, names]: [Cell; 3],
) -> Result<()> {
    let heap = &mut machine.heap;
    let (module, names) = heap.strip_module(module, names);
    machine.syntax.operators.declare(heap, priority, kind, names)?;
    if machine.database.module(module).is_library && module != Atom::SYSTEM {
        return Ok(());
    }
    let module = machine.database.module(module).parent.unwrap_or(module);
    let loads = machine.parts.loader().loads.open.iter_mut().rev();
    let others = loads.take_while(|load| load.module != module || load.outer_operators.is_none());
    others
        .filter_map(|load| load.outer_operators.as_mut())
        .try_for_each(|operators| operators.declare(heap, priority, kind, names))
}
