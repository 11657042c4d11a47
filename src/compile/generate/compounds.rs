//! The instructions that build a compound term, or take one apart.

use super::Generator;
use crate::compile::ir::{Operand, Var};
use crate::compile::registers::SCRATCH;
use crate::compile::{Instr, Reg, WIDTH};
use crate::term::{Cell, Functor};

impl Generator<'_> {
    /// Fetches the arguments that have a value, and gives a bit for each of them.
    fn fetch_known(&mut self, args: &[Operand]) -> ([Reg; WIDTH], u8) {
        let (mut registers, mut known) = ([SCRATCH; WIDTH], 0);
        for (position, &arg) in args.iter().enumerate() {
            if self.new_var(arg).is_none() {
                registers[position] = self.registers.fetch(arg);
                known |= 1 << position;
            }
        }
        (registers, known)
    }

    pub(super) fn build(&mut self, to: Var, functor: Functor, args: &[Operand]) {
        if args.len() > WIDTH {
            return self.build_wide(to, functor, args);
        }
        let (mut registers, mut known) = self.fetch_known(args);
        self.registers.out.take_heap(1 + args.len());
        for (position, &arg) in args.iter().enumerate() {
            if let Some(var) = self.new_var(arg) {
                registers[position] = self.registers.define(var);
            } else if known >> position & 1 == 0 {
                // An earlier argument has just made this variable.
                registers[position] = self.registers.fetch(arg);
                known |= 1 << position;
            }
        }
        self.registers.release();
        let to = self.registers.define(to);
        self.emit(Instr::Build { to, header: Cell::header(functor), known, args: registers });
    }

    fn build_wide(&mut self, to: Var, functor: Functor, args: &[Operand]) {
        self.registers.out.take_heap(1 + args.len());
        let to = self.registers.define(to);
        self.emit(Instr::BuildWide { to, header: Cell::header(functor) });
        // Fetching a value takes no heap, so nothing comes between the arguments.
        for &arg in args {
            let instruction = match self.new_var(arg) {
                Some(var) => Instr::NewVar { to: self.registers.define(var), is_argument: true },
                None => Instr::Push { reg: self.registers.fetch(arg) },
            };
            self.emit(instruction);
        }
    }

    pub(super) fn take_apart(&mut self, var: Var, functor: Functor, args: &[Operand]) {
        let reg = self.registers.fetch(Operand::Var(var));
        if args.len() > WIDTH {
            return self.take_wide_apart(reg, functor, args);
        }
        let (mut registers, known) = self.fetch_known(args);
        self.registers.out.take_heap(1 + args.len());
        // The instruction reads all its registers before it writes any.
        self.registers.release();
        let mut repeats = Vec::new();
        for (position, &arg) in args.iter().enumerate().filter(|(at, _)| known >> at & 1 == 0) {
            registers[position] = match self.new_var(arg) {
                Some(var) if self.is_wanted(var, &args[position + 1..]) => {
                    self.registers.define(var)
                }
                Some(_) => SCRATCH,
                None => {
                    let copy = self.registers.borrow();
                    repeats.push((copy, arg));
                    copy
                }
            };
        }
        self.emit(Instr::Match { reg, header: Cell::header(functor), known, args: registers });
        repeats.into_iter().for_each(|(copy, arg)| self.unify(copy, arg));
    }

    pub(super) fn open_pair(&mut self, var: Var, parts: [Operand; 2]) {
        let reg = self.registers.fetch(Operand::Var(var));
        self.add_site();
        self.registers.release();
        let [head, tail] = parts.map(|part| match self.new_var(part) {
            Some(var) if self.registers.is_needed_later(var) => self.registers.define(var),
            _ => SCRATCH,
        });
        if let Some(jumps) = &mut self.jumps {
            jumps.push(self.registers.out.offset());
        }
        self.emit(Instr::OpenPair { reg, head, tail, otherwise: 0 });
    }

    fn take_wide_apart(&mut self, reg: Reg, functor: Functor, args: &[Operand]) {
        self.registers.out.take_heap(1 + args.len());
        let (from, part) = (self.registers.borrow(), self.registers.borrow());
        self.emit(Instr::MatchWide { reg, header: Cell::header(functor), to: from });
        for (position, &arg) in args.iter().enumerate() {
            let offset = position as u32 + 1;
            // The only step with more arguments than this lists each variable once.
            let later = if args.len() <= 1024 { &args[position + 1..] } else { &[] };
            match self.new_var(arg) {
                Some(var) if self.is_wanted(var, later) => {
                    let to = self.registers.define(var);
                    self.emit(Instr::Peek { to, from, offset });
                }
                Some(_) => {}
                None => {
                    self.emit(Instr::Peek { to: part, from, offset });
                    self.unify(part, arg);
                }
            }
        }
    }

    fn is_wanted(&self, var: Var, later_args: &[Operand]) -> bool {
        self.registers.is_needed_later(var) || later_args.contains(&Operand::Var(var))
    }
}
