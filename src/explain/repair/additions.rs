//! Edits that give a clause one more goal: a cut, a test, or a call that was left out.

use super::edit::{Editor, spliced, written};
use super::outline::{Clause, Node, Shape};
use super::parts::{Parts, is_test};
use crate::advice::Fault;

/// How many variables of a clause the new goals are made from.
const MOST_VARIABLES: usize = 8;

/// How many calls are tried for one predicate in one clause.
const MOST_CALLS: usize = 130;

const OPPOSITES: [(&str, &str); 7] = [
    ("<", ">="),
    (">", "=<"),
    ("@<", "@>="),
    ("@>", "@=<"),
    ("=", "\\="),
    ("==", "\\=="),
    ("=:=", "=\\="),
];

/// Every list that has one of each set of choices, in order.
pub fn combinations<T: Clone>(choices: &[Vec<T>], most: usize) -> Vec<Vec<T>> {
    choices.iter().fold(vec![Vec::new()], |starts, own| {
        let longer = |start: Vec<T>| {
            own.iter().map(move |it| [&start[..], std::slice::from_ref(it)].concat())
        };
        starts.into_iter().flat_map(longer).take(most).collect()
    })
}

impl<'a> Editor<'a> {
    pub fn add_goals(&mut self) {
        let head = self.clause.head().span;
        // A cut in one row of a table would only hide the rows after it from these examples.
        let is_row = |it: &Clause| it.body().is_none() && it.term.variables().next().is_none();
        if is_row(self.clause) && self.siblings().filter(|it| is_row(it)).count() > 1 {
            return;
        }
        for run in 0..self.parts.runs.len().max(1) {
            for position in 0..=self.length(run) {
                let goals = self.parts.runs.get(run).map_or(&[][..], |run| &run.goals);
                let before = position.checked_sub(1).map(|at| goals[at]);
                // A cut after the tests that choose a clause is the usual one.
                let cost = if run > 0 {
                    8
                } else if before.is_none_or(is_test) {
                    5
                } else {
                    6
                };
                if !before.into_iter().chain(goals.get(position).copied()).any(|it| it.is("!", 0)) {
                    self.offer(Fault::MissingCut, cost, head, self.adding((run, position), "!"));
                }
            }
        }
        self.exclude_siblings();
        self.add_tests();
        self.add_generators();
        self.add_calls();
    }

