//! Lets a file of built-ins keep state of its own in the machine, under the state's type.

use std::any::{Any, TypeId};

use rustc_hash::FxHashMap;

use crate::term::AtomMarks;

/// State that lasts for the session. It may hold records and atoms, but never heap cells.
pub trait State: Any {
    /// Marks the atoms that it holds, in records too, unless they are pinned.
    fn mark_atoms(&self, _marks: &mut AtomMarks) {}

    /// Drops whatever it keeps only on behalf of atoms that are about to be reclaimed.
    fn forget_unmarked(&mut self, _marks: &AtomMarks) {}
}

#[derive(Default)]
pub struct States(FxHashMap<TypeId, Box<dyn State>>);

impl States {
    /// The one value of this type, which is made on first use.
    #[inline]
    pub fn get<T: State + Default>(&mut self) -> &mut T {
        let state: *mut dyn State = match self.0.get_mut(&TypeId::of::<T>()) {
            Some(state) => &mut **state,
            None => self.add(TypeId::of::<T>(), Box::new(T::default())),
        };
        // SAFETY: a state is stored under its own type.
        unsafe { &mut *state.cast() }
    }

    #[cold]
    fn add(&mut self, id: TypeId, state: Box<dyn State>) -> &mut dyn State {
        &mut **self.0.entry(id).or_insert(state)
    }

    pub(super) fn all(&mut self) -> impl Iterator<Item = &mut Box<dyn State>> {
        self.0.values_mut()
    }
}
