//! `--check`, `--record`, `--fix` and `--student-copy`.
//!
//! `assignment` reads the teacher's files, and `class` finds the students and their work. `runner`
//! gives each student's work a process of its own, in which `worker` has it marked. `report` shows
//! the marks.

mod assignment;
mod class;
mod clock;
mod fix;
mod options;
mod patch;
mod process;
mod report;
mod runner;
mod worker;

use std::io::{stderr, stdout};

pub use options::{GRADESCOPE, Options, arguments, is_asked_for};

use super::exit::{FAILED, INTERRUPTED, RAISED, say};
use crate::marking::{Form, with_answers};
use assignment::Assignment;
use class::Class;
use report::Report;

/// Does what the options ask for, and gives the exit status.
pub fn run(options: &Options) -> i32 {
    let outcome = if options.is_worker {
        Ok(worker::serve(options).map_or(RAISED, |()| 0))
    } else if options.fixes {
        fix::run(options)
    } else if options.wants_student_copy {
        student_copy(options)
    } else if options.rules.records {
        record(options)
    } else {
        mark(options)
    };
    outcome.unwrap_or_else(|problem| say(&mut stderr(), &format!("hornbook: {problem}"), RAISED))
}

fn student_copy(options: &Options) -> Result<i32, String> {
    let copy = assignment::read_handout(options)?.student_copy();
    Ok(say(&mut stdout(), &copy.map_err(|it| format!("{}:{it}", options.handout.display()))?, 0))
}

fn mark(options: &Options) -> Result<i32, String> {
    let assignment = Assignment::read(options)?;
    let class = Class::find(options, &assignment)?;
    let mut report = Report::begin(options, &assignment.handout, &class)?;
    let count = runner::mark_all(options, &assignment, &class, |marked| report.add(&marked))?;
    let status = report.end(count == class.students.len());
    if count == class.students.len() {
        return Ok(status);
    }
    let line = format!("hornbook: stopped with {count} of {} marked", class.students.len());
    Ok(say(&mut stderr(), &line, INTERRUPTED))
}

/// Rewrites the answers that differ, and leaves the rest of the handout as it is.
fn record(options: &Options) -> Result<i32, String> {
    let (assignment, name) = (Assignment::read(options)?, options.handout.display());
    let handout = &assignment.handout;
    if handout.form == Form::UnitTests {
        return Err(format!("{name} has its answers in its tests, so there is nothing to record"));
    }
    let (class, mut model) = (Class::find(options, &assignment)?, None);
    runner::mark_all(options, &assignment, &class, |marked| {
        model = Some(marked);
        Ok(())
    })?;
    let Some(model) = model else { return Ok(INTERRUPTED) };
    for note in model.notes.iter().chain(&model.secret_notes).chain(&model.load_problem) {
        say(&mut stderr(), &format!("{}: {note}", model.student.name), 0);
    }
    let (mut answers, mut status) = (Vec::new(), 0);
    for (case, verdict) in handout.cases.iter().zip(&model.marks.verdicts).filter(|it| !it.1.passed)
    {
        let warn = |words: &str, status| {
            say(&mut stderr(), &format!("{name}:{}: {words}", case.line), status)
        };
        match &verdict.problem {
            Some(problem) => status = warn(&format!("not recorded: {problem}"), FAILED),
            None => answers.push((case, &*verdict.shown)),
        }
        if verdict.has_unchecked_output {
            warn(
                "the output would be misread, so it is a comment; a handout that opens with `%% handout: 2` can check it",
                0,
            );
        }
    }
    if !answers.is_empty() {
        let text = with_answers(handout, &answers);
        std::fs::write(&options.handout, text).map_err(|error| format!("{name}: {error}"))?;
    }
    let summary = format!("{name}: recorded {} of {} queries", answers.len(), handout.cases.len());
    Ok(say(&mut stdout(), &summary, status))
}
