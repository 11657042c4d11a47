//! The run loop: fetch an instruction, do it, go to the next.
//!
//! Only the usual case of each instruction is here. The rest is in functions that return the
//! address to go on at.

use super::choices::Kind;
use super::fast_arithmetic::{accepts, small_result};
use super::stubs::{self, instruction};
use super::{Action, Address, Machine};
use crate::compile::{Instr, Key, Operator, PredicateId};
use crate::term::{Cell, Error, Result, Tag};

impl Machine {
    /// Runs until the query has an answer or has none. An error comes with its instruction.
    pub(super) fn run(&mut self, mut pc: Address) -> std::result::Result<bool, (Error, Address)> {
        // The index of the current structure's first argument.
        let mut args = 0;
        loop {
            loop {
                macro_rules! attempt {
                    ($result:expr) => {
                        match $result {
                            Ok(value) => value,
                            Err(error) => return Err((error, pc)),
                        }
                    };
                }
                macro_rules! go {
                    ($address:expr) => {{
                        pc = $address;
                        continue;
                    }};
                }
                macro_rules! require {
                    ($holds:expr) => {
                        if !$holds {
                            break;
                        }
                    };
                }
                // Goals woken by a binding wait until something could tell that they have not run.
                macro_rules! wake_first {
                    () => {
                        if self.attention && !self.woken.is_empty() {
                            go!(attempt!(self.wake_before(pc)));
                        }
                    };
                }
                macro_rules! test {
                    ($holds:expr, $otherwise:expr) => {
                        if !$holds {
                            wake_first!();
                            require!($otherwise != 0);
                            go!(pc.wrapping_add($otherwise as usize));
                        }
                    };
                }
                macro_rules! arithmetic {
                    ($to:expr, $operator:expr, $function:expr, $a:expr, $b:expr) => {{
                        let (a, b) = (self.register($a), $b);
                        let small = self.small_integers(a, b.unwrap_or_default());
                        match small.and_then(|(a, b)| small_result($operator, a, b)) {
                            Some(result) => self.set_register($to, Cell::from_bits(result as u64)),
                            None => go!(attempt!(self.compute(pc, $to, Some($function), a, b))),
                        }
                    }};
                }
                macro_rules! compare {
                    ($a:expr, $b:expr, $accept:expr, $otherwise:expr) => {{
                        let (a, b) = (self.register($a), $b);
                        if let Some((a, b)) = self.small_integers(a, b) {
                            test!(accepts($accept, Some(a.cmp(&b))), $otherwise);
                        } else {
                            wake_first!();
                            test!(attempt!(self.compare_numbers(a, b, $accept)), $otherwise);
                        }
                    }};
                }
                macro_rules! call {
                    ($predicate:expr) => {{
                        self.last_call = pc;
                        go!(attempt!(self.enter($predicate)));
                    }};
                }

                match *instruction(pc) {
                    Instr::Move(one) => self.set_register(one.to, self.register(one.from)),
                    Instr::Moves(ref all) => all
                        .iter()
                        .for_each(|one| self.set_register(one.to, self.register(one.from))),
                    Instr::Constant { to, value } => self.set_register(to, value),
                    Instr::Load(ref all) => all
                        .iter()
                        .for_each(|one| self.set_register(one.to, self.slot(one.from.into()))),
                    Instr::Save(ref all) => all
                        .iter()
                        .for_each(|one| self.set_slot(one.to.into(), self.register(one.from))),

                    Instr::Unify { a, b } => {
                        require!(self.unify_in_line(self.register(a), self.register(b)))
                    }
                    Instr::UnifyConstant { reg, value } => {
                        require!(self.unify_constant(self.register(reg), value))
                    }
                    Instr::MatchPair { reg, head, tail } => {
                        let list = self.resolve(self.register(reg));
                        let mut pair = list.index();
                        if list.tag() != Tag::Pair {
                            require!(list.is_var());
                            pair = self.bind_to_pair(list, None, None);
                        }
                        self.set_register(head, self.cell(pair));
                        self.set_register(tail, self.cell(pair + 1));
                    }
                    Instr::MatchPairHead { reg, head, tail } => {
                        let (list, head) = (self.resolve(self.register(reg)), self.register(head));
                        let mut pair = list.index();
                        if list.tag() == Tag::Pair {
                            require!(self.unify_in_line(self.cell(pair), head));
                        } else {
                            require!(list.is_var());
                            pair = self.bind_to_pair(list, Some(head), None);
                        }
                        self.set_register(tail, self.cell(pair + 1));
                    }
                    Instr::MatchPairTail { reg, head, tail } => {
                        let (list, tail) = (self.resolve(self.register(reg)), self.register(tail));
                        let mut pair = list.index();
                        if list.tag() == Tag::Pair {
                            require!(self.unify_in_line(self.cell(pair + 1), tail));
                        } else {
                            require!(list.is_var());
                            pair = self.bind_to_pair(list, None, Some(tail));
                        }
                        self.set_register(head, self.cell(pair));
                    }
                    Instr::MatchStruct { reg, header, first, second } => {
                        let term = self.resolve(self.register(reg));
                        if term.tag() == Tag::Struct {
                            require!(self.cell(term.index()) == header);
                            args = term.index() + 1;
                        } else {
                            require!(term.is_var());
                            args = self.bind_to_struct(term, header);
                        }
                        // With fewer than two arguments, the scratch register gets some cell of the term.
                        let last = args + header.functor().arity as usize - 1;
                        self.set_register(first, self.cell(last.min(args)));
                        self.set_register(second, self.cell(last.min(args + 1)));
                    }
                    Instr::Args(ref all) => {
                        all.iter().for_each(|one| {
                            self.set_register(one.to, self.cell(args + usize::from(one.from)))
                        });
                    }
                    Instr::Arg { to, position } => {
                        self.set_register(to, self.cell(args + position as usize))
                    }
                    Instr::UnifyArg { reg, position } => {
                        require!(self.unify_in_line(
                            self.cell(args + position as usize),
                            self.register(reg)
                        ));
                    }
                    Instr::UnifyArgConstant { position, value } => {
                        require!(self.unify_constant(self.cell(args + position as usize), value));
                    }

                    Instr::NewVar { to } | Instr::PushVar { to } => {
                        let variable = self.push_var();
                        self.set_register(to, variable);
                    }
                    Instr::NewPair { to, head, tail } => {
                        let pair = self.push_cells([self.register(head), self.register(tail)]);
                        self.set_register(to, Cell::pointer(Tag::Pair, pair));
                    }
                    Instr::NewStruct { to, header } => {
                        let start = self.push_cells([header]);
                        self.set_register(to, Cell::pointer(Tag::Struct, start));
                    }
                    Instr::NewStructWith { to, header, first, second } => {
                        let start =
                            self.push_cells([header, self.register(first), self.register(second)]);
                        self.set_register(to, Cell::pointer(Tag::Struct, start));
                    }
                    Instr::Push { reg } => _ = self.push_cells([self.register(reg)]),
                    Instr::PushConstant { value } => _ = self.push_cells([value]),
                    Instr::Paste { to, record } => {
                        // SAFETY: the running block owns the record.
                        let term = self.heap.paste(unsafe { &*record });
                        self.set_register(to, term);
                        self.keep_margin();
                    }
                    Instr::Reserve => self.keep_margin(),

                    Instr::Evaluate { to, from } => match self.resolve(self.register(from)) {
                        value if value.tag() == Tag::Int => self.set_register(to, value),
                        term => go!(attempt!(self.compute(pc, to, None, term, None))),
                    },
                    Instr::Add { to, a, b, function } => {
                        arithmetic!(to, Operator::Add, function, a, Some(self.register(b)))
                    }
                    Instr::AddConstant { to, a, b, function } => {
                        arithmetic!(to, Operator::Add, function, a, Some(Cell::int(b.into())));
                    }
                    Instr::Subtract { to, a, b, function } => {
                        arithmetic!(to, Operator::Subtract, function, a, Some(self.register(b)));
                    }
                    Instr::SubtractConstant { to, a, b, function } => {
                        arithmetic!(to, Operator::Subtract, function, a, Some(Cell::int(b.into())));
                    }
                    Instr::Multiply { to, a, b, function } => {
                        arithmetic!(to, Operator::Multiply, function, a, Some(self.register(b)));
                    }
                    Instr::MultiplyConstant { to, a, b, function } => {
                        arithmetic!(to, Operator::Multiply, function, a, Some(Cell::int(b.into())));
                    }
                    Instr::Unary { to, a, operator, function } => {
                        arithmetic!(to, operator, function, a, None::<Cell>)
                    }
                    Instr::Binary { to, a, b, operator, function } => {
                        arithmetic!(to, operator, function, a, Some(self.register(b)));
                    }
                    Instr::Compare { a, b, accept, otherwise } => {
                        compare!(a, self.register(b), accept, otherwise)
                    }
                    Instr::CompareConstant { a, b, accept, otherwise } => {
                        compare!(a, Cell::int(b.into()), accept, otherwise)
                    }
                    Instr::Identical { a, b, wanted, otherwise } => {
                        wake_first!();
                        let (a, b) =
                            (self.resolve(self.register(a)), self.resolve(self.register(b)));
                        let may_be_equal = !a.is_immediate() && !a.is_var() && a.tag() == b.tag();
                        let identical = a == b || (may_be_equal && self.heap.compare(a, b).is_eq());
                        test!(identical == wanted, otherwise);
                    }
                    Instr::Type { reg, test, otherwise } => {
                        wake_first!();
                        test!(self.has_type(self.resolve(self.register(reg)), test), otherwise);
                    }
                    Instr::Builtin { id, ref args } => {
                        wake_first!();
                        let row = self.database.builtin(id);
                        let Action::Det(run) = row.action else {
                            unreachable!("only these run in line")
                        };
                        let mut values = [Cell::NIL; 6];
                        for (value, &reg) in values.iter_mut().zip(args).take(row.arity) {
                            *value = self.resolve(self.register(reg));
                        }
                        let succeeded = attempt!(run(self, &values[..row.arity]));
                        self.keep_margin();
                        require!(succeeded);
                    }

                    Instr::Allocate { slots } => self.push_frame(slots.into()),
                    Instr::AllocateAndSave { slots, ref saves } => {
                        self.push_frame(slots.into());
                        saves
                            .iter()
                            .for_each(|one| self.set_slot(one.to.into(), self.register(one.from)));
                    }
                    Instr::Call { predicate, .. } => {
                        self.continuation = pc.wrapping_add(1);
                        call!(predicate);
                    }
                    Instr::Execute { predicate } => call!(predicate),
                    Instr::Depart { predicate } => {
                        self.pop_frame();
                        call!(predicate);
                    }
                    Instr::Proceed => go!(self.continuation),
                    Instr::Return => {
                        self.pop_frame();
                        // A long run of returns can build terms without making a call.
                        if self.heap.top() >= self.poll_at {
                            go!(attempt!(self.poll(0, stubs::proceed())));
                        }
                        go!(self.continuation);
                    }
                    Instr::Jump { offset } => go!(pc.wrapping_add(offset as usize)),

                    Instr::TryClause { clause } => {
                        self.start_guard(pc.wrapping_add(1));
                        go!(clause);
                    }
                    Instr::TryCondition { otherwise } => {
                        wake_first!();
                        self.start_guard(pc.wrapping_add(otherwise as usize));
                    }
                    Instr::Commit if self.attention => go!(attempt!(self.commit_slowly(pc))),
                    Instr::Commit => self.guard_alternative = std::ptr::null(),
                    Instr::Neck { arity } => self.neck(arity),
                    Instr::NeckAndProceed { arity } => {
                        self.neck(arity);
                        go!(self.continuation);
                    }
                    Instr::Either { otherwise, .. } => {
                        wake_first!();
                        // The collector finds the live slots just before a continuation.
                        self.continuation = pc.wrapping_add(1);
                        self.push_choice(Kind::Plain, &[], pc.wrapping_add(otherwise as usize));
                    }
                    Instr::Mark { to } => {
                        wake_first!();
                        self.set_register(to, Cell::size(self.level));
                    }
                    Instr::Cut { level } => {
                        wake_first!();
                        if let Some(handler) = self.cut(self.resolve(self.register(level)).index())
                        {
                            go!(attempt!(self.run_before(pc, handler)));
                        }
                    }
                    Instr::SoftCut { level } => {
                        wake_first!();
                        self.disarm(self.register(level).index());
                    }
                    Instr::Fail => test!(false, 0),

                    Instr::Switch { reg, table } => {
                        // SAFETY: a switch is reached only from its predicate's current code, which owns the table.
                        let table = unsafe { &*table };
                        let term = self.resolve(self.register(reg));
                        self.set_register(reg, term);
                        let branch = if term.tag() == Tag::Pair {
                            &table.pair
                        } else if term.is_immediate() {
                            table.branch(Key(term))
                        } else {
                            Key::of(&self.heap, term)
                                .map_or(&table.unbound, |key| table.branch(key))
                        };
                        if branch.get().is_null() {
                            go!(attempt!(self.build_branch(table, term)));
                        }
                        go!(branch.get());
                    }
                    Instr::Peek { to, from, offset } => {
                        self.set_register(
                            to,
                            self.cell(self.register(from).index() + offset as usize),
                        );
                    }
                    Instr::Goto { target } => go!(target),

                    Instr::Link { predicate } => go!(attempt!(self.link(predicate))),
                    Instr::Qualify { reg, module } => self.qualify(reg, module),
                    Instr::Enter { predicate } => go!(attempt!(self.start_of(predicate))),
                    Instr::FirstClause { predicate } => go!(attempt!(self.first_clause(predicate))),
                    Instr::NextClause { predicate } => go!(attempt!(self.next_clause(predicate))),
                    Instr::CallGoal { module, extra } => {
                        go!(attempt!(self.call_goal(module, extra.into())))
                    }
                    Instr::Construct { module, header } => {
                        go!(attempt!(self.call_construct(module, header.functor())))
                    }
                    Instr::Control { id } => go!(attempt!(self.control(id))),
                    Instr::Retry => go!(attempt!(self.retry().and_then(|next| self.follow(next)))),
                    Instr::Resume => go!(self.resume()),
                    Instr::Stop { answer: true } if self.attention => {
                        go!(attempt!(self.poll(0, pc)))
                    }
                    Instr::Stop { answer } => return Ok(answer),
                    Instr::Returned { .. } | Instr::End(_) => {
                        unreachable!("no code leads to a marker")
                    }
                }
                pc = pc.wrapping_add(1);
            }
            pc = self.backtrack();
        }
    }

