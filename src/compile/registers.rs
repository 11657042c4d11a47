//! Keeps track of where each variable's value is, and emits the code that moves it.
//!
//! A variable takes a register when it gets its value, if possible the one in which the next
//! call wants it. It is saved to the frame only if it is still needed after a call, and loaded
//! again only when it is used. Both places are given up at its last use.

use super::assembler::Assembler;
use super::ir::{Lowered, Operand, Position, Var};
use super::{Instr, LiveSlots, Reg, Site, Transfer, Transfers};

/// A register for results that nothing will read.
pub const SCRATCH: Reg = Reg::MAX;

/// Where the values are at one point of the code.
#[derive(Clone, Default)]
pub struct Places {
    registers: Vec<(Var, Reg)>,
    saved: Vec<Var>,
    pub has_frame: bool,
}

impl Places {
    /// What is left after backtracking.
    pub fn without_registers(&self) -> Places {
        Places { registers: Vec::new(), ..self.clone() }
    }
}

pub struct Registers<'a> {
    pub out: Assembler,
    pub places: Places,
    /// The step that is being compiled.
    pub position: Position,
    /// The positions of branches that cannot run after the current one, innermost last.
    pub skipped: Vec<(Position, Position)>,
    /// Registers below this hold the arguments for the next clause, and may not be written.
    pub locked: Reg,
    /// Whether the clause needed more registers or slots than there are.
    pub overflowed: bool,
    clause: &'a Lowered,
    slots: Vec<Option<u16>>,
    slot_count: u16,
    /// No call takes an argument in this register or a later one.
    first_spare: Reg,
    /// Registers that hold the current step's constants.
    borrowed: Vec<Reg>,
}

