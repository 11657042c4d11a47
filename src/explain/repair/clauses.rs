//! Edits of a predicate: its clauses in another order, one fewer, or one more.

use super::additions::{calls_itself, combinations};
use super::edit::{Editor, Splice, spliced, written};
use super::outline::{Clause, Node, Shape};
use crate::advice::Fault;
use crate::source::Span;

/// How many base cases are tried for one predicate.
const MOST_BASE_CASES: usize = 600;

impl<'a> Editor<'a> {
    pub fn edit_clauses(&mut self) {
        let (outline, clause) = (self.outline, self.clause);
        let all: Vec<&Clause> = outline.clauses_of(clause.predicate).collect();
        let position = outline.predicates[clause.predicate].partition_point(|&it| it < self.number);
        let head = clause.head().span;
        if all.len() > 1 {
            let is_copy = all[..position]
                .iter()
                .rev()
                .take(50)
                .any(|it| outline.at(it.span) == outline.at(clause.span));
            let has_rules =
                clause.body().is_some() || self.siblings().any(|it| it.body().is_some());
            let cost = if is_copy {
                2
            } else if has_rules {
                6
            } else {
                9
            };
            self.offer(Fault::ExtraClause, cost, head, vec![(self.lines(), String::new())]);
        }
        for (between, earlier) in all[..position].iter().rev().take(4).enumerate() {
            let is_base_case = calls_itself(earlier) && !calls_itself(clause);
            let cost = if is_base_case { 5 } else { 6 } + u8::from(between > 0);
            self.offer(Fault::ClauseOrder, cost, head, self.swapping(earlier.span, clause.span));
        }
        if position == 0 && all.iter().any(|it| calls_itself(it)) {
            self.add_base_cases(&all);
            self.break_circle(&all);
        } else if position == 0
            && all.len() <= 4
            && clause
                .head()
                .args
                .iter()
                .any(|it| it.variables().next().is_some() && !it.args.is_empty())
        {
            // It takes a structure apart, and may lack the case of the empty one.
            self.add_base_cases(&all);
        }
        self.add_variants();
    }

    /// The clause, with its lines if it has them to itself.
    fn lines(&self) -> Span {
        let (span, text) = (self.clause.span, &self.outline.text);
        let before = text[..span.start as usize].trim_end_matches([' ', '\t']);
        let after = text[span.end as usize..].trim_start_matches([' ', '\t']);
        let is_alone = (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n');
        if is_alone { Span::new(before.len(), text.len() - after.len() + 1) } else { span }
    }

    /// Puts a new clause after this one, and after any comment on its last line.
    fn following(&self, new: &str) -> Splice {
        let end = self.clause.span.end as usize;
        let rest = self.outline.text[end..].split('\n').next().unwrap_or_default();
        let end = if crate::syntax::is_blank(rest) { end + rest.len() } else { end };
        (Span::new(end, end), format!("\n{new}"))
    }

    /// The atoms that stand for the smallest structure, such as `nil` beside `node(_, _, _)`.
    fn leaves(&self, structure: &Node) -> Vec<&'a str> {
        let (outline, mut found) = (self.outline, Vec::new());
        let is_like = |it: &Node| it.is(&structure.name, structure.args.len());
        for predicate in 0..outline.predicates.len() {
            let columns = || {
                outline
                    .clauses_of(predicate)
                    .take(12)
                    .flat_map(|it| it.head().args.iter().enumerate())
            };
            for (position, _) in columns().filter(|it| is_like(it.1)) {
                found.extend(
                    columns().filter(|it| it.0 == position && it.1.is_constant()).map(|it| it.1),
                );
            }
        }
        let everywhere = outline.clauses.iter().flat_map(|it| it.term.all());
        found.extend(
            everywhere
                .filter(|it| is_like(it))
                .flat_map(|it| &it.args)
                .filter(|it| it.shape == Shape::Atom),
        );
        let mut names =
            indexmap::IndexSet::<&str>::from_iter(found.into_iter().map(|it| self.text(it)));
        names.extend(["nil", "0"].into_iter().filter(|_| names.is_empty()).collect::<Vec<_>>());
        names.into_iter().take(3).collect()
    }

    /// What a base case may have as one argument, each with its cost.
    fn smallest(&self, all: &[&Clause], position: usize) -> Vec<(u8, &'a str)> {
        let mut choices = Vec::new();
        let column = || all.iter().filter_map(|it| it.head().args.get(position));
        if column().any(|it| matches!(it.shape, Shape::List { .. })) {
            choices.extend([(0, "[]"), (1, "[X]"), (1, "[X|_]"), (1, "[X|Y]"), (2, "[_]")]);
        } else if let Some(structure) = column().find(|it| it.shape == Shape::Compound) {
            choices.extend(self.leaves(structure).into_iter().map(|leaf| (0, leaf)));
        } else {
            choices.extend([(0, "0"), (1, "1"), (1, "[]"), (2, "[X]")]);
        }
        choices.extend([(0, "X"), (1, "_"), (1, "Y")]);
        choices
    }

