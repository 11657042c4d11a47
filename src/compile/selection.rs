//! The code that picks the clauses of a static predicate that could match a call.
//!
//! It is a tree of switches. Each looks at one argument, or at a part of one, and narrows the
//! candidates; if that argument is unbound, the next switch looks at another. A leaf tries the
//! remaining clauses in order, and with only one left no choice point is ever made. The whole
//! tree could be huge, so each branch is built the first time that a call takes it.

use std::cell::Cell as Shared;
use std::rc::Rc;

use super::{Clause, Code, Entry, Instr, Key, Linker, PredicateId, Reg, compile};
use crate::term::{Atom, Cell, Heap, Result, Tag};

/// How far inside an argument a switch may look.
const MAX_DEPTH: usize = 6;

/// How many arguments of a compound it considers.
const MAX_WIDTH: usize = 4;

/// Where a branch leads. Null until the branch is built.
type Target = Shared<*const Instr>;

/// The table of one `Switch` instruction.
pub struct Switch {
    pub unbound: Target,
    pub pair: Target,
    /// A hash table with open addressing. An empty place stands for all keys that no clause has.
    keys: Box<[(Key, Target)]>,
    pub predicate: PredicateId,
    /// What is needed to build the branches.
    node: Node,
    probe: Probe,
}

const NO_KEY: Key = Key(Cell::reference(0));

impl Switch {
    #[inline(always)]
    fn place_of(keys: &[(Key, Target)], key: Key) -> usize {
        let mask = keys.len() - 1;
        let bits = key.0.bits();
        let mut place = (bits >> 3 ^ bits >> 32) as usize & mask;
        while keys[place].0 != key && keys[place].0 != NO_KEY {
            place = (place + 1) & mask;
        }
        place
    }

    /// The branch for a bound term that is not a pair.
    #[inline(always)]
    pub fn branch(&self, key: Key) -> &Target {
        &self.keys[Switch::place_of(&self.keys, key)].1
    }
}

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
    probes: Vec<Probe>,
    /// The first register that holds neither an argument nor a part of one.
    free_register: Reg,
    has_narrowed: bool,
}

/// One predicate's tree and compiled clauses, as far as calls have needed them.
pub struct Selection<C> {
    predicate: PredicateId,
    clauses: Vec<Rc<C>>,
    /// For each clause, its code for when others follow and for when none does.
    entries: Vec<[Option<*const Instr>; 2]>,
    blocks: Vec<Rc<Code>>,
    switches: Vec<Rc<Switch>>,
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

impl<C: AsRef<Clause>> Selection<C> {
    pub fn new(predicate: PredicateId, clauses: Vec<Rc<C>>) -> Self {
        let entries = vec![[None; 2]; clauses.len()];
        Selection { predicate, clauses, entries, blocks: Vec::new(), switches: Vec::new() }
    }

    /// The code that may still be running after the clauses have changed.
    pub fn into_blocks(self) -> Vec<Rc<Code>> {
        self.blocks
    }

    pub fn build_root(
        &mut self,
        heap: &mut Heap,
        linker: &mut dyn Linker,
        arity: usize,
    ) -> Result<*const Instr> {
        let probes =
            (0..arity).map(|position| Probe { path: vec![position], parent: None }).collect();
        let candidates = (0..self.clauses.len()).collect();
        self.build(
            heap,
            linker,
            Node { candidates, probes, free_register: arity as Reg, has_narrowed: false },
        )
    }

    /// Builds the branch that a switch takes for a key, or for an unbound variable.
    pub fn build_branch(
        &mut self,
        heap: &mut Heap,
        linker: &mut dyn Linker,
        switch: &Switch,
        key: Option<Key>,
    ) -> Result<*const Instr> {
        let (mut node, probe) = (switch.node.clone(), &switch.probe);
        let mut target = &switch.unbound;
        if let Some(key) = key {
            let key_of = |&number: &usize| head_key(self.clause(number), &probe.path);
            node.candidates.retain(|number| key_of(number).is_none_or(|own| own == key));
            node.has_narrowed |= node.candidates.len() < switch.node.candidates.len();
            // Keys that no clause has share their branches, so those may not look inside.
            if node.candidates.iter().any(|number| key_of(number).is_some()) {
                let register = if probe.parent.is_some() {
                    node.free_register - 1
                } else {
                    probe.path[0] as Reg
                };
                node.probes.extend(inner_probes(probe, register, key));
            }
            target = if key == Key::PAIR { &switch.pair } else { switch.branch(key) };
        }
        target.set(self.build(heap, linker, node)?);
        Ok(target.get())
    }

    fn build(
        &mut self,
        heap: &mut Heap,
        linker: &mut dyn Linker,
        mut node: Node,
    ) -> Result<*const Instr> {
        let useful = node.probes.iter().position(|probe| self.is_useful(&node, probe));
        let instructions = match (useful, node.candidates.split_last()) {
            (_, None) => vec![Instr::Fail],
            (_, Some((&only, []))) => return self.entry(heap, linker, only, Entry::Last),
            (Some(at), _) => {
                let probe = node.probes.remove(at);
                self.switch(node, probe)
            }
            (None, Some((&last, others))) => {
                let mut chain = Vec::new();
                for &number in others {
                    chain.push(Instr::TryClause {
                        clause: self.entry(heap, linker, number, Entry::Guarded)?,
                    });
                }
                chain.push(Instr::Goto { target: self.entry(heap, linker, last, Entry::Last)? });
                chain
            }
        };
        Ok(self.keep(Code::of(instructions)))
    }

    fn clause(&self, number: usize) -> &Clause {
        (*self.clauses[number]).as_ref()
    }

    fn keep(&mut self, code: Rc<Code>) -> *const Instr {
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
    ) -> Result<*const Instr> {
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

    fn switch(&mut self, mut node: Node, probe: Probe) -> Vec<Instr> {
        let unbuilt = || Target::new(std::ptr::null());
        let places = (2 * node.candidates.len()).next_power_of_two();
        let mut keys: Box<[_]> = (0..places).map(|_| (NO_KEY, unbuilt())).collect();
        for key in
            node.candidates.iter().filter_map(|&number| head_key(self.clause(number), &probe.path))
        {
            keys[Switch::place_of(&keys, key)].0 = key;
        }
        let mut instructions = Vec::new();
        let mut reg = probe.path[0] as Reg;
        if let Some((from, offset)) = probe.parent {
            reg = node.free_register;
            node.free_register += 1;
            instructions.push(Instr::Peek { to: reg, from, offset });
        }
        let predicate = self.predicate;
        let switch =
            Rc::new(Switch { unbound: unbuilt(), pair: unbuilt(), keys, predicate, node, probe });
        instructions.push(Instr::Switch { reg, table: Rc::as_ptr(&switch) });
        self.switches.push(switch);
        instructions
    }
}
