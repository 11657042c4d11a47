//! The process that one program is marked in.
//!
//! It loads the program, and then answers each query on its input with a verdict on its output,
//! as lines of JSON. The program itself reaches neither: its console is a [`Screen`].

use std::cell::RefCell;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};

use serde_json::json;

use super::super::RAISED;
use super::handout::Case;
use super::options::Options;
use super::{exact, terms};
use crate::diagnostic::{Diagnostic, Severity};
use crate::host::{Channel, Console, sandbox};
use crate::session::{Error, Session};

/// The most that a query may show.
const SCREEN_BYTES: usize = 8 << 20;

/// Starts a verdict's line. Without the sandbox, a shell command may write other lines.
const TAG: &str = "\u{1e}verdict ";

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

    pub fn from_line(line: &str) -> Option<Verdict> {
        let (passed, shown, problem) = serde_json::from_str(line.strip_prefix(TAG)?).ok()?;
        Some(Verdict { passed, shown, problem })
    }

    fn send(&self) -> io::Result<()> {
        writeln!(io::stdout(), "\n{TAG}{}", json!([self.passed, self.shown, self.problem]))
    }
}

/// The line that asks a worker for a verdict.
pub fn request(case: &Case) -> String {
    format!("{}\n", json!([case.query, case.expected, case.has_free_lines]))
}

pub fn out_of_time(options: &Options) -> String {
    format!("it did not end within {} s", options.time.as_secs_f64())
}

/// A console that keeps what one query shows. Clones are one screen.
#[derive(Clone, Default)]
pub struct Screen {
    page: Rc<RefCell<Page>>,
    interrupt: Arc<AtomicBool>,
}

#[derive(Default)]
struct Page {
    typed: Option<String>,
    shown: String,
    /// The part of what is shown that the program wrote.
    written: String,
    is_full: bool,
    first_error: Option<String>,
}

impl Screen {
    fn show(&self, text: &str, is_written: bool) {
        let page = &mut *self.page.borrow_mut();
        page.is_full |= page.shown.len() + text.len() > SCREEN_BYTES;
        if page.is_full {
            self.interrupt.store(true, Ordering::Relaxed);
            return;
        }
        page.shown += text;
        if is_written {
            page.written += text;
        }
    }

    /// Shows a line of the prompt's own, after ending any that the program has begun.
    pub fn show_line(&self, text: &str) {
        if self.page.borrow().shown.chars().next_back().is_some_and(|last| last != '\n') {
            self.show("\n", true);
        }
        self.show(&format!("{text}\n"), false);
    }

    pub fn written(&self) -> String {
        self.page.borrow().written.clone()
    }
}

impl Console for Screen {
    fn write(&mut self, channel: Channel, text: &str) -> io::Result<()> {
        if channel == Channel::Output {
            self.show(text, true);
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(self.page.borrow_mut().typed.take())
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Error {
            self.page.borrow_mut().first_error.get_or_insert_with(|| diagnostic.to_string());
        }
    }
}

struct Worker<'a> {
    options: &'a Options,
    session: Session,
    screen: Screen,
}

/// Gives verdicts until the input ends, and then the exit status.
pub fn serve(options: &Options) -> i32 {
    Worker::start(options).and_then(|mut worker| worker.serve()).map_or(RAISED, |()| 0)
}

/// A tighter bound on clauses and atoms than the engine's own, which is all that Windows has.
fn limit_process(memory: usize) {
    #[cfg(not(unix))]
    let _ = memory;
    #[cfg(unix)]
    {
        let bytes = 4 * memory as u64 + (256 << 20);
        // A system that refuses has a lower limit already, or none to set.
        let _ = rlimit::Resource::DATA.set(bytes, bytes);
        let _ = rlimit::Resource::CORE.set(0, 0);
    }
}

