//! What each instruction does, and which handler each line of code gets.
//!
//! An instruction may have several steps, each for one shape of its operands: loading two values is
//! `Load<2>`, which has no loop. [`fusion`] joins steps that often follow each other.

/// Names the operands of the instruction that a step is carrying out.
macro_rules! operands {
    ($cpu:ident, $pattern:pat) => {
        let $pattern = $cpu.instruction() else {
            debug_assert!(false, "a step has the wrong instruction");
            // SAFETY: `kind_of` gives a step only to the instructions that it is written for.
            unsafe { std::hint::unreachable_unchecked() }
        };
    };
}

/// Defines the step of an instruction that has only one, under the instruction's name.
macro_rules! step {
    ($name:ident { $($operand:ident),* }, |$cpu:ident| $body:expr) => {
        pub struct $name;

        impl Step for $name {
            #[inline(always)]
            unsafe fn run<const QUICK: bool>($cpu: &mut Cpu<QUICK>) -> Flow<Address> {
                operands!($cpu, Instr::$name { $($operand,)* .. });
                $body
            }
        }
    };
}

/// A loop over an instruction's arguments, written out so that each has branches of its own.
macro_rules! unrolled {
    ($at:ident < $count:ident, $body:block) => {
        unrolled!($at < $count, $body, 0 1 2 3 4 5)
    };
    ($at:ident < $count:ident, $body:block, $($position:literal)*) => {
        $(if const { $count > $position } {
            let $at = $position;
            $body
        })*
    };
}

mod builtins;
mod computing;
mod control;
mod data;
mod fusion;
mod generators;
#[cfg(test)]
pub mod sampling;

pub use control::{CallGoal, Fail, Proceed, Retry};
pub use control::{FirstClause, NextClause, Rare, row, row_for_key};
pub use fusion::choose_handlers;

use super::run::{Handler, alone};
use super::{Address, lines};
use crate::arithmetic::Operator;
use crate::compile::{Instr, Reg, Shortcut, TypeTest};
use crate::term::{Cell, Functor};
use builtins::*;
use computing::*;
use control::*;
use data::*;
use generators::Member;
pub use generators::{NextInteger, member_code};

/// Lists every step. `Kind` has a value for each, and the name is also its type.
macro_rules! kinds {
    ($($name:ident $(= $step:ty)?),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind { $($name),* }

        $($(type $name = $step;)?)*

        /// The handler that carries out one step and no more.
        fn handler_for(kind: Kind) -> Handler {
            match kind { $(Kind::$name => alone::<$name>()),* }
        }
    };
}

const LONGEST_RUN: usize = 6;

const PAIR: bool = true;
const STRUCT: bool = false;

