//! A console that keeps what one query shows, as a prompt would have shown it.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Severity};
use crate::host::{Channel, Console, Stopper};

/// The most that a query may show.
pub const SCREEN_BYTES: usize = 8 << 20;

/// Clones are one screen.
#[derive(Clone)]
pub struct Screen {
    pub page: Rc<RefCell<Page>>,
    /// Stops the query that fills it.
    pub stopper: Stopper,
}

#[derive(Default)]
pub struct Page {
    pub typed: Option<String>,
    pub shown: String,
    /// The part of what is shown that the program wrote.
    pub written: String,
    pub is_full: bool,
    pub first_error: Option<String>,
}

impl Screen {
    fn show(&self, text: &str, is_written: bool) {
        let page = &mut *self.page.borrow_mut();
        page.is_full |= page.shown.len() + text.len() > SCREEN_BYTES;
        if page.is_full {
            self.stopper.stop();
            return;
        }
        page.shown += text;
        if is_written {
            page.written += text;
        }
    }

    /// Shows a line of the prompt's own, after ending any that the program has begun.
    pub fn show_line(&self, text: &str) {
        if self.page.borrow().shown.chars().next_back().is_some_and(|last| last != '\n') {
            self.show("\n", true);
        }
        self.show(&format!("{text}\n"), false);
    }

    pub fn written(&self) -> String {
        self.page.borrow().written.clone()
    }
}

impl Console for Screen {
    fn write(&mut self, channel: Channel, text: &str) -> io::Result<()> {
        if channel == Channel::Output {
            self.show(text, true);
        }
        Ok(())
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(self.page.borrow_mut().typed.take())
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Error {
            self.page.borrow_mut().first_error.get_or_insert_with(|| diagnostic.to_string());
        }
    }
}
