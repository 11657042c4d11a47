//! A console that keeps what one query shows, as a prompt would have shown it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::ops::Range;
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
    /// The lines that have not been read yet.
    pub typed: VecDeque<String>,
    /// If typed lines are shown, where in `shown` the last one ends.
    pub echoed: Option<usize>,
    pub shown: String,
    /// The lines of `shown` that the program did not write.
    pub prompts_own: Vec<Range<usize>>,
    /// The part of what is shown that the program wrote.
    pub written: String,
    /// Where in that a line ended because someone pressed Enter.
    pub enters: Vec<usize>,
    pub is_full: bool,
    pub first_error: Option<Diagnostic>,
}

impl Page {
    /// What the program wrote, as a terminal shows it and, if that differs, as a pipe does.
    pub fn written(&self) -> Vec<String> {
        let is_own = |(at, _): &(usize, char)| self.enters.binary_search(at).is_err();
        let piped = || self.written.char_indices().filter(is_own).map(|(_, c)| c).collect();
        [self.written.clone()].into_iter().chain((!self.enters.is_empty()).then(piped)).collect()
    }

    fn is_in_line(&self) -> bool {
        !self.shown.is_empty() && !self.shown.ends_with('\n')
    }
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
        } else {
            page.prompts_own.push(page.shown.len() - text.len()..page.shown.len());
        }
    }

    /// Shows a line of the prompt's own, after ending any that the program has begun.
    pub fn show_line(&self, text: &str) {
        if self.page.borrow().is_in_line() {
            self.show("\n", true);
        }
        self.show(&format!("{text}\n"), false);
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
        let mut page = self.page.borrow_mut();
        let Some(line) = page.typed.pop_front() else { return Ok(None) };
        if page.echoed.is_some() {
            let enter = page.is_in_line().then_some(page.written.len());
            page.enters.extend(enter);
            drop(page);
            self.show_line(&format!("|: {line}"));
            let page = &mut *self.page.borrow_mut();
            page.echoed = Some(page.shown.len());
        }
        Ok(Some(line + "\n"))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Error {
            self.page.borrow_mut().first_error.get_or_insert(diagnostic);
        }
    }
}
