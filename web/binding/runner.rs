//! Loads a program and answers queries, in slices of time between which the page is heard.

use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::feed::Feed;
use super::program::{File, Program, running_seconds};
use super::{from_json, messages};
use crate::diagnostic::Picture;
use crate::host::MemoryHost;
use crate::session::{Detail, Error, Session, Settings, Step};

const SLICE_SECONDS: f64 = 0.03;
/// Inferences between two looks at the clock.
const BUDGET: u64 = 20_000;
/// The largest file of the program's making that is handed to the page.
const LARGEST_FILE: usize = 1 << 20;

/// What to do with a query.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum Way {
    Answer,
    Step,
    SearchTree,
    Proof,
}

enum Task {
    Loading,
    /// With its text, for as long as it has had no answer.
    Query(Way, Option<String>),
    Why,
}

#[wasm_bindgen]
pub struct Runner {
    session: Session,
    host: MemoryHost,
    program: Program,
    main: String,
    task: Option<Task>,
    /// Whether the query has given all the answers that were wanted, and may have more.
    is_resting: bool,
    feed: Feed,
}

#[wasm_bindgen]
impl Runner {
    /// Begins to load a program. The time zone is in seconds ahead of UTC. `room` is how much
    /// output is not cropped, if not the usual amount.
    #[wasm_bindgen(constructor)]
    pub fn new(program: &str, time_zone: i32, room: Option<usize>) -> Result<Runner, String> {
        let program: Program = from_json(program)?;
        let (mut host, main) = (program.host(), program.main().to_owned());
        host.set_time_zone(time_zone);
        host.recorder().keep_pictures();
        host.take_written();
        let mut session = Session::with_host(host.clone());
        session.configure(&Settings { explains_stops: true, ..Settings::default() });
        program.loading(&mut session, &main).in_detail(Detail::Text).keep();
        let (task, feed) = (Some(Task::Loading), Feed::new(room));
        Ok(Runner { session, host, program, main, task, is_resting: false, feed })
    }

    /// The name of the file that was loaded.
    pub fn main(&self) -> String {
        self.main.clone()
    }

    /// Whether this is the program that is loaded.
    pub fn holds(&self, program: &str) -> Result<bool, String> {
        let (ours, theirs): (_, Program) = (&self.program, from_json(program)?);
        Ok((&theirs.files, theirs.cell) == (&ours.files, ours.cell)
            && (theirs.open == ours.open || theirs.main() == self.main))
    }

    /// Begins a query, which messages will call `name`.
    pub fn ask(&mut self, name: &str, text: &str, way: &str) -> Result<(), String> {
        let way: Way = from_json(&json!(way).to_string())?;
        if way == Way::Step {
            self.session.set_tracing(true);
        }
        let answers = self.session.query_named(name, text).in_detail(Detail::Readable);
        match way {
            Way::Answer | Way::Step => answers.keep(),
            Way::SearchTree => answers.under("search_tree").keep(),
            Way::Proof => answers.under("proof").keep(),
        }
        self.begin(Task::Query(way, Some(text.to_owned())));
        Ok(())
    }

    /// Begins to explain why the latest query failed.
    pub fn why(&mut self) {
        self.session.why().keep();
        self.begin(Task::Why);
    }

    fn begin(&mut self, task: Task) {
        (self.task, self.is_resting) = (Some(task), false);
        self.feed.make_room();
    }

    /// Gives a line or a key to the query that waits for one. With none, its input ends.
    pub fn reply(&mut self, line: Option<String>) {
        self.feed.make_room();
        match line {
            Some(line) => self.host.give_input(&line),
            None => self.host.recorder().type_end(),
        }
    }

    /// Has the next slice end the query.
    pub fn stop(&mut self) {
        if self.is_resting {
            drop(self.session.kept_query());
            self.finish(None);
        } else {
            self.session.stopper().stop();
        }
    }