    fn some_names(&self) -> Vec<&'a str> {
        self.parts.names().take(MOST_VARIABLES).collect()
    }

    /// Offers a test as soon as its variables have been mentioned, and at the end.
    fn add_test(&mut self, fault: Fault, cost: u8, variables: &[&str], test: &str) {
        let (head, goals) =
            (self.clause.head(), self.parts.runs.first().map_or(&[][..], |it| &it.goals));
        let after =
            |name: &&str| goals.iter().position(|it| it.mentions(name)).map_or(0, |at| at + 1);
        let in_body = variables.iter().filter(|name| !head.mentions(name));
        let mut positions = vec![in_body.map(after).max().unwrap_or(0)];
        positions.extend(variables.iter().map(after).max().into_iter().chain([goals.len()]));
        positions.dedup();
        // A head's variable may be asked for, and then has no value until a goal gives it one.
        if fault == Fault::MissingDifference && positions.len() > 1 {
            positions.swap(0, 1);
        }
        for (rank, position) in positions.into_iter().enumerate() {
            let cost = cost + u8::from(rank > 0);
            self.offer(fault.clone(), cost, head.span, self.adding((0, position), test));
        }
    }

    fn add_tests(&mut self) {
        let (names, parts) = (self.some_names(), self.parts);
        for (at, &one) in names.iter().enumerate() {
            if parts.is_number(one) {
                for (cost, test) in [(4, "> 0"), (6, "> 1"), (6, ">= 0")] {
                    self.add_test(Fault::MissingGuard, cost, &[one], &format!("{one} {test}"));
                }
            }
            for &other in &names[at + 1..] {
                let both = [one, other];
                self.add_test(Fault::MissingDifference, 5, &both, &format!("{one} \\= {other}"));
                let cost = if both.iter().all(|it| parts.is_number(it)) { 6 } else { 8 };
                for sign in ["<", ">", "=<", ">="] {
                    self.add_test(
                        Fault::MissingTest,
                        cost,
                        &both,
                        &format!("{one} {sign} {other}"),
                    );
                }
                for (element, list) in [(one, other), (other, one)] {
                    let is_kept = |it: &Node| {
                        it.as_pair().is_some_and(|it| it.0.name == element && it.1.name == list)
                    };
                    let cost = if self.clause.term.all().any(is_kept) { 7 } else { 10 };
                    self.add_test(
                        Fault::MissingTest,
                        cost,
                        &both,
                        &format!("\\+ member({element}, {list})"),
                    );
                }
            }
        }
    }

    /// Keeps a clause out of the cases that another is there for.
    fn exclude_siblings(&mut self) {
        for sibling in self.siblings() {
            let pairs = facing(sibling.head(), self.clause.head());
            // Heads that differ in a constant exclude each other already.
            if pairs.iter().any(|it| are_apart(it.0, it.1)) {
                continue;
            }
            for (at, &(theirs, own)) in pairs.iter().enumerate() {
                if theirs.is_constant() && own.is_named_variable() {
                    let signs: &[&str] = if theirs.name.parse::<f64>().is_ok() {
                        &[">", "<", "\\="]
                    } else {
                        &["\\="]
                    };
                    for sign in signs {
                        let test = format!("{} {sign} {}", own.name, self.text(theirs));
                        let fault =
                            if *sign == "\\=" { Fault::Overlap } else { Fault::MissingGuard };
                        // A count is stopped more safely by its order than by one value.
                        let cost = 4 + u8::from(*sign == "\\=" && self.parts.is_number(&own.name));
                        self.add_test(fault, cost, &[&own.name], &test);
                    }
                } else if theirs.is_named_variable() {
                    for &(_, other) in pairs[at + 1..].iter().filter(|it| it.0.name == theirs.name)
                    {
                        self.exclude(&[own, other], |names| {
                            format!("{} \\= {}", names[0], names[1])
                        });
                    }
                }
            }
            let theirs = Parts::of(sibling);
            for goal in theirs.runs.iter().take(1).flat_map(|run| run.goals.iter().take(2)) {
                let own =
                    |it: &Node| pairs.iter().find(|pair| pair.0.name == it.name).map(|pair| pair.1);
                let Some(own) = goal.variables().map(own).collect::<Option<Vec<&Node>>>() else {
                    continue;
                };
                if !own.is_empty()
                    && goal.is_callable()
                    && !self.is_recursive(goal)
                    && !sibling.is_grammar()
                {
                    let outline = self.outline;
                    self.exclude(&own, |names| {
                        let splices = goal.variables().map(|it| it.span).zip(names.iter().cloned());
                        opposite(&outline.text, goal, splices.collect())
                    });
                }
            }
        }
    }

    /// Starts the body with a test on parts of the head. Any `_` among them gets a name.
    fn exclude(&mut self, parts: &[&Node], test: impl FnOnce(&[String]) -> String) {
        let (mut splices, mut names) = (Vec::new(), Vec::<String>::new());
        for part in parts {
            let is_unnamed = part.name.starts_with('_');
            let earlier = splices.iter().find(|(span, _)| *span == part.span).cloned();
            let name = match earlier {
                Some((_, name)) => name,
                None if is_unnamed => {
                    let name = self.parts.fresh(["Other", "Another", "Third"][splices.len() % 3]);
                    splices.push((part.span, name.clone()));
                    name
                }
                None => self.text(part).to_owned(),
            };
            names.push(name);
        }
        splices.extend(self.adding((0, 0), &test(&names)));
        self.offer(Fault::Overlap, 4, self.clause.head().span, splices);
    }

    /// Gives a variable its values before a test asks about it.
    fn add_generators(&mut self) {
        let outline = self.outline;
        for spot in self.parts.goals().filter(|spot| is_test(spot.node)) {
            let Some(position) = spot.goal else { continue };
            for variable in spot.node.variables().take(3) {
                for (name, arity) in outline.predicates.keys().filter(|it| it.1 <= 3).take(20) {
                    for at in 0..*arity {
                        let mut arguments = vec!["_"; *arity];
                        arguments[at] = &variable.name;
                        let call = format!("{}({})", written(name), arguments.join(", "));
                        let cost = if *arity == 1 { 5 } else { 7 };
                        self.offer(
                            Fault::Unbound,
                            cost,
                            spot.node.span,
                            self.adding(position, &call),
                        );
                    }
                }
            }
        }
    }

    /// A goal that was left out usually leaves variables that are mentioned only once.
    fn add_calls(&mut self) {
        let (names, head, parts) = (self.some_names(), self.clause.head(), self.parts);
        let singles: Vec<&str> =
            names.iter().copied().filter(|it| parts.variables[it] == 1).collect();
        let mut forms: Vec<(u8, Vec<String>)> = Vec::new();
        let call = |name: &str, arity: usize| {
            let gaps = std::iter::repeat_n(", ".to_owned(), arity - 1);
            Vec::from_iter(
                [format!("{}(", written(name))].into_iter().chain(gaps).chain([")".into()]),
            )
        };
        let hidden = 2 * usize::from(self.clause.is_grammar());
        for (name, arity) in self.outline.predicates.keys().take(40).filter(|_| hidden == 0) {
            let is_own = head.is(name, *arity);
            if *arity == 1
                || (!singles.is_empty() && (2..=4).contains(arity) && (is_own || *arity < 4))
            {
                forms.push((if is_own { 9 } else { 10 }, call(name, *arity)));
            }
        }
        if !singles.is_empty() {
            let library = [("append", 3), ("member", 2), ("length", 2), ("reverse", 2)];
            forms.extend(library.map(|(name, arity)| (10, call(name, arity))));
            let sums =
                ["% = %", "% is % - 1", "% is % + 1", "% is % + %", "% is % * %", "% is % - %"];
            forms.extend(sums.map(|form| (9, form.split('%').map(String::from).collect())));
        }
        for (cost, pieces) in forms {
            let all = combinations(&vec![names.clone(); pieces.len() - 1], 4096);
            let is_fit = |it: &Vec<&str>| {
                singles.iter().filter(|single| !it.contains(single)).count() <= singles.len() / 4
                    && it.iter().enumerate().all(|(at, name)| !it[..at].contains(name))
            };
            for arguments in all.into_iter().filter(is_fit).take(MOST_CALLS) {
                let filled = pieces.iter().zip(arguments.iter().chain([&""]));
                let goal: String = filled.flat_map(|(piece, name)| [&**piece, *name]).collect();
                self.add_call(cost, &arguments, &goal);
            }
        }
    }

    /// Offers a goal before and after each that it would give a loose variable to, and at the end.
    fn add_call(&mut self, cost: u8, arguments: &[&str], goal: &str) {
        let goals = self.parts.runs.first().map_or(&[][..], |it| &it.goals);
        let loose = arguments.iter().filter(|it| self.parts.variables[**it] == 1);
        let users = loose.filter_map(|name| goals.iter().position(|it| it.mentions(name)));
        let mut positions: Vec<usize> = users.flat_map(|at| [at, at + 1]).collect();
        positions.extend(positions.is_empty().then_some(goals.len()));
        positions.sort_unstable();
        positions.dedup();
        for position in positions {
            self.offer(
                Fault::MissingGoal,
                cost,
                self.clause.head().span,
                self.adding((0, position), goal),
            );
        }
    }

    /// The test that a clause's first goal is not, in the same variables.
    pub fn negated(&self, goal: &Node) -> String {
        opposite(&self.outline.text, goal, Vec::new())
    }
}

