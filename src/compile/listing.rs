//! Compiled code as text, for `vm_list/1`.
//!
//! `r0` is a register and `s0` a slot of the frame. Among the arguments of a compound, `?r3` is a
//! register that gets its value from the instruction.

use std::rc::Rc;

use super::{
    Branching, BuiltinId, Code, Found, Instr, Key, PredicateId, Reg, Selection, Transfers,
};
use crate::term::{Cell, Functor, Record, Tag};

/// What a listing must be told, to give things their names.
pub struct Listing<'a> {
    pub atomic: &'a dyn Fn(Cell) -> String,
    pub record: &'a dyn Fn(&Record) -> String,
    pub predicate: &'a dyn Fn(PredicateId) -> String,
    pub builtin: &'a dyn Fn(BuiltinId) -> String,
}

fn transfers(all: &Transfers, from_slots: bool, to_slots: bool) -> String {
    let place = |at: u16, is_slot| if is_slot { format!("s{}", !at) } else { format!("r{at}") };
    let each = all.list[..all.count.into()].iter();
    let each =
        each.map(|it| format!("{} := {}", place(it.to, to_slots), place(it.from, from_slots)));
    Vec::from_iter(each).join(", ")
}

fn comparison(accept: u8) -> &'static str {
    ["never", "<", "=:=", "=<", ">", "=\\=", ">=", "always"][usize::from(accept & 7)]
}

