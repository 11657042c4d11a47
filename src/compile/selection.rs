//! The code that picks the clauses of a static predicate that could match a call.
//!
//! It is a tree of switches. Each looks at one argument, at a part of one, or at the order of two
//! integers, and narrows the candidates; if it learns nothing, the next switch looks elsewhere. A
//! leaf tries the remaining clauses in order, and with only one left no choice point is ever made.
//! The whole tree could be huge, so each branch is built the first time that a call takes it.

use std::cmp::Ordering;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::comparisons::{Side, opening_comparisons};
use super::{
    Clause, Code, Entry, Instr, Key, Line, Linker, PredicateId, Reg, Target, compile, no_target,
};
use crate::term::{Atom, Cell, Heap, Result, Tag};

/// How far inside an argument a switch may look.
const MAX_DEPTH: usize = 6;

/// How many arguments of a compound it considers.
const MAX_WIDTH: usize = 4;

/// How many orders the switches on one way through the tree may look at.
const MAX_ORDERS: usize = 6;

/// A switch among so many keys at most goes through them in order.
const FEW_KEYS: usize = 4;

/// A row of a switch's table. Larger tables of keys are hash tables with open addressing.
#[derive(Debug)]
pub struct Branching {
    pub key: Key,
    pub target: Target,
}

impl Branching {
    /// The key of a row that stands for all the keys that no clause has.
    pub(super) const OTHERS: Key = Key(Cell::reference(0));

    /// The row for a key, in a table whose rows `row` gives.
    #[inline(always)]
    pub fn find<'a>(key: Key, mask: u32, row: impl Fn(usize) -> &'a Branching) -> &'a Branching {
        // Here the row follows from branches, which the processor predicts, and not from the key's
        // bits, which it would have to wait for.
        if mask == FEW_KEYS as u32 {
            for at in 0..FEW_KEYS {
                if row(at).key == key {
                    return row(at);
                }
            }
            return row(FEW_KEYS);
        }
        row(Branching::hashed_place(key, mask, &row))
    }

    #[inline(always)]
    fn hashed_place<'a>(key: Key, mask: u32, row: impl Fn(usize) -> &'a Branching) -> usize {
        let bits = key.0.bits();
        let mut place = (bits >> 3 ^ bits >> 32) as u32 & mask;
        while row(place as usize).key != key {
            if row(place as usize).key == Branching::OTHERS {
                break;
            }
            std::hint::cold_path();
            place = (place + 1) & mask;
        }
        place as usize
    }

    /// The table for some different keys, and its `mask`: the number of its last row but one.
    fn table(keys: &IndexSet<Key, FxBuildHasher>) -> (Box<[Branching]>, u32) {
        let is_few = keys.len() <= FEW_KEYS;
        let mask = if is_few { FEW_KEYS } else { (4 * keys.len()).next_power_of_two() - 1 } as u32;
        let mut table = Branching::rows(mask + 2);
        for (at, &key) in keys.iter().enumerate() {
            let at = if is_few { at } else { Branching::hashed_place(key, mask, |at| &table[at]) };
            table[at].key = key;
        }
        (table, mask)
    }

    fn rows(count: u32) -> Box<[Branching]> {
        (0..count).map(|_| Branching { key: Branching::OTHERS, target: no_target() }).collect()
    }
}

/// The table of one switch, and what is needed to build its branches.
pub struct Switch {
    pub owner: (PredicateId, Purpose),
    table: Box<[Branching]>,
    node: Node,
    question: Question,
}

enum Question {
    Key(Probe),
    Order([Side; 2]),
}

/// What a switch has found. A variable has no key, and only two small integers have an order.
#[derive(Clone, Copy)]
pub enum Found {
    Key(Option<Key>),
    Order(Option<Ordering>),
}

/// What a switch may find, and the numbers of the clauses that are then left.
pub(super) type Branch = (Found, Vec<usize>);

/// A part of the call that a switch could look at.
#[derive(Clone)]
struct Probe {
    /// The argument's position, then the position within each compound on the way.
    path: Vec<usize>,
    /// For a part of a compound: the compound's register, and the part's offset from its start.
    parent: Option<(Reg, u32)>,
}

/// What is known at one point of the tree.
#[derive(Clone)]
struct Node {
    /// The clauses that could still match, by number.
    candidates: Vec<usize>,
    /// The parts whose keys are yet to be looked at, and the others.
    probes: Vec<Probe>,
    probed: Vec<Probe>,
    orders: Vec<([Side; 2], Option<Ordering>)>,
    /// The first register that holds neither an argument nor a part of one.
    free_register: Reg,
    has_narrowed: bool,
}

impl Node {
    fn order_of(&self, sides: &[Side; 2]) -> Option<Option<Ordering>> {
        self.orders.iter().find(|(known, _)| known == sides).map(|&(_, order)| order)
    }

