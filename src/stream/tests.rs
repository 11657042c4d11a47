//! What the prompt relies on, which no transcript of a query can show.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use super::*;
use crate::host::MemoryHost;

/// Types prepared lines, and keeps the prompts that it was shown.
struct Typist(std::vec::IntoIter<&'static str>, Rc<RefCell<String>>);

impl Console for Typist {
    fn write(&mut self, _: Channel, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::BrokenPipe.into())
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.1.borrow_mut().push_str(prompt);
        Ok(self.0.next().map(String::from))
    }

    fn report(&mut self, _: Diagnostic) {}
}

fn streams_of(typist: Typist) -> Streams {
    let mut outside = Outside::new(MemoryHost::new());
    outside.replace_console(Some(Box::new(typist)));
    Streams::new(&mut Atoms::default(), outside)
}

#[test]
fn clauses_are_cut_from_the_lines_that_are_typed() {
    let lines = vec!["a. b('.\n", "'). % note\n", "c"];
    let prompts = Rc::new(RefCell::default());
    let typist = Typist(lines.into_iter(), prompts.clone());
    let mut streams = streams_of(typist);
    let clauses: Vec<_> =
        std::iter::from_fn(|| streams.read_user_clause("?", "|").unwrap()).collect();
    assert_eq!(clauses, ["a.", " b('.\n').", "c"]);
    assert_eq!(*prompts.borrow(), "?|?|?");
}

#[test]
fn a_broken_pipe_halts() {
    let typist = Typist(Vec::new().into_iter(), Rc::default());
    let mut streams = streams_of(typist);
    let error = streams.write_user_output("a").unwrap_err();
    assert!(matches!(*error.0, crate::term::ErrorKind::Halt(141)));
}
