//! Edits of one term: another variable, constant, operator or spelling, or another shape.

use super::edit::{Editor, written};
use super::outline::{Node, Shape, tokens};
use super::parts::{Role, Spot, is_sum};
use crate::advice::Fault;

/// Names that are taken for each other, with the cost of a change within the family.
const FAMILIES: &[(u8, &[&str])] = &[
    (3, &["=", "is"]),
    (3, &["<", "=<"]),
    (3, &[">", ">="]),
    (3, &["in", "ins"]),
    (4, &["=", "is", "==", "=:="]),
    (4, &["\\=", "\\==", "=\\="]),
    (4, &["<", "=<", ">", ">="]),
    (4, &["@<", "@=<", "@>", "@>="]),
    (4, &["#<", "#=<", "#>", "#>=", "#=", "#\\="]),
    (4, &["+", "-"]),
    (4, &["/", "//"]),
    (4, &["min", "max"]),
    (5, &["<", "=<", ">", ">=", "=:=", "=\\="]),
    (5, &["+", "-", "*", "/", "//", "mod"]),
    (5, &["findall", "bagof", "setof"]),
    (5, &["member", "memberchk"]),
    (5, &["sort", "msort"]),
    (5, &["nth0", "nth1"]),
    (5, &["include", "exclude"]),
    (5, &["min_list", "max_list"]),
    (5, &["asserta", "assertz"]),
    (5, &["retract", "retractall"]),
    (5, &["atom_chars", "atom_codes"]),
    (5, &["write", "writeln"]),
    (5, &["atom", "atomic", "number", "integer"]),
    (5, &["var", "nonvar"]),
    (6, &["=", "\\=", "==", "\\=="]),
    (6, &["<", "@<"]),
    (6, &[">", "@>"]),
    (6, &["=<", "@=<"]),
    (6, &[">=", "@>="]),
    (6, &["#=", "is", "=", "=:="]),
    (6, &["#\\=", "\\=", "=\\="]),
    (6, &["#<", "<"]),
    (6, &["#>", ">"]),
    (6, &["#=<", "=<"]),
    (6, &["#>=", ">="]),
    (7, &[",", ";"]),
];

/// The order of these operators' arguments makes no difference.
const SYMMETRIC: [&str; 9] = ["=", "\\=", "==", "\\==", "=:=", "=\\=", "#=", "#\\=", "dif"];

const COST_OF_DISORDER: f32 = 0.6;

/// How many of a program's names are compared with each.
const MOST_NAMES: usize = 500;

fn is_near(name: &str, other: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let length = name.len().max(other.len());
    let allowed = usize::from(length > 2) + usize::from(length > 6);
    name != other
        && name.len().abs_diff(other.len()) <= 2
        && strsim::osa_distance(&plain(name), &plain(other)) <= allowed
}

