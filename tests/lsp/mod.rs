//! `hornbook --lsp`, driven over the protocol as an editor would, and from a real Neovim.

mod client;
mod findings;
mod hints;
mod navigation;
mod neovim;
mod protocol;
mod renaming;
