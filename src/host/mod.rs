//! The one door to the world outside: the user, files, clocks and randomness.
//!
//! Each session has a [`Host`] of its own. [`NativeHost`] asks the operating system, [`MemoryHost`]
//! keeps everything in memory, and a [`Sandbox`] guards either. The rest of Hornbook reaches its
//! host through an [`Outside`], which adds what a session remembers, such as its working folder.

mod alarm;
mod clock;
mod console;
pub mod file_names;
mod interface;
mod memory;
mod native;
mod outside;
mod recorder;
mod sandbox;

pub use alarm::{Alarm, Stopper};
pub use clock::Clock;
pub use console::{Channel, Console, Emphasis, is_blocked};
pub use interface::{Change, Entry, File, Host, Mode, Permission, Variables, is_refusal, refusal};
pub use memory::MemoryHost;
pub use native::{NativeHost, StandardConsole};
pub use outside::Outside;
pub use recorder::{Recorder, Shown};
pub use sandbox::Sandbox;
