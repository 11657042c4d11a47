//! Search trees and proofs: how each is built while a query runs, and how a tree is drawn.

mod drawing;
mod figures;
pub mod pictures;
pub mod proof;
pub mod search_tree;