kinds! {
    Move1 = Move<1>, Move2 = Move<2>, Move3 = Move<3>, Move4 = Move<4>,
    Load1 = Load<1>, Load2 = Load<2>, Load3 = Load<3>, Load4 = Load<4>,
    Save1 = Save<1>, Save2 = Save<2>, Save3 = Save<3>, Save4 = Save<4>,
    Allocate0 = Allocate<0>, Allocate1 = Allocate<1>, Allocate2 = Allocate<2>,
    Allocate3 = Allocate<3>, Allocate4 = Allocate<4>,

    MatchPair = Match<PAIR, 2, 0>, MatchHead = Match<PAIR, 2, 1>,
    MatchTail = Match<PAIR, 2, 2>, MatchBoth = Match<PAIR, 2, 3>,
    Open1 = Match<STRUCT, 1, 0>, Open2 = Match<STRUCT, 2, 0>, Open3 = Match<STRUCT, 3, 0>,
    Match0 = Match<STRUCT, 0, 0>, Match1 = Match<STRUCT, 1, 1>, Match2 = Match<STRUCT, 2, 3>,
    MatchFirst = Match<STRUCT, 2, 1>, MatchSecond = Match<STRUCT, 2, 2>, Open4 = Match<STRUCT, 4, 0>,
    Match3 = Match<STRUCT, 3, ANY>, Match4 = Match<STRUCT, 4, ANY>,
    Match5 = Match<STRUCT, 5, ANY>, Match6 = Match<STRUCT, 6, ANY>,
    Cons = Build<PAIR, 2, 3>, BuildPair = Build<PAIR, 2, ANY>,
    Build0 = Build<STRUCT, 0, 0>, Build1 = Build<STRUCT, 1, ANY>, Build2 = Build<STRUCT, 2, ANY>,
    Build3 = Build<STRUCT, 3, ANY>, Build4 = Build<STRUCT, 4, ANY>,
    Build5 = Build<STRUCT, 5, ANY>, Build6 = Build<STRUCT, 6, ANY>,
    Wrap1 = Build<STRUCT, 1, 1>, Wrap2 = Build<STRUCT, 2, 3>, Wrap3 = Build<STRUCT, 3, 7>,
    Constant, Unify, UnifyConstant, OpenPair, MatchWide, Peek, NewVar, BuildWide, Push, Paste,

    Add = Apply<{ Operator::Add as u8 }>,
    Subtract = Apply<{ Operator::Subtract as u8 }>,
    Multiply = Apply<{ Operator::Multiply as u8 }>,
    Divide = Apply<{ Operator::Divide as u8 }>,
    Modulo = Apply<{ Operator::Modulo as u8 }>,
    Absolute = Apply<{ Operator::Absolute as u8 }>,
    ApplyAny = Apply<ANY_OPERATOR>,
    Increase = ApplyConstant<{ Operator::Add as u8 }>,
    Decrease = ApplyConstant<{ Operator::Subtract as u8 }>,
    Scale = ApplyConstant<{ Operator::Multiply as u8 }>,
    Less = Comparison<false, 0b0001>, LessConstant = Comparison<true, 0b0001>,
    AtMost = Comparison<false, 0b0011>, AtMostConstant = Comparison<true, 0b0011>,
    Equal = Comparison<false, 0b0010>, EqualConstant = Comparison<true, 0b0010>,
    Unequal = Comparison<false, 0b1101>, UnequalConstant = Comparison<true, 0b1101>,
    Greater = Comparison<false, 0b0100>, GreaterConstant = Comparison<true, 0b0100>,
    AtLeast = Comparison<false, 0b0110>, AtLeastConstant = Comparison<true, 0b0110>,
    Same = IsIdentical<true>, Different = IsIdentical<false>,
    IsVar = HasType<{ TypeTest::Var as u8 }>,
    IsNonvar = HasType<{ TypeTest::Nonvar as u8 }>,
    IsAtom = HasType<{ TypeTest::Atom as u8 }>,
    IsNumber = HasType<{ TypeTest::Number as u8 }>,
    IsAtomic = HasType<{ TypeTest::Atomic as u8 }>,
    IsCompound = HasType<{ TypeTest::Compound as u8 }>,
    IsCallable = HasType<{ TypeTest::Callable as u8 }>,
    IsInteger = HasType<{ TypeTest::Integer as u8 }>,
    IsFloat = HasType<{ TypeTest::Float as u8 }>,
    Evaluate, Float, Order, Arg, Nth, CompareTerms, FunctorOf, Univ, NewArg, NewOrder, NewFunctor,
    Builtin0 = Builtin<0>, Builtin1 = Builtin<1>, Builtin2 = Builtin<2>, Builtin3 = Builtin<3>,
    Builtin4 = Builtin<4>, Builtin5 = Builtin<5>, Builtin6 = Builtin<6>,

    TryFirst = TryClause<true>, TryNext = TryClause<false>,
    Call, Execute, Depart, Proceed, Return, Jump, Enter, Switch, SwitchOnOrder,
    SwitchOnList = ExpectList<false>, OpenList = ExpectList<true>,
    FirstMember = Member<true>, NextMember = Member<false>,
    TryCondition, Commit, Neck, Either, Mark, Cut, Fail,
    Call1 = CallGoal<0>, Call2 = CallGoal<1>, Call3 = CallGoal<2>, Call4 = CallGoal<3>,
    Call5 = CallGoal<4>, Control, ReadClause, Retry, FirstClause, NextClause, Qualify, Rare,
}

unsafe fn is_built(branch: Address) -> bool {
    !branch.is_null() && !matches!(lines::instruction(branch), Instr::Unbuilt(_))
}

/// Whether a branch starts by putting both parts of the pair in a register into others.
unsafe fn only_opens(branch: Address, list: Reg) -> bool {
    is_built(branch)
        && matches!(*lines::instruction(branch), Instr::Match { reg, header, known: 0, .. }
            if reg == list && header.functor() == Functor::PAIR)
}

