//! The parts of a machine that belong to the modules built on the engine.
//!
//! The engine cannot name their types, since imports go one way. So it keeps a slot for each, and
//! the owner adds a method of the same name, as in `machine.parts.loader()`.

use std::any::Any;

use crate::term::AtomMarks;

/// State that lasts for the session. It may hold records and atoms, but never heap cells.
pub trait Part: Any {
    /// Marks the atoms that it holds, in records too, unless they are pinned.
    fn mark_atoms(&self, _marks: &mut AtomMarks) {}

    /// Drops whatever it keeps only on behalf of atoms that are about to be reclaimed.
    fn forget_unmarked(&mut self, _marks: &AtomMarks) {}
}

#[derive(Default)]
pub struct Parts {
    pub loader: Slot,
    pub checker: Slot,
    pub adviser: Slot,
    pub builtins: Slot,
    pub tabling: Slot,
    pub constraints: Slot,
    pub explainer: Slot,
    pub embedder: Slot,
    pub repairer: Slot,
}

impl Parts {
    pub(super) fn all(&mut self) -> impl Iterator<Item = &mut Box<dyn Part>> {
        let Parts {
            loader,
            checker,
            adviser,
            builtins,
            tabling,
            constraints,
            explainer,
            embedder,
            repairer,
        } = self;
        let slots = [
            loader,
            checker,
            adviser,
            builtins,
            tabling,
            constraints,
            explainer,
            embedder,
            repairer,
        ];
        slots.into_iter().filter_map(|slot| slot.0.as_mut())
    }
}

/// Empty until its part is first used.
#[derive(Default)]
pub struct Slot(Option<Box<dyn Part>>);

impl Slot {
    #[inline]
    pub fn get<P: Part + Default>(&mut self) -> &mut P {
        let part: &mut dyn Any = &mut **self.0.get_or_insert_with(new_part::<P>);
        part.downcast_mut().expect("only a slot's owner fills it")
    }
}

#[cold]
fn new_part<P: Part + Default>() -> Box<dyn Part> {
    Box::new(P::default())
}
