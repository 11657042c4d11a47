//! The command line. It follows `swipl`'s, except that options also count after a file.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command};

use super::check;
use super::switches::Switches;
use super::terminal::{Manners, Terminal};
use crate::diagnostic::{Diagnostic, Severity};
use crate::host::file_names::name_of;
use crate::host::{NativeHost, Outside, Sandbox};
use crate::notebook;
use crate::session::{
    AnswerStyle, Consequence, Session, Settings, find_program, has_ending, nearest_file,
};
use crate::source::{Legacy, legacy_named};

/// The format of `--lint` that editors and scripts read.
const SHORT: &str = "short";

pub struct Arguments {
    pub files: Vec<PathBuf>,
    pub goals: Vec<String>,
    pub toplevel: Option<String>,
    pub query: Option<String>,
    pub limit: Option<usize>,
    pub settings: Settings,
    /// Whether to leave the goal of `initialization(Goal, main)` alone.
    pub skips_main: bool,
    pub lints: bool,
    /// Whether `--lint` gives one line for each finding.
    pub is_short: bool,
    /// Whether to be a language server.
    pub serves: bool,
    pub has_sandbox: bool,
    pub check: Option<check::Options>,
    /// The options that are accepted for SWI-Prolog's sake, and ask for what Hornbook lacks.
    pub idle_options: Vec<String>,
    pub manners: Manners,
}

/// Why there is nothing to run.
pub enum Stop {
    /// The help or the version was asked for.
    Asked(String),
    /// One line that says what is wrong.
    Wrong(String),
}

fn command() -> Command {
    let repeated = |name, short, value| {
        Arg::new(name).short(short).value_name(value).action(ArgAction::Append)
    };
    let file =
        |name, short| repeated(name, short, "FILE").value_parser(clap::value_parser!(PathBuf));
    let consequence = |name| {
        Arg::new(name)
            .long(name)
            .value_name("WHAT")
            .value_parser(Consequence::NAMES.map(|(name, _)| name))
    };
    let styles = AnswerStyle::NAMES.map(|(name, _)| name);
    Command::new("hornbook")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A Prolog for people who learn and teach logic programming.")
        .override_usage("hornbook [OPTIONS] [FILE]... [[--] ARGUMENT...]")
        .after_help(
            "With no goal and no query, it loads the files and asks for queries at a `?-` prompt.",
        )
        .args_override_self(true)
        .args([
            Arg::new("files")
                .value_name("FILE")
                .num_args(0..)
                .action(ArgAction::Append)
                .value_parser(clap::value_parser!(PathBuf))
                .help("Programs to load, or a SWISH notebook to run"),
            Arg::new("query")
                .long("query")
                .value_name("GOAL")
                .allow_hyphen_values(true)
                .conflicts_with("toplevel")
                .help("Print the answers and leave: with 1 if there is none, and 2 on an error"),
            Arg::new("limit")
                .long("limit")
                .value_name("N")
                .value_parser(parse_limit)
                .help("Stop each query after N answers"),
            Arg::new("format")
                .long("format")
                .value_name("STYLE")
                .value_parser(Vec::from_iter(styles.into_iter().chain([check::GRADESCOPE, SHORT])))
                .help("How to show answers, marks or findings"),
            repeated("goals", 'g', "GOAL")
                .allow_hyphen_values(true)
                .help("Run a goal after loading"),
            Arg::new("toplevel")
                .short('t')
                .value_name("GOAL")
                .allow_hyphen_values(true)
                .help("Run a goal in place of the prompt, such as `halt`"),
            file("init", 'f').help("Load a file first; `none` loads nothing"),
            file("scripts", 's').help("Load a file"),
            file("libraries", 'l')
                .help("Load a file, without running its `initialization(Goal, main)`"),
            Arg::new("why")
                .long("why")
                .action(ArgAction::SetTrue)
                .help("Explain failures, repeated answers and loops; with --check, give hints"),
            Arg::new("lint")
                .long("lint")
                .action(ArgAction::SetTrue)
                .requires("files")
                .conflicts_with_all(["query", "goals", "toplevel", "marking"])
                .help("Report what is wrong with each FILE, without running it"),
            Arg::new("lsp")
                .long("lsp")
                .action(ArgAction::SetTrue)
                .conflicts_with_all(["files", "query", "goals", "toplevel", "marking", "lint"])
                .help("Be an editor's language server, on standard input and output"),
            // Some clients add this to any server's command.
            Arg::new("stdio").long("stdio").action(ArgAction::SetTrue).requires("lsp").hide(true),
            Arg::new("quiet")
                .short('q')
                .long("quiet")
                .action(ArgAction::SetTrue)
                .help("Show no banner and no informational messages"),
            Arg::new("stack-limit")
                .long("stack-limit")
                .alias("stack_limit")
                .value_name("SIZE")
                .value_parser(parse_size)
                .help("The most memory for a query, such as 500m [default: 1g]"),
            Arg::new("table-space")
                .long("table-space")
                .aliases(["table_space", "shared-table-space", "shared_table_space"])
                .value_name("SIZE")
                .value_parser(parse_size)
                .help("The most memory for tables [default: the stack limit]"),
            Arg::new("encoding")
                .long("encoding")
                .value_name("NAME")
                .value_parser(parse_encoding)
                .help("How to read files that are not Unicode, such as cp1250"),
            repeated("paths", 'p', "ALIAS=FOLDER")
                .value_parser(parse_path)
                .help("Look for ALIAS(File) in FOLDER"),
            Arg::new("site").short('F').hide(true),
            consequence("on-error")
                .alias("on_error")
                .help("After an error message: go on, make halt/0 exit with 1, or leave at once"),
            consequence("on-warning").alias("on_warning").help("The same after a warning"),
            Arg::new("sandbox")
                .long("sandbox")
                .action(ArgAction::SetTrue)
                .help("Allow no writing, no reading outside the program's folder, and no shell"),
            // Hornbook always does what this asks of swipl.
            Arg::new("optimise").short('O').action(ArgAction::SetTrue).hide(true),
        ])
        .group(ArgGroup::new("marking").multiple(true))
        .args(check::arguments())
}