    fn probe_at(&self, path: &[usize]) -> Option<&Probe> {
        self.probes.iter().chain(&self.probed).find(|probe| probe.path == path)
    }

    /// Adds the code that puts a part in a register, and gives the register.
    fn fetch(&mut self, probe: &Probe, code: &mut Vec<Instr>) -> Reg {
        let Some((from, offset)) = probe.parent else { return probe.path[0] as Reg };
        code.push(Instr::Peek { to: self.free_register, from, offset });
        self.free_register += 1;
        self.free_register - 1
    }

    fn fetch_side(&mut self, side: &Side, code: &mut Vec<Instr>) -> Reg {
        match side {
            Side::Part(path) => {
                let probe = self.probe_at(path).expect("only parts in reach are compared").clone();
                self.fetch(&probe, code)
            }
            &Side::Integer(value) => {
                code.push(Instr::Constant { to: self.free_register, value: Cell::int(value) });
                self.free_register += 1;
                self.free_register - 1
            }
        }
    }
}

/// What the known orders say of the comparisons that open a clause.
enum Verdict {
    Fails,
    /// All hold, and a cut follows.
    Commits,
    DependsOn([Side; 2]),
    Unknown,
}

fn verdict(clause: &Clause, node: &Node) -> Verdict {
    let (comparisons, cuts) = opening_comparisons(clause);
    for comparison in comparisons {
        match node.order_of(&comparison.sides) {
            Some(Some(order)) if comparison.holds_for(order) => {}
            Some(Some(_)) => return Verdict::Fails,
            Some(None) => return Verdict::Unknown,
            None => return Verdict::DependsOn(comparison.sides),
        }
    }
    if cuts { Verdict::Commits } else { Verdict::Unknown }
}

/// What a predicate's code is for. The value is how many arguments it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Calling,
    /// `clause/2`. Each clause is compiled as a fact, with its body as one more argument.
    Reading,
    /// `call_with_depth_limit/3`.
    Limiting,
}

/// One predicate's tree and compiled clauses, as far as calls have needed them.
pub struct Selection {
    owner: (PredicateId, Purpose),
    clauses: Vec<Rc<dyn AsRef<Clause>>>,
    /// For each clause, its code for when others follow and for when none does.
    entries: Vec<[Option<*const Line>; 2]>,
    blocks: Vec<Rc<Code>>,
    switches: Vec<Rc<Switch>>,
    /// Whether some clause reports its goals, so that none may be passed over for one of them.
    is_observed: bool,
}

/// The part of a clause's head at `path`. A unification that opens the body counts as head.
fn head_part(clause: &Clause, path: &[usize]) -> Option<Cell> {
    let terms = &clause.term;
    let bound = |part: Cell| {
        if !part.is_var() {
            return Some(part);
        }
        let mut unifications = clause.goals().map_while(|goal| terms.matches(goal, Atom::EQUALS));
        unifications
            .find(|&[variable, value]| variable == part && !value.is_var())
            .map(|[_, value]| value)
    };
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(bound(terms.arg(clause.parts().0, *first))?, |part, &position| {
        bound(
            terms.arg(
                terms.as_compound(part).filter(|compound| position < compound.arity)?,
                position,
            ),
        )
    })
}

fn head_key(clause: &Clause, path: &[usize]) -> Option<Key> {
    Key::of(&clause.term, head_part(clause, path)?)
}

/// Whether the clause opens with a test of the part at `path` that fails if that is bound, and has
/// this key if one is given.
fn refuses_bound(clause: &Clause, path: &[usize], key: Option<Key>) -> bool {
    let terms = &clause.term;
    let test = clause.goals().next().and_then(|goal| terms.as_compound(goal));
    let is_compound = key.map(|Key(key)| matches!(key.tag(), Tag::Header | Tag::Pair));
    test.filter(|test| test.arity == 1 && Some(terms.arg(*test, 0)) == head_part(clause, path))
        .is_some_and(|test| match test.name {
            Atom::VAR => true,
            Atom::ATOM | Atom::ATOMIC | Atom::NUMBER | Atom::INTEGER => is_compound == Some(true),
            Atom::COMPOUND => is_compound == Some(false),
            _ => false,
        })
}

/// Whether the clause cuts as soon as its head matches, and so leaves no choice point.
fn cuts_at_once(clause: &Clause) -> bool {
    let mut goals =
        clause.goals().skip_while(|&goal| clause.term.matches::<2>(goal, Atom::EQUALS).is_some());
    goals.next() == Some(Atom::CUT.into())
}

