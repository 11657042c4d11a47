//! The options of `--check`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches};

use crate::marking::Rules;

pub const GRADESCOPE: &str = "gradescope";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Table,
    Csv,
    Json,
    Gradescope,
}

pub struct Options {
    pub handout: PathBuf,
    /// Files or folders, each of which is a submission.
    pub programs: Vec<PathBuf>,
    pub class: Option<PathBuf>,
    pub feedback: Option<PathBuf>,
    pub rules: Rules,
    pub format: Format,
    pub wants_student_copy: bool,
    pub fixes: bool,
    pub wants_hints: bool,
    /// Whether this is the process that runs one program for another. It has no handout.
    pub is_worker: bool,
}

pub fn arguments() -> impl Iterator<Item = Arg> {
    let flag = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let starts = |name| {
        let others = ["query", "goals", "toplevel", "init", "scripts", "libraries"];
        flag(name).group("marking").conflicts_with_all(others)
    };
    let path = |name, value| {
        let argument = Arg::new(name).long(name).value_name(value).requires("marking");
        argument
            .value_parser(clap::value_parser!(PathBuf))
            .conflicts_with_all(["record", "student-copy"])
    };
    [
        starts("check").help("Mark each FILE against the transcript in the first: HANDOUT FILE..."),
        starts("record").help("Fill in the handout's answers from a model solution"),
        starts("fix")
            .conflicts_with_all([
                "check",
                "record",
                "student-copy",
                "class",
                "feedback",
                "no-sandbox",
            ])
            .help("Print a small patch that makes FILE pass the handout: HANDOUT FILE"),
        starts("student-copy")
            .conflicts_with_all(["check", "record"])
            .help("Print the handout without its hidden questions"),
        path("class", "FOLDER_OR_ZIP")
            .help("Mark each student in a download from Moodle or Canvas, or in a folder"),
        path("feedback", "FOLDER").help("Write a file of feedback for each student"),
        flag("any-order")
            .requires("marking")
            .conflicts_with("exact")
            .help("Accept a query's answers in any order"),
        flag("exact").requires("marking").help("Compare text and choice points, and not terms"),
        Arg::new("time-limit")
            .long("time-limit")
            .value_name("SECONDS")
            .value_parser(parse_seconds)
            .requires("marking")
            .help("The most time for a query [default: 5]"),
        flag("no-sandbox")
            .requires("marking")
            .conflicts_with("sandbox")
            .help("Let the programs use files, the shell and the environment"),
        flag("worker").requires("marking").hide(true),
    ]
    .into_iter()
    .map(|argument| argument.help_heading("Marking"))
}

/// Whether this word makes every plain word a file to mark, whatever its ending.
pub fn is_asked_for(word: &str) -> bool {
    matches!(word, "--check" | "--fix" | "--record" | "--student-copy")
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, such as 10 or 0.5")
}

impl Options {
    /// `None` if marking was not asked for.
    pub fn of(matches: &ArgMatches, files: &[PathBuf]) -> Result<Option<Options>, &'static str> {
        let records = matches.get_flag("record");
        let wants_student_copy = matches.get_flag("student-copy");
        let fixes = matches.get_flag("fix");
        if !records && !fixes && !wants_student_copy && !matches.get_flag("check") {
            return Ok(None);
        }
        let is_worker = matches.get_flag("worker");
        let (handout, programs) = match files {
            _ if is_worker => (PathBuf::new(), files),
            [handout, programs @ ..] => (handout.clone(), programs),
            [] => return Err("name a handout, and then the programs to run it on"),
        };
        let format = match matches.get_one::<String>("format").map_or("table", String::as_str) {
            "table" => Format::Table,
            "csv" => Format::Csv,
            "json" => Format::Json,
            GRADESCOPE => Format::Gradescope,
            _ => {
                return Err(
                    "marks are shown with --format table, --format csv, --format json or --format gradescope",
                );
            }
        };
        let class = matches.get_one::<PathBuf>("class").cloned();
        if class.is_some() && !programs.is_empty() {
            return Err("--class takes one folder or ZIP, in place of the programs");
        } else if wants_student_copy && !programs.is_empty() {
            return Err("--student-copy takes only a handout");
        } else if fixes && programs.len() != 1 {
            return Err("--fix takes a handout and one program");
        } else if records && programs.len() > 1 {
            return Err("--record takes a handout and one model solution");
        } else if matches.contains_id("limit") && (!records || matches.get_flag("exact")) {
            return Err("the handout says how many answers to ask for; --limit is for --record");
        }
        let usual = Rules::default();
        let rules = Rules {
            any_order: matches.get_flag("any-order"),
            is_exact: matches.get_flag("exact"),
            records,
            limit: matches.get_one("limit").copied(),
            time: matches.get_one("time-limit").copied().unwrap_or(usual.time),
            memory: matches.get_one("stack-limit").copied().unwrap_or(usual.memory),
            encoding: matches.get_one("encoding").copied(),
            has_sandbox: !matches.get_flag("no-sandbox"),
            stops_loops: matches.get_flag("why") && !records && !fixes,
            ..usual
        };
        Ok(Some(Options {
            handout,
            programs: programs.to_vec(),
            class,
            feedback: matches.get_one("feedback").cloned(),
            rules,
            format,
            wants_student_copy,
            fixes,
            wants_hints: matches.get_flag("why") && !records,
            is_worker,
        }))
    }

    /// The options that give a worker these settings.
    pub fn for_worker(&self) -> Vec<OsString> {
        let rules = &self.rules;
        let flags = [
            ("--any-order", rules.any_order),
            ("--exact", rules.is_exact),
            ("--record", rules.records),
            ("--why", rules.stops_loops),
            ("--no-sandbox", !rules.has_sandbox),
        ];
        let mut words = vec![
            "--check".to_owned(),
            "--worker".to_owned(),
            format!("--time-limit={}", rules.time.as_secs_f64()),
            format!("--stack-limit={}", rules.memory),
        ];
        words.extend(flags.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name.into()));
        words.extend(rules.limit.map(|limit| format!("--limit={limit}")));
        words.extend(rules.encoding.map(|encoding| format!("--encoding={}", encoding.name())));
        words.into_iter().map(OsString::from).collect()
    }
}
