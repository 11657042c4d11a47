//! What a prompt needs besides queries: its settings, the user's streams, and `why`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{AnswerStyle, Answers, Consequence, Error, Progress, Session, Term};
use crate::advice::{describe_findings, describe_interrupt};
use crate::builtins::set_flag;
use crate::check::program;
use crate::diagnostic::Diagnostic;
use crate::engine::Machine;
use crate::explain;
use crate::host::Console;
use crate::source::Legacy;
use crate::stream::Streams;
use crate::syntax::read_whole;
use crate::term::{self, Atom, Functor};

/// How a front end wants its sessions to behave.
#[derive(Clone, Default)]
pub struct Settings {
    /// The encoding of files that are not Unicode.
    pub encoding: Option<Legacy>,
    /// Whether informational messages are dropped.
    pub is_quiet: bool,
    pub style: Option<AnswerStyle>,
    /// Whether someone will read where a query was going round when it was stopped.
    pub explains_stops: bool,
    /// Whether a query is stopped if it cannot end.
    pub stops_loops: bool,
    pub on_error: Consequence,
    pub on_warning: Consequence,
    pub memory: Option<usize>,
    pub table_space: Option<usize>,
    /// The program's own arguments.
    pub argv: Vec<String>,
    /// Each alias for `file_search_path/2`, with its folder.
    pub search_paths: Vec<(String, String)>,
}

#[doc(hidden)]
impl Session {
    pub fn configure(&mut self, settings: &Settings) {
        let machine = &mut *self.machine;
        (machine.streams.legacy, machine.streams.is_quiet) = (settings.encoding, settings.is_quiet);
        machine.parts.builtins().answer_style = settings.style.unwrap_or_default();
        let watch = &mut machine.parts.explainer().watch;
        (watch.has_reader, watch.stops_loops) = (settings.explains_stops, settings.stops_loops);
        let reports = &mut machine.parts.loader().reports;
        (reports.on_error, reports.on_warning) = (settings.on_error, settings.on_warning);
        settings.memory.into_iter().for_each(|bytes| machine.set_memory_limit(bytes));
        let words: Vec<_> = settings.argv.iter().map(|word| machine.heap.atom(word)).collect();
        let flag = [machine.heap.atom("argv"), machine.heap.list(&words)];
        set_flag(machine, &flag).expect("argv takes any list");
        // These goals cannot go wrong.
        for (alias, folder) in &settings.search_paths {
            let adding = "multifile(file_search_path/2), dynamic(file_search_path/2), \
                          assertz(file_search_path(Alias, Folder))";
            let _ = self.query(adding).with("Alias", &**alias).with("Folder", &**folder).succeeds();
        }
        if let Some(bytes) = settings.table_space {
            let bytes = Term::Integer(bytes.try_into().unwrap_or(i64::MAX));
            let _ =
                self.query("set_prolog_flag(table_space, Bytes)").with("Bytes", bytes).succeeds();
        }
    }

    /// Has answers leave out variables such as `_X`, as in SWISH.
    pub fn hide_underscored(&mut self) {
        self.hides_underscored = true;
    }

    /// Makes a folder the working one.
    pub fn enter(&mut self, folder: &Path) -> io::Result<()> {
        self.machine.streams.outside.enter(folder)
    }

    /// Each file that has been consulted or included.
    pub fn loaded_files(&mut self) -> Vec<PathBuf> {
        let files = self.machine.parts.loader().files.0.values();
        files.flat_map(|file| &file.texts).map(|(path, _)| path.clone()).collect()
    }

    pub fn progress(&self) -> Arc<Progress> {
        self.machine.polling.progress.clone()
    }

    pub fn console(&mut self) -> &mut dyn Console {
        self.machine.streams.console()
    }

    /// Shows a message, unless it is a note and notes are not wanted.
    pub fn inform(&mut self, diagnostic: Diagnostic) {
        self.machine.streams.inform(diagnostic);
    }

    fn with_streams<T>(
        &mut self,
        act: impl FnOnce(&mut Streams) -> term::Result<T>,
    ) -> Result<T, Error> {
        act(&mut self.machine.streams).map_err(|error| self.describe(error))
    }

    pub fn write(&mut self, text: &str) -> Result<(), Error> {
        self.with_streams(|streams| streams.write_user_output(text))
    }

    /// Writes from the start of a line, wherever the program's own output has left off.
    pub fn write_on_new_line(&mut self, text: &str) -> Result<(), Error> {
        let line_end = if self.machine.streams.user_output_column() > 0 { "\n" } else { "" };
        self.write(line_end).and_then(|()| self.write(text))
    }

    pub fn flush(&mut self) -> Result<(), Error> {
        self.with_streams(Streams::flush_all)
    }

