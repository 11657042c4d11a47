//! Edits of the goals that a clause has: their order, their presence, and what they are given.

use super::edit::{Editor, spliced, written};
use super::outline::{Node, Shape};
use super::parts::{Role, Spot, is_sum, is_test};
use crate::advice::Fault;
use crate::arithmetic::function_named;
use crate::check::arithmetic::is_arithmetic;

/// Library predicates whose last argument is often taken for a function's value.
const WITH_RESULT: [&str; 7] = ["length", "append", "reverse", "sum_list", "last", "sort", "msort"];

impl<'a> Editor<'a> {
    pub fn edit_goals(&mut self) {
        let parts = self.parts;
        (0..parts.runs.len()).for_each(|run| self.move_goals(run));
        for spot in parts.goals() {
            let (goal, Some(at)) = (spot.node, spot.goal) else { continue };
            self.drop_or_wrap(goal, at);
            self.quantify(goal);
            self.rename_result(goal);
            if self.is_recursive(goal) {
                self.move_result(goal, at);
            }
        }
        for spot in parts.spots.iter().filter(|spot| spot.node.shape == Shape::Compound) {
            if matches!(spot.role, Role::Data | Role::Sum) {
                self.evaluate(spot);
                self.call_first(spot);
                self.test_afterwards(spot);
            }
        }
    }

    /// The goals change places, and the commas stay.
    fn move_goals(&mut self, run: usize) {
        let goals = &self.parts.runs[run].goals;
        for first in 0..goals.len() {
            for last in first + 1..goals.len().min(first + 8) {
                let (moved, cost) = (&goals[first..=last], if last == first + 1 { 4 } else { 5 });
                let texts: Vec<String> = moved.iter().map(|it| self.text(it).into()).collect();
                let (mut later, mut earlier) = (texts.clone(), texts);
                later.rotate_left(1);
                earlier.rotate_right(1);
                for (texts, goal, fault) in
                    [(later, moved[0], Fault::EarlyGoal), (earlier, goals[last], Fault::LateGoal)]
                {
                    let splices = moved.iter().map(|it| it.span).zip(texts).collect();
                    self.offer(fault, cost, goal.span, splices);
                }
                let swap = self.swapping(moved[0].span, goals[last].span);
                self.offer(Fault::EarlyGoal, 6, moved[0].span, swap);
            }
        }
    }

    fn drop_or_wrap(&mut self, goal: &Node, (number, position): (usize, usize)) {
        let (run, text) = (&self.parts.runs[number], self.text(goal));
        let is_cut = goal.is("!", 0);
        if run.goals.len() > 1 || (number == 0 && !run.is_grammar) {
            let (fault, cost) = if is_cut { (Fault::ExtraCut, 4) } else { (Fault::ExtraGoal, 7) };
            self.offer(fault, cost, goal.span, self.removing(&run.goals, position));
        }
        if goal.is("\\+", 1) || goal.is("not", 1) || goal.is("once", 1) {
            self.write(Fault::Surplus, 6, goal, self.text(&goal.args[0]));
        } else if run.is_grammar && goal.is("{}", 1) {
            self.write(Fault::Surplus, 5, goal, self.text(&goal.args[0]));
        } else if run.is_grammar && !is_cut {
            if !self.outline.defines(&goal.name, goal.args.len() + 2) && goal.is_callable() {
                self.write(Fault::Braces, 3, goal, format!("{{ {text} }}"));
            }
            if goal.args.is_empty() {
                self.write(Fault::Terminal, 4, goal, format!("[{text}]"));
            }
        } else if goal.is_callable() && !goal.is_operator && !is_cut {
            self.write(Fault::Negation, 7, goal, format!("\\+ {text}"));
            self.write(Fault::Repeats, 7, goal, format!("once({text})"));
        } else if goal.is("\\=", 2) || goal.is("\\==", 2) {
            let sides = [0, 1].map(|at| self.text(&goal.args[at]));
            self.write(Fault::EarlyGoal, 6, goal, format!("dif({}, {})", sides[0], sides[1]));
        }
        // A comparison can wait for a value that only the caller will give.
        let mut variables = goal.variables();
        if let (Some(only), None) = (variables.next(), variables.next())
            && is_arithmetic(&goal.name)
            && is_test(goal)
        {
            let waiting = format!("freeze({}, {text})", only.name);
            self.dearer_by(0.75, |it| it.write(Fault::Unbound, 5, goal, waiting));
        }
        // `a, b ; c` where `a, (b ; c)` was meant, and the like.
        if goal.is(";", 2) && !goal.is_bracketed && goal.is_operator {
            let [starts, ends] = [0, 1].map(|side| {
                let own = self.parts.runs.iter().skip(number + 1);
                let mut own = own.filter(|it| it.goals[0].span.start >= goal.args[side].span.start);
                own.next().map_or(&[][..], |it| &it.goals)
            });
            for (first, last) in
                starts.iter().flat_map(|first| ends.iter().map(move |last| (first, last)))
            {
                let splices =
                    vec![(first.span.before(), "( ".into()), (last.span.after(), " )".into())];
                self.offer(Fault::Precedence, 4, goal.name_span, splices);
            }
        }
    }