    fn add_base_cases(&mut self, all: &[&Clause]) {
        let head = self.clause.head();
        let choices: Vec<_> = (0..head.args.len()).map(|at| self.smallest(all, at)).collect();
        let is_recursive = all.iter().any(|it| calls_itself(it));
        let is_smallest =
            |it: &Clause| is_recursive || it.head().args.iter().any(Node::is_constant);
        let has_one = all.iter().any(|it| !calls_itself(it) && is_smallest(it));
        let least = if has_one {
            7
        } else if is_recursive {
            3
        } else {
            5
        };
        let mut cases: Vec<(u8, String)> = Vec::new();
        for chosen in combinations(&choices, 40_000).into_iter().filter(|it| it.len() <= 6) {
            let arguments = Vec::from_iter(chosen.iter().map(|it| it.1)).join(", ");
            let count = |name| arguments.matches(name).count();
            let says_something = chosen.iter().any(|it| it.1 != "_") || chosen.is_empty();
            if count('X') != 1 && count('Y') != 1 && count('Y') <= count('X') && says_something {
                let cost = chosen.iter().map(|it| it.0).sum::<u8>().min(4);
                let arguments =
                    if chosen.is_empty() { arguments } else { format!("({arguments})") };
                cases.push((cost + least, arguments));
            }
        }
        cases.sort_by_key(|(cost, _)| *cost);
        let body = if self.clause.is_grammar() { " --> []" } else { "" };
        for (cost, arguments) in cases.into_iter().take(MOST_BASE_CASES) {
            let case = format!("{}{arguments}{body}.", written(&head.name));
            let last = all[all.len() - 1].span.after();
            for (cost, at, text) in [
                (cost, head.span.before(), format!("{case}\n")),
                (cost + 1, last, format!("\n{case}")),
            ] {
                self.offer(Fault::MissingBaseCase, cost, head.span, vec![(at, text)]);
            }
        }
    }

    /// For a rule such as `near(A, B) :- near(B, A)`, which can come back to the same goal.
    fn break_circle(&mut self, all: &[&Clause]) {
        let head = self.clause.head();
        let Some(rule) = all.iter().find(|it| calls_itself(it) && !it.is_grammar()) else { return };
        let Some(body) = rule.body() else { return };
        let calls: Vec<&Node> = body.all().filter(|it| self.is_recursive(it)).collect();
        let (blamed, name) = (calls[0].span, written(&head.name));
        let table = format!(":- table {name}/{}.\n", head.args.len());
        self.offer(Fault::Circle, 10, blamed, vec![(head.span.before(), table)]);
        let others: Vec<&Node> =
            all.iter().filter(|it| !calls_itself(it)).map(|it| it.head()).collect();
        if head.is_operator || others.is_empty() || others.len() + 1 != all.len() {
            return;
        }
        let new = written(&format!("{}_directly", head.name));
        let own = rule.head();
        let direct = spliced(&self.outline.text, own.span, &[(own.name_span, new.clone())]);
        let mut splices: Vec<Splice> =
            others.iter().chain(&calls[..1]).map(|it| (it.name_span, new.clone())).collect();
        splices.push((own.span.before(), format!("{} :- {direct}.\n", self.text(own))));
        self.offer(Fault::Circle, 7, blamed, splices);
    }

    /// New clauses that are made from a recursive one: its last step, and its other case.
    fn add_variants(&mut self) {
        let (head, text) = (self.clause.head(), &self.outline.text);
        let Some(goals) = self.parts.runs.first().map(|run| &run.goals) else { return };
        let Some(position) = goals.iter().position(|it| self.is_recursive(it)) else { return };
        let (call, whole) = (goals[position], self.clause.span);
        if goals.len() < 2 {
            return;
        }
        let linked = || head.args.iter().zip(&call.args);
        // `path(A, C) :- edge(A, B), path(B, C)` ends with `path(A, C) :- edge(A, C)`.
        for link in call.args.iter().filter(|it| it.is_named_variable() && !head.mentions(&it.name))
        {
            for (end, _) in
                linked().filter(|(own, given)| own.is_named_variable() && own.name == given.name)
            {
                let others =
                    goals.iter().filter(|it| it.span != call.span).flat_map(|it| it.variables());
                let mut splices = self.removing(goals, position);
                splices.extend(
                    others.filter(|it| it.name == link.name).map(|it| (it.span, end.name.clone())),
                );
                splices.sort_by_key(|(span, _)| span.start);
                let new = spliced(text, whole, &splices) + "\n";
                self.offer(Fault::MissingBaseCase, 4, head.span, vec![(whole.before(), new)]);
            }
        }
        // A clause that keeps an element if a test holds needs another that leaves it out.
        if position > 0 && !self.clause.is_grammar() {
            let passed_on = linked().map(|(own, given)| vec![self.text(own), self.text(given)]);
            let mut heads = combinations(&Vec::from_iter(passed_on), 64);
            heads.dedup();
            let is_local = |it: &Node| it.variables().any(|it| !head.mentions(&it.name));
            for arguments in heads {
                let start = format!("{}({}) :-", written(&head.name), arguments.join(", "));
                if !is_local(goals[0])
                    && arguments.iter().zip(&call.args).any(|(own, given)| *own != self.text(given))
                {
                    let new = format!("{start} {}, {}.", self.negated(goals[0]), self.text(call));
                    self.offer(Fault::MissingCase, 7, head.span, vec![self.following(&new)]);
                }
            }
        }
    }
}
