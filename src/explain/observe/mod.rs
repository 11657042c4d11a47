//! What every observer needs: the running goals, the goals inside them, and their texts.

pub mod frames;
pub mod inner_goals;
pub mod notes;
pub mod wording;