/// The step for a line that makes a variable only to hold a short cut's result, and how many lines
/// it stands for.
unsafe fn with_results(at: Address) -> Option<(Kind, usize)> {
    let ahead = |distance| lines::instruction(at.wrapping_add(distance));
    let &Instr::NewVar { to: first, is_argument: false } = ahead(0) else { return None };
    let (second, builtin) = match *ahead(1) {
        Instr::NewVar { to, is_argument: false } => (Some(to), ahead(2)),
        _ => (None, ahead(1)),
    };
    let &Instr::Builtin { shortcut, args: [a, b, c, ..], .. } = builtin else { return None };
    match shortcut.filter(|_| a != b && b != c && a != c)? {
        Shortcut::Arg if (first, second) == (c, None) => Some((Kind::NewArg, 2)),
        Shortcut::Compare if (first, second) == (a, None) => Some((Kind::NewOrder, 2)),
        Shortcut::Functor if (first, second) == (b, Some(c)) => Some((Kind::NewFunctor, 3)),
        _ => None,
    }
}

/// The steps that usually follow each other from a line on, and how many they are.
unsafe fn steps_from(line: Address) -> ([Kind; LONGEST_RUN], usize) {
    let (mut kinds, mut length) = ([Kind::Rare; LONGEST_RUN], 0);
    for at in std::iter::successors(Some(line), |&at| successor(at)).take(LONGEST_RUN) {
        kinds[length] = with_results(at).map_or_else(|| kind_of(lines::instruction(at)), |it| it.0);
        length += 1;
    }
    (kinds, length)
}

/// The line that a line's step usually gives, if that never changes.
unsafe fn successor(at: Address) -> Option<Address> {
    match lines::instruction(at) {
        _ if let Some((_, lines)) = with_results(at) => Some(at.wrapping_add(lines)),
        Instr::TryClause { clause, .. } => Some(*clause),
        Instr::Switch { reg, pair, .. } if only_opens(pair.get(), *reg) => {
            Some(pair.get().wrapping_add(1))
        }
        Instr::Switch { pair, .. } => Some(pair.get()).filter(|&pair| is_built(pair)),
        Instr::Call { .. }
        | Instr::Execute { .. }
        | Instr::Depart { .. }
        | Instr::CallGoal { .. }
        | Instr::Enter { .. }
        | Instr::Proceed
        | Instr::Return
        | Instr::Jump { .. }
        | Instr::SwitchOnOrder { .. }
        | Instr::Fail
        | Instr::End(_) => None,
        _ => Some(at.wrapping_add(1)),
    }
}