fn parse_limit(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&limit| limit > 0).ok_or("give a whole number from 1 up")
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_ascii_lowercase();
    let units = [('b', 0), ('k', 10), ('m', 20), ('g', 30)];
    let (digits, shift) = units
        .into_iter()
        .find_map(|(unit, shift)| Some((text.strip_suffix(unit)?, shift)))
        .unwrap_or((&text, 0));
    let bytes = digits.parse::<usize>().ok().and_then(|count| count.checked_mul(1 << shift));
    bytes
        .filter(|&bytes| (1 << 16..=1 << 50).contains(&(bytes as u64)))
        .ok_or("give a size from 64k up, such as 500m or 2g")
}

fn parse_encoding(name: &str) -> Result<Legacy, &'static str> {
    legacy_named(name)
        .ok_or("give a name such as cp1250, windows-1254 or latin2; Unicode needs none")
}

fn parse_path(text: &str) -> Result<Vec<(String, String)>, &'static str> {
    let (alias, folders) =
        text.split_once('=').ok_or("give an alias and a folder, as in lib=helpers")?;
    let full = |folder: PathBuf| name_of(&std::path::absolute(&folder).unwrap_or(folder));
    Ok(std::env::split_paths(folders).map(|folder| (alias.to_owned(), full(folder))).collect())
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == b"#!"
}

/// The words of a command line, by whom they are for.
#[derive(Default)]
struct Split {
    own: Vec<OsString>,
    switches: Switches,
    programs: Vec<OsString>,
}

fn split(command: &Command, words: &[OsString]) -> Result<Split, Stop> {
    let takes_value = |word: &str| {
        let is_named = |arg: &&Arg| match word.strip_prefix("--") {
            Some(long) => arg
                .get_long()
                .into_iter()
                .chain(arg.get_all_aliases().into_iter().flatten())
                .any(|name| name == long),
            None => arg
                .get_short()
                .is_some_and(|short| word.trim_start_matches(['-', 'q', 'O']) == short.to_string()),
        };
        command
            .get_arguments()
            .filter(|arg| !arg.is_positional())
            .find(is_named)
            .is_some_and(|arg| arg.get_action().takes_values())
    };
    let takes_only_files =
        |word: &OsString| word == "--lint" || check::is_asked_for(&word.to_string_lossy());
    let is_goal = |word: &OsString| {
        word == "-g" || word == "-t" || word.to_string_lossy().starts_with("--query")
    };
    let (mut split, mut words) = (Split::default(), words.iter());
    let (mut has_file, mut has_only_files) = (false, false);
    split.own.extend(words.next().cloned());
    while let Some(word) = words.next() {
        let (text, path) = (word.to_string_lossy(), Path::new(word));
        let has = |ending| path.extension().is_some_and(|own| own == ending);
        has_only_files |= takes_only_files(word);
        if text == "--" && has_only_files {
            split.own.extend(std::iter::once(word).chain(words.by_ref()).cloned());
        } else if text == "--" {
            break;
        } else if split.switches.take(&text).map_err(Stop::Wrong)? {
            continue;
        } else if text.starts_with('-') && text.len() > 1 {
            has_file |= matches!(&*text, "-s" | "-l");
            split.own.push(word.clone());
            split.own.extend(takes_value(&text).then(|| words.next().cloned()).flatten());
        } else if has_file && !has_only_files && !has_ending(path) && !has(notebook::ENDING) {
            split.programs.push(word.clone());
            // `run_tests/0` finds a file of tests among the program's arguments.
            if !has("plt") || !words.clone().any(is_goal) {
                break;
            }
        } else {
            split.own.push(word.clone());
            has_file = true;
            if !has_only_files && is_script(path) {
                if words.as_slice().first().is_some_and(|next| next == "--") {
                    words.next();
                }
                break;
            }
        }
    }
    split.programs.extend(words.cloned());
    Ok(split)
}