/// The probes for the arguments of the compound with this key, which is in `register`.
fn inner_probes(outer: &Probe, register: Reg, key: Key) -> Vec<Probe> {
    let (arity, first_offset) = match key.0.tag() {
        _ if outer.path.len() == MAX_DEPTH => (0, 0),
        Tag::Pair => (2, 0),
        Tag::Header => (key.0.functor().arity as usize, 1),
        _ => (0, 0),
    };
    let probe = |position: usize| Probe {
        path: [&outer.path[..], &[position]].concat(),
        parent: Some((register, position as u32 + first_offset)),
    };
    (0..arity.min(MAX_WIDTH)).map(probe).collect()
}

impl Selection {
    pub fn new(owner: (PredicateId, Purpose), clauses: Vec<Rc<dyn AsRef<Clause>>>) -> Self {
        let entries = vec![[None; 2]; clauses.len()];
        Selection {
            owner,
            clauses,
            entries,
            blocks: Vec::new(),
            switches: Vec::new(),
            is_observed: false,
        }
    }

    /// The code that may still be running after the clauses have changed.
    pub fn into_blocks(self) -> Vec<Rc<Code>> {
        self.blocks
    }

    /// Builds the start of the tree.
    pub fn build_root(
        &mut self,
        heap: &mut Heap,
        linker: &mut dyn Linker,
        arity: usize,
    ) -> Result<*const Line> {
        self.is_observed = (0..self.clauses.len()).any(|at| linker.is_observed(self.clause(at)));
        let probes =
            (0..arity).map(|position| Probe { path: vec![position], parent: None }).collect();
        let candidates = (0..self.clauses.len()).collect();
        let node = Node {
            candidates,
            probes,
            probed: Vec::new(),
            orders: Vec::new(),
            free_register: arity as Reg,
            has_narrowed: false,
        };
        self.build(heap, linker, node)
    }

    /// Builds the branch that a switch takes for what it has found.
    pub fn build_branch(
        &mut self,
        heap: &mut Heap,
        linker: &mut dyn Linker,
        switch: &Switch,
        found: Found,
    ) -> Result<*const Line> {
        let node = self.narrowed(switch, found);
        self.build(heap, linker, node)
    }

    /// What is known once a switch has found something.
    fn narrowed(&self, switch: &Switch, found: Found) -> Node {
        let mut node = switch.node.clone();
        match (&switch.question, found) {
            (Question::Key(probe), Found::Key(Some(key))) => {
                let key_of = |&number: &usize| head_key(self.clause(number), &probe.path);
                node.candidates.retain(|number| key_of(number).is_none_or(|own| own == key));
                // Keys that no clause has share their branches, so those may not look inside.
                let is_own = node.candidates.iter().any(|number| key_of(number).is_some());
                let known = Some(key).filter(|_| is_own);
                let is_refused = |&at: &usize| refuses_bound(self.clause(at), &probe.path, known);
                node.candidates.retain(|number| self.is_observed || !is_refused(number));
                node.has_narrowed |= node.candidates.len() < switch.node.candidates.len();
                if is_own {
                    let register = if probe.parent.is_some() {
                        node.free_register - 1
                    } else {
                        probe.path[0] as Reg
                    };
                    node.probes.extend(inner_probes(probe, register, key));
                }
            }
            (Question::Order(sides), Found::Order(order)) => {
                node.orders.push((sides.clone(), order));
                let mut candidates = std::mem::take(&mut node.candidates);
                candidates.retain(|&at| !matches!(verdict(self.clause(at), &node), Verdict::Fails));
                node.candidates = candidates;
            }
            _ => {}
        }
        node
    }

    /// The code of the first switch, if there is one, and the clauses that each of its branches leaves.
    pub(super) fn first_switch(&self) -> Option<(&Code, Vec<Branch>)> {
        let switch = self.switches.first()?;
        let outcomes: Vec<Found> = match &switch.question {
            Question::Key(probe) => {
                let keys =
                    self.clauses.iter().filter_map(|it| head_key((**it).as_ref(), &probe.path));
                let keys: IndexSet<Key> = keys.chain([Branching::OTHERS]).collect();
                keys.into_iter().map(Some).chain([None]).map(Found::Key).collect()
            }
            Question::Order(_) => {
                let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
                orders.into_iter().map(Some).chain([None]).map(Found::Order).collect()
            }
        };
        let branch = |found| (found, self.narrowed(switch, found).candidates);
        Some((self.blocks.first()?, outcomes.into_iter().map(branch).collect()))
    }