/// The step for an instruction.
unsafe fn kind_of(instruction: &Instr) -> Kind {
    use Kind::*;
    let is_pair = |header: &Cell| header.functor() == Functor::PAIR;
    let arity = |header: &Cell| header.functor().arity as usize;
    let by_accept =
        |accept: &u8, [less, at_most, equal, unequal, greater, at_least]: [Kind; 6]| match accept {
            0b0001 => less,
            0b0011 => at_most,
            0b0010 => equal,
            0b0100 => greater,
            0b0110 => at_least,
            _ => unequal,
        };
    match instruction {
        Instr::Move(all) => [Move1, Move2, Move3, Move4][usize::from(all.count) - 1],
        Instr::Load(all) => [Load1, Load2, Load3, Load4][usize::from(all.count) - 1],
        Instr::Save(all) => [Save1, Save2, Save3, Save4][usize::from(all.count) - 1],
        Instr::Allocate { saves, .. } => {
            [Allocate0, Allocate1, Allocate2, Allocate3, Allocate4][usize::from(saves.count)]
        }
        Instr::Match { header, known, .. } if is_pair(header) => {
            [MatchPair, MatchHead, MatchTail, MatchBoth][usize::from(*known)]
        }
        Instr::Match { header, known: 0, .. } if arity(header) <= 4 => {
            [Match0, Open1, Open2, Open3, Open4][arity(header)]
        }
        Instr::Match { header, known: 1, .. } if arity(header) == 2 => MatchFirst,
        Instr::Match { header, known: 2, .. } if arity(header) == 2 => MatchSecond,
        Instr::Match { header, .. } => {
            [Match0, Match1, Match2, Match3, Match4, Match5, Match6][arity(header)]
        }
        Instr::Build { header, known: 3, .. } if is_pair(header) => Cons,
        Instr::Build { header, .. } if is_pair(header) => BuildPair,
        Instr::Build { header, known, .. }
            if matches!((arity(header), known), (1, 1) | (2, 3) | (3, 7)) =>
        {
            [Wrap1, Wrap2, Wrap3][arity(header) - 1]
        }
        Instr::Build { header, .. } => {
            [Build0, Build1, Build2, Build3, Build4, Build5, Build6][arity(header)]
        }
        Instr::Apply { operator, .. } => match operator {
            Operator::Add => Add,
            Operator::Subtract => Subtract,
            Operator::Multiply => Multiply,
            Operator::Divide => Divide,
            Operator::Modulo => Modulo,
            Operator::Absolute => Absolute,
            _ => ApplyAny,
        },
        Instr::ApplyConstant { operator: Operator::Add, .. } => Increase,
        Instr::ApplyConstant { operator: Operator::Subtract, .. } => Decrease,
        Instr::ApplyConstant { .. } => Scale,
        Instr::TryClause { is_first: true, .. } => TryFirst,
        Instr::TryClause { .. } => TryNext,
        Instr::Constant { .. } => Constant,
        Instr::Unify { .. } => Unify,
        Instr::UnifyConstant { .. } => UnifyConstant,
        Instr::OpenPair { .. } => OpenPair,
        Instr::MatchWide { .. } => MatchWide,
        Instr::Peek { .. } => Peek,
        Instr::NewVar { .. } => NewVar,
        Instr::BuildWide { .. } => BuildWide,
        Instr::Push { .. } => Push,
        Instr::Paste { .. } => Paste,
        Instr::Evaluate { .. } => Evaluate,
        Instr::Compare { accept, .. } => {
            by_accept(accept, [Less, AtMost, Equal, Unequal, Greater, AtLeast])
        }
        Instr::CompareConstant { accept, .. } => by_accept(
            accept,
            [
                LessConstant,
                AtMostConstant,
                EqualConstant,
                UnequalConstant,
                GreaterConstant,
                AtLeastConstant,
            ],
        ),
        Instr::Identical { wanted: true, .. } => Same,
        Instr::Identical { .. } => Different,
        Instr::Float { .. } => Float,
        Instr::Order { .. } => Order,
        Instr::Type { test, .. } => [
            IsVar, IsNonvar, IsAtom, IsNumber, IsAtomic, IsCompound, IsCallable, IsInteger, IsFloat,
        ][*test as usize],
        Instr::Builtin { shortcut: Some(Shortcut::Nth), .. } => Nth,
        Instr::Builtin { shortcut: Some(Shortcut::Arg), .. } => Arg,
        Instr::Builtin { shortcut: Some(Shortcut::Compare), .. } => CompareTerms,
        Instr::Builtin { shortcut: Some(Shortcut::Functor), .. } => FunctorOf,
        Instr::Builtin { shortcut: Some(Shortcut::Univ), .. } => Univ,
        Instr::Builtin { arity, .. } => {
            [Builtin0, Builtin1, Builtin2, Builtin3, Builtin4, Builtin5, Builtin6]
                [usize::from(*arity)]
        }
        Instr::Member { is_first: true, .. } => FirstMember,
        Instr::Member { .. } => NextMember,
        Instr::Call { .. } => Call,
        Instr::Execute { .. } => Execute,
        Instr::Depart { .. } => Depart,
        Instr::Proceed => Proceed,
        Instr::Return => Return,
        Instr::Jump { .. } => Jump,
        Instr::Enter { .. } => Enter,
        Instr::Switch { reg, pair, .. } if only_opens(pair.get(), *reg) => OpenList,
        Instr::Switch { pair, .. } if is_built(pair.get()) => SwitchOnList,
        Instr::Switch { .. } => Switch,
        Instr::SwitchOnOrder { .. } => SwitchOnOrder,
        Instr::TryCondition { .. } => TryCondition,
        Instr::Commit => Commit,
        Instr::Neck { .. } => Neck,
        Instr::Either { .. } => Either,
        Instr::Mark { .. } => Mark,
        Instr::Cut { .. } => Cut,
        Instr::Fail => Fail,
        Instr::CallGoal { extra: extra @ ..5, .. } => {
            [Call1, Call2, Call3, Call4, Call5][usize::from(*extra)]
        }
        Instr::Control { .. } => Control,
        Instr::ReadClause { .. } => ReadClause,
        Instr::Retry => Retry,
        Instr::FirstClause { .. } => FirstClause,
        Instr::NextClause { .. } => NextClause,
        Instr::Qualify { .. } => Qualify,
        _ => Rare,
    }
}
