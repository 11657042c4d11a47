//! Asks a handout's queries of one program, and gives a verdict on each.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::expected::typed_line;
use super::handout::Case;
pub use super::rules::Rules;
use super::screen::{Page, SCREEN_BYTES, Screen};
use super::{exact, recording, terms, unit_tests};
use crate::diagnostic::Diagnostic;
use crate::session::{Breach, Error, Fence, Indicator, Session, Term};

/// How loading went.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Loaded {
    /// The first thing that went wrong.
    pub problem: Option<String>,
    /// Whether a program asked for a file that is not there.
    pub lacks_file: bool,
    /// The student's files that were consulted, other than by each other.
    pub files: Vec<String>,
    /// Predicates that are missing, or are defined twice.
    pub notes: Vec<String>,
}

pub fn is_missing_file(error: &Diagnostic) -> bool {
    error.code == "existence"
}

pub fn written((name, arity): &Indicator) -> String {
    format!("{}/{arity}", Term::from(&**name))
}

/// How a query went.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Verdict {
    pub passed: bool,
    /// What the prompt would have shown.
    pub shown: String,
    /// Why it was cut short, or cannot count.
    pub problem: Option<String>,
    /// Advice on a query that failed. Reports show it after the difference.
    pub hint: Option<String>,
    /// Whether the problem is a forbidden call.
    pub fails_question: bool,
    /// Whether the problem is the limit on time, which may strike anywhere.
    pub is_late: bool,
    /// In recording, whether the output could only be kept as a comment.
    pub has_unchecked_output: bool,
}

impl Verdict {
    pub fn cut_short(problem: String) -> Verdict {
        Verdict { problem: Some(problem), ..Verdict::default() }
    }
}

/// One session with a program in it. [`Marker::open`] makes one for a student's work.
pub struct Marker {
    rules: Rules,
    pub(super) session: Session,
    pub(super) screen: Screen,
    pub(super) fence: Option<Fence>,
}

impl Marker {
    /// Takes a new session, whose host decides what the program can reach. It obeys no `%%` lines.
    pub fn new(mut session: Session, rules: Rules) -> Marker {
        let screen = Screen { page: Default::default(), stopper: session.stopper() };
        session.set_console(screen.clone());
        rules.apply(&mut session);
        Marker { rules, session, screen, fence: None }
    }

    /// What to say of an error that no transcript can ask for.
    fn problem(&mut self, error: Option<&Error>) -> Option<String> {
        let problem = match error {
            _ if self.screen.page.borrow().is_full => {
                format!("it showed more than {} MB", SCREEN_BYTES >> 20)
            }
            Some(Error::OutOfTime) => self.rules.out_of_time(),
            Some(Error::OutOfInferences) => {
                let millions = self.rules.inferences.unwrap_or_default() as f64 / 1e6;
                format!("it did not end within {millions} million inferences")
            }
            Some(Error::Exception(error)) if error.code == "endless" => {
                "it would never end".to_owned()
            }
            Some(Error::Interrupted) => "it called abort".to_owned(),
            Some(Error::Halted(_)) => "it called halt".to_owned(),
            Some(Error::Exception(error)) if matches!(error.code, "stack" | "syntax_error") => {
                error.message.clone()
            }
            Some(Error::Exception(_)) | None => return None,
        };
        self.session.reset_streams();
        Some(problem)
    }

    pub fn load(&mut self, program: &Path) -> Loaded {
        let error = self.session.consult_file(program).err();
        let lacks_file =
            self.screen.page.borrow().first_error.as_ref().is_some_and(is_missing_file);
        Loaded { problem: self.after_loading(error), lacks_file, ..Loaded::default() }
    }

    /// The first thing that went wrong.
    pub(super) fn after_loading(&mut self, error: Option<Error>) -> Option<String> {
        let problem = self.problem(error.as_ref());
        let reported = self.screen.page.take().first_error.map(|error| error.to_string());
        problem.or(error.map(|error| error.to_string())).or(reported)
    }

    /// Runs a query, and tells whether it passed if that can be told yet.
    fn run(&mut self, case: &Case) -> (bool, Option<Error>) {
        let Marker { rules, session, screen, fence } = self;
        // A query starts on a fresh line, whatever was written before it.
        let _ = session.write("\n");
        if rules.is_exact && !case.has_margins {
            screen.page.replace(Page { typed: [case.query.clone()].into(), ..Page::default() });
            return (false, exact::ask(session).err());
        }
        let typed = case.expected.lines().filter_map(typed_line).filter(|_| case.has_margins);
        screen.page.replace(Page {
            typed: typed.map(String::from).collect(),
            echoed: Some(0),
            ..Page::default()
        });
        let test = case.unit.as_ref().map(|unit| unit_tests::query(unit, &case.query));
        let text = test.as_ref().unwrap_or(&case.query);
        let answers = match fence {
            Some(fence) => fence.query(session, text, case.defines.as_deref(), &case.forbids),
            None => session.query(text),
        };
        if test.is_some() {
            let fault = unit_tests::fault(answers);
            fault.iter().flatten().for_each(|fault| screen.show_line(fault));
            (fault == Ok(None), fault.err())
        } else if rules.is_exact {
            (false, exact::show(answers).err())
        } else {
            terms::ask(answers, screen, rules, case)
        }
    }

    pub fn ask(&mut self, case: &Case) -> Verdict {
        let (passed, error) = self.run(case);
        let breach = self.fence.as_ref().and_then(Fence::breach);
        let stopped = self.problem(error.as_ref());
        let problem = match &breach {
            Some(Breach::Forbidden(it)) => {
                Some(format!("it calls {}, which is forbidden", written(it)))
            }
            Some(Breach::Missing(it)) => Some(format!("{} is not defined", written(it))),
            None => stopped,
        };
        if let (None, Some(Error::Exception(error))) = (&problem, &error) {
            self.screen.show_line(&format!(
                "ERROR: {}",
                terms::storable(&error.message).replace('\n', " ")
            ));
        }
        let page = self.screen.page.take();
        if page.echoed.is_some_and(|end| end > 0) {
            self.session.skip_typed_line();
        }
        let mut shown = exact::tidy(&page.shown);
        let agrees = || exact::agrees(&case.expected, &shown, case.has_free_lines);
        let passed = problem.is_none() && if self.rules.is_exact { agrees() } else { passed };
        let mut has_unchecked_output = false;
        if passed {
            shown = String::new();
        } else if !self.rules.records {
            // Enough to show the difference, without a whole class's runaway output in memory.
            shown.truncate(shown.floor_char_boundary(2 * case.expected.len() + 4096));
        } else if !self.rules.is_exact && problem.is_none() {
            (shown, has_unchecked_output) = recording::transcript(&page, case);
        }
        let fails_question = matches!(breach, Some(Breach::Forbidden(_)));
        let is_late = error == Some(Error::OutOfTime);
        Verdict {
            passed,
            shown,
            problem,
            hint: None,
            fails_question,
            is_late,
            has_unchecked_output,
        }
    }
}
