//! A block of instructions, with the tables that the slow paths consult.

use std::cell::Cell as Shared;
use std::ops::Range;
use std::rc::Rc;

use super::{Instr, Linker, Origin, Reg};
use crate::term::{Atom, AtomMarks, Functor, Record};

/// An instruction, and the engine's function that carries it out.
#[derive(Debug)]
#[repr(C)]
pub struct Line {
    pub handler: Shared<*const ()>,
    pub instr: Instr,
}

/// Compiled code. It never moves, so the engine may point into it while it is alive.
#[derive(Default)]
pub struct Code {
    lines: Vec<Line>,
    /// In the order of their offsets.
    pub(super) sites: Vec<Site>,
    /// The register and slot numbers that the sites list.
    pub(super) numbers: Vec<u16>,
    /// What the `Paste` instructions point at.
    pub(super) records: Vec<Rc<Record>>,
    /// The module and the head of the clause that this was compiled from.
    pub predicate: Option<(Atom, Functor)>,
    pub origin: Option<Rc<Origin>>,
}

/// What the engine must know to stop at an instruction: to raise an error there, to collect
/// garbage, or to run a woken goal and come back.
#[derive(Clone, Debug)]
pub struct Site {
    pub(super) offset: u32,
    pub(super) registers: Range<u32>,
    pub(super) slots: Range<u32>,
    /// Where the goal is in the clause's record, which [`Origin`] maps to the source.
    pub goal: u32,
    /// The name and arity of that goal.
    pub culprit: Functor,
    pub has_frame: bool,
    pub guard: Guard,
}

/// The guard that an instruction is inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    None,
    /// The head and leading tests of a clause.
    Clause,
    /// The condition of an if-then-else.
    Condition,
}

impl Code {
    /// A block that was not compiled from a clause.
    pub fn of(instructions: Vec<Instr>, linker: &dyn Linker) -> Rc<Code> {
        Code::default().seal(instructions, linker)
    }

    pub(super) fn seal(mut self, instructions: Vec<Instr>, linker: &dyn Linker) -> Rc<Code> {
        let code = Rc::new_cyclic(|own| {
            let line = |instr| Line { handler: std::ptr::null::<()>().into(), instr };
            self.lines =
                instructions.into_iter().chain([Instr::End(own.as_ptr())]).map(line).collect();
            self.sites.shrink_to_fit();
            self
        });
        linker.make_runnable(&code.lines);
        code
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn start(&self) -> *const Line {
        self.lines.as_ptr()
    }

    pub fn addresses(&self) -> Range<*const Line> {
        self.lines.as_ptr_range()
    }

    pub fn bytes(&self) -> usize {
        let records: usize = self.records.iter().map(|record| size_of_val(record.cells())).sum();
        size_of::<Code>() + size_of_val(&self.lines[..]) + size_of_val(&self.sites[..]) + records
    }

    /// The sites of an instruction in this block. One that starts a branch may have two: the
    /// first is for arriving at the branch, and the last is the instruction's own.
    pub fn sites(&self, instruction: *const Line) -> &[Site] {
        let offset = ((instruction.addr() - self.start().addr()) / size_of::<Line>()) as u32;
        let from = &self.sites[self.sites.partition_point(|site| site.offset < offset)..];
        &from[..from.partition_point(|site| site.offset == offset)]
    }

    pub fn live_registers(&self, site: &Site) -> &[Reg] {
        &self.numbers[site.registers.start as usize..site.registers.end as usize]
    }

    pub fn live_slots(&self, site: &Site) -> &[u16] {
        &self.numbers[site.slots.start as usize..site.slots.end as usize]
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.records.iter().for_each(|record| marks.mark_cells(record.cells()));
        for line in &self.lines {
            if let Instr::Constant { value: cell, .. }
            | Instr::UnifyConstant { value: cell, .. }
            | Instr::Match { header: cell, .. }
            | Instr::MatchWide { header: cell, .. }
            | Instr::Build { header: cell, .. }
            | Instr::BuildWide { header: cell, .. } = &line.instr
            {
                marks.mark_cells(&[*cell]);
            }
        }
    }
}
