//! `--fix`, and the hints of `--check --why`: both search for the edits that make a program pass.

use std::io::{Write, stderr, stdout};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::super::exit::{FAILED, RAISED, say};
use super::assignment::Assignment;
use super::options::Options;
use super::{clock, patch};
use crate::host::file_names::name_of;
use crate::host::{NativeHost, Sandbox};
use crate::marking::{Case, File, Marker, Rules, Sitting, Work, examples, hint, rivals};
use crate::session::{Diagnosis, Examples, LONGEST_REPAIRED, MOST_SUSPECTS, Repair, Session};
use crate::source::program_of;

/// The budget ends a search well before this. It is for a computer that is very slow or busy.
pub const LONGEST_SEARCH: Duration = Duration::from_secs(14);

/// The examples of a plain handout, for a program that may read the files beside it.
fn in_place(rules: &Rules, program: &Path, cases: Vec<Case>) -> Examples {
    let (rules, program) = (rules.clone(), std::path::absolute(program).unwrap_or(program.into()));
    examples(cases, move || {
        let programs: &[PathBuf] = std::slice::from_ref(&program);
        let mut session = Session::with_host(Sandbox::around(NativeHost::new(), programs));
        // Without its folder, a program that loads others only fails its examples.
        let _ = program.parent().map(|folder| session.enter(folder));
        Marker::new(session, rules.clone())
    })
}

/// The examples of one sitting, for the program that `others` lacks.
fn among(
    rules: &Rules,
    others: Work,
    sitting: &Sitting,
    given: &[File],
    cases: Vec<Case>,
) -> Examples {
    let rules = Rules { has_sandbox: true, ..rules.clone() };
    let (sitting, given) = (sitting.clone(), given.to_vec());
    examples(cases, move || {
        Marker::open(clock::of_work(), rules.clone(), &others, &sitting, &given).0
    })
}

/// Also tells whether it was the time that ended the search.
fn search(mut repair: Repair, deadline: Instant, bar: &ProgressBar) -> (Diagnosis, bool) {
    let mut is_late = false;
    while !is_late && repair.step() {
        bar.set_position(repair.progress());
        is_late = Instant::now() > deadline;
    }
    bar.finish_and_clear();
    (repair.diagnosis(), is_late)
}

/// What a worker is asked for in place of a verdict.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct HintRequest {
    /// What to call a program that is loaded where it lies.
    pub name: String,
    pub cases: Vec<Case>,
    pub passed: Vec<bool>,
}

/// A hint for each case of one sitting that failed, where there is one.
pub fn hints(
    options: &Options,
    work: Option<&Work>,
    sitting: &Sitting,
    given: &[File],
    request: &HintRequest,
) -> Vec<Option<String>> {
    // The looks for a loop go by the clock, and a search must not.
    let rules = &Rules { stops_loops: false, ..options.rules.clone() };
    let deadline = Instant::now() + LONGEST_SEARCH;
    let diagnose = |name: &str, bytes: &[u8], examples| {
        let repair =
            Repair::new(name, &program_of(bytes, rules.encoding).ok()?.text, vec![examples]);
        Some(search(repair, deadline, &ProgressBar::hidden()).0)
    };
    let mut all = Vec::new();
    if let Some(work) = work {
        for file in work.files.iter().filter(|file| work.programs.contains(&file.name)) {
            let mut others = work.clone();
            others.programs.retain(|name| *name != file.name);
            all.extend(diagnose(
                &file.name,
                &file.bytes,
                among(rules, others, sitting, given, request.cases.clone()),
            ));
            if all.last().is_some_and(|it| it.repaired.is_some()) || Instant::now() > deadline {
                break;
            }
        }
    } else if let Some((program, Ok(bytes))) =
        options.programs.first().map(|it| (it, std::fs::read(it)))
    {
        all.extend(diagnose(
            &request.name,
            &bytes,
            in_place(rules, program, request.cases.clone()),
        ));
    }
    let best =
        all.iter().max_by_key(|it| (it.repaired.is_some(), it.faults.len(), it.suspects.len()));
    let own = |(example, &passed): (usize, &bool)| {
        hint(best.filter(|_| !passed)?, example, &request.passed)
    };
    request.passed.iter().enumerate().map(own).collect()
}

/// Does `--fix`, and gives the exit status.
pub fn run(options: &Options) -> Result<i32, String> {
    let deadline = Instant::now() + LONGEST_SEARCH;
    let (Assignment { handout, sittings, given, .. }, rules) =
        (Assignment::read(options)?, &options.rules);
    let (program, name) = (&options.programs[0], name_of(&options.programs[0]));
    let bytes = std::fs::read(program).map_err(|error| format!("{name}: {error}"))?;
    let decoded = program_of(&bytes, rules.encoding)
        .map_err(|kind| format!("{name} is not a Prolog program: it is {kind}"))?;
    if decoded.text.len() > LONGEST_REPAIRED {
        return Err(format!(
            "{name} is too long: --fix takes up to {} kB",
            LONGEST_REPAIRED / 1000
        ));
    }
    let set = |sitting: &Sitting| {
        let cases = sitting.cases.iter().map(|&it| handout.cases[it].clone()).collect();
        match handout.is_strict() {
            true => among(rules, Work::default(), sitting, &given, cases),
            false => in_place(rules, program, cases),
        }
    };
    let repair = Repair::new(&name, &decoded.text, sittings.iter().map(set).collect());
    let old = repair.text().to_owned();
    // It draws only on a terminal.
    let style = ProgressStyle::with_template("Trying changes {wide_bar} {percent}%");
    let bar = ProgressBar::new(100).with_style(style.expect("the template is sound"));
    let (Diagnosis { repaired, faults, suspects }, is_late) = search(repair, deadline, &bar);
    let reasons = Vec::from_iter(faults.iter().map(ToString::to_string));
    let Some(new) = repaired else {
        let when = if is_late { " before the time was up" } else { "" };
        let mut text = format!(
            "{name}: no small change that passes {} was found{when}.",
            options.handout.display()
        );
        let suspects = suspects.iter().take(MOST_SUSPECTS).map(ToString::to_string);
        text.extend(reasons.into_iter().chain(suspects).map(|line| format!("\n{line}.")));
        return Ok(say(&mut stderr(), &text, FAILED));
    };
    if faults.is_empty() {
        return Ok(say(
            &mut stderr(),
            &format!("{name} passes already, so there is nothing to change."),
            0,
        ));
    }
    let though =
        rivals(&suspects).map(|places| format!(", though a change at {places} passes too"));
    say(&mut stderr(), &format!("{}{}.", reasons.join(", and "), though.unwrap_or_default()), 0);
    let diff = patch::unified(&name, &bytes, decoded.encoding, &old, &new).ok_or(format!(
        "no patch can fit {name}: save it as UTF-8, with the line ends of Unix or Windows"
    ))?;
    Ok(match stdout().write_all(&diff).and_then(|()| stdout().flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            say(&mut stderr(), &format!("hornbook: cannot write the output: {error}"), RAISED)
        }
        _ => 0,
    })
}
