//! The tests of the command and of the public API, in one binary. `docs/testing.md` lists them.

mod answer_styles;
mod class;
mod command_line;
mod common;
mod constraints;
mod embedding;
mod fixes;
mod help;
mod layers;
mod loading;
mod lsp;
mod manual;
mod marking;
mod mistakes;
mod notebooks;
mod pausing;
mod plots;
mod plunit;
mod profile;
mod puzzles;
mod random_programs;
mod repair;
mod robustness;
mod tabling;
mod terminal;
mod transcripts;