impl Worker<'_> {
    fn start(options: &Options) -> io::Result<Worker<'_>> {
        limit_process(options.memory);
        if options.has_sandbox {
            sandbox::enter(&options.programs);
            if let Some(folder) = options.programs.first().and_then(|file| file.parent()) {
                std::env::set_current_dir(folder)?;
            }
        }
        let screen = Screen::default();
        let mut session = Session::with_console(Box::new(screen.clone()));
        session.machine.share_interrupt(screen.interrupt.clone());
        session.machine.set_memory_limit(options.memory);
        session.machine.streams.legacy = options.encoding;
        Ok(Worker { options, session, screen })
    }

    fn serve(&mut self) -> io::Result<()> {
        let program = self.options.programs.first();
        program.map_or_else(Verdict::default, |program| self.load(program)).send()?;
        for line in io::stdin().lock().lines() {
            let (query, expected, has_free_lines) = serde_json::from_str(&line?)?;
            self.ask(&Case { query, expected, has_free_lines, ..Case::default() }).send()?;
        }
        Ok(())
    }

    /// Runs `step` on a clean screen, and interrupts it when its time is up.
    fn timed<T>(&mut self, step: impl FnOnce(&mut Session, &Screen) -> T) -> (T, bool) {
        self.screen.page.take();
        let (interrupt, time) = (&*self.screen.interrupt, self.options.time);
        interrupt.store(false, Ordering::Relaxed);
        let (running, ended) = channel::<()>();
        std::thread::scope(|scope| {
            let clock = scope.spawn(move || {
                let is_late = ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                interrupt.fetch_or(is_late, Ordering::Relaxed);
                is_late
            });
            let result = step(&mut self.session, &self.screen);
            drop(running);
            (result, clock.join().unwrap_or(true))
        })
    }

    /// What to say of an error that no transcript can ask for.
    fn problem(&mut self, error: Option<&Error>, is_late: bool) -> Option<String> {
        let problem = match error {
            _ if self.screen.page.borrow().is_full => {
                format!("it showed more than {} MB", SCREEN_BYTES >> 20)
            }
            Some(Error::Interrupted) if is_late => out_of_time(self.options),
            Some(Error::Interrupted) => "it called abort".to_owned(),
            Some(Error::Halted(_)) => "it called halt".to_owned(),
            Some(Error::Exception(error)) if matches!(error.code, "stack" | "syntax_error") => {
                error.message.clone()
            }
            Some(Error::Exception(_)) | None => return None,
        };
        self.session.machine.streams.reset_current();
        Some(problem)
    }

    fn load(&mut self, program: &Path) -> Verdict {
        let (loaded, is_late) = self.timed(|session, _| session.consult_file(program).err());
        let problem = self.problem(loaded.as_ref(), is_late);
        let reported = self.screen.page.take().first_error;
        let problem = problem.or(loaded.map(|error| error.to_string())).or(reported);
        Verdict { problem, ..Verdict::default() }
    }

    fn ask(&mut self, case: &Case) -> Verdict {
        let options = self.options;
        let ((mut passed, error), is_late) = self.timed(|session, screen| {
            // A query starts on a fresh line, whatever was written before it.
            let _ = session.machine.streams.write_user_output("\n");
            let typed = options.is_exact.then(|| format!("{}\n", case.query));
            screen.page.replace(Page { typed, ..Page::default() });
            if options.is_exact {
                (false, exact::ask(session).err())
            } else {
                terms::ask(session, screen, options, &case.query, &case.expected)
            }
        });
        let problem = self.problem(error.as_ref(), is_late);
        if let (None, Some(Error::Exception(error))) = (&problem, &error) {
            self.screen.show_line(&format!("ERROR: {}", error.message.replace('\n', " ")));
        }
        let mut shown = exact::tidy(&self.screen.page.take().shown);
        if options.is_exact {
            passed = exact::agrees(&case.expected, &shown, case.has_free_lines);
        }
        passed &= problem.is_none();
        if passed {
            shown.clear();
        } else if !options.records {
            // Enough to show the difference, without a whole class's runaway output in memory.
            shown.truncate(shown.floor_char_boundary(2 * case.expected.len() + 4096));
        }
        Verdict { passed, shown, problem }
    }
}
