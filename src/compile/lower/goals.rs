//! Expands a clause's body: conjunction, if-then-else, negation, cut, and the goals between them.
//!
//! Goals are passed around as the heap index of the cell that holds them, since that index is
//! what ties a goal to its place in the source.

use super::observed::observed_goal;
use super::{Lowering, Scope};
use crate::compile::ir::{Branch, Fallback, Op, Operand, Step, Test};
use crate::compile::{Callee, MAX_ARITY, Shortcut, TypeTest, is_control};
use crate::term::{Atom, Cell, Compound, Error, Functor, Result};

/// Constructs nested deeper than this are left to be compiled when they are reached.
const MAX_DEPTH: usize = 100;

/// One branch of a disjunction, before it is lowered.
struct Alternative {
    /// The condition, and whether it keeps its other answers, as with `*->`.
    condition: Option<(usize, bool)>,
    body: usize,
}

impl Lowering<'_> {
    pub(super) fn body(&mut self, slot: usize, scope: Scope) -> Result<()> {
        self.sequence(vec![slot], scope)
    }

    /// The goals at the `pending` slots, which are given last first.
    fn sequence(&mut self, mut pending: Vec<usize>, scope: Scope) -> Result<()> {
        while let Some(slot) = pending.pop() {
            match self.construct(slot, &[Atom::COMMA]) {
                Some(both) => pending.extend([both.first + 1, both.first]),
                None if self.is_marker(slot, scope) => {
                    return self.checked_rest(slot, pending, scope);
                }
                None => self.goal(slot, scope)?,
            }
        }
        Ok(())
    }

    /// Whether the goal is `$`, and the program has not defined that itself.
    fn is_marker(&mut self, slot: usize, scope: Scope) -> bool {
        self.heap.at(slot) == Atom::DOLLAR.into()
            && matches!(
                self.linker.callee(self.heap, scope.module, Functor::new(Atom::DOLLAR, 0)),
                Callee::Builtin { .. }
            )
    }

    /// `$`: a cut, and a check that the `rest` of the conjunction, last goal first, has one answer.
    fn checked_rest(&mut self, marker: usize, rest: Vec<usize>, scope: Scope) -> Result<()> {
        let cut = self.made_up("!", &[]);
        self.goal(cut, scope)?;
        let heap = &mut *self.heap;
        let goals = Vec::from_iter(rest.into_iter().map(|slot| heap.at(slot)));
        let joined =
            goals.into_iter().reduce(|rest, goal| heap.compound(Atom::COMMA, &[goal, rest]));
        let Some(rest) = joined else { return Ok(()) };
        let (name, arity) = match heap.atoms.text(self.head.name).starts_with('$') {
            true => (heap.atom("<meta-call>"), 1),
            false => (self.head.name.into(), self.head.arity),
        };
        let (rest, kind) = (heap.qualified(scope.module, rest), heap.atom("guard"));
        let parts = [rest, scope.module.into(), name, Cell::int(arity.into()), kind];
        let check = heap.atoms.intern("$call_det");
        // These atoms are in the code, and not in the clause.
        parts.iter().filter_map(|part| part.as_atom()).for_each(|atom| heap.atoms.pin(atom));
        self.goal = (marker - self.base) as u32;
        let args = parts.into_iter().map(|part| self.operand(part)).collect();
        self.call(Atom::SYSTEM, check, args)
    }

    /// The goal at `slot`, if it has two arguments and one of these names.
    fn construct(&self, slot: usize, names: &[Atom]) -> Option<Compound> {
        self.heap
            .as_compound(self.heap.at(slot))
            .filter(|goal| goal.arity == 2 && names.contains(&goal.name))
    }

    /// Puts a goal that the compiler made up in a cell of its own.
    fn made_up(&mut self, name: &str, args: &[Cell]) -> usize {
        let goal = self.heap.term(name, args);
        self.heap.pair(goal, Cell::NIL).index()
    }

    fn goal(&mut self, slot: usize, scope: Scope) -> Result<()> {
        let (module, term) = self.heap.strip_module(scope.module, self.heap.at(slot));
        let scope = Scope { module, depth: scope.depth + 1, ..scope };
        self.goal = (self.moved.get(&slot).unwrap_or(&slot) - self.base) as u32;
        let Some(goal) = self
            .heap
            .as_callable(term)
            .filter(|goal| goal.functor() != Functor::new(Atom::COLON, 2))
        else {
            let args = vec![self.operand(term)];
            return self.call(module, Atom::CALL, args);
        };
        if goal.arity > MAX_ARITY {
            return Err(Error::representation("max_procedure_arity"));
        }
        if goal.functor() == Functor::new(Atom::CALL_WITHIN, 1) {
            return self.call_later(self.heap.arg(goal, 0), scope);
        }
        (self.goal, self.culprit) =
            observed_goal(self.heap, term).unwrap_or((self.goal, goal.functor()));
        match self.linker.callee(self.heap, module, goal.functor()) {
            Callee::Inline if scope.depth > MAX_DEPTH => self.call_later(term, scope),
            Callee::Inline => self.inline(term, goal, scope),
            _ if let Some(test) = self.as_constraint(module, goal) => {
                self.constraint(slot, term, test, scope)
            }
            _ => {
                let args = self.operands(goal);
                self.call(module, goal.name, args)
            }
        }
    }

    /// A comparison of `library(clpfd)`. It is posted in line, so that it costs no frame.
    fn constraint(&mut self, slot: usize, term: Cell, test: Atom, scope: Scope) -> Result<()> {
        let Some(short_cuts) =
            scope.takes_short_cuts.then(|| self.short_cuts(term, test)).flatten()
        else {
            let (post, args) = (self.heap.atoms.intern("$fd_post"), vec![self.operand(term)]);
            return self.call(Atom::SYSTEM, post, args);
        };
        let mut alternatives = Vec::new();
        for (condition, arithmetic) in short_cuts {
            let both = self.heap.pair(condition, arithmetic).index();
            alternatives.push(Alternative { condition: Some((both, false)), body: both + 1 });
        }
        alternatives.push(Alternative { condition: None, body: slot });
        self.branches(&alternatives, Scope { takes_short_cuts: false, ..scope })
    }

    fn call(&mut self, module: Atom, name: Atom, mut args: Vec<Operand>) -> Result<()> {
        let functor = Functor::new(name, args.len());
        match self.linker.callee(self.heap, module, functor) {
            Callee::Predicate(predicate) => self.push(Op::Call { predicate, args }),
            Callee::Builtin { id, qualified } => {
                for (_, arg) in
                    args.iter_mut().enumerate().filter(|(at, _)| qualified >> at & 1 == 1)
                {
                    *arg = self.qualified(module, *arg);
                }
                let shortcut = match (self.heap.atoms.text(name), args.len()) {
                    _ if self.checked_unify.is_some() => None,
                    ("arg", 3) => Some(Shortcut::Arg),
                    ("compare", 3) => Some(Shortcut::Compare),
                    ("$nth", 3) => Some(Shortcut::Nth),
                    ("=..", 2) => Some(Shortcut::Univ),
                    ("functor", 3) => Some(Shortcut::Functor),
                    _ => None,
                };
                self.push(Op::Builtin { id, shortcut, args });
            }
            Callee::Inline => return Err(Error::existence("procedure", functor)),
        }
        Ok(())
    }

    fn qualified(&mut self, module: Atom, term: Operand) -> Operand {
        self.heap.atoms.pin(module);
        let args = vec![Operand::Constant(module.into()), term];
        self.computed(|to| Op::Build { to, functor: Functor::new(Atom::COLON, 2), args })
    }

    /// Calls a goal as `call/1` would, except that its cuts are this clause's.
    fn call_later(&mut self, goal: Cell, scope: Scope) -> Result<()> {
        let goal = self.operand(goal);
        self.call_operand_later(goal, scope)
    }

    pub(super) fn call_operand_later(&mut self, goal: Operand, scope: Scope) -> Result<()> {
        let args = vec![self.qualified(scope.module, goal), Operand::Var(scope.level)];
        self.call(Atom::SYSTEM, Atom::CALL_WITHIN, args)
    }

    fn inline(&mut self, term: Cell, goal: Compound, scope: Scope) -> Result<()> {
        let args: Vec<Cell> = self.heap.args(goal).collect();
        let first = goal.first;
        match (goal.name, &args[..]) {
            (Atom::TRUE, []) => {}
            (Atom::FAIL | Atom::FALSE, []) => self.push(Op::Fail),
            (Atom::CUT, []) if self.in_guard => {
                self.in_guard = false;
                self.out.commits = true;
                self.push(Op::Commit);
            }
            (Atom::CUT, []) => self.push(Op::Cut(scope.level)),
            (Atom::COMMA, [_, _]) => {
                return self.sequence(vec![first + 1, first], scope);
            }
            (Atom::SEMICOLON | Atom::BAR | Atom::ARROW | Atom::SOFT_ARROW, [_, _]) => {
                let whole = self.heap.pair(term, Cell::NIL).index();
                return self.disjunction(whole, scope);
            }
            (Atom::NOT_PROVABLE, [_]) => return self.if_then_else(first, "fail", "true", scope),
            (Atom::NOT | Atom::ONCE | Atom::IGNORE, [_]) => {
                let (then, otherwise) = match goal.name {
                    Atom::NOT => ("fail", "true"),
                    Atom::ONCE => ("true", "fail"),
                    _ => ("true", "true"),
                };
                let condition = self.given_goal(first);
                return self.if_then_else(condition, then, otherwise, scope);
            }
            (Atom::FORALL, [_, _]) => {
                let slots = [first, first + 1].map(|slot| self.given_goal(slot));
                let [generator, test] = slots.map(|slot| self.heap.at(slot));
                let refuted = self.heap.compound(Atom::NOT_PROVABLE, &[test]);
                let counterexample = self.made_up(",", &[generator, refuted]);
                return self.if_then_else(counterexample, "fail", "true", scope);
            }
            (Atom::FINDALL, &[template, _, list]) => {
                let generator = self.given_goal(first + 1);
                return self.findall(template, self.heap.at(generator), list, scope);
            }
            (Atom::EQUALS, &[a, b]) => self.unify(a, b),
            (Atom::NOT_EQUALS, &[a, b]) => {
                let equal = self.made_up("=", &[a, b]);
                return self.if_then_else(equal, "fail", "true", scope);
            }
            (Atom::IS, &[result, expression]) => self.is(result, expression),
            _ => return self.test(goal),
        }
        Ok(())
    }

    /// The goal that a predicate such as `findall/3` is given. A variable among its parts may have
    /// become a cut or an arrow by then, so such a goal is called whole.
    fn given_goal(&mut self, slot: usize) -> usize {
        let whole = self.heap.at(slot);
        let mut parts = vec![whole];
        let mut is_inside = false;
        while let Some(part) = parts.pop() {
            let (_, part) = self.heap.strip_module(Atom::USER, part);
            match self.heap.as_compound(part).filter(|it| is_control(it.functor())) {
                Some(construct) => parts.extend(self.heap.args(construct)),
                None if is_inside && part.is_var() => return self.made_up("call", &[whole]),
                None => {}
            }
            is_inside = true;
        }
        slot
    }

    fn test(&mut self, goal: Compound) -> Result<()> {
        let (less, equal, greater, unordered) = (1, 2, 4, 8);
        let test = match goal.name {
            Atom::LESS => Test::Compare(less),
            Atom::AT_MOST => Test::Compare(less | equal),
            Atom::GREATER => Test::Compare(greater),
            Atom::AT_LEAST => Test::Compare(greater | equal),
            Atom::SAME_NUMBER => Test::Compare(equal),
            Atom::OTHER_NUMBER => Test::Compare(less | greater | unordered),
            Atom::IDENTICAL => Test::Identical(true),
            Atom::NOT_IDENTICAL => Test::Identical(false),
            Atom::VAR => Test::Type(TypeTest::Var),
            Atom::NONVAR => Test::Type(TypeTest::Nonvar),
            Atom::ATOM => Test::Type(TypeTest::Atom),
            Atom::NUMBER => Test::Type(TypeTest::Number),
            Atom::ATOMIC => Test::Type(TypeTest::Atomic),
            Atom::COMPOUND => Test::Type(TypeTest::Compound),
            Atom::CALLABLE => Test::Type(TypeTest::Callable),
            Atom::INTEGER => Test::Type(TypeTest::Integer),
            Atom::FLOAT => Test::Type(TypeTest::Float),
            name => Test::Order(match self.heap.atoms.text(name) {
                "@<" => less,
                "@=<" => less | equal,
                "@>" => greater,
                "@>=" => greater | equal,
                _ => return Err(Error::existence("procedure", goal.functor())),
            }),
        };
        let args = match test {
            Test::Compare(_) => {
                goal.slots().map(|slot| self.expression(self.heap.at(slot))).collect()
            }
            _ => self.operands(goal),
        };
        self.push(Op::Test { test, args });
        Ok(())
    }

    /// A loop that fails after storing each answer, and then collects what it stored.
    fn findall(&mut self, template: Cell, generator: Cell, list: Cell, scope: Scope) -> Result<()> {
        let open = self.made_up("$open_bag", &[]);
        self.goal(open, scope)?;
        let store = self.heap.term("$add_to_bag", &[template]);
        let store_and_fail = self.heap.compound(Atom::COMMA, &[store, Atom::FAIL.into()]);
        let search = self.made_up(",", &[generator, store_and_fail]);
        self.if_then_else(search, "fail", "true", scope)?;
        let close = self.made_up("$close_bag", &[list, Cell::NIL]);
        self.goal(close, scope)
    }

    fn if_then_else(
        &mut self,
        condition: usize,
        then: &str,
        otherwise: &str,
        scope: Scope,
    ) -> Result<()> {
        let alternatives = [
            Alternative { condition: Some((condition, false)), body: self.made_up(then, &[]) },
            Alternative { condition: None, body: self.made_up(otherwise, &[]) },
        ];
        self.branches(&alternatives, scope)
    }

    /// A whole chain such as `(A -> B ; C -> D ; E)`.
    fn disjunction(&mut self, mut rest: usize, scope: Scope) -> Result<()> {
        let mut alternatives = Vec::new();
        loop {
            let either = self.construct(rest, &[Atom::SEMICOLON, Atom::BAR]);
            let slot = either.map_or(rest, |either| either.first);
            let arrow = self.construct(slot, &[Atom::ARROW, Atom::SOFT_ARROW]);
            alternatives.push(Alternative {
                condition: arrow.map(|arrow| (arrow.first, arrow.name == Atom::SOFT_ARROW)),
                body: arrow.map_or(slot, |arrow| arrow.first + 1),
            });
            rest = match (either, arrow) {
                (Some(either), _) => either.first + 1,
                (None, Some(_)) => self.made_up("fail", &[]),
                (None, None) => return self.branches(&alternatives, scope),
            };
        }
    }

    fn branches(&mut self, alternatives: &[Alternative], scope: Scope) -> Result<()> {
        self.end_guard();
        let before = std::mem::take(&mut self.out.steps);
        let (goal, culprit) = (self.goal, self.culprit);
        let mut seen_in_some_branch = Vec::new();
        let mut branches = Vec::new();
        for (number, alternative) in alternatives.iter().enumerate() {
            let seen_before = self.seen_in_order.len();
            branches.push(self.branch(alternative, number + 1 == alternatives.len(), scope)?);
            for var in self.seen_in_order.drain(seen_before..) {
                self.seen[var] = false;
                seen_in_some_branch.push(var);
            }
        }
        seen_in_some_branch.into_iter().for_each(|var| self.see(var));
        (self.out.steps, self.goal, self.culprit) = (before, goal, culprit);
        self.push(Op::Branches(branches));
        Ok(())
    }

    fn branch(&mut self, alternative: &Alternative, is_last: bool, scope: Scope) -> Result<Branch> {
        let (start, replaced) = (self.position, self.replaced.len());
        let fallback = match alternative.condition {
            Some((condition, is_soft)) => self.condition(condition, is_soft, scope)?,
            None if is_last => Fallback::None,
            None => Fallback::Choice(None),
        };
        let condition = std::mem::take(&mut self.out.steps);
        self.body(alternative.body, scope)?;
        let body = std::mem::take(&mut self.out.steps);
        self.vars.extend(self.replaced.drain(replaced..).rev());
        Ok(Branch { fallback, condition, body, start, end: self.position })
    }

    /// Lowers a condition, and picks the cheapest way to leave it when it fails.
    fn condition(&mut self, slot: usize, is_soft: bool, scope: Scope) -> Result<Fallback> {
        // A cut inside the condition goes back only this far.
        let inner = self.temporary();
        self.push(Op::Mark { to: inner });
        self.body(slot, Scope { level: inner, ..scope })?;
        let all = |steps: &[Step], holds: fn(&Op) -> bool| steps.iter().all(|step| holds(&step.op));
        // Even a condition that calls nothing can have several answers, by waking a goal.
        Ok(if all(&self.out.steps, Op::only_tests) {
            Fallback::Jump
        } else if is_soft {
            self.push(Op::SoftCut(inner));
            Fallback::Choice(None)
        } else if all(&self.out.steps, Op::fits_guard) {
            Fallback::Guard
        } else {
            let outer = self.temporary();
            self.push(Op::Cut(outer));
            Fallback::Choice(Some(outer))
        })
    }
}
