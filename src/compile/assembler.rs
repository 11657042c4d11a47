//! Collects a clause's instructions, merging neighbours that can share one, and its sites.

use super::{Code, HEAP_MARGIN, Instr, Site, Transfers};

#[derive(Default)]
pub struct Assembler {
    pub code: Code,
    pub instructions: Vec<Instr>,
    /// Something jumps to the instruction at this offset, so it may not join the one before.
    label: usize,
    /// The heap cells that all branches together could take.
    heap_needed: usize,
    /// Whether to check for heap room before each instruction that takes some.
    reserves: bool,
}

impl Assembler {
    pub fn with_reserves() -> Assembler {
        Assembler { reserves: true, ..Assembler::default() }
    }

    /// Whether the clause could overrun the heap's margin, and must be assembled with reserves.
    /// A clause returns into its caller without a check, so each may use half.
    pub fn needs_reserves(&self) -> bool {
        !self.reserves && self.heap_needed > HEAP_MARGIN / 2
    }

    /// Announces that the next instructions take heap cells.
    pub fn take_heap(&mut self, cells: usize) {
        self.heap_needed += cells;
        if self.reserves {
            self.emit(Instr::Reserve);
        }
    }

    pub fn offset(&self) -> usize {
        self.instructions.len()
    }

    pub fn emit(&mut self, instruction: Instr) {
        let may_merge = self.offset() > self.label;
        let previous = self.instructions.last_mut().filter(|_| may_merge);
        if !previous.is_some_and(|previous| merge(previous, &instruction)) {
            self.instructions.push(instruction);
        }
    }

    /// Describes the next instruction. The range fields of `site` are filled in here.
    pub fn add_site(
        &mut self,
        mut site: Site,
        registers: impl Iterator<Item = u16>,
        slots: impl Iterator<Item = u16>,
    ) {
        self.label = self.offset();
        let numbers = &mut self.code.numbers;
        let start = numbers.len() as u32;
        numbers.extend(registers);
        let middle = numbers.len() as u32;
        numbers.extend(slots);
        (site.offset, site.registers, site.slots) =
            (self.label as u32, start..middle, middle..numbers.len() as u32);
        self.code.sites.push(site);
    }

    /// Makes the jump at `offset` lead to the next instruction.
    pub fn land(&mut self, offset: usize) {
        self.label = self.offset();
        if let Instr::Jump { offset: distance }
        | Instr::TryCondition { otherwise: distance }
        | Instr::Either { otherwise: distance, .. }
        | Instr::Compare { otherwise: distance, .. }
        | Instr::CompareConstant { otherwise: distance, .. }
        | Instr::OpenPair { otherwise: distance, .. }
        | Instr::Identical { otherwise: distance, .. }
        | Instr::Order { otherwise: distance, .. }
        | Instr::Type { otherwise: distance, .. } = &mut self.instructions[offset]
        {
            *distance = (self.label - offset) as u32;
        }
    }

    /// Sets the size of the frame, which is known only at the end.
    pub fn set_frame_size(&mut self, size: u16) {
        for instruction in &mut self.instructions {
            if let Instr::Allocate { slots, .. } = instruction {
                *slots = size;
            }
        }
    }
}

/// Lets `previous` do the work of `next` as well, if it has room for that.
fn merge(previous: &mut Instr, next: &Instr) -> bool {
    let (Transfers { count, list }, next) = match (previous, next) {
        (Instr::Move(earlier), Instr::Move(next))
        | (Instr::Load(earlier), Instr::Load(next))
        | (Instr::Save(earlier), Instr::Save(next)) => (earlier, next),
        (Instr::Allocate { saves, .. }, Instr::Save(next)) if next.list[0].to == !saves.count => {
            (saves, next)
        }
        _ => return false,
    };
    let Some(free) = list.get_mut(usize::from(*count)) else { return false };
    (*free, *count) = (next.list[0], *count + 1);
    true
}
