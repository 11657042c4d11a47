//! The options of `--check`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches};

use crate::marking::Rules;

pub struct Options {
    pub handout: PathBuf,
    pub programs: Vec<PathBuf>,
    pub rules: Rules,
    pub is_csv: bool,
    pub has_sandbox: bool,
    /// Whether this is the process that runs one program for another. It has no handout.
    pub is_worker: bool,
}

pub fn arguments() -> impl Iterator<Item = Arg> {
    let flag = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let starts = |name| {
        let others = ["query", "goals", "toplevel", "init", "scripts", "libraries"];
        flag(name).group("marking").conflicts_with_all(others)
    };
    [
        starts("check").help("Mark each FILE against the transcript in the first: HANDOUT FILE..."),
        starts("record").help("Fill in the handout's answers from a model solution"),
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
    matches!(word, "--check" | "--record")
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, such as 10 or 0.5")
}

impl Options {
    /// `None` if marking was not asked for.
    pub fn of(matches: &ArgMatches, files: &[PathBuf]) -> Result<Option<Options>, &'static str> {
        let records = matches.get_flag("record");
        if !records && !matches.get_flag("check") {
            return Ok(None);
        }
        let is_worker = matches.get_flag("worker");
        let (handout, programs) = match files {
            _ if is_worker => (PathBuf::new(), files),
            [handout, programs @ ..] => (handout.clone(), programs),
            [] => return Err("name a handout, and then the programs to run it on"),
        };
        let format = matches.get_one::<String>("format").map_or("table", String::as_str);
        if !matches!(format, "table" | "csv") {
            return Err("marks are shown with --format table or --format csv");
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
        };
        Ok(Some(Options {
            handout,
            programs: programs.to_vec(),
            rules,
            is_csv: format == "csv",
            has_sandbox: !matches.get_flag("no-sandbox"),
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
            ("--no-sandbox", !self.has_sandbox),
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
