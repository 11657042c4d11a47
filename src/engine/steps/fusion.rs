//! Handlers that do several steps in a row, and so save the jumps between them.
//!
//! Joining steps changes no code. Each line keeps a handler of its own, for whatever jumps to it.

use super::*;
use crate::compile::Line;
use crate::engine::run::{Nothing, quick};

/// Gives each line the handler for the longest run of steps that starts there.
pub unsafe fn choose_handlers(lines: &[Line]) {
    for line in lines {
        let (kinds, length) = steps_from(line);
        #[cfg(test)]
        let length = if super::sampling::is_on() { 1 } else { length };
        let joined = (2..=length).rev().find_map(|length| handler_for_run(&kinds[..length]));
        line.handler.set(joined.unwrap_or_else(|| handler_for(kinds[0])) as *const ());
    }
}

macro_rules! handler {
    ($a:ident $b:ident $c:ident $d:ident $e:ident $f:ident $($spare:ident)*) => {
        quick::<$a, $b, $c, $d, $e, $f>
    };
}

macro_rules! runs {
    ($($($step:ident)+,)*) => {
        fn handler_for_run(kinds: &[Kind]) -> Option<Handler> {
            match kinds {
                $([$(Kind::$step),+] => Some(handler!($($step)+ Nothing Nothing Nothing Nothing)),)*
                _ => None,
            }
        }
    };
}

include!("runs.rs");