impl Listing<'_> {
    fn compound(&self, functor: Functor, args: impl Iterator<Item = String>) -> String {
        match &Vec::from_iter(args.take(functor.arity as usize))[..] {
            [head, tail] if functor == Functor::PAIR => format!("[{head}|{tail}]"),
            args => format!("{}({})", (self.atomic)(functor.name.into()), args.join(", ")),
        }
    }

    fn pattern(&self, header: Cell, known: u8, args: &[Reg]) -> String {
        let arg = |(at, reg)| format!("{}r{reg}", if known >> at & 1 == 1 { "" } else { "?" });
        self.compound(header.functor(), args.iter().enumerate().map(arg))
    }

    fn indicator(&self, header: Cell) -> String {
        format!("{}/{}", (self.atomic)(header.functor().name.into()), header.functor().arity)
    }

    fn operands(&self, code: &Code, number: usize) -> String {
        let atomic = self.atomic;
        let or = |&otherwise: &u32| match otherwise {
            0 => String::new(),
            _ => format!(", else to {}", number + otherwise as usize),
        };
        match &code.lines()[number].instr {
            Instr::Move(all) => transfers(all, false, false),
            Instr::Load(all) => transfers(all, true, false),
            Instr::Save(all) => transfers(all, false, true),
            Instr::Allocate { slots, saves } if saves.count == 0 => slots.to_string(),
            Instr::Allocate { slots, saves } => {
                format!("{slots}, {}", transfers(saves, false, true))
            }
            Instr::Constant { to, value } => format!("r{to} := {}", atomic(*value)),
            Instr::Unify { a, b } => format!("r{a} = r{b}"),
            Instr::UnifyConstant { reg, value } => format!("r{reg} = {}", atomic(*value)),
            Instr::Match { reg, header, known, args } => {
                format!("r{reg} = {}", self.pattern(*header, *known, args))
            }
            Instr::OpenPair { reg, head, tail, otherwise } => {
                format!("[r{head}|r{tail}] := r{reg}{}", or(otherwise))
            }
            Instr::Build { to, header, known, args } => {
                format!("r{to} := {}", self.pattern(*header, *known, args))
            }
            Instr::MatchWide { reg, header, to } => {
                format!("r{to} := r{reg} as {}", self.indicator(*header))
            }
            Instr::BuildWide { to, header } => format!("r{to} := {}", self.indicator(*header)),
            Instr::Peek { to, from, offset } => format!("r{to} := cell {offset} of r{from}"),
            Instr::Float { to, value } => format!("r{to} := {value:?}"),
            Instr::Paste { to, record } => {
                let own = code.records.iter().find(|own| Rc::as_ptr(own) == *record);
                format!("r{to} := {}", own.map(|own| (self.record)(own)).unwrap_or_default())
            }
            Instr::Evaluate { to, from } => format!("r{to} := r{from}"),
            Instr::Apply { to, a, is_unary: true, function, .. } => {
                format!("r{to} := {}(r{a})", function.name())
            }
            Instr::Apply { to, a, b, function, .. } => {
                format!("r{to} := r{a} {} r{b}", function.name())
            }
            Instr::ApplyConstant { to, a, b, function, .. } => {
                format!("r{to} := r{a} {} {}", function.name(), atomic(*b))
            }
            Instr::Compare { a, b, accept, otherwise } => {
                format!("r{a} {} r{b}{}", comparison(*accept), or(otherwise))
            }
            Instr::CompareConstant { a, b, accept, otherwise } => {
                format!("r{a} {} {}{}", comparison(*accept), atomic(*b), or(otherwise))
            }
            Instr::Order { a, b, accept, otherwise } => {
                format!("r{a} @{} r{b}{}", comparison(*accept), or(otherwise))
            }
            Instr::Identical { a, b, wanted, otherwise } => {
                format!("r{a} {} r{b}{}", if *wanted { "==" } else { "\\==" }, or(otherwise))
            }
            Instr::Type { reg, test, otherwise } => {
                format!("{test:?}(r{reg}){}", or(otherwise)).to_lowercase()
            }
            Instr::Builtin { id, arity, args, .. } => {
                let args = args[..usize::from(*arity)].iter().map(|reg| format!(", r{reg}"));
                (self.builtin)(*id) + &String::from_iter(args)
            }
            Instr::Call { predicate, .. }
            | Instr::Execute { predicate, .. }
            | Instr::Depart { predicate, .. } => (self.predicate)(*predicate),
            Instr::Jump { offset } => format!("to {}", number + *offset as usize),
            Instr::TryCondition { otherwise } | Instr::Either { otherwise, .. } => {
                or(otherwise).trim_start_matches(", ").to_owned()
            }
            Instr::Neck { arity } => arity.to_string(),
            Instr::NewVar { to: reg, .. }
            | Instr::Push { reg }
            | Instr::Mark { to: reg }
            | Instr::Cut { level: reg }
            | Instr::SoftCut { level: reg }
            | Instr::Switch { reg, .. } => format!("r{reg}"),
            Instr::SwitchOnOrder { a, b, .. } => format!("r{a}, r{b}"),
            _ => String::new(),
        }
    }

    /// A numbered line for each instruction.
    pub fn of_code(&self, code: &Code) -> String {
        let is_run = |instr: &&Instr| !matches!(instr, Instr::End(_) | Instr::Unbuilt(_));
        let line = |(number, instr): (usize, &Instr)| {
            let name = String::from_iter(
                format!("{instr:?}").chars().take_while(char::is_ascii_alphabetic),
            );
            format!("{number:>5}  {name:<16}{}", self.operands(code, number)).trim_end().to_owned()
                + "\n"
        };
        code.lines()
            .iter()
            .map(|line| &line.instr)
            .take_while(is_run)
            .enumerate()
            .map(line)
            .collect()
    }

    fn outcome(&self, found: Found) -> String {
        let blanks = |functor| self.compound(functor, std::iter::repeat_n("_".to_owned(), 100));
        match found {
            Found::Key(None) => "unbound".to_owned(),
            Found::Key(Some(Branching::OTHERS)) | Found::Order(None) => "other".to_owned(),
            Found::Key(Some(Key::PAIR)) => blanks(Functor::PAIR),
            Found::Key(Some(Key(key))) if key.tag() == Tag::Header => blanks(key.functor()),
            Found::Key(Some(Key(key))) if key.is_immediate() => (self.atomic)(key),
            Found::Key(_) => "a float, a big number or a string".to_owned(),
            Found::Order(Some(order)) => format!("{order:?}").to_lowercase(),
        }
    }

    /// A predicate's first switch, with the clauses that each branch leaves. Nothing if it has none.
    pub fn of_selection(&self, selection: &Selection) -> String {
        let Some((code, branches)) = selection.first_switch() else { return String::new() };
        let branch = |(found, clauses): (Found, Vec<usize>)| {
            let numbers = Vec::from_iter(clauses.iter().map(|number| (number + 1).to_string()));
            let words = ["no clause", "clause ", "clauses "][clauses.len().min(2)];
            format!("{:9}{:<13} {words}{}\n", "", self.outcome(found), numbers.join(", "))
        };
        self.of_code(code) + &String::from_iter(branches.into_iter().map(branch))
    }
}