    /// Counts a call, and gives the address of the predicate's code.
    #[inline(always)]
    pub(super) fn enter(&mut self, predicate: PredicateId) -> Result<Address> {
        self.calls_until_poll -= 1;
        if self.calls_until_poll == 0 || self.heap.top() >= self.poll_at {
            return self.poll_before_entering(predicate);
        }
        Ok(self.database.entry(predicate))
    }

    #[inline(always)]
    fn neck(&mut self, arity: u16) {
        if self.guard_alternative.is_null() {
            self.guard_level = None;
            self.review_attention();
        } else {
            self.realise_guard(Kind::Plain, arity.into());
        }
    }

    /// Binds a variable to a new pair, whose missing parts are unbound, and gives its index.
    #[inline(always)]
    fn bind_to_pair(&mut self, variable: Cell, head: Option<Cell>, tail: Option<Cell>) -> usize {
        let pair = self.heap.top();
        self.push_cells([
            head.unwrap_or(Cell::reference(pair)),
            tail.unwrap_or(Cell::reference(pair + 1)),
        ]);
        self.bind(variable, Cell::pointer(Tag::Pair, pair));
        pair
    }

    /// Binds a variable to a new structure of unbound arguments, and gives the index of the first.
    #[inline(always)]
    fn bind_to_struct(&mut self, variable: Cell, header: Cell) -> usize {
        let start = self.push_cells([header]);
        (0..header.functor().arity).for_each(|_| _ = self.push_var());
        self.bind(variable, Cell::pointer(Tag::Struct, start));
        start + 1
    }
}
