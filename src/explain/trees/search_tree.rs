//! Builds the tree of a search while it runs.
//!
//! Each event adds a node under the latest. Backtracking restores which node that is, so the
//! tree branches exactly where the search does.

use rustc_hash::FxHashMap;

use super::pictures::{self, Lines, Names, Options, clause_place, global, set_global};
use crate::builtins::arguments::text::expect_text;
use crate::builtins::referred_to;
use crate::compile::GoalSite;
use crate::diagnostic::{Look, Tree};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::explain::observe::frames::frame;
use crate::explain::observe::notes::Branching;
use crate::term::{Atom, Cell, Error, ErrorKind, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(Pure, "$begin_tree(+Goal, +Options)", begin, "Starts to record a search."),
    Builtin::det(Pure, "$tree_answer", answer, "The search has an answer."),
    Builtin::det(
        Pure,
        "$begin_sld(+Goal, +Options, -Names)",
        begin_sld,
        "Starts a tree that Prolog builds.",
    ),
    Builtin::det(
        Pure,
        "$add_node(+Parent, +Look, +Text, -Node)",
        add_node,
        "Adds to it. The first parent is `root`.",
    ),
    Builtin::det(
        Pure,
        "$fail_if_leaf(+Node)",
        fail_if_leaf,
        "Marks a node that nothing leads on from.",
    ),
    Builtin::det(Pure, "$clause_line(+Reference, -Text)", clause_line, "Says where a clause is."),
    Builtin::det(World, "$draw_tree(+Options)", draw, "Draws it."),
];

/// The global variable `at(Node, Unbound, Asked)`: the latest node, the named variables that were
/// then unbound, and those of the query.
const POSITION: &str = "$tree_position";

/// How many of a goal's pruned clauses get a node each.
const PRUNED_SHOWN: usize = 3;

#[derive(Default)]
pub struct Search {
    tree: Tree,
    max_nodes: usize,
    latest: usize,
    lines: Lines,
    /// How often each variable's name has been given out.
    name_counts: FxHashMap<String, usize>,
}

struct Position {
    node: usize,
    unbound: Names,
    asked: Cell,
}

impl Position {
    /// There is none unless a search is being recorded.
    fn now(machine: &mut Machine) -> Option<Position> {
        let position = global(machine, POSITION)?;
        let [node, unbound, asked] = machine.heap.matches(position, Atom::CALL)?;
        Some(Position {
            node: node.index(),
            unbound: Names::from_list(&machine.heap, unbound),
            asked,
        })
    }

    fn keep(&self, machine: &mut Machine) {
        let parts = [Cell::size(self.node), self.unbound.to_list(&mut machine.heap), self.asked];
        let position = machine.heap.compound(Atom::CALL, &parts);
        set_global(machine, POSITION, position);
    }

    /// Adds a node and moves to it, or stops the search if the tree is full.
    fn advance(&mut self, machine: &mut Machine, look: Look, text: String) -> Result<()> {
        let search = &mut machine.parts.explainer().search;
        if search.tree.nodes.len() > search.max_nodes {
            if search.tree.nodes[search.latest].look != Look::Omitted {
                let text = format!("stopped at max_nodes({})", search.max_nodes);
                search.latest =
                    search.tree.add(Some(self.node), Look::Omitted, text, String::new());
            }
            return Err(ErrorKind::Ball(machine.heap.atom("$tree_is_full")).into());
        }
        self.node = search.tree.add(Some(self.node), look, text, String::new());
        search.latest = self.node;
        self.keep(machine);
        Ok(())
    }

    /// Says which variables have been bound since the last step, and forgets them.
    fn take_bindings(&mut self, machine: &Machine) -> Vec<String> {
        let texts = bindings(machine, &self.unbound, &self.unbound);
        let before = std::mem::take(&mut self.unbound);
        let is_free =
            |(name, value): &&(String, Cell)| value.is_var() && before.of(*value) == Some(name);
        self.unbound = Names(before.0.iter().filter(is_free).cloned().collect());
        texts
    }

    /// Names the new variables of a clause as its source does, with a number if that name is taken.
    fn name_variables(&mut self, machine: &mut Machine, site: GoalSite, variables: Cell) {
        let Some((origin, _)) = machine.database.observation.origin(site) else { return };
        for (&(_, span), variable) in
            origin.variables().iter().zip(machine.heap.elements(variables))
        {
            let name = &origin.place.source.text[span.range()];
            if variable.is_var() && self.unbound.of(variable).is_none() {
                let count = machine
                    .parts
                    .explainer()
                    .search
                    .name_counts
                    .entry(name.to_owned())
                    .or_default();
                *count += 1;
                let name = if *count == 1 { name.to_owned() } else { format!("{name}_{count}") };
                self.unbound.0.push((name, variable));
            }
        }
    }
}

