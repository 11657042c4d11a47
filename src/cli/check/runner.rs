//! Runs each program in a process of its own, several at once.
//!
//! A worker stops a query that runs out of time, and goes on. If it crashes or cannot stop, another
//! takes its place and repeats the queries so far, since later ones may need what those asserted.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::ProgressBar;

use super::options::Options;
use super::worker::{request, verdict_in};
use crate::marking::Verdict;
use crate::marking::handout::Case;

/// How long a worker has to start, or to stop a query by itself.
const GRACE: Duration = Duration::from_secs(3);

/// One program's marks.
pub struct Marked {
    pub name: String,
    /// The first thing that went wrong while it loaded.
    pub load_problem: Option<String>,
    pub verdicts: Vec<Verdict>,
}

impl Marked {
    pub fn passed(&self) -> usize {
        self.verdicts.iter().filter(|verdict| verdict.passed).count()
    }
}

struct Process<'a> {
    options: &'a Options,
    child: Child,
    verdicts: Receiver<Verdict>,
}

impl<'a> Process<'a> {
    fn start(options: &'a Options, program: Option<&PathBuf>) -> io::Result<Process<'a>> {
        let mut child = Command::new(std::env::current_exe()?)
            .args(options.for_worker())
            .args(program.map(std::path::absolute).transpose()?)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let output = BufReader::new(child.stdout.take().expect("the output is piped"));
        let (sender, verdicts) = channel();
        std::thread::spawn(move || {
            (output.split(b'\n').map_while(Result::ok))
                .filter_map(|line| verdict_in(&String::from_utf8_lossy(&line)))
                .try_for_each(|verdict| sender.send(verdict))
        });
        Ok(Process { options, child, verdicts })
    }

    /// The next verdict, or why this process will give no more.
    fn receive(&self) -> Result<Verdict, String> {
        self.verdicts.recv_timeout(self.options.rules.time + GRACE).map_err(|error| match error {
            RecvTimeoutError::Timeout => self.options.rules.out_of_time(),
            RecvTimeoutError::Disconnected => "it ran out of memory, or crashed".to_owned(),
        })
    }

    fn ask(&mut self, case: &Case) -> Result<Verdict, String> {
        // If the process has ended, `receive` says so.
        let _ = self.child.stdin.as_mut().map(|input| input.write_all(request(case).as_bytes()));
        self.receive()
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn mark(
    options: &Options,
    program: Option<&PathBuf>,
    cases: &[Case],
    bar: &ProgressBar,
) -> io::Result<Marked> {
    let name = program.map_or(Path::new("(no program)"), PathBuf::as_path).display().to_string();
    let (mut verdicts, mut load_problem) = (Vec::<Verdict>::new(), None);
    'restart: while verdicts.len() < cases.len() {
        let mut process = Process::start(options, program)?;
        match process.receive() {
            Ok(loaded) => load_problem = loaded.problem,
            Err(problem) => {
                load_problem = Some(problem);
                bar.inc((cases.len() - verdicts.len()) as u64);
                verdicts.resize(cases.len(), Verdict::cut_short("the program did not load".into()));
                break;
            }
        }
        for (index, case) in cases.iter().enumerate() {
            if verdicts.get(index).is_some_and(|earlier| earlier.problem.is_some()) {
                continue;
            }
            let answer = process.ask(case);
            let is_lost = answer.is_err();
            let verdict = answer.unwrap_or_else(Verdict::cut_short);
            if index == verdicts.len() {
                verdicts.push(verdict);
                bar.inc(1);
            } else if is_lost {
                // It keeps its mark, and is not repeated again.
                verdicts[index].problem = verdict.problem;
            }
            if is_lost {
                continue 'restart;
            }
        }
    }
    Ok(Marked { name, load_problem, verdicts })
}

/// The marks of each program, in order. With no program, the queries run by themselves.
pub fn mark_all(options: &Options, cases: &[Case]) -> io::Result<Vec<Marked>> {
    let count = options.programs.len().max(1);
    // It draws only on a terminal.
    let bar = ProgressBar::new((count * cases.len()) as u64);
    let next = AtomicUsize::new(0);
    let work = || {
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&index| index < count)
            .map(|index| (index, mark(options, options.programs.get(index), cases, &bar)))
            .collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut marked: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores.min(count)).map(|_| scope.spawn(work)).collect();
        threads.into_iter().flat_map(|thread| thread.join().expect("no thread panics")).collect()
    });
    bar.finish_and_clear();
    marked.sort_by_key(|&(index, _)| index);
    marked.into_iter().map(|(_, marked)| marked).collect()
}