    /// Makes the user's streams the current ones again.
    pub fn reset_streams(&mut self) {
        self.machine.streams.reset_current();
    }

    /// Forgets the rest of a line that a query has begun to read.
    pub fn skip_typed_line(&mut self) {
        let _ = self.with_streams(|streams| streams.port(streams.user_input()).read_line());
    }

    /// The text of the next query from the user, or `None` at the end of the input.
    pub fn read_query(&mut self, prompt: &str, next_prompt: &str) -> Result<Option<String>, Error> {
        let text = self.with_streams(|streams| streams.read_user_clause(prompt, next_prompt))?;
        Ok(text.map(|text| text.trim().to_owned()))
    }

    /// What stands before `?-`, such as `[trace]`.
    pub fn prompt_prefix(&mut self) -> &'static str {
        explain::prompt_prefix(&mut self.machine)
    }

    /// Does what `trace/0` or `nodebug/0` would, between two queries.
    pub fn set_tracing(&mut self, is_on: bool) {
        explain::set_tracing(&mut self.machine, is_on);
    }

    pub fn answer_style(&mut self) -> AnswerStyle {
        self.machine.parts.builtins().answer_style
    }

    /// Warns of the undefined predicates, if a file has been loaded since the last time.
    pub fn check_new_loads(&mut self) {
        let findings = program::after_new_loads(&mut self.machine);
        // They are not counted, so that `--on-warning` gives the status that SWI-Prolog would.
        for warning in describe_findings(&mut self.machine, findings) {
            self.machine.streams.report(warning);
        }
    }

    /// Whether a query loads a file or adds a clause.
    pub fn may_define(&mut self, query: &str) -> bool {
        let (top, Machine { heap, syntax, .. }) = (self.machine.heap.top(), &mut *self.machine);
        let may =
            read_whole(heap, syntax, query).is_ok_and(|it| program::may_define(heap, it.term));
        heap.truncate(top);
        may
    }

    /// Tells `why/0` of the latest query, which is given if it had no answer. The result is
    /// whether that is the session's first failure.
    pub fn note_failure(&mut self, failed: Option<&str>) -> bool {
        if failed.is_none() {
            let (text, answers) = self.latest.clone();
            explain::keep_answered_query(&mut self.machine, text, answers);
        }
        failed.is_some_and(|query| explain::keep_failed_query(&mut self.machine, query))
    }

    /// The query that reports why the latest one failed.
    pub fn why(&mut self) -> Answers<'_> {
        // In `system`, the name never means a predicate of the program's own.
        // An explanation that goes wrong must not turn the failure into an error.
        self.query("catch(system:why, error(_, _), true)")
    }

    /// The query that reports where two proofs part, if the latest one gave an answer twice.
    pub fn why_repeated(&mut self) -> Answers<'_> {
        let has_several = self.latest.1 > 1;
        self.query(if has_several {
            "catch(system:'$why_repeated', error(_, _), true)"
        } else {
            "true"
        })
    }

    /// What a query that has just been stopped was doing, if that was a recursion.
    pub fn explain_stop(&mut self) -> Option<Diagnostic> {
        describe_interrupt(&mut self.machine)
    }

    /// Reports an exception that reached the prompt, which counts as an error.
    pub fn report_uncaught(&mut self, error: Diagnostic) {
        self.machine.parts.loader().reports.errors += 1;
        self.console().report(error);
    }

    pub fn has_had_errors(&mut self) -> bool {
        self.machine.parts.loader().reports.errors > 0
    }

    /// The status that `halt/0` would exit with.
    pub fn status(&mut self) -> i32 {
        self.machine.parts.loader().reports.status()
    }

    /// Whether the goal of `:- initialization(Goal, main).` succeeds, if there is one.
    pub fn run_main(&mut self) -> Result<Option<bool>, Error> {
        if !self.query("'$main_goal'(_)").succeeds()? {
            return Ok(None);
        }
        let main = self.calling(|heap| {
            let goal = heap.new_var();
            let find = heap.term("$main_goal", &[goal]);
            heap.compound(Atom::COMMA, &[find, goal])
        });
        main.succeeds().map(Some)
    }

    /// Runs the goals of `at_halt/1`.
    pub fn run_halt_goals(&mut self) -> Result<(), Error> {
        let heap = &mut self.machine.heap;
        let (loader, goals) = (heap.atoms.intern("$load"), heap.atoms.intern("halt_goal"));
        let found = self.machine.database.find(loader, Functor::new(goals, 1));
        if found.is_some_and(|id| self.machine.database[id].clause_count() > 0) {
            self.calling(|heap| heap.atom("$run_halt_goals")).succeeds()?;
        }
        Ok(())
    }
}
