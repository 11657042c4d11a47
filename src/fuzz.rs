//! What the targets in `.ci/fuzz/` run. Only `cargo fuzz` compiles this.

use std::cell::RefCell;
use std::sync::Arc;

use crate::cli::render::render;
use crate::marking::expected::{Expected, variables};
use crate::marking::shape::Shape;
use crate::marking::{Form, Handout};
use crate::session::Session;
use crate::source::{Source, decode};
use crate::syntax::{Syntax, WriteOptions, highlight, read_term, read_whole, write_term};
use crate::term::{Cell, Heap};

thread_local!(static SESSION: RefCell<Session> = RefCell::new(Session::capturing()));

/// Each clause either gets a message that is safe to show, or reads back from its written form.
pub fn reader(bytes: &[u8]) {
    let source = Source::new("fuzz", decode(bytes, None).text);
    highlight(&source.text).for_each(|(_, span)| _ = &source.text[span.range()]);
    SESSION.with_borrow_mut(|session| {
        let machine = session.machine();
        let top = machine.heap.top();
        read_each(&mut machine.heap, &machine.syntax, &source);
        machine.heap.truncate(top);
    });
}

fn read_each(heap: &mut Heap, syntax: &Syntax, source: &Arc<Source>) {
    let mut offset = 0;
    while let Some(read) = read_term(heap, syntax, &source.text, &mut offset).transpose() {
        match read {
            Ok(read) => {
                let options = WriteOptions { quoted: true, ..WriteOptions::default() };
                let mut text = String::new();
                write_term(&mut text, heap, syntax, read.term, &options);
                let again = read_whole(heap, syntax, &text).ok();
                assert!(
                    again.is_some_and(|again| heap.is_variant(read.term, again.term)),
                    "{text}"
                );
            }
            Err(error) => {
                let message =
                    render(&crate::advice::unreadable_term(&error, source), false, Some(80));
                assert!(!message.contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
            }
        }
    }
}

/// The first line is a format text, and each byte after it picks an argument.
pub fn format(bytes: &[u8]) {
    let text = decode(bytes, None).text;
    let (pattern, picks) = text.split_once('\n').unwrap_or((&text, ""));
    let argument = |heap: &mut Heap, pick: u8| match pick % 10 {
        0 => Cell::int(i64::from(pick) - 20),
        1 => Cell::int(Cell::MAX_INT),
        2 => heap.integer(i64::MIN),
        3 => heap.float(1.5_f64.powi(i32::from(pick) * 10 - 900)),
        4 => heap.float(f64::NAN),
        5 => heap.atom("true"),
        6 => heap.string("é\n\t~w"),
        7 => heap.codes("text"),
        8 => Cell::NIL,
        _ => heap.new_var(),
    };
    SESSION.with_borrow_mut(|session| {
        session.limit_memory(1 << 20);
        let formatting = session.calling(|heap| {
            let arguments: Vec<Cell> = picks.bytes().map(|pick| argument(heap, pick)).collect();
            let parts = [heap.string(pattern), heap.list(&arguments)];
            heap.term("format", &parts)
        });
        let _ = formatting.succeeds();
        session.take_output();
        session.take_diagnostics();
    });
}

/// Any text gives cells, or the reason why it is no notebook.
pub fn notebook(bytes: &[u8]) {
    let _ = crate::notebook::parse(&decode(bytes, None).text);
}

/// The answers of each query lie in the text, after those of the query before. Each can be read.
pub fn transcript(bytes: &[u8]) {
    let text = decode(bytes, None).text;
    for form in [Form::Exact, Form::Draft, Form::UnitTests] {
        let Ok(handout) = Handout::read(&text, form) else { continue };
        let _ = (handout.student_copy(), handout.sittings());
        let Handout { text, cases, .. } = handout;
        assert!(cases.iter().all(|case| text.get(case.answers.clone()).is_some()));
        assert!(cases.windows(2).all(|pair| pair[0].answers.end <= pair[1].answers.start));
        for case in &cases {
            let expected = Expected::read(&case.query, &case.expected, case.has_margins);
            let Some(expected) = expected else { continue };
            let names = variables(&case.query);
            for answer in expected.answers {
                let shape = SESSION.with_borrow_mut(|it| Shape::of(it, answer, &names));
                shape.accepts(&shape, case.tolerance);
            }
        }
    }
}
