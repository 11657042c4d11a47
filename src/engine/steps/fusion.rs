//! Handlers that do several steps in a row, and so save the jumps between them.
//!
//! Joining steps changes no code. Each line keeps a handler of its own, for whatever jumps to it.

use super::*;
use crate::compile::Line;

/// Gives each line the handler for the longest run of steps that starts there.
pub fn choose_handlers(lines: &[Line]) {
    for line in lines {
        let (mut kinds, mut length) = ([Kind::Rare; 4], 0);
        for at in std::iter::successors(Some(&raw const *line), |&at| successor(at)).take(4) {
            kinds[length] = kind_of(stubs::instruction(at));
            length += 1;
        }
        let joined = (2..=length).rev().find_map(|length| handler_for_run(&kinds[..length]));
        line.handler.set(joined.unwrap_or_else(|| handler_for(kinds[0])) as *const ());
    }
}

/// The line that a line's step usually gives, if that never changes.
fn successor(at: Address) -> Option<Address> {
    match stubs::instruction(at) {
        Instr::TryClause { clause, .. } => Some(*clause),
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

macro_rules! handler {
    ($a:ident $b:ident) => {
        quick::<$a, $b, Nothing, Nothing>
    };
    ($a:ident $b:ident $c:ident) => {
        quick::<$a, $b, $c, Nothing>
    };
    ($a:ident $b:ident $c:ident $d:ident) => {
        quick::<$a, $b, $c, $d>
    };
}

macro_rules! runs {
    ($($($step:ident)+,)*) => {
        fn handler_for_run(kinds: &[Kind]) -> Option<Handler> {
            match kinds {
                $([$(Kind::$step),+] => Some(handler!($($step)+)),)*
                _ => None,
            }
        }
    };
}

// The runs that save the most jumps, by counts over the reference cases and some thirty programs.
// A run of more than two steps must be a common idiom.
runs! {
    Add Builtin3, Add Equal, Add Move1 Execute, Add Unequal, Add Unify, Add Unify Proceed,
    Allocate0 Call, Allocate0 LessConstant, Allocate0 Mark Save4, Allocate0 Mark Save4 Either,
    Allocate1 Call, Allocate2 Call, Allocate2 Either, Allocate3 Call, Allocate3 Constant Call,
    Allocate3 Either, Allocate4 Call, Allocate4 Move4 Call, Allocate4 Save1,
    Allocate4 Save1 Move2 Call, ApplyAny ApplyAny, ApplyAny Decrease, ApplyAny Increase,
    Arg Proceed, AtLeastConstant AtMost, AtMost Execute, AtMost Load4, AtMostConstant Decrease,
    Build0 Execute, Build1 Build1, Build1 Depart, Build2 Build1, Build2 Build2, Build2 Builtin1,
    Build2 Builtin2, Build2 Cons, Build2 Constant Build2, Build2 Constant Build2 Builtin1,
    Build2 Depart, Build3 Neck, Commit Fail, Commit Jump, Commit Move1, Commit Proceed, Commit Same,
    Commit Unify, Cons Builtin2, Cons Cons, Cons Cons Call, Cons Cons Cons, Cons Cons Cons Cons,
    Cons Constant, Cons Depart, Cons Execute, Cons NewVar Save1 Call, Constant Build1,
    Constant Build2, Constant Build2 Builtin1, Constant Build2 NewVar, Constant Build5,
    Constant Builtin1, Constant Builtin3, Constant Call, Constant Cons, Constant Constant,
    Constant Depart, Constant Different, Constant Execute, Constant Match2, Constant Match5,
    Constant MatchHead, Constant Modulo, Constant Same, Constant SwitchOnOrder, Cut Fail,
    Decrease Decrease, Decrease Depart, Decrease Execute, Different Different, Divide Jump,
    Evaluate Unify Proceed, FirstMember Unify Proceed, Float Float, Float Greater, Float Load2,
    Greater Decrease, Greater Execute, Greater Neck, GreaterConstant Call, Increase Execute,
    Increase Unify Proceed, IsAtomic AtLeastConstant, IsAtomic IsAtomic, Less Neck, Load1 Build1,
    Load1 Builtin2, Load1 Call, Load1 Cut Return, Load1 Depart, Load1 Increase, Load1 IsVar,
    Load2 Build2, Load2 Builtin1, Load2 Builtin2, Load2 Call, Load2 Cut, Load2 Depart,
    Load2 Increase Unify Return, Load2 IsVar, Load2 Less, Load3 Add Unify, Load3 Add Unify Return,
    Load3 Builtin1, Load3 Call, Load3 Cut, Load3 Decrease, Load3 Depart, Load3 Different,
    Load3 IsVar, Load3 Move1, Load4 Add, Load4 Builtin1, Load4 Cons Cons, Load4 Cons Depart,
    Load4 Cut, Load4 Cut Fail, Load4 Decrease, Load4 Depart, Load4 Different, Load4 Increase,
    Load4 Load4, Load4 MatchHead, Load4 Multiply, Load4 Subtract, Load4 Unequal,
    Mark Allocate3 Either, Mark Allocate4, Mark Save1 Either, Match3 Proceed, Match4 Proceed,
    Match5 Proceed, MatchBoth Proceed, MatchBoth Return, MatchHead Jump,
    MatchHead Less Increase Execute, MatchHead MatchBoth, MatchHead MatchHead,
    MatchHead Move1 Execute, MatchHead Neck Proceed, MatchPair Allocate3 Move3 Call,
    MatchPair AtLeastConstant, MatchPair Execute, MatchPair GreaterConstant, MatchPair Match2,
    MatchPair MatchHead, MatchPair MatchHead Execute, MatchPair MatchHead Move1 Execute,
    MatchPair MatchPair, MatchPair MatchPair MatchHead, MatchPair MatchPair MatchHead Proceed,
    MatchPair MatchPair MatchPair MatchHead, MatchPair MatchPair MatchPair MatchPair,
    MatchPair MatchTail, MatchPair Open2, Modulo Equal, Modulo EqualConstant, Move1 Call,
    Move1 Execute, Move1 Load1 Call, Move1 NewVar Call, Move2 Call, Move2 Depart, Move2 Execute,
    Move3 Call, Move3 Execute, Move4 Call, Move4 Execute, Move4 Move1 Execute, Multiply Add,
    Multiply Multiply, Neck Proceed, NewVar Allocate2, NewVar Allocate2 Call,
    NewVar Allocate2 Move1 Call, NewVar Allocate3, NewVar Allocate3 Move1 Call,
    NewVar Allocate3 Move2 Call, NewVar Allocate4, NewVar Allocate4 Move1 Call,
    NewVar Allocate4 Move2 Call, NewVar Allocate4 Move3 Call, NewVar Allocate4 Save1,
    NewVar Allocate4 Save2, NewVar Arg, NewVar BuildPair Builtin2, NewVar Builtin2, NewVar Builtin3,
    NewVar Call, NewVar CompareTerms, NewVar NewVar, NewVar NewVar Allocate4,
    NewVar NewVar Allocate4 Save2, NewVar NewVar NewVar, NewVar NewVar Save2, NewVar Save1,
    NewVar Save1 Call, NewVar Save1 Load1 Call, NewVar Save1 Load2 Call, NewVar Save1 Move1 Call,
    NextMember Unify Proceed, Open1 Open1, Open2 Commit, Open2 Decrease, Open2 Match3, Open2 Open2,
    Open3 Match0, Open3 Match0 Builtin0, Open3 Open1, Open3 Open2, Open3 Open3, Peek SwitchOnOrder,
    Qualify Control, Qualify Enter, Qualify Qualify Enter, Same Commit, Same Unify Proceed,
    Save1 Call, Save1 Either, Save1 Move2 Call, Save2 Call, Save2 Either, Save3 Either,
    Save4 Either, Save4 Move2 Call, Scale Add, Scale Increase, Scale Increase Constant Modulo,
    Subtract Absolute, Subtract Add, Subtract ApplyAny, Subtract Increase, Subtract Unequal,
    Subtract Unify, SwitchOnList MatchPair, SwitchOnList MatchPair Cons Execute,
    SwitchOnList MatchPair MatchHead, SwitchOnList MatchPair MatchHead Execute,
    SwitchOnList MatchPair MatchPair MatchPair, SwitchOnList MatchPair MatchPair NewVar,
    SwitchOnList MatchPair NewVar Allocate2, SwitchOnList MatchPair Open2, SwitchOnList NewVar,
    SwitchOnList Peek, SwitchOnList Switch, SwitchOnList TryFirst,
    SwitchOnList TryFirst MatchHead, TryCondition Builtin1,
    TryCondition Constant, TryCondition IsNonvar, TryCondition IsNonvar MatchPair,
    TryCondition IsNonvar MatchPair Commit, TryCondition Load2, TryCondition Load4,
    TryCondition MatchPair, TryCondition Unify, TryCondition UnifyConstant, TryFirst IsAtomic,
    TryFirst Mark, TryFirst Mark Neck, TryFirst MatchBoth, TryFirst MatchHead,
    TryFirst MatchHead Commit, TryFirst MatchPair, TryFirst MatchTail, TryFirst Open3,
    TryFirst Unify, TryFirst UnifyConstant, TryFirst UnifyConstant Neck Proceed, TryNext Constant,
    TryNext MatchHead, TryNext Unify, TryNext UnifyConstant, TryNext UnifyConstant Neck Proceed,
    Unequal Return, Unequal Subtract, Unify AtLeastConstant, Unify Commit Proceed, Unify Cons,
    Unify Move2, Unify Neck Proceed, Unify Proceed, Unify Return, Unify Unify Proceed,
    UnifyConstant Allocate2, UnifyConstant Builtin1, UnifyConstant MatchBoth,
    UnifyConstant MatchHead Proceed, UnifyConstant MatchPair MatchHead Proceed, UnifyConstant Neck,
    UnifyConstant Neck Proceed, UnifyConstant Proceed, UnifyConstant Unify,
    UnifyConstant Unify Proceed, UnifyConstant UnifyConstant Neck Proceed,
    UnifyConstant UnifyConstant Proceed, UnifyConstant UnifyConstant UnifyConstant Proceed,
}
