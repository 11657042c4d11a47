//! The run loop: fetch an instruction, do it, go to the next.
//!
//! A jump through the table of instructions is the dearest part of most. So the few that nearly
//! every call passes are tested for directly, in the order that they come.
//!
//! Only the usual case of each instruction is here. The rest is in functions that return the
//! address to go on at.

use std::hint::cold_path;

use super::backtrace::LibraryCall;
use super::choices::Kind;
use super::fast_arithmetic::{accepts_small, small_integers, small_result};
use super::hot::{Hot, for_each_up_to};
use super::stubs::{self, instruction};
use super::{Action, Address, Machine};
use crate::compile::{Instr, Key, Operator, Switch, Transfer};
use crate::term::{Cell, Error, Tag};

impl Machine {
    /// Runs until the query has an answer or has none. An error comes with its instruction.
    pub(super) fn run(&mut self, mut pc: Address) -> Result<bool, (Error, Address)> {
        // The index of the current structure's first argument.
        let mut args = 0;
        let mut hot = self.hot();
        'entering: loop {
            'alive: {
                // For anything that may raise an error or move the heap.
                macro_rules! attempt {
                    ($result:expr) => {
                        match $result {
                            Ok(value) => {
                                hot = self.hot();
                                value
                            }
                            Err(error) => {
                                cold_path();
                                return Err((error, pc));
                            }
                        }
                    };
                }
                macro_rules! require {
                    ($holds:expr) => {
                        if !$holds {
                            break 'alive;
                        }
                    };
                }
                // Gives the parts of a list, after unifying those that are known.
                macro_rules! match_pair {
                    ($reg:expr, $known:expr) => {{
                        let (list, known): (Cell, [Option<Cell>; 2]) = (hot.value($reg), $known);
                        if list.tag() == Tag::Pair {
                            let parts = [hot.cell(list.index()), hot.cell(list.index() + 1)];
                            if let Some(head) = known[0] {
                                require!(self.unify_in_line(hot, parts[0], head));
                            }
                            if let Some(tail) = known[1] {
                                require!(self.unify_in_line(hot, parts[1], tail));
                            }
                            parts
                        } else {
                            require!(list.is_var());
                            self.bind_to_pair(hot, list, known)
                        }
                    }};
                }
                macro_rules! take_pair_apart {
                    ($reg:expr, $head:expr, $tail:expr) => {{
                        let [first, rest] = match_pair!($reg, [None, None]);
                        hot.set_register($head, first);
                        hot.set_register($tail, rest);
                    }};
                }

                // Choosing a clause.
                if let Instr::Switch { reg, table } = *instruction(pc) {
                    // SAFETY: a switch is reached only from its predicate's current code, which owns the table.
                    let (table, term) = (unsafe { &*table }, hot.value(reg));
                    pc = self.branch(table, term);
                    hot.set_register(reg, term);
                    if pc.is_null() {
                        pc = stubs::fail();
                        pc = attempt!(self.build_branch(table, term));
                    }
                }
                if let Instr::TryClause { clause } = *instruction(pc) {
                    self.start_guard(pc.wrapping_add(1));
                    pc = clause;
                } else if let Instr::Goto { target } = *instruction(pc) {
                    pc = target;
                }
                if let Instr::MatchPair { reg, head, tail } = *instruction(pc) {
                    take_pair_apart!(reg, head, tail);
                    pc = pc.wrapping_add(1);
                }

                // Running it, up to its next call.
                while !instruction(pc).is_call() {
                    macro_rules! go {
                        ($address:expr) => {{
                            pc = $address;
                            continue;
                        }};
                    }
                    macro_rules! enter {
                        ($address:expr) => {{
                            pc = $address;
                            continue 'entering;
                        }};
                    }
                    // Goals woken by a binding wait until something could tell that they have not run.
                    macro_rules! wake_first {
                        () => {
                            if self.attention && self.has_woken_goals() {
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
                            let (a, b) = (hot.register($a), $b);
                            let small = small_integers(hot, a, b.unwrap_or_default());
                            match small.and_then(|(a, b)| small_result($operator, a, b)) {
                                Some(result) => {
                                    hot.set_register($to, Cell::from_bits(result as u64))
                                }
                                None => {
                                    cold_path();
                                    go!(attempt!(self.compute(pc, $to, Some($function), a, b)))
                                }
                            }
                        }};
                    }
                    macro_rules! compare {
                        ($a:expr, $b:expr, $accept:expr, $otherwise:expr) => {{
                            let (a, b) = (hot.register($a), $b);
                            if let Some((a, b)) = small_integers(hot, a, b) {
                                test!(accepts_small($accept, a, b), $otherwise);
                            } else {
                                cold_path();
                                wake_first!();
                                test!(attempt!(self.compare_numbers(a, b, $accept)), $otherwise);
                            }
                        }};
                    }

                    if let Instr::Load(all) = *instruction(pc) {
                        fill(hot, all, |slot| self.slot(slot.into()));
                        pc = pc.wrapping_add(1);
                        if instruction(pc).is_call() {
                            break;
                        }
                    }
                    match *instruction(pc) {
                        Instr::Move(one) => hot.set_register(one.to, hot.register(one.from)),
                        Instr::Moves(all) => {
                            for one in &all {
                                hot.set_register(one.to, hot.register(one.from));
                            }
                        }
                        Instr::Constant { to, value } => hot.set_register(to, value),
                        Instr::Load(all) => fill(hot, all, |slot| self.slot(slot.into())),
                        Instr::Save(all) => self.set_slots(fetch(all, |reg| hot.register(reg))),

                        Instr::Unify { a, b } => {
                            require!(self.unify_in_line(hot, hot.register(a), hot.register(b)))
                        }
                        Instr::UnifyConstant { reg, value } => {
                            require!(self.unify_constant(hot, hot.register(reg), value))
                        }
                        Instr::MatchPair { reg, head, tail } => take_pair_apart!(reg, head, tail),
                        Instr::MatchPairHead { reg, head, tail } => {
                            let [_, rest] = match_pair!(reg, [Some(hot.register(head)), None]);
                            hot.set_register(tail, rest);
                        }
                        Instr::MatchPairTail { reg, head, tail } => {
                            let [first, _] = match_pair!(reg, [None, Some(hot.register(tail))]);
                            hot.set_register(head, first);
                        }
                        Instr::MatchStruct { reg, header, first, second } => {
                            let term = hot.value(reg);
                            if term.tag() == Tag::Struct {
                                require!(hot.cell(term.index()) == header);
                                args = term.index() + 1;
                            } else {
                                require!(term.is_var());
                                args = self.bind_to_struct(hot, term, header);
                            }
                            // With fewer than two arguments, the scratch register gets some cell of the term.
                            let last = args + header.functor().arity as usize - 1;
                            let values = [hot.cell(args.min(last)), hot.cell((args + 1).min(last))];
                            hot.set_register(first, values[0]);
                            hot.set_register(second, values[1]);
                        }
                        Instr::Args(all) => {
                            fill(hot, all, |position| hot.cell(args + usize::from(position)))
                        }
                        Instr::Arg { to, position } => {
                            hot.set_register(to, hot.cell(args + position as usize))
                        }
                        Instr::UnifyArg { reg, position } => {
                            require!(self.unify_in_line(
                                hot,
                                hot.cell(args + position as usize),
                                hot.register(reg)
                            ));
                        }
                        Instr::UnifyArgConstant { position, value } => {
                            require!(self.unify_constant(
                                hot,
                                hot.cell(args + position as usize),
                                value
                            ));
                        }

                        Instr::NewVar { to } => {
                            let variable =
                                self.push_with(hot, 1, |_, index| Cell::reference(index));
                            hot.set_register(to, Cell::reference(variable));
                        }
                        Instr::NewPair { to, head, tail } => {
                            let pair =
                                self.push_cells(hot, [hot.register(head), hot.register(tail)]);
                            hot.set_register(to, Cell::pointer(Tag::Pair, pair));
                        }
                        Instr::NewStruct { to, header } => {
                            let start = self.push_cells(hot, [header]);
                            hot.set_register(to, Cell::pointer(Tag::Struct, start));
                        }
                        Instr::NewStructWith { to, header, first, second } => {
                            let start = self.push_cells(
                                hot,
                                [header, hot.register(first), hot.register(second)],
                            );
                            hot.set_register(to, Cell::pointer(Tag::Struct, start));
                        }
                        Instr::Push { reg } => _ = self.push_cells(hot, [hot.register(reg)]),
                        Instr::PushConstant { value } => _ = self.push_cells(hot, [value]),
                        Instr::Paste { to, record } => {
                            // SAFETY: the running block owns the record.
                            let term = self.heap.paste(unsafe { &*record });
                            hot.set_register(to, term);
                            self.keep_margin();
                            hot = self.hot();
                        }
                        Instr::Reserve => {
                            self.keep_margin();
                            hot = self.hot();
                        }

                        Instr::Evaluate { to, from } => match hot.value(from) {
                            value if value.tag() == Tag::Int => hot.set_register(to, value),
                            term => go!(attempt!(self.compute(pc, to, None, term, None))),
                        },
                        Instr::Add { to, a, b, function } => {
                            arithmetic!(to, Operator::Add, function, a, Some(hot.register(b)))
                        }
                        Instr::AddConstant { to, a, b, function } => {
                            arithmetic!(to, Operator::Add, function, a, Some(Cell::int(b.into())));
                        }
                        Instr::Subtract { to, a, b, function } => {
                            arithmetic!(to, Operator::Subtract, function, a, Some(hot.register(b)));
                        }
                        Instr::SubtractConstant { to, a, b, function } => {
                            arithmetic!(
                                to,
                                Operator::Subtract,
                                function,
                                a,
                                Some(Cell::int(b.into()))
                            );
                        }
                        Instr::Multiply { to, a, b, function } => {
                            arithmetic!(to, Operator::Multiply, function, a, Some(hot.register(b)));
                        }
                        Instr::MultiplyConstant { to, a, b, function } => {
                            arithmetic!(
                                to,
                                Operator::Multiply,
                                function,
                                a,
                                Some(Cell::int(b.into()))
                            );
                        }
                        Instr::Unary { to, a, operator, function } => {
                            arithmetic!(to, operator, function, a, None::<Cell>)
                        }
                        Instr::Binary { to, a, b, operator, function } => {
                            arithmetic!(to, operator, function, a, Some(hot.register(b)));
                        }
                        Instr::Compare { a, b, accept, otherwise } => {
                            compare!(a, hot.register(b), accept, otherwise)
                        }
                        Instr::CompareConstant { a, b, accept, otherwise } => {
                            compare!(a, Cell::int(b.into()), accept, otherwise)
                        }
                        Instr::Identical { a, b, wanted, otherwise } => {
                            wake_first!();
                            let (a, b) = (hot.value(a), hot.value(b));
                            let may_be_equal =
                                !a.is_immediate() && !a.is_var() && a.tag() == b.tag();
                            let identical =
                                a == b || (may_be_equal && self.heap.compare(a, b).is_eq());
                            test!(identical == wanted, otherwise);
                        }
                        Instr::Type { reg, test, otherwise } => {
                            wake_first!();
                            test!(self.has_type(hot.value(reg), test), otherwise);
                        }
                        Instr::Builtin { id, args } => {
                            wake_first!();
                            let row = self.database.builtin(id);
                            let Action::Det(run) = row.action else {
                                unreachable!("only these run in line")
                            };
                            let mut values = [Cell::default(); 6];
                            for_each_up_to(row.arity.min(6), |at| values[at] = hot.value(args[at]));
                            let result = run(self, &values[..row.arity]);
                            self.keep_margin();
                            require!(attempt!(result));
                        }

                        Instr::Allocate { slots } => self.push_frame(slots.into(), []),
                        Instr::AllocateAndSave { slots, saves } => {
                            self.push_frame(slots.into(), fetch(saves, |reg| hot.register(reg)));
                        }
                        Instr::Call { .. } | Instr::Execute { .. } | Instr::Depart { .. } => break,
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
                            hot.set_register(to, Cell::size(self.level));
                        }
                        Instr::Cut { level } => {
                            wake_first!();
                            if let Some(handler) = self.cut(hot.value(level).index()) {
                                go!(attempt!(self.run_before(pc, handler)));
                            }
                        }
                        Instr::SoftCut { level } => {
                            wake_first!();
                            self.disarm(hot.register(level).index());
                        }
                        Instr::Fail => test!(false, 0),

                        Instr::Switch { .. } | Instr::TryClause { .. } | Instr::Goto { .. } => {
                            continue 'entering;
                        }
                        Instr::Peek { to, from, offset } => {
                            hot.set_register(
                                to,
                                hot.cell(hot.register(from).index() + offset as usize),
                            );
                        }

                        Instr::Link { predicate } => go!(attempt!(self.link(predicate))),
                        Instr::Qualify { reg, module } => {
                            self.qualify(reg, module);
                            hot = self.hot();
                        }
                        Instr::Enter { predicate, from_program } => {
                            if from_program {
                                self.library_call = LibraryCall {
                                    call: self.last_call,
                                    returns_to: (self.frame, self.continuation),
                                };
                            }
                            enter!(attempt!(self.start_of(predicate)))
                        }
                        Instr::FirstClause { predicate } => {
                            go!(attempt!(self.first_clause(predicate)))
                        }
                        Instr::NextClause { predicate } => {
                            go!(attempt!(self.next_clause(predicate)))
                        }
                        Instr::CallGoal { module, extra } => {
                            enter!(attempt!(self.call_goal(module, extra.into())))
                        }
                        Instr::Construct { module, header } => {
                            go!(attempt!(self.call_construct(module, header.functor())))
                        }
                        Instr::Control { id } => go!(attempt!(self.control(id))),
                        Instr::Retry => {
                            go!(attempt!(self.retry().and_then(|next| self.follow(next))))
                        }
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

                // Calling.
                let predicate = match *instruction(pc) {
                    Instr::Execute { predicate } => predicate,
                    Instr::Call { predicate, .. } => {
                        self.continuation = pc.wrapping_add(1);
                        predicate
                    }
                    Instr::Depart { predicate } => {
                        self.pop_frame();
                        predicate
                    }
                    _ => unreachable!("only a call ends the loop above"),
                };
                self.last_call = pc;
                pc = if self.count_call() {
                    attempt!(self.poll_before_entering(predicate))
                } else {
                    self.database.entry(predicate)
                };
                continue 'entering;
            }
            pc = self.backtrack();
        }
    }

    /// Where a switch leads for a resolved term. Null if that branch has not been built.
    #[inline(always)]
    fn branch(&self, table: &Switch, term: Cell) -> Address {
        if term.tag() == Tag::Pair {
            table.pair.get()
        } else if term.is_var() {
            table.unbound.get()
        } else if term.is_immediate() {
            table.branch(Key(term)).get()
        } else {
            Key::of(&self.heap, term).map_or(&table.unbound, |key| table.branch(key)).get()
        }
    }

    /// Counts a call, and tells whether it must poll.
    #[inline(always)]
    pub(super) fn count_call(&mut self) -> bool {
        self.calls_until_poll -= 1;
        self.calls_until_poll == 0 || self.heap.top() >= self.poll_at
    }

    #[inline(always)]
    fn neck(&mut self, arity: u16) {
        if self.guard_alternative.is_null() {
            cold_path();
            self.guard_level = None;
            self.review_attention();
        } else {
            self.realise_guard(Kind::Plain, arity.into());
        }
    }

    /// Binds a variable to a new pair, whose missing parts are unbound, and gives its parts.
    #[inline(always)]
    fn bind_to_pair(&mut self, hot: Hot, variable: Cell, parts: [Option<Cell>; 2]) -> [Cell; 2] {
        let pair = self.heap.top();
        let parts = [
            parts[0].unwrap_or(Cell::reference(pair)),
            parts[1].unwrap_or(Cell::reference(pair + 1)),
        ];
        self.push_cells(hot, parts);
        self.bind(hot, variable, Cell::pointer(Tag::Pair, pair));
        parts
    }

    /// Binds a variable to a new structure of unbound arguments, and gives the index of the first.
    #[inline(always)]
    fn bind_to_struct(&mut self, hot: Hot, variable: Cell, header: Cell) -> usize {
        let cell = |at, index| if at == 0 { header } else { Cell::reference(index) };
        let start = self.push_with(hot, 1 + header.functor().arity as usize, cell);
        self.bind(hot, variable, Cell::pointer(Tag::Struct, start));
        start + 1
    }
}

/// Reads three values, each for its destination. Reading all before writing any suits the processor.
#[inline(always)]
fn fetch([a, b, c]: [Transfer; 3], read: impl Fn(u16) -> Cell) -> [(u16, Cell); 3] {
    [(a.to, read(a.from)), (b.to, read(b.from)), (c.to, read(c.from))]
}

#[inline(always)]
fn fill(hot: Hot, transfers: [Transfer; 3], read: impl Fn(u16) -> Cell) {
    for &(to, value) in &fetch(transfers, read) {
        hot.set_register(to, value);
    }
}