    /// Runs for one slice, or until it has found so many answers.
    pub fn run(&mut self, mut wanted: u32) -> String {
        if std::mem::take(&mut self.is_resting) {
            self.feed.make_room();
        }
        let end = running_seconds() + SLICE_SECONDS;
        let state = loop {
            match self.step(&mut wanted) {
                "running" if running_seconds() < end => {}
                state => break state,
            }
        };
        json!({ "state": state, "events": self.feed.take() }).to_string()
    }
}

impl Runner {
    /// Gives the state that the query is left in.
    fn step(&mut self, wanted: &mut u32) -> &'static str {
        if self.task.is_none() {
            return "done";
        }
        let mut answers = self.session.kept_query();
        let names = answers.names().to_vec();
        let (step, is_sleeping) = (answers.step(BUDGET), answers.is_sleeping());
        answers.keep();
        self.pass_on();
        match (step, &mut self.task) {
            (Ok(Step::Paused), _) => return if is_sleeping { "sleeping" } else { "running" },
            (Ok(Step::NeedsInput), _) => {
                self.feed.settle();
                return if self.feed.is_at_port { "key" } else { "line" };
            }
            (Ok(Step::Answer(answer)), Some(Task::Query(way, failed)))
                if *way != Way::SearchTree =>
            {
                *failed = None;
                self.pass_on_files();
                self.feed.push(messages::answer(&answer, &names));
                if !answer.is_last() {
                    *wanted = wanted.saturating_sub(1);
                    self.is_resting = *wanted == 0;
                    return if self.is_resting { "resting" } else { "running" };
                }
                self.finish(None);
            }
            (Ok(Step::End), Some(Task::Query(_, failed))) => {
                let failed = failed.take();
                self.feed.push(json!({ "kind": "false", "hasReason": failed.is_some() }));
                self.finish(failed);
            }
            (step, _) => {
                drop(self.session.kept_query());
                step.err().into_iter().for_each(|error| self.report(error));
                self.finish(None);
            }
        }
        "done"
    }

    fn report(&mut self, error: Error) {
        self.session.reset_streams();
        match error {
            Error::Exception(error) => self.feed.push(messages::diagnostic(&error)),
            Error::Halted(status) => self.feed.push(json!({ "kind": "halted", "status": status })),
            _ => {
                self.feed.push(json!({ "kind": "stopped" }));
                if let Some(place) = self.session.explain_stop() {
                    self.feed.push(messages::diagnostic(&place));
                }
            }
        }
    }

    fn finish(&mut self, failed: Option<String>) {
        if let Some(Task::Query(way, _)) = self.task.take() {
            self.session.note_failure(failed.as_deref());
            if way == Way::Step {
                self.session.set_tracing(false);
            }
        }
        self.is_resting = false;
        self.session.check_new_loads();
        // A file that is full has had its error.
        let _ = self.session.flush();
        self.pass_on();
        self.pass_on_files();
        self.feed.settle();
    }

    fn pass_on(&mut self) {
        self.host.recorder().take_shown().into_iter().for_each(|shown| self.feed.show(shown));
    }

    /// Shows the pictures that the program has saved, and hands over the other files.
    fn pass_on_files(&mut self) {
        for name in self.host.take_written().into_iter().filter(|name| !name.starts_with("tmp/")) {
            let bytes = self.host.read_file(&name).filter(|bytes| bytes.len() <= LARGEST_FILE);
            let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
            if let Some(svg) = text.as_ref().filter(|_| name.ends_with(".svg")) {
                self.feed.push(messages::picture(&name, &Picture::Svg(svg.clone())));
                continue;
            }
            self.feed.push(json!({ "kind": "file", "name": name, "text": text }));
            // The page will do the same, and that is no reason to load the program again.
            let (files, Some(text)) = (&mut self.program.files, text) else { continue };
            match files.iter_mut().find(|file| file.name == name) {
                Some(file) => file.text = text,
                None => files.push(File { name, text }),
            }
        }
    }
}