fn bindings(machine: &Machine, variables: &Names, names: &Names) -> Vec<String> {
    let shown = variables.0.iter().map(|(name, value)| (name, names.show(machine, *value)));
    shown
        .filter(|(name, value)| *name != value)
        .map(|(name, value)| format!("{name} = {value}"))
        .collect()
}

fn names_of(machine: &mut Machine, goal: Cell) -> Names {
    let known = global(machine, pictures::QUERY_NAMES).unwrap_or(Cell::NIL);
    let known = Names::from_list(&machine.heap, known);
    // A goal that no query wrote has no names, so its variables are numbered.
    let name = |(variable, number): (Cell, usize)| {
        let numbered = known.0.is_empty().then(|| format!("_{number}"));
        Some((known.of(variable).map(str::to_owned).or(numbered)?, variable))
    };
    let variables = machine.heap.variables(goal).into_iter();
    Names(variables.zip(1..).filter_map(name).collect())
}

fn begin_sld(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let max_nodes = Options::of(&machine.heap, args[1])?.max_nodes;
    if Position::now(machine).is_some() {
        return Err(Error::permission("draw", "sld_tree", args[0]).because("a tree is being drawn"));
    }
    machine.parts.explainer().search = Search { max_nodes, ..Search::default() };
    let names = names_of(machine, args[0]).to_list(&mut machine.heap);
    Ok(machine.unify(args[2], names))
}

fn add_node(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let look = match machine.heap.atom_text(args[1]) {
        Some("step") => Look::Step,
        Some("success") => Look::Success,
        Some("pruned") => Look::Pruned,
        _ => Look::Goal,
    };
    let text = expect_text(&machine.heap, args[2])?.to_string();
    let Search { tree, max_nodes, .. } = &mut machine.parts.explainer().search;
    let parent = args[0].as_int().map(|it| it as usize).filter(|&it| it < tree.nodes.len());
    if tree.nodes.len() > *max_nodes {
        tree.add(
            parent,
            Look::Omitted,
            format!("stopped at max_nodes({max_nodes})"),
            String::new(),
        );
        return Err(ErrorKind::Ball(machine.heap.atom("$tree_is_full")).into());
    }
    let node = Cell::size(tree.add(parent, look, text, String::new()));
    Ok(machine.unify(args[3], node))
}

fn clause_line(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (_, stored) = referred_to(machine, args[0])?;
    let line = machine.parts.explainer().search.lines.of(clause_place(&stored));
    let line = machine.heap.string(&line);
    Ok(machine.unify(args[1], line))
}

fn fail_if_leaf(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let nodes = &mut machine.parts.explainer().search.tree.nodes;
    if let Some(node) = args[0].as_int().and_then(|it| nodes.get_mut(it as usize))
        && node.children.is_empty()
    {
        node.look = Look::Failure;
    }
    Ok(true)
}

fn begin(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if Position::now(machine).is_some() {
        return Err(Error::permission("draw", "search_tree", args[0]).because("one is being drawn"));
    }
    let max_nodes = Options::of(&machine.heap, args[1])?.max_nodes;
    let unbound = names_of(machine, args[0]);
    let name_counts = unbound.0.iter().map(|(name, _)| (name.clone(), 1)).collect();
    let mut search = Search { max_nodes, name_counts, ..Search::default() };
    let goal = machine.heap.strip_module(Atom::USER, args[0]).1;
    search.tree.add(None, Look::Goal, unbound.show(machine, goal), String::new());
    machine.parts.explainer().search = search;
    Position { node: 0, asked: unbound.to_list(&mut machine.heap), unbound }.keep(machine);
    Ok(true)
}

pub fn call(machine: &mut Machine, at: usize, goal: Cell) -> Result<()> {
    let Some(mut position) = Position::now(machine) else { return Ok(()) };
    position.advance(machine, Look::Goal, position.unbound.show(machine, goal))?;
    let most = machine.parts.explainer().search.max_nodes.saturating_add(PRUNED_SHOWN);
    let own = frame(machine, at).own.filter(|&id| machine.database[id].wrapper.is_none());
    let untried = own.map(|id| pictures::matching_clauses(machine, id, goal, most));
    frame(machine, at).branching =
        Branching { node: Some(position.node), untried: untried.unwrap_or_default().into() };
    Ok(())
}

