//! Marks each student's work in processes of its own, several students at once.
//!
//! A worker stops a query that runs out of time, and goes on. If it crashes or cannot stop, another
//! takes its place and repeats the queries so far, since later ones may need what those asserted.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::sync_channel;

use indicatif::ProgressBar;

use super::assignment::Assignment;
use super::class::{Class, Student, Submission};
use super::fix::HintRequest;
use super::options::Options;
use super::process::{self, Process};
use crate::marking::{Loaded, Marks, Question, Sitting, Verdict};

const CUT_OFF: &str = "it was marked alone, since the handout or another program is in its folder; \
    name a folder to mark all that is in it as one";

/// One student's marks.
pub struct Marked<'a> {
    pub student: &'a Student,
    /// The files that were consulted.
    pub files: Vec<String>,
    pub notes: Vec<String>,
    /// What only a hidden question brought to light, which is for the teacher alone.
    pub secret_notes: Vec<String>,
    /// The first thing that went wrong in loading.
    pub load_problem: Option<String>,
    /// Whether there was anything to mark.
    pub has_program: bool,
    pub marks: Marks,
}

struct Examination<'a> {
    options: &'a Options,
    assignment: &'a Assignment,
    submission: &'a Submission,
    verdicts: Vec<Option<Verdict>>,
    /// The cases that went wrong, and are not repeated.
    is_spoilt: Vec<bool>,
}

impl Examination<'_> {
    /// Gives a hint to each of a sitting's cases that has failed. A secret one is searched by
    /// itself, so no hint to an open query depends on a hidden one.
    fn add_hints(&mut self, sitting: &Sitting, name: &str) -> io::Result<()> {
        let Examination { options, assignment, submission, verdicts, .. } = self;
        let has_passed = |&index: &usize| verdicts[index].as_ref().is_some_and(|it| it.passed);
        let passed = Vec::from_iter(sitting.cases.iter().map(has_passed));
        if !options.wants_hints || !passed.contains(&false) {
            return Ok(());
        }
        let cases = sitting.cases.iter().map(|&it| assignment.handout.cases[it].clone()).collect();
        let mut worker = Process::start(options, submission)?;
        if worker.load(submission, sitting, &assignment.given).is_ok() {
            let hints = worker.hints(&HintRequest { name: name.into(), cases, passed });
            for (&index, hint) in sitting.cases.iter().zip(hints) {
                let is_hidden = |it: &Question| it.is_hidden && it.cases.contains(&index);
                let is_own =
                    sitting.is_secret == assignment.handout.questions.iter().any(is_hidden);
                if let Some(verdict) = verdicts[index].as_mut().filter(|_| is_own) {
                    verdict.hint = hint;
                }
            }
        }
        Ok(())
    }

    /// Gets a verdict on each of a sitting's cases that has none.
    fn sit(&mut self, sitting: &Sitting) -> io::Result<Loaded> {
        let Examination { options, assignment, submission, verdicts, is_spoilt } = self;
        loop {
            let mut worker = Process::start(options, submission)?;
            let loaded = match worker.load(submission, sitting, &assignment.given) {
                Ok(loaded) => loaded,
                Err(problem) => return Ok(Loaded { problem: Some(problem), ..Loaded::default() }),
            };
            for &index in &sitting.cases {
                if is_spoilt[index] {
                    continue;
                }
                let answer = worker.ask(&assignment.handout.cases[index]);
                // How far a late query got depends on the computer, so what it did is forgotten.
                let is_lost =
                    answer.as_ref().map_or(true, |it| it.is_late && submission.work.is_some());
                let verdict = answer.unwrap_or_else(Verdict::cut_short);
                is_spoilt[index] = verdict.problem.is_some();
                verdicts[index].get_or_insert(verdict);
                if is_lost {
                    break;
                }
            }
            if process::is_stopped() || sitting.cases.iter().all(|&it| verdicts[it].is_some()) {
                return Ok(loaded);
            }
        }
    }
}

fn mark<'a>(
    options: &Options,
    assignment: &Assignment,
    class: &Class,
    student: &'a Student,
) -> io::Result<Marked<'a>> {
    let (submission, count) = (&class.submission(student), assignment.handout.cases.len());
    let (verdicts, is_spoilt) = (vec![None; count], vec![false; count]);
    let mut examination = Examination { options, assignment, submission, verdicts, is_spoilt };
    let (mut notes, mut secret_notes) = (submission.notes.clone(), Vec::new());
    let (mut files, mut load_problem) = (Vec::new(), None);
    for sitting in
        assignment.sittings.iter().filter(|_| !submission.is_empty && !process::is_stopped())
    {
        let mut loaded = examination.sit(sitting)?;
        examination.add_hints(sitting, &student.name)?;
        loaded.notes.extend((loaded.lacks_file && student.is_cut_off).then(|| CUT_OFF.to_owned()));
        if sitting.is_secret {
            loaded.notes.extend(loaded.problem.filter(|it| load_problem.as_ref() != Some(it)));
        } else {
            (files, load_problem) = (loaded.files, load_problem.or(loaded.problem));
        }
        loaded.notes.retain(|note| !notes.contains(note) && !secret_notes.contains(note));
        if sitting.is_secret { &mut secret_notes } else { &mut notes }.extend(loaded.notes);
    }
    let unasked = || Verdict::cut_short("the program did not load".into());
    let verdicts = examination.verdicts.into_iter().map(|it| it.unwrap_or_else(unasked)).collect();
    let (marks, has_program) = (Marks::of(&assignment.handout, verdicts), !submission.is_empty);
    Ok(Marked { student, files, notes, secret_notes, load_problem, has_program, marks })
}

/// Hands each student's marks to `take` in order, as soon as it can, so that they need not all be
/// kept. It gives their count, which is short of the class after Ctrl-C.
pub fn mark_all<'a>(
    options: &Options,
    assignment: &Assignment,
    class: &'a Class,
    mut take: impl FnMut(Marked<'a>) -> Result<(), String>,
) -> Result<usize, String> {
    // If there can be no handler, Ctrl-C ends the command as it does any other.
    let _ = ctrlc::set_handler(process::stop);
    // It draws only on a terminal.
    let bar = ProgressBar::new(class.students.len() as u64);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let (next, (sender, finished)) = (&AtomicUsize::new(0), sync_channel(cores));
    let outcome = std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, cores.min(class.students.len())) {
            scope.spawn(move || {
                let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                indexes
                    .map_while(|index| {
                        Some((index, mark(options, assignment, class, class.students.get(index)?)))
                    })
                    .take_while(|_| !process::is_stopped())
                    .all(|marked| sender.send(marked).is_ok())
            });
        }
        let (mut waiting, mut count) = (BTreeMap::new(), 0);
        let mut hand_on = |marked: io::Result<Marked<'a>>| {
            let marked =
                marked.map_err(|error| format!("cannot start a process to mark in: {error}"));
            marked.and_then(|marked| bar.suspend(|| take(marked))).inspect_err(|_| process::stop())
        };
        for (index, marked) in finished {
            bar.inc(1);
            waiting.insert(index, marked);
            while let Some(marked) = waiting.remove(&count) {
                hand_on(marked)?;
                count += 1;
            }
        }
        count += waiting.len();
        waiting.into_values().try_for_each(hand_on).map(|()| count)
    });
    bar.finish_and_clear();
    outcome
}