    fn build(
        &mut self,
        heap: &mut Heap,
        linker: &mut dyn Linker,
        node: Node,
    ) -> Result<*const Line> {
        let Some((&last, others)) = node.candidates.split_last() else {
            return Ok(self.keep(Code::of(vec![Instr::Fail], linker)));
        };
        if !others.is_empty() {
            let by_key = node.probes.iter().find(|probe| self.is_useful(&node, probe));
            let question = by_key.cloned().map(Question::Key).or_else(|| self.by_order(&node));
            if let Some(question) = question {
                return Ok(self.switch(linker, node, question));
            }
        }
        let mut next = self.entry(heap, linker, last, Entry::Last)?;
        for (at, &number) in others.iter().enumerate().rev() {
            let clause = self.entry(heap, linker, number, Entry::Guarded)?;
            let line = Instr::TryClause { clause, next, is_first: at == 0 };
            next = self.keep(Code::of(vec![line], linker));
        }
        Ok(next)
    }

    /// The order that could rule a clause out, or a key that must be known before it is in reach.
    fn by_order(&self, node: &Node) -> Option<Question> {
        if node.orders.len() == MAX_ORDERS || self.is_observed {
            return None;
        }
        let verdicts = node.candidates.iter().map(|&number| verdict(self.clause(number), node));
        let mut reachable = verdicts.take_while(|verdict| !matches!(verdict, Verdict::Commits));
        let question = |verdict| {
            let Verdict::DependsOn(sides) = verdict else { return None };
            let out_of_reach = sides.iter().find_map(|side| match side {
                Side::Part(path) if node.probe_at(path).is_none() => Some(path),
                _ => None,
            });
            let Some(path) = out_of_reach else { return Some(Question::Order(sides)) };
            let outer = node.probes.iter().find(|probe| path.starts_with(&probe.path));
            outer.cloned().map(Question::Key)
        };
        reachable.find_map(question)
    }

    fn clause(&self, number: usize) -> &Clause {
        (*self.clauses[number]).as_ref()
    }

    fn keep(&mut self, code: Rc<Code>) -> *const Line {
        let start = code.start();
        self.blocks.push(code);
        start
    }

    fn entry(
        &mut self,
        heap: &mut Heap,
        linker: &mut dyn Linker,
        number: usize,
        entry: Entry,
    ) -> Result<*const Line> {
        let variant = usize::from(entry == Entry::Last);
        if let Some(start) = self.entries[number][variant] {
            return Ok(start);
        }
        let start = self.keep(compile(heap, linker, self.clause(number), entry)?);
        self.entries[number][variant] = Some(start);
        Ok(start)
    }

    /// Whether a switch here is worth its time, because it can save a choice point or several tries.
    fn is_useful(&self, node: &Node, probe: &Probe) -> bool {
        let clauses: Vec<&Clause> =
            node.candidates.iter().map(|&number| self.clause(number)).collect();
        let keys: Vec<Option<Key>> =
            clauses.iter().map(|clause| head_key(clause, &probe.path)).collect();
        if keys.iter().all(|&key| key == keys[0]) {
            let inner = keys.first().copied().flatten().map(|key| inner_probes(probe, 0, key));
            return inner
                .is_some_and(|inner| inner.iter().any(|probe| self.is_useful(node, probe)));
        }
        let is_first_look = !node.has_narrowed && probe.parent.is_none();
        let can_drop_later = |later: usize| {
            keys[later].is_some()
                && (0..later).any(|at| keys[at] != keys[later] && !cuts_at_once(clauses[at]))
        };
        is_first_look || keys.len() > 3 || (0..keys.len()).any(can_drop_later)
    }

    fn switch(&mut self, linker: &dyn Linker, mut node: Node, question: Question) -> *const Line {
        let mut code = Vec::new();
        let table = match &question {
            Question::Key(probe) => {
                let clauses = node.candidates.iter().map(|&number| self.clause(number));
                let keys = clauses.filter_map(|clause| head_key(clause, &probe.path));
                let (table, mask) = Branching::table(&keys.collect());
                node.probes.retain(|other| other.path != probe.path);
                node.probed.push(probe.clone());
                let reg = node.fetch(probe, &mut code);
                code.push(Instr::Switch { reg, mask, table: table.as_ptr(), pair: no_target() });
                table
            }
            Question::Order([a, b]) => {
                let (a, b) = (node.fetch_side(a, &mut code), node.fetch_side(b, &mut code));
                let table = Branching::rows(4);
                code.push(Instr::SwitchOnOrder { a, b, table: table.as_ptr() });
                table
            }
        };
        let switch = Rc::new(Switch { owner: self.owner, table, node, question });
        code.push(Instr::Unbuilt(Rc::as_ptr(&switch)));
        let (at, code) = (code.len() - 1, Code::of(code, linker));
        let unbuilt = &raw const code.lines()[at];
        switch.table.iter().for_each(|row| row.target.set(unbuilt));
        if let Instr::Switch { pair, .. } = &code.lines()[at - 1].instr {
            pair.set(unbuilt);
        }
        self.switches.push(switch);
        self.keep(code)
    }
}