    /// Has bagof/3 or setof/3 collect over all values of the variables that are not asked for.
    fn quantify(&mut self, goal: &Node) {
        let ("bagof" | "setof", [template, search, _]) = (&*goal.name, &goal.args[..]) else {
            return;
        };
        let (mut splices, mut prefix) = (Vec::new(), String::new());
        for (count, node) in search.all().filter(|it| it.shape == Shape::Variable).enumerate() {
            let inside = search.variables().filter(|it| it.name == node.name).count();
            let mut name = node.name.clone();
            if self.parts.is_single(node) {
                let plain = Some(name.trim_start_matches('_'))
                    .filter(|it| it.starts_with(char::is_uppercase));
                name = self.parts.fresh(&plain.map_or(format!("Any{count}"), String::from));
                splices.push((node.span, name.clone()));
            } else if template.mentions(&name) || self.parts.variables.get(&*name) != Some(&inside)
            {
                continue;
            }
            if !prefix.split('^').any(|it| it == name) {
                prefix += &format!("{name}^");
            }
        }
        if !prefix.is_empty() {
            splices.push((search.span.before(), prefix));
            self.offer(Fault::FreeVariable, 3, goal.span, splices);
        }
    }

    /// For `N is N - 1` and `append(L, [X], L)`: the later value gets a variable of its own.
    fn rename_result(&mut self, goal: &Node) {
        let is_repeated =
            |it: &&Node| goal.variables().filter(|other| other.name == it.name).count() > 1;
        for result in goal.args.iter().filter(|it| it.is_named_variable()).filter(is_repeated) {
            let new = self.parts.fresh(&result.name);
            let same = || self.clause.term.variables().filter(|it| it.name == result.name);
            let (own, head) = ((result.span, new.clone()), self.clause.head().span);
            let later = same().filter(|it| it.span.start >= goal.span.end);
            let splices = later.map(|it| (it.span, new.clone())).chain([own.clone()]).collect();
            self.offer(Fault::Reassignment, 3, goal.span, splices);
            // Or it is the earlier value that is not the head's.
            let earlier =
                same().filter(|it| it.span.start >= head.end && it.span.end <= goal.span.end);
            let splices =
                earlier.filter(|it| it.span != result.span).map(|it| (it.span, new.clone()));
            self.offer(Fault::Reassignment, 3, goal.span, splices.collect());
        }
    }

    /// Builds a result on the way back from a recursive call, and not on the way into it.
    fn move_result(&mut self, call: &Node, (run, position): (usize, usize)) {
        for (own, given) in self.clause.head().args.iter().zip(&call.args) {
            let result = &own.name;
            if own.is_named_variable() && given.mentions(result) && !given.args.is_empty() {
                let (built, fault) = (self.text(given), Fault::BuiltInCall);
                self.offer(fault.clone(), 4, given.span, self.swapping(own.span, given.span));
                for first in
                    self.parts.names().filter(|first| first != result && built.starts_with('['))
                {
                    let splices = vec![
                        (own.span, format!("[{first}|{result}]")),
                        (given.span, result.clone()),
                    ];
                    self.offer(fault.clone(), 5, given.span, splices);
                }
                let rest = self.parts.fresh("Rest");
                let finishing = match given.as_pair() {
                    Some((first, _)) => format!("append({rest}, [{}], {result})", self.text(first)),
                    None if is_sum(given) => {
                        let mentions = given.variables().filter(|it| it.name == *result);
                        let splices = Vec::from_iter(mentions.map(|it| (it.span, rest.clone())));
                        format!("{result} is {}", spliced(&self.outline.text, given.span, &splices))
                    }
                    None => continue,
                };
                let mut splices = self.adding((run, position + 1), &finishing);
                splices.push((given.span, rest));
                self.offer(fault, 5, given.span, splices);
            } else if given.is_named_variable() && own.mentions(&given.name) && !own.args.is_empty()
            {
                self.offer(Fault::BuiltInHead, 6, own.span, self.swapping(own.span, given.span));
            }
        }
    }

