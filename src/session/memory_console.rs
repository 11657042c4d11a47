//! A console that keeps what it is given.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::host::{Channel, Console};

/// Clones share what has been kept: the machine has one, and the session another.
#[derive(Clone, Default)]
pub struct MemoryConsole {
    output: Rc<RefCell<String>>,
    diagnostics: Rc<RefCell<Vec<Diagnostic>>>,
}

impl MemoryConsole {
    pub fn take_output(&self) -> String {
        self.output.take()
    }

    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.take()
    }
}

impl Console for MemoryConsole {
    fn write(&mut self, _: Channel, text: &str) -> io::Result<()> {
        self.output.borrow_mut().push_str(text);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }
}
