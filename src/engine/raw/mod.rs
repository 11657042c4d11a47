//! Reading and writing the machine's memories without checks.
//!
//! # Safety
//!
//! Every `unsafe fn` of the engine asks the same of its caller: that what it is given keeps to
//! these rules, and that a [`Hot`](hot::Hot) is current.
//!
//! 1. Every cell that the machine can reach points below the heap's top. Backtracking keeps
//!    that true through the trail, and the collector by renumbering every live cell.
//! 2. Code reads only the registers and slots that it has written. The compiler sees to that.
//! 3. The heap has [`HEAP_MARGIN`](crate::compile::HEAP_MARGIN) spare cells after each check
//!    for room, and no code takes more before the next.
//! 4. An address is that of a line of code. Code is freed only by the collector, once nothing on
//!    the stacks points into it.
//! 5. A level is the end of a choice point that is on the stack, and a frame the end of a frame.
//!
//! The engine's `pub` functions take no address, and check the levels and cells that they are
//! given. The rest of Hornbook reads and writes the heap with checks. What no type shows is which
//! heap a cell belongs to, so a built-in must store no cell of a record, and keep none for a later
//! call. Debug builds check every access, and the tests call each built-in in them.

pub mod hot;
pub mod lines;
pub mod stack;
