//! Starts a worker, talks to it, and ends it.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::class::Submission;
use super::fix::{HintRequest, LONGEST_SEARCH};
use super::options::Options;
use super::worker::{self, GRACE, LOADS, OVERRAN, TAG};
use crate::marking::{Case, File, Loaded, Sitting, Verdict};

/// Where the limit is on processor time, the clock allows this many times as much.
const BACKSTOP: u32 = 20;

/// How often a wait looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);

static IS_STOPPED: AtomicBool = AtomicBool::new(false);

pub fn stop() {
    IS_STOPPED.store(true, Ordering::Relaxed);
}

pub fn is_stopped() -> bool {
    IS_STOPPED.load(Ordering::Relaxed)
}

pub struct Process<'a> {
    options: &'a Options,
    child: Child,
    replies: Receiver<String>,
    /// How long a query may take by the clock.
    patience: Duration,
}

/// Ctrl-C must not reach a worker, whose end would be taken for the program's crash.
fn set_apart(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
    command
}

impl<'a> Process<'a> {
    pub fn start(options: &'a Options, submission: &Submission) -> io::Result<Process<'a>> {
        let mut child = set_apart(&mut Command::new(std::env::current_exe()?))
            .args(options.for_worker())
            .args(submission.in_place.as_ref().map(std::path::absolute).transpose()?)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let output = BufReader::new(child.stdout.take().expect("the output is piped"));
        let (sender, replies) = channel();
        std::thread::spawn(move || {
            (output.split(b'\n').map_while(Result::ok))
                .filter_map(|line| {
                    Some(String::from_utf8_lossy(&line).strip_prefix(TAG)?.to_owned())
                })
                .try_for_each(|reply| sender.send(reply))
        });
        let patience =
            (options.rules.time + GRACE) * if submission.work.is_some() { BACKSTOP } else { 1 };
        Ok(Process { options, child, replies, patience })
    }

    /// The next reply, or why this process will give no more.
    fn receive<T: DeserializeOwned>(&mut self, patience: Duration) -> Result<T, String> {
        let started = Instant::now();
        while started.elapsed() < patience && !is_stopped() {
            match self.replies.recv_timeout(GLANCE) {
                Ok(reply) => {
                    return serde_json::from_str(&reply).map_err(|error| error.to_string());
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(_) if self.child.wait().is_ok_and(|it| it.code() == Some(OVERRAN)) => break,
                Err(_) => return Err("it ran out of memory, or crashed".to_owned()),
            }
        }
        Err(self.options.rules.out_of_time())
    }

    pub fn load(
        &mut self,
        submission: &Submission,
        sitting: &Sitting,
        given: &[File],
    ) -> Result<Loaded, String> {
        // If the process has ended, `receive` says so.
        let work = submission.work.as_ref();
        let _ = self
            .child
            .stdin
            .as_mut()
            .map(|input| worker::write_opening(input, work, sitting, given));
        self.receive(self.patience * if work.is_some() { LOADS } else { 1 })
    }

    pub fn hints(&mut self, request: &HintRequest) -> Vec<Option<String>> {
        let _ = self.child.stdin.as_mut().map(|input| worker::write_line(input, request));
        self.receive(2 * LONGEST_SEARCH).unwrap_or_default()
    }

    pub fn ask(&mut self, case: &Case) -> Result<Verdict, String> {
        let _ = self.child.stdin.as_mut().map(|input| worker::write_line(input, case));
        self.receive(self.patience)
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