    /// Puts a new variable in the place of a term, and a goal that gives it a value at `position`.
    fn extract(
        &mut self,
        fault: Fault,
        node: &Node,
        new: &str,
        goal: &str,
        position: (usize, usize),
    ) {
        let mut splices = self.adding(position, goal);
        splices.push((node.span, new.to_owned()));
        self.offer(fault, 3, node.span, splices);
    }

    fn evaluate(&mut self, spot: &Spot<'a>) {
        let node = spot.node;
        if spot.role == Role::Sum
            || !is_sum(node)
            || spot.parent.is_some_and(|it| is_sum(it) || it.name == "=")
        {
            return;
        }
        let new = self.parts.fresh(node.variables().next().map_or("Value", |it| &it.name));
        let goal = format!("{new} is {}", self.text(node));
        self.extract(
            Fault::Unevaluated,
            node,
            &new,
            &goal,
            spot.goal.unwrap_or((0, self.length(0))),
        );
        // `N + 1` in a head may stand for a number that is given.
        if let (None, [count, step]) = (spot.goal, &node.args[..])
            && matches!(&*node.name, "+" | "-")
        {
            let sign = if node.name == "+" { "-" } else { "+" };
            let goal = format!("{} is {new} {sign} {}", self.text(count), self.text(step));
            self.extract(Fault::Unevaluated, node, &new, &goal, (0, 0));
        }
    }

    /// For a predicate that is written as if it gave a value.
    fn call_first(&mut self, spot: &Spot<'a>) {
        let (node, arity) = (spot.node, spot.node.args.len());
        if node.is_operator || function_named(&node.name, arity as _).is_some() {
            return;
        }
        let is_whole = |goal: &&Node| {
            matches!(&*goal.name, "is" | "=")
                && goal.args.len() == 2
                && goal.args[1].span == node.span
        };
        let whole = spot.parent.filter(is_whole);
        let new =
            whole.map_or_else(|| self.parts.fresh("Value"), |goal| self.text(&goal.args[0]).into());
        let given: Vec<&str> = node.args.iter().map(|it| self.text(it)).collect();
        let mut calls = Vec::new();
        if self.outline.defines(&node.name, arity + 1) || WITH_RESULT.contains(&&*node.name) {
            calls.extend([arity, 0].map(|at| [&given[..at], &[&*new], &given[at..]].concat()));
        }
        if self.outline.defines(&node.name, arity) && spot.role == Role::Sum {
            calls.extend((0..arity).map(|at| [&given[..at], &[&*new], &given[at + 1..]].concat()));
        }
        for arguments in calls {
            let call = format!("{}({})", written(&node.name), arguments.join(", "));
            match whole {
                Some(goal) => self.offer(Fault::AsFunction, 3, node.span, vec![(goal.span, call)]),
                None => self.extract(
                    Fault::AsFunction,
                    node,
                    &new,
                    &call,
                    spot.goal.unwrap_or((0, self.length(0))),
                ),
            }
        }
    }

    /// For a negation or a comparison that stands where an argument should.
    fn test_afterwards(&mut self, spot: &Spot<'a>) {
        let (node, new) = (spot.node, self.parts.fresh("Other"));
        let after = spot.goal.map_or((0, 0), |(run, position)| (run, position + 1));
        match &node.args[..] {
            _ if spot.role == Role::Sum || !is_test(node) => {}
            [value] => self.extract(
                Fault::GoalAsData,
                node,
                &new,
                &format!("{new} \\= {}", self.text(value)),
                after,
            ),
            [value, _] => {
                self.extract(Fault::GoalAsData, node, self.text(value), self.text(node), after)
            }
            _ => {}
        }
    }
}
