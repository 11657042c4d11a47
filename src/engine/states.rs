//! Lets a file of built-ins keep state of its own in the machine, under the state's type.

use std::any::{Any, TypeId};

use crate::term::AtomMarks;

/// State that lasts for the session. It may hold records and atoms, but never heap cells.
pub trait State: Any {
    /// Marks the atoms that it holds, in records too, unless they are pinned.
    fn mark_atoms(&self, _marks: &mut AtomMarks) {}

    /// Drops whatever it keeps only on behalf of atoms that are about to be reclaimed.
    fn forget_unmarked(&mut self, _marks: &AtomMarks) {}
}

#[derive(Default)]
pub struct States(Vec<(TypeId, Box<dyn State>)>);

impl States {
    /// The one value of this type, which is made on first use.
    pub fn get<T: State + Default>(&mut self) -> &mut T {
        let at = self.0.iter().position(|(id, _)| *id == TypeId::of::<T>()).unwrap_or_else(|| {
            self.0.push((TypeId::of::<T>(), Box::new(T::default())));
            self.0.len() - 1
        });
        let state: &mut dyn Any = &mut *self.0[at].1;
        state.downcast_mut().expect("a state is stored under its own type")
    }

    pub(super) fn all(&mut self) -> impl Iterator<Item = &mut Box<dyn State>> {
        self.0.iter_mut().map(|(_, state)| state)
    }
}
