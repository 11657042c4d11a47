//! Asks a handout's queries of one program, and gives a verdict on each.

use std::path::Path;
use std::time::Duration;

use super::handout::Case;
use super::screen::{Page, SCREEN_BYTES, Screen};
use super::{exact, terms};
use crate::session::{Error, Session, Settings};
use crate::source::Legacy;

/// How answers are compared, and what a program may use.
#[derive(Clone)]
pub struct Rules {
    pub any_order: bool,
    pub is_exact: bool,
    /// Whether the answers are wanted in full, to be written into the handout.
    pub records: bool,
    /// The most answers to record for a query.
    pub limit: Option<usize>,
    pub time: Duration,
    pub memory: usize,
    pub encoding: Option<Legacy>,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            any_order: false,
            is_exact: false,
            records: false,
            limit: None,
            time: Duration::from_secs(5),
            // Less than at the prompt, since several programs run at once.
            memory: 256 << 20,
            encoding: None,
        }
    }
}

impl Rules {
    pub fn out_of_time(&self) -> String {
        format!("it did not end within {} s", self.time.as_secs_f64())
    }
}

/// How a query, or the loading of the program, went.
#[derive(Clone, Default)]
pub struct Verdict {
    pub passed: bool,
    /// What the prompt would have shown.
    pub shown: String,
    /// Why it was cut short.
    pub problem: Option<String>,
}

impl Verdict {
    pub fn cut_short(problem: String) -> Verdict {
        Verdict { problem: Some(problem), ..Verdict::default() }
    }
}

pub struct Marker {
    rules: Rules,
    session: Session,
    screen: Screen,
}

impl Marker {
    /// Takes a new session, whose host decides what the program can reach.
    pub fn new(mut session: Session, rules: Rules) -> Marker {
        let screen = Screen { page: Default::default(), stopper: session.stopper() };
        session.set_console(screen.clone());
        session.configure(&Settings { encoding: rules.encoding, ..Settings::default() });
        session.limit_memory(rules.memory);
        session.limit_time(Some(rules.time));
        Marker { rules, session, screen }
    }

    /// What to say of an error that no transcript can ask for.
    fn problem(&mut self, error: Option<&Error>) -> Option<String> {
        let problem = match error {
            _ if self.screen.page.borrow().is_full => {
                format!("it showed more than {} MB", SCREEN_BYTES >> 20)
            }
            Some(Error::OutOfTime | Error::OutOfInferences) => self.rules.out_of_time(),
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

    pub fn load(&mut self, program: &Path) -> Verdict {
        let loaded = self.session.consult_file(program).err();
        let problem = self.problem(loaded.as_ref());
        let reported = self.screen.page.take().first_error;
        let problem = problem.or(loaded.map(|error| error.to_string())).or(reported);
        Verdict { problem, ..Verdict::default() }
    }

    pub fn ask(&mut self, case: &Case) -> Verdict {
        let Marker { rules, session, screen } = self;
        // A query starts on a fresh line, whatever was written before it.
        let _ = session.write("\n");
        let typed = rules.is_exact.then(|| format!("{}\n", case.query));
        screen.page.replace(Page { typed, ..Page::default() });
        let (mut passed, error) = match rules.is_exact {
            true => (false, exact::ask(session).err()),
            false => terms::ask(session, screen, rules, &case.query, &case.expected),
        };
        let problem = self.problem(error.as_ref());
        if let (None, Some(Error::Exception(error))) = (&problem, &error) {
            self.screen.show_line(&format!("ERROR: {}", error.message.replace('\n', " ")));
        }
        let mut shown = exact::tidy(&self.screen.page.take().shown);
        if self.rules.is_exact {
            passed = exact::agrees(&case.expected, &shown, case.has_free_lines);
        }
        passed &= problem.is_none();
        if passed {
            shown.clear();
        } else if !self.rules.records {
            // Enough to show the difference, without a whole class's runaway output in memory.
            shown.truncate(shown.floor_char_boundary(2 * case.expected.len() + 4096));
        }
        Verdict { passed, shown, problem }
    }
}