/// The goal that holds when this one does not, after some splices within its arguments.
fn opposite(text: &str, goal: &Node, mut splices: Vec<super::edit::Splice>) -> String {
    let other = |&(one, other): &(&'static str, &'static str)| {
        (one == goal.name).then_some(other).or((other == goal.name).then_some(one))
    };
    if let Some(sign) = OPPOSITES.iter().find_map(other) {
        splices.push((goal.name_span, sign.to_owned()));
        splices.sort_by_key(|(span, _)| span.start);
        spliced(text, goal.span, &splices)
    } else if goal.is("\\+", 1) || goal.is("not", 1) {
        spliced(text, goal.args[0].span, &splices)
    } else {
        format!("\\+ {}", spliced(text, goal.span, &splices))
    }
}

/// The parts of two terms that stand in the same place, as far down as both have one shape.
fn facing<'a>(one: &'a Node, other: &'a Node) -> Vec<(&'a Node, &'a Node)> {
    let (mut pending, mut found) = (vec![(one, other)], Vec::new());
    while let Some((one, other)) = pending.pop() {
        let is_alike =
            (one.shape, &one.name, one.args.len()) == (other.shape, &other.name, other.args.len());
        if is_alike && !one.args.is_empty() {
            pending.extend(one.args.iter().zip(&other.args).rev());
        } else {
            found.push((one, other));
        }
    }
    found
}

/// Whether two terms that [face](facing) each other cannot match.
fn are_apart(one: &Node, other: &Node) -> bool {
    let is_list = |it: &Node| matches!(it.shape, Shape::List { .. });
    match (one.shape, other.shape) {
        (Shape::Variable, _) | (_, Shape::Variable) | (Shape::Text, _) | (_, Shape::Text) => false,
        (Shape::List { has_tail: false }, Shape::List { has_tail: false }) => true,
        _ if is_list(one) && is_list(other) => false,
        _ => one.name != other.name || one.args.len() != other.args.len(),
    }
}

/// Whether a clause's body calls its own predicate.
pub fn calls_itself(clause: &Clause) -> bool {
    let head = clause.head();
    clause.body().is_some_and(|body| body.all().any(|it| it.is(&head.name, head.args.len())))
}
