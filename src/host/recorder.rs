//! A console that keeps what it is shown, and reads what it has been given.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;

use super::console::{Channel, Console};
use crate::diagnostic::{Diagnostic, Picture, TracedPort};

/// One thing that a session has put before its user.
pub enum Shown {
    Text(Channel, String),
    Report(Diagnostic),
    Port(TracedPort),
    Picture(Picture),
}

/// Clones share what has been kept: the machine has one, and its user another.
#[derive(Clone, Default)]
pub struct Recorder(Rc<RefCell<Record>>);

#[derive(Default)]
struct Record {
    shown: Vec<Shown>,
    /// Lines that have not been read. `None` ends the input for one read.
    typed: VecDeque<Option<String>>,
    has_ended: bool,
    draws: bool,
}

impl Recorder {
    /// Has pictures and the tracer's ports kept as they are, and not as text.
    pub fn keep_pictures(&self) {
        self.0.borrow_mut().draws = true;
    }

    /// Adds lines to the input. The last need not have its line end.
    pub fn type_lines(&self, text: &str) {
        let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
        self.0.borrow_mut().typed.extend(lines.map(|line| Some(format!("{line}\n"))));
    }

    /// Has one read meet the end of the input, as Ctrl-D does.
    pub fn type_end(&self) {
        self.0.borrow_mut().typed.push_back(None);
    }

    /// No more will be typed.
    pub fn end_input(&self) {
        self.0.borrow_mut().has_ended = true;
    }

    pub fn take_shown(&self) -> Vec<Shown> {
        std::mem::take(&mut self.0.borrow_mut().shown)
    }

    pub fn take_output(&self) -> String {
        let mut output = String::new();
        self.0.borrow_mut().shown.retain(|shown| {
            let Shown::Text(_, text) = shown else { return true };
            output += text;
            false
        });
        output
    }

    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        let mut reports = Vec::new();
        self.0.borrow_mut().shown.retain(|shown| {
            let Shown::Report(report) = shown else { return true };
            reports.push(report.clone());
            false
        });
        reports
    }

    fn read(&self) -> io::Result<Option<String>> {
        let record = &mut *self.0.borrow_mut();
        let line = record.typed.pop_front().or(record.has_ended.then_some(None));
        line.ok_or(io::ErrorKind::WouldBlock.into())
    }
}

impl Console for Recorder {
    fn write(&mut self, channel: Channel, text: &str) -> io::Result<()> {
        let shown = &mut self.0.borrow_mut().shown;
        match shown.last_mut() {
            _ if text.is_empty() => {}
            Some(Shown::Text(same, earlier)) if *same == channel => *earlier += text,
            _ => shown.push(Shown::Text(channel, text.to_owned())),
        }
        Ok(())
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        self.read()
    }

    fn has_keys(&self) -> bool {
        !self.0.borrow().has_ended
    }

    /// A line stands for its first character.
    fn read_key(&mut self) -> io::Result<Option<char>> {
        if !self.has_keys() {
            return Ok(None);
        }
        Ok(self.read()?.and_then(|line| line.chars().next()))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.0.borrow_mut().shown.push(Shown::Report(diagnostic));
    }

    fn trace(&mut self, port: TracedPort) -> io::Result<()> {
        if !self.draws() {
            return self.write(Channel::Tracer, &port.line(|_, text| text));
        }
        self.0.borrow_mut().shown.push(Shown::Port(port));
        Ok(())
    }

    fn draws(&self) -> bool {
        self.0.borrow().draws
    }

    fn draw(&mut self, picture: Picture) {
        self.0.borrow_mut().shown.push(Shown::Picture(picture));
    }
}