impl<'a> Registers<'a> {
    pub fn new(clause: &'a Lowered, out: Assembler) -> Self {
        let registers = (0..clause.inputs).map(|input| (input, input as Reg)).collect();
        let widest_call = clause.calls.iter().map(|(_, args)| args.len()).max().unwrap_or(0);
        Registers {
            out,
            places: Places { registers, ..Places::default() },
            position: 0,
            skipped: Vec::new(),
            locked: 0,
            overflowed: false,
            clause,
            slots: vec![None; clause.uses.len()],
            slot_count: 0,
            first_spare: widest_call.max(clause.inputs) as Reg,
            borrowed: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Assembler {
        self.out.set_frame_size(self.slot_count);
        self.out
    }

    /// The first step after `position` that uses the variable and can run after the current one.
    fn next_use(&self, var: Var, position: Position) -> Option<Position> {
        let uses = &self.clause.uses[var];
        let first_after = |position| uses.get(uses.partition_point(|&at| at <= position));
        let mut next = first_after(position);
        for &(start, end) in self.skipped.iter().rev() {
            if next.is_some_and(|&at| start < at && at <= end) {
                next = first_after(end);
            }
        }
        next.copied()
    }

    pub fn is_needed_later(&self, var: Var) -> bool {
        self.next_use(var, self.position).is_some()
    }

    fn next_call(&self) -> Option<&'a (Position, Vec<Operand>)> {
        let calls = &self.clause.calls;
        calls.get(calls.partition_point(|&(at, _)| at < self.position))
    }

    /// Frees the places of everything that no later step uses.
    pub fn release(&mut self) {
        let mut places = std::mem::take(&mut self.places);
        places.registers.retain(|&(var, _)| self.is_needed_later(var));
        places.saved.retain(|&var| self.is_needed_later(var));
        self.places = places;
        self.borrowed.clear();
    }

    pub fn register_of(&self, var: Var) -> Option<Reg> {
        self.places.registers.iter().find(|&&(other, _)| other == var).map(|&(_, reg)| reg)
    }

    pub fn has_value(&self, var: Var) -> bool {
        self.register_of(var).is_some() || self.places.saved.contains(&var)
    }

    fn occupied(&self) -> impl Iterator<Item = Reg> {
        self.places.registers.iter().map(|&(_, reg)| reg).chain(self.borrowed.iter().copied())
    }

    fn spare(&mut self) -> Reg {
        let mut taken: Vec<Reg> = self.occupied().filter(|&reg| reg >= self.first_spare).collect();
        taken.sort_unstable();
        let gap =
            taken.iter().zip(self.first_spare..SCRATCH).position(|(&reg, wanted)| reg != wanted);
        let spare = usize::from(self.first_spare) + gap.unwrap_or(taken.len());
        self.overflowed |= spare >= usize::from(SCRATCH);
        spare as Reg
    }

    /// Picks the register in which the variable is about to get its value.
    pub fn define(&mut self, var: Var) -> Reg {
        let next_call = self.next_call();
        let wanted =
            next_call.and_then(|(_, args)| args.iter().position(|&arg| arg == Operand::Var(var)));
        let is_free = |&reg: &Reg| reg >= self.locked && self.occupied().all(|other| other != reg);
        let reg = wanted.map(|reg| reg as Reg).filter(is_free).unwrap_or_else(|| self.spare());
        self.places.registers.push((var, reg));
        reg
    }

    /// A register for a value that only the current step uses.
    pub fn borrow(&mut self) -> Reg {
        let reg = self.spare();
        self.borrowed.push(reg);
        reg
    }

    /// Gets an operand into a register. A variable that has no value becomes a new unbound one.
    pub fn fetch(&mut self, operand: Operand) -> Reg {
        let to = match operand {
            Operand::Constant(_) => self.borrow(),
            Operand::Var(var) => match self.register_of(var) {
                Some(reg) => return reg,
                None => self.define(var),
            },
        };
        self.fill(to, operand);
        if matches!(operand, Operand::Var(var) if self.places.saved.contains(&var)) {
            self.load_ahead();
        }
        to
    }

    /// A `Load` has room for four values, so it also takes the three that are needed next.
    fn load_ahead(&mut self) {
        let until = self.next_call().map_or(Position::MAX, |&(at, _)| at);
        let waiting = self.places.saved.iter().filter(|&&var| self.register_of(var).is_none());
        let with_use =
            |&var: &Var| Some((self.next_use(var, self.position.saturating_sub(1))?, var));
        let mut soon: Vec<_> =
            waiting.take(64).filter_map(with_use).filter(|&(at, _)| at <= until).collect();
        soon.sort_unstable();
        for (_, var) in soon.into_iter().take(3) {
            let to = self.define(var);
            self.fill(to, Operand::Var(var));
        }
    }

    /// Puts an operand that is in no register into `to`.
    pub fn fill(&mut self, to: Reg, operand: Operand) {
        let instruction = match operand {
            Operand::Constant(value) => Instr::Constant { to, value },
            Operand::Var(var) if self.places.saved.contains(&var) => {
                Instr::Load(Transfers::one(to, !self.slot(var)))
            }
            Operand::Var(_) => {
                self.out.take_heap(1);
                Instr::NewVar { to, is_argument: false }
            }
        };
        self.out.emit(instruction);
    }

    fn slot(&mut self, var: Var) -> u16 {
        *self.slots[var].get_or_insert_with(|| {
            self.overflowed |= self.slot_count == u16::MAX;
            self.slot_count = self.slot_count.wrapping_add(1);
            self.slot_count.wrapping_sub(1)
        })
    }

    pub fn allocate_frame(&mut self) {
        if !std::mem::replace(&mut self.places.has_frame, true) {
            self.out.emit(Instr::Allocate { slots: 0, saves: Transfers::default() });
        }
    }

    fn save(&mut self, var: Var) {
        if !self.places.saved.contains(&var) {
            let (from, to) = (self.fetch(Operand::Var(var)), self.slot(var));
            self.out.emit(Instr::Save(Transfers::one(!to, from)));
            self.places.saved.push(var);
        }
    }

    /// Saves every value that is needed later, before something overwrites the registers.
    pub fn save_all(&mut self) {
        self.allocate_frame();
        for (var, _) in self.places.registers.clone() {
            if self.is_needed_later(var) {
                self.save(var);
            }
        }
    }

    pub fn forget_registers(&mut self) {
        self.places.registers.clear();
    }

    /// Gets each operand into its register, all as if at once. Other registers may be lost.
    pub fn arrange(&mut self, targets: &[(Reg, Operand)]) {
        let mut moves = Vec::new();
        let mut fills = Vec::new();
        for &(to, operand) in targets {
            match operand {
                Operand::Var(var) if let Some(from) = self.register_of(var) => {
                    moves.extend((from != to).then_some(Transfer { to, from }));
                }
                _ => fills.push((to, operand)),
            }
        }
        while !moves.is_empty() {
            let is_safe =
                |candidate: &Transfer| moves.iter().all(|other| other.from != candidate.to);
            if let Some(at) = moves.iter().position(is_safe) {
                let Transfer { to, from } = moves.remove(at);
                self.out.emit(Instr::Move(Transfers::one(to, from)));
                continue;
            }
            // The rest form cycles. Setting one value aside opens one.
            let from = moves[0].from;
            self.out.emit(Instr::Move(Transfers::one(SCRATCH, from)));
            moves
                .iter_mut()
                .filter(|other| other.from == from)
                .for_each(|other| other.from = SCRATCH);
        }
        // Loads go first, so that they merge.
        fills.sort_by_key(
            |&(_, operand)| !matches!(operand, Operand::Var(var) if self.has_value(var)),
        );
        self.forget_registers();
        for (to, operand) in fills {
            match operand {
                Operand::Var(var) if let Some(from) = self.register_of(var) => {
                    self.out.emit(Instr::Move(Transfers::one(to, from)));
                }
                Operand::Var(var) => {
                    self.fill(to, operand);
                    self.places.registers.push((var, to));
                }
                Operand::Constant(_) => self.fill(to, operand),
            }
        }
    }

    /// Puts the values where another branch left them, so that both can go on in the same code.
    pub fn conform(&mut self, other: &Places) {
        other.saved.iter().for_each(|&var| self.save(var));
        let targets: Vec<_> =
            other.registers.iter().map(|&(var, reg)| (reg, Operand::Var(var))).collect();
        self.arrange(&targets);
    }

    fn saved_slots(&self) -> impl Iterator<Item = u16> {
        self.places.saved.iter().filter_map(|&var| self.slots[var])
    }

    pub fn live_slots(&self) -> LiveSlots {
        let with_slot = |bits: u32, slot: u16| (slot < LiveSlots::BITS).then(|| bits | 1 << slot);
        self.saved_slots().try_fold(0, with_slot).map_or(LiveSlots::LISTED, LiveSlots)
    }

    /// Records where everything is at the next instruction.
    pub fn add_site(&mut self, site: Site) {
        let mut out = std::mem::take(&mut self.out);
        out.add_site(site, self.occupied(), self.saved_slots());
        self.out = out;
    }
}