fn one_line(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let lines: Vec<&str> =
        text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
    let line = match error.get(ContextKind::InvalidArg) {
        Some(option) if error.kind() == ErrorKind::UnknownArgument => {
            format!("unknown option {option}")
        }
        _ => lines.join(" ").trim_start_matches("error: ").to_owned(),
    };
    format!("{line}; see hornbook --help")
}

fn existing(path: &Path) -> Result<PathBuf, Stop> {
    if path.exists() && !path.is_dir() {
        return Ok(path.to_owned());
    }
    let problem = if path.is_dir() { "is a folder, not a Prolog file" } else { "does not exist" };
    let outside = Outside::new(NativeHost::new());
    find_program(&outside, &name_of(path), None).ok_or_else(|| {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        let meant =
            path.file_name().and_then(|name| nearest_file(&outside, name.to_str()?, &folder));
        let guess =
            meant.map(|it| format!("; did you mean {}?", path.with_file_name(it).display()));
        Stop::Wrong(format!("{} {problem}{}", path.display(), guess.unwrap_or_default()))
    })
}

fn all<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Vec<T> {
    matches.get_many(name).into_iter().flatten().cloned().collect()
}

fn chosen<T: Copy>(matches: &ArgMatches, option: &str, choices: &[(&str, T)]) -> Option<T> {
    let given = matches.get_one::<String>(option)?;
    choices.iter().find(|(name, _)| given == name).map(|&(_, meaning)| meaning)
}

impl Arguments {
    /// A session on which each option has had its effect.
    pub fn new_session(&self, terminal: &Terminal) -> Session {
        let mut session = match self.has_sandbox {
            true => Session::with_host(Sandbox::around(NativeHost::new(), &self.files)),
            false => Session::new(),
        };
        terminal.attach(&mut session);
        session.configure(&self.settings);
        for option in &self.idle_options {
            let message = format!("{option} has no effect in Hornbook");
            session.inform(Diagnostic::new(Severity::Note, "no_effect", message));
        }
        session
    }

    pub fn parse(words: impl Iterator<Item = OsString>) -> Result<Arguments, Stop> {
        let (command, words) = (command(), Vec::from_iter(words));
        let Split { own, mut switches, programs } = split(&command, &words)?;
        let matches = command.try_get_matches_from(own).map_err(|error| match error.kind() {
            ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
                Stop::Asked(error.render().to_string())
            }
            _ => Stop::Wrong(one_line(&error)),
        })?;
        let mut files: Vec<PathBuf> = all(&matches, "init");
        files.retain(|file| file != Path::new("none"));
        files.extend(
            ["scripts", "libraries", "files"]
                .into_iter()
                .flat_map(|name| all::<PathBuf>(&matches, name)),
        );
        let consequence =
            |option| chosen(&matches, option, &Consequence::NAMES).unwrap_or_default();
        let is_submission = |path: &Path| matches.get_flag("check") && path.is_dir();
        let found =
            |path: &PathBuf| if is_submission(path) { Ok(path.clone()) } else { existing(path) };
        let files = files.iter().map(found).collect::<Result<Vec<_>, _>>()?;
        let style = chosen(&matches, "format", &AnswerStyle::NAMES);
        let format = matches.get_one::<String>("format").map(String::as_str);
        let mismatch = match format {
            Some(check::GRADESCOPE) if !matches.get_flag("check") => {
                Some("--format gradescope is for --check")
            }
            Some(SHORT) => (!matches.get_flag("lint")).then_some("--format short is for --lint"),
            Some(_) if matches.get_flag("lint") && style != Some(AnswerStyle::Json) => {
                Some("--lint has only two other formats, --format json and --format short")
            }
            _ => None,
        };
        if let Some(line) = mismatch {
            return Err(Stop::Wrong(line.into()));
        }
        let site = matches.get_one::<String>("site").filter(|file| *file != "none");
        switches.idle.extend(site.map(|file| format!("-F {file}")));
        let settings = Settings {
            style,
            memory: matches.get_one("stack-limit").copied(),
            on_error: consequence("on-error"),
            on_warning: consequence("on-warning"),
            explains_stops: true,
            stops_loops: matches.get_flag("why"),
            is_quiet: switches.is_quiet || matches.get_flag("quiet"),
            encoding: matches.get_one("encoding").copied(),
            table_space: matches.get_one("table-space").copied(),
            search_paths: all::<Vec<_>>(&matches, "paths").concat(),
            argv: programs.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
        };
        Ok(Arguments {
            check: check::Options::of(&matches, &files).map_err(|line| Stop::Wrong(line.into()))?,
            lints: matches.get_flag("lint"),
            is_short: format == Some(SHORT),
            serves: matches.get_flag("lsp"),
            has_sandbox: matches.get_flag("sandbox"),
            files,
            goals: all(&matches, "goals"),
            toplevel: matches.get_one("toplevel").cloned(),
            query: matches.get_one("query").cloned(),
            limit: matches.get_one("limit").copied(),
            settings,
            idle_options: switches.idle,
            manners: switches.manners,
            skips_main: matches.contains_id("libraries"),
        })
    }
}
