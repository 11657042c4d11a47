//! Code whose clauses have changed or gone, but which may still be running.

use std::ops::Range;
use std::rc::Rc;

use crate::compile::Code;
use crate::engine::Address;
use crate::term::AtomMarks;

/// Blocks in one group may jump to each other, so they are freed together.
#[derive(Default)]
pub struct Retired {
    groups: Vec<Vec<Rc<Code>>>,
    bytes: usize,
}

/// Works out which groups the stacks point into.
pub struct Running {
    /// Each block's addresses and its group, in the order of the addresses.
    blocks: Vec<(Range<Address>, usize)>,
    is_running: Vec<bool>,
}

impl Running {
    pub fn leaves_some_out(&self) -> bool {
        self.is_running.contains(&false)
    }

    #[inline]
    pub fn note(&mut self, address: Address) {
        let after = self.blocks.partition_point(|(addresses, _)| addresses.start <= address);
        if let Some((_, group)) =
            self.blocks[..after].last().filter(|(addresses, _)| address < addresses.end)
        {
            self.is_running[*group] = true;
        }
    }
}

impl Retired {
    pub fn add(&mut self, group: Vec<Rc<Code>>) {
        if !group.is_empty() {
            self.bytes += group.iter().map(|code| code.bytes()).sum::<usize>();
            self.groups.push(group);
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn start_search(&self) -> Running {
        let numbered = self.groups.iter().enumerate();
        let mut blocks: Vec<_> = numbered
            .flat_map(|(number, group)| group.iter().map(move |code| (code.addresses(), number)))
            .collect();
        blocks.sort_unstable_by_key(|(addresses, _)| addresses.start);
        Running { blocks, is_running: vec![false; self.groups.len()] }
    }

    pub fn keep_only(&mut self, running: Running) {
        let groups = std::mem::take(self).groups.into_iter().zip(running.is_running);
        groups.filter(|&(_, is_running)| is_running).for_each(|(group, _)| self.add(group));
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.groups.iter().flatten().for_each(|code| code.mark_atoms(marks));
    }
}