fn step(machine: &mut Machine, position: &mut Position, line: Option<String>) -> Result<()> {
    let bindings = position.take_bindings(machine).join(", ");
    let text = match line {
        Some(line) if bindings.is_empty() => line,
        Some(line) => format!("{line}: {bindings}"),
        None if bindings.is_empty() => return Ok(()),
        None => bindings,
    };
    position.advance(machine, Look::Step, text)
}

pub fn clause(machine: &mut Machine, at: usize, site: GoalSite, variables: Cell) -> Result<()> {
    let Some(mut position) = Position::now(machine) else { return Ok(()) };
    let place = machine.database.observation.origin(site).map(|(origin, _)| origin.place.clone());
    let untried = &mut frame(machine, at).branching.untried;
    if let Some(entered) = untried.iter().position(|stored| clause_place(stored) == place.as_ref())
    {
        untried.drain(..=entered);
    }
    position.name_variables(machine, site, variables);
    let line = machine.parts.explainer().search.lines.of(place.as_ref());
    step(machine, &mut position, Some(line))
}

pub fn exit(machine: &mut Machine, at: usize) -> Result<()> {
    let Some(mut position) = Position::now(machine) else { return Ok(()) };
    let branching = &mut frame(machine, at).branching;
    let is_direct = branching.node == Some(position.node);
    // A fact of a dynamic predicate has no code, and so does not report that it was entered.
    let fact = is_direct.then(|| branching.untried.pop_front()).flatten();
    let search = &mut machine.parts.explainer().search;
    let line = fact.map(|fact| search.lines.of(clause_place(&fact)));
    let has_inner_search = is_direct && !search.tree.nodes[position.node].children.is_empty();
    let before = position.node;
    step(machine, &mut position, line)?;
    if has_inner_search && position.node == before {
        position.advance(machine, Look::Step, "true".to_owned())?;
    }
    Ok(())
}

pub fn fail(machine: &mut Machine, at: usize) {
    let Some(node) = frame(machine, at).branching.node else { return };
    let is_own = frame(machine, at).own.is_some();
    let has_exited = frame(machine, at).exits > 0;
    let Some(node) = machine.parts.explainer().search.tree.nodes.get_mut(node) else { return };
    if !has_exited && (node.children.is_empty() || !is_own) {
        node.look = Look::Failure;
    }
}

/// Shows a ball under the goal that threw it.
pub fn raise(machine: &mut Machine, at: usize, ball: Cell) {
    let node = frame(machine, at).branching.node;
    let search = &mut machine.parts.explainer().search;
    if node == Some(search.latest) && search.latest < search.tree.nodes.len() {
        let ball = machine.heap.matches(ball, Atom::ERROR).map_or(ball, |[formal, _]| formal);
        let text = format!("raised {}", Names::default().show(machine, ball));
        machine.parts.explainer().search.tree.add(node, Look::Failure, text, String::new());
    }
}

pub fn cut(machine: &mut Machine, own_frame: Option<usize>) -> Result<()> {
    let Some(mut position) = Position::now(machine) else { return Ok(()) };
    position.advance(machine, Look::Goal, "!".to_owned())?;
    own_frame.into_iter().for_each(|at| prune(machine, at));
    Ok(())
}

/// Shows the alternatives of a goal that will now never be tried.
pub fn prune(machine: &mut Machine, at: usize) {
    let is_own = frame(machine, at).own.is_some();
    let branching = &mut frame(machine, at).branching;
    let (node, untried) = (branching.node, std::mem::take(&mut branching.untried));
    if node.is_none() || Position::now(machine).is_none() {
        return;
    }
    let search = &mut machine.parts.explainer().search;
    let lines =
        untried.iter().take(PRUNED_SHOWN).map(|stored| search.lines.of(clause_place(stored)));
    let mut texts: Vec<String> = lines.collect();
    texts.extend((untried.len() > PRUNED_SHOWN).then(|| "later clauses".to_owned()));
    texts.extend((!is_own).then(|| "any other answers".to_owned()));
    for text in texts {
        search.tree.add(node, Look::Pruned, format!("pruned: {text}"), String::new());
    }
}

fn answer(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let Some(mut position) = Position::now(machine) else { return Ok(true) };
    let asked = Names::from_list(&machine.heap, position.asked);
    let values = bindings(machine, &asked, &position.unbound).join(", ");
    let text = if values.is_empty() { "true".to_owned() } else { values };
    position.advance(machine, Look::Success, text).map(|()| true)
}

fn draw(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let Search { mut tree, .. } = std::mem::take(&mut machine.parts.explainer().search);
    if tree.nodes.is_empty() {
        return Ok(false);
    }
    tree.drop_repeated_root();
    Options::of(&machine.heap, args[0])?.show(machine, &tree, false)
}