fn capitalised(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

impl<'a> Editor<'a> {
    pub fn edit_terms(&mut self) {
        for spot in &self.parts.spots {
            match spot.node.shape {
                Shape::Variable => self.edit_variable(spot),
                Shape::List { has_tail } => self.edit_list(spot, has_tail),
                Shape::Text => self.edit_text(spot.node),
                _ if spot.node.is_constant() && matches!(spot.role, Role::Data | Role::Sum) => {
                    self.edit_constant(spot);
                }
                _ => self.edit_structure(spot),
            }
            if spot.role == Role::Sum {
                self.edit_sum(spot);
            }
        }
        self.swap_variables();
    }

    /// In a table of data, nearly any example could be met by writing it in.
    fn is_table_row(&self) -> bool {
        self.parts.variables.is_empty()
            && std::iter::once(self.clause).chain(self.siblings()).all(|it| it.body().is_none())
    }

    fn write_everywhere(&mut self, fault: Fault, cost: u8, node: &Node, new: &str) {
        let same =
            self.clause.term.all().filter(|it| it.shape == node.shape && it.name == node.name);
        self.offer(fault, cost, node.span, same.map(|it| (it.span, new.to_owned())).collect());
    }

    fn edit_variable(&mut self, spot: &Spot<'a>) {
        let (node, parts) = (spot.node, self.parts);
        let (name, is_single) = (&*node.name, parts.is_single(node));
        let fault = if is_single { Fault::LooseVariable } else { Fault::Variable };
        for other in parts.names() {
            self.write(
                fault.clone(),
                if is_near(name, other) && name.len() > 3 { 3 } else { 5 },
                node,
                other,
            );
        }
        if !is_single {
            self.write(Fault::TooSpecial, 6, node, "_");
        }
        if spot.role == Role::Sum || (is_single && spot.goal.is_none()) {
            ["0", "1"].into_iter().for_each(|it| self.write(fault.clone(), 6, node, it));
        }
        if spot.role != Role::Data {
            return;
        }
        if is_single {
            self.write(fault.clone(), 5, node, "[]");
            for constant in self.constants_at(node) {
                self.write(fault.clone(), 7, node, self.text(constant));
            }
        }
        let atom = name.to_lowercase();
        if self.outline.count_of(&atom, 0) > 0 || self.asked.contains(&atom) {
            self.write_everywhere(Fault::Capital, 4, node, &atom);
        }
        if name == "_" {
            let later =
                parts.spots.iter().map(|it| it.node).filter(|it| it.span.start > node.span.start);
            for other in later.filter(|it| it.name == "_").take(6) {
                let both = [node, other].map(|it| (it.span, parts.fresh("Same")));
                self.offer(Fault::Unshared, 5, node.span.to(other.span), both.into());
            }
            return self.write(Fault::ListShape, 8, node, "[_|_]");
        }
        self.write(Fault::ListShape, 5, node, format!("[{name}]"));
        let is_argument = spot.parent.is_some_and(|it| self.is_recursive(it) || it.name == "=");
        if is_argument {
            self.write(Fault::ListShape, 7, node, format!("[{name}|_]"));
            self.write(Fault::ListShape, 7, node, format!("[_|{name}]"));
            for first in parts.names().filter(|&first| first != name) {
                self.write(Fault::Unbuilt, 6, node, format!("[{first}|{name}]"));
            }
            let heads = self.siblings().chain([self.clause]).flat_map(|it| &it.head().args);
            for wrapper in heads.filter(|it| it.shape == Shape::Compound && it.args.len() == 1) {
                self.write(Fault::Unbuilt, 7, node, format!("{}({name})", written(&wrapper.name)));
            }
        }
    }

    /// Two variables have been taken for each other throughout a goal or a head.
    fn swap_variables(&mut self) {
        let wholes =
            self.parts.spots.iter().filter(|it| matches!(it.role, Role::Head | Role::Goal));
        for whole in
            wholes.map(|it| it.node).filter(|it| it.args.iter().any(|it| !it.args.is_empty()))
        {
            let all: Vec<&Node> =
                whole.all().filter(|it| it.shape == Shape::Variable).take(10).collect();
            for (at, one) in all.iter().enumerate() {
                for other in all[at + 1..].iter().filter(|other| other.name != one.name) {
                    self.swap(whole, one, other, 6);
                }
            }
        }
    }

    fn edit_constant(&mut self, spot: &Spot<'a>) {
        let (node, is_row) = (spot.node, self.is_table_row());
        if let Ok(number) = node.name.parse::<i32>().map(i64::from)
            && node.shape == Shape::Number
        {
            for other in [number + 1, number - 1].into_iter().filter(|&it| it >= 0 || number <= 0) {
                let cost = if is_row {
                    9
                } else if other < 0 {
                    7
                } else {
                    5
                };
                self.write(Fault::OffByOne, cost, node, other.to_string());
            }
        } else if node.shape == Shape::Atom {
            self.respell(node);
            let variable = capitalised(&node.name);
            let is_word = node.name.starts_with(char::is_lowercase) && self.text(node) == node.name;
            let like = self.parts.names().find(|it| it.eq_ignore_ascii_case(&node.name));
            if let Some(like) = like {
                self.write(Fault::SmallLetter, 3, node, like);
            } else if is_word
                && self.clause.term.all().filter(|it| it.is(&node.name, 0)).count() > 1
            {
                self.write_everywhere(Fault::SmallLetter, 5, node, &variable);
            }
        }
        if is_row {
            return;
        }
        let others: &[&str] = match &*node.name {
            "[]" => &["0", "[[]]", "[_]"],
            "0" if spot.role == Role::Data => &["[]"],
            _ => &[],
        };
        others.iter().for_each(|&other| self.write(Fault::Constant, 6, node, other));
        let kin = self.siblings().chain([self.clause]).flat_map(|it| it.term.all());
        let mut kin: Vec<&str> =
            kin.filter(|it| it.shape == node.shape).map(|it| self.text(it)).collect();
        kin.sort_unstable();
        kin.dedup();
        for other in kin.into_iter().filter(|&it| it != "!").take(8) {
            self.write(Fault::Constant, 8, node, other);
        }
        for variable in self.parts.names() {
            self.write(Fault::TooSpecial, 6, node, variable);
            if node.name == "[]" {
                self.write(Fault::Unbuilt, 7, node, format!("[{variable}]"));
            }
        }
        if spot.role == Role::Data {
            self.write(Fault::TooSpecial, 7, node, "_");
        }
        let later = self.clause.head().args.iter().filter(|it| it.span.start > node.span.start);
        for other in
            later.filter(|it| it.is_constant() || it.name == "_").filter(|_| spot.goal.is_none())
        {
            let both = [node, other].map(|it| (it.span, self.parts.fresh("Same")));
            self.offer(Fault::TooSpecial, 8, node.span, both.into());
        }
    }

    fn edit_text(&mut self, node: &Node) {
        let atom = written(node.name.trim_matches(['"', '`']));
        self.write(Fault::Quotes, 4, node, format!("[{atom}]"));
        self.write(Fault::Quotes, 4, node, atom);
    }

    /// A name that the program or a query spells nearly alike. The rarer of the two is the slip.
    fn respell(&mut self, node: &Node) {
        let (outline, arity) = (self.outline, node.args.len());
        let own = outline.names.iter().take(MOST_NAMES).filter(|((_, own), _)| *own == arity);
        let own = own.map(|((name, _), &count)| (name, count));
        let count =
            outline.count_of(&node.name, arity) + usize::from(self.asked.contains(&node.name));
        for (other, others) in own.chain(self.asked.iter().map(|name| (name, 1))) {
            if !node.is_operator && is_near(&node.name, other) {
                let cost = if count == 1 {
                    2
                } else if count < others {
                    4
                } else {
                    7
                };
                self.offer(
                    Fault::Spelling,
                    cost,
                    node.name_span,
                    vec![(node.name_span, written(other))],
                );
            }
        }
    }

    /// The edits that make this a clause of another predicate.
    pub fn edit_own_name(&mut self) {
        let (outline, head) = (self.outline, self.clause.head());
        self.respell(head);
        self.change_arity(head, None);
        if self.clause.body().is_some() && self.siblings().next().is_none() {
            let neck = if self.clause.is_grammar() { ":-" } else { "-->" };
            let hidden = if self.clause.is_grammar() { 0 } else { 2 };
            if outline.defines(&head.name, head.args.len() + hidden)
                || outline.clauses.iter().any(|it| it.is_grammar())
            {
                let term = &self.clause.term;
                self.offer(Fault::Operator, 6, term.name_span, vec![self.renaming(term, neck)]);
            }
        }
        let is_first = outline.predicates[self.clause.predicate][0] == self.number;
        for wanted in self.asked.iter().filter(|it| is_first && is_near(&head.name, it)) {
            let all = outline
                .clauses
                .iter()
                .flat_map(|it| it.term.all())
                .filter(|it| self.is_recursive(it));
            let splices = all.map(|it| (it.name_span, written(wanted))).collect();
            self.offer(Fault::Spelling, 4, head.name_span, splices);
        }
    }

    /// Gives a term as many arguments as its name has elsewhere.
    fn change_arity(&mut self, node: &Node, goal: Option<(usize, usize)>) {
        let (outline, arity) = (self.outline, node.args.len());
        let Some(last) = node.args.last().filter(|_| !node.is_operator) else { return };
        let count = outline.count_of(&node.name, arity);
        let is_odd = |other| outline.count_of(&node.name, other) >= count && count <= 2;
        let cost = if goal.is_some() && outline.defines(&node.name, arity) { 7 } else { 4 };
        if arity > 1 && is_odd(arity - 1) {
            let all: Vec<&Node> = node.args.iter().collect();
            (0..arity)
                .for_each(|at| self.offer(Fault::Arity, cost, node.span, self.removing(&all, at)));
        }
        for new in self.parts.names().chain(["_", "[]", "0"]).filter(|_| is_odd(arity + 1)) {
            let before = node.args.iter().map(|it| (it.span.before(), format!("{new}, ")));
            for splice in before.chain([(last.span.after(), format!(", {new}"))]) {
                self.offer(Fault::Arity, cost + 1, node.span, vec![splice]);
            }
        }
    }

    fn edit_list(&mut self, spot: &Spot<'a>, has_tail: bool) {
        let (node, elements) = (spot.node, &spot.node.args);
        let last = &elements[elements.len() - 1];
        if let [.., before, _] = &elements[..]
            && let Some((_, mark)) =
                tokens(&self.outline.text, before.span.after().to(last.span.before())).pop()
        {
            if has_tail {
                let cost = if last.name == "_" { 8 } else { 4 };
                self.offer(Fault::BarForComma, cost, node.span, vec![(mark, ",".into())]);
            } else if !last.is_constant() {
                let gap = before.span.after().to(last.span.before());
                let gap = if self.outline.at(gap).trim() == "," { gap } else { mark };
                self.offer(Fault::CommaForBar, 3, node.span, vec![(gap, "|".into())]);
            }
        }
        if self.is_table_row() || elements.len() > 4 {
            return;
        }
        if has_tail {
            let tail = elements[elements.len() - 2].span.after().to(last.span);
            self.offer(Fault::ListShape, 6, node.span, vec![(tail, String::new())]);
        } else if spot.role == Role::Data {
            for tail in self.parts.names().chain(["_"]) {
                let cost = if tail == "_" { 5 } else { 7 };
                self.offer(
                    Fault::ListShape,
                    cost,
                    node.span,
                    vec![(last.span.after(), format!("|{tail}"))],
                );
            }
        }
        let cost = if elements.len() == 1 { 4 } else { 6 };
        elements.iter().for_each(|it| self.write(Fault::ListShape, cost, node, self.text(it)));
        self.write(Fault::ListShape, 7, node, "[]");
        for variable in self.parts.names() {
            self.write(Fault::Variable, 8, node, variable);
        }
        if elements.len() > 2 {
            let all: Vec<&Node> = elements.iter().collect();
            for at in 0..all.len() - 1 - usize::from(has_tail) {
                self.offer(Fault::ListShape, 7, node.span, self.removing(&all, at));
            }
        }
        self.swap_arguments(node, 5);
    }

    fn swap_arguments(&mut self, node: &Node, cost: u8) {
        let all = &node.args[..node.args.len().min(8)];
        for (at, one) in all.iter().enumerate() {
            for (between, other) in all[at + 1..].iter().enumerate() {
                self.swap(node, one, other, cost + u8::from(between > 0));
            }
        }
    }

    /// Most clauses name two variables in the same order throughout, so a swap that brings that
    /// about is likelier than one that breaks it.
    fn swap(&mut self, whole: &Node, one: &Node, other: &Node, cost: u8) {
        let first_elsewhere = |own: &Node| {
            let mut all = self.clause.term.variables();
            all.find(|it| it.name == own.name && it.span != own.span).map(|it| it.span.start)
        };
        let bias = match first_elsewhere(one).zip(first_elsewhere(other)) {
            Some((one, other)) if one < other => COST_OF_DISORDER,
            Some(_) => -COST_OF_DISORDER,
            None => 0.0,
        };
        let splices = self.swapping(one.span, other.span);
        self.dearer_by(bias, |it| it.offer(Fault::ArgumentOrder, cost, whole.span, splices));
    }

    fn edit_structure(&mut self, spot: &Spot<'a>) {
        let (node, role) = (spot.node, spot.role);
        if role != Role::Head {
            self.respell(node);
            self.change_arity(node, spot.goal.filter(|_| role == Role::Goal));
            for &(cost, family) in FAMILIES.iter().filter(|it| it.1.contains(&&*node.name)) {
                for name in family.iter().filter(|&&name| name != node.name) {
                    self.offer(
                        Fault::Operator,
                        cost,
                        node.name_span,
                        vec![self.renaming(node, name)],
                    );
                }
            }
        }
        let commutes = SYMMETRIC.contains(&&*node.name)
            || (role == Role::Sum && matches!(&*node.name, "+" | "*" | "max" | "min"));
        if role != Role::Control && !commutes {
            self.swap_arguments(node, if self.is_table_row() { 6 } else { 4 });
        }
        if role == Role::Control && spot.parent.is_some_and(|it| it.name == ";") {
            self.offer(Fault::Operator, 6, node.name_span, vec![self.renaming(node, "->")]);
        }
        if matches!(role, Role::Data | Role::Sum) && !self.is_table_row() && node.args.len() <= 3 {
            node.args.iter().for_each(|it| self.write(Fault::Surplus, 7, node, self.text(it)));
        }
        if matches!(role, Role::Goal | Role::Data) && !node.is_operator && !self.is_table_row() {
            let (outline, arity) = (self.outline, node.args.len());
            let hidden =
                2 * usize::from(spot.goal.is_some_and(|it| self.parts.runs[it.0].is_grammar));
            let is_predicate =
                |name: &str| outline.defines(name, arity) || outline.defines(name, arity + hidden);
            let others = outline.names.keys().filter(|(name, own)| {
                *own == arity
                    && *name != node.name
                    && is_predicate(name) == is_predicate(&node.name)
            });
            for (name, _) in others.take(if is_predicate(&node.name) { 20 } else { 5 }) {
                self.offer(Fault::Name, 7, node.name_span, vec![(node.name_span, written(name))]);
            }
        }
    }

    fn edit_sum(&mut self, spot: &Spot<'a>) {
        let (node, text) = (spot.node, self.text(spot.node));
        if spot.parent.is_some_and(is_sum) {
            // `A + B / 2`, where the sum was to come first.
            let outer = spot.parent.filter(|outer| outer.is_operator && node.is_operator);
            if let Some(outer) = outer.filter(|_| is_sum(node) && !node.is_bracketed) {
                let is_right = outer.args[1].span == node.span;
                let (first, last) = if is_right {
                    (&outer.args[0], &node.args[0])
                } else {
                    (&node.args[1], &outer.args[1])
                };
                let splices =
                    vec![(first.span.before(), "(".into()), (last.span.after(), ")".into())];
                self.offer(Fault::Precedence, 4, outer.span, splices);
            }
        } else if node.shape != Shape::Number {
            self.write(Fault::OffByOne, 6, node, format!("{text} + 1"));
            self.write(Fault::OffByOne, 6, node, format!("{text} - 1"));
            let absent =
                self.parts.names().filter(|it| spot.parent.is_some_and(|goal| !goal.mentions(it)));
            for variable in absent {
                for sign in ["+", "*", "-"] {
                    self.write(Fault::Unbuilt, 8, node, format!("{text} {sign} {variable}"));
                }
            }
        }
    }
}
