//! Assigning variables to values that each take a limited number of them.
//!
//! One assignment is found by augmenting paths. A variable can take another value in some
//! assignment exactly when that edge lies on a cycle of the graph of possible moves.

use crate::solver::{Step, Stop};

const NONE: usize = usize::MAX;

/// A directed graph whose nodes are added in order, each with its successors.
pub struct Graph {
    starts: Vec<usize>,
    targets: Vec<usize>,
}

impl Graph {
    pub fn new() -> Graph {
        Graph { starts: vec![0], targets: Vec::new() }
    }

    pub fn add_node(&mut self, successors: impl IntoIterator<Item = usize>) {
        self.targets.extend(successors);
        self.starts.push(self.targets.len());
    }

    fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn successors(&self, node: usize) -> &[usize] {
        &self.targets[self.starts[node]..self.starts[node + 1]]
    }

    /// A number for each node, shared by the nodes that can reach each other (Tarjan's method).
    pub fn components(&self) -> Vec<usize> {
        let count = self.node_count();
        let (mut component, mut reach) = (vec![NONE; count], vec![NONE; count]);
        let (mut unplaced, mut path, mut visits) = (Vec::new(), Vec::new(), 0);
        for root in 0..count {
            let mut entering = Some(root).filter(|&root| reach[root] == NONE);
            loop {
                if let Some(node) = entering.take() {
                    path.push((node, visits, self.successors(node).iter()));
                    unplaced.push(node);
                    reach[node] = visits;
                    visits += 1;
                }
                let Some((node, visit, successors)) = path.last_mut() else { break };
                let (node, visit) = (*node, *visit);
                match successors.as_slice().first() {
                    Some(&next) if reach[next] == NONE => entering = Some(next),
                    Some(&next) => {
                        if component[next] == NONE {
                            reach[node] = reach[node].min(reach[next]);
                        }
                        successors.next();
                    }
                    None => {
                        while reach[node] == visit && component[node] == NONE {
                            component[unplaced.pop().unwrap_or(node)] = node;
                        }
                        path.pop();
                    }
                }
            }
        }
        component
    }
}

/// One way to give each variable a value, and what it tells about all the others.
pub struct Assignment {
    chosen: Vec<usize>,
    /// The component of each value, and last that of the spare capacity.
    components: Vec<usize>,
}

impl Assignment {
    /// `options` has each variable's values, and `quotas` the least and most uses of each value.
    pub fn find(options: &Graph, quotas: &[(usize, usize)]) -> Step<Assignment> {
        let mut matching = Matching {
            options,
            chosen: vec![NONE; options.node_count()],
            users: vec![Vec::new(); quotas.len()],
            reached: vec![(NONE, NONE); quotas.len()],
            attempts: 0,
        };
        // A path moves variables between values but empties none, so the least uses come first.
        let needed: usize = quotas.iter().map(|quota| quota.0).sum();
        let vars = 0..options.node_count();
        if needed > 0
            && vars.clone().filter(|&v| matching.place(v, |at| quotas[at].0)).count() < needed
        {
            return Err(Stop::Failed);
        }
        for var in vars {
            if matching.chosen[var] == NONE && !matching.place(var, |at| quotas[at].1) {
                return Err(Stop::Failed);
            }
        }
        let Matching { chosen, users, .. } = matching;
        let (mut moves, spare) = (Graph::new(), quotas.len());
        for (users, quota) in users.iter().zip(quotas) {
            let others = users.iter().flat_map(|&var| options.successors(var)).copied();
            moves.add_node(others.chain((users.len() < quota.1).then_some(spare)));
        }
        moves.add_node((0..spare).filter(|&value| users[value].len() > quotas[value].0));
        Ok(Assignment { chosen, components: moves.components() })
    }

    /// Whether some assignment gives the variable this one of its values.
    pub fn allows(&self, var: usize, value: usize) -> bool {
        self.components[value] == self.components[self.chosen[var]]
    }

    /// The values that every assignment uses, when each may be used once at most.
    pub fn vital_values(&self) -> impl Iterator<Item = usize> {
        let spare = self.components.last();
        self.chosen.iter().copied().filter(move |&value| self.components.get(value) != spare)
    }
}

struct Matching<'a> {
    options: &'a Graph,
    chosen: Vec<usize>,
    users: Vec<Vec<usize>>,
    /// For each value, the attempt that last reached it, and the variable that it came from.
    reached: Vec<(usize, usize)>,
    attempts: usize,
}

impl Matching<'_> {
    /// Finds a value for `var`, moving other variables to make room if need be.
    fn place(&mut self, var: usize, capacity: impl Fn(usize) -> usize) -> bool {
        self.attempts += 1;
        let mut movers = std::collections::VecDeque::new();
        let mut next = Some(var);
        while let Some(mover) = next {
            let values = self.options.successors(mover);
            if let Some(&free) = values.iter().find(|&&at| self.users[at].len() < capacity(at)) {
                self.shift(mover, free);
                return true;
            }
            for &value in values {
                if self.reached[value].0 != self.attempts {
                    self.reached[value] = (self.attempts, mover);
                    movers.extend(&self.users[value]);
                }
            }
            next = movers.pop_front();
        }
        false
    }

    /// Moves a variable to a value with room, and each one before it into the gap that it left.
    fn shift(&mut self, mut var: usize, mut value: usize) {
        loop {
            self.users[value].push(var);
            value = std::mem::replace(&mut self.chosen[var], value);
            if value == NONE {
                return;
            }
            self.users[value].retain(|&user| user != var);
            var = self.reached[value].1;
        }
    }
}
