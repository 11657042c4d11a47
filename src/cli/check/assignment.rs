//! Reads the teacher's files: the handout, and those that it gives.

use std::io::stderr;
use std::path::{Path, PathBuf};

use super::super::exit::say;
use super::super::render::render;
use super::options::Options;
use crate::diagnostic::Diagnostic;
use crate::host::{NativeHost, Outside};
use crate::marking::{File, Form, Handout, Sitting};
use crate::session::{Session, find_program};
use crate::source::text_of;

pub struct Assignment {
    pub handout: Handout,
    pub sittings: Vec<Sitting>,
    pub given: Vec<File>,
    /// The real paths of the handout, the given files and the feedback, which are no student's.
    pub paths: Vec<PathBuf>,
}

fn warn(options: &Options, line: usize, text: &str) {
    say(&mut stderr(), &format!("{}:{line}: warning: {text}", options.handout.display()), 0);
}

pub fn read_handout(options: &Options) -> Result<Handout, String> {
    let name = options.handout.display();
    let bytes = std::fs::read(&options.handout).map_err(|error| format!("{name}: {error}"))?;
    let decoded = text_of(&bytes, options.rules.encoding)
        .map_err(|kind| format!("{name} is not a transcript: it is {kind}"))?;
    if let Some(remark) = Diagnostic::of_encoding(&name.to_string(), &decoded) {
        say(&mut stderr(), &render(&remark, false, None), 0);
    }
    let is_plt = options.handout.extension().is_some_and(|it| it.eq_ignore_ascii_case("plt"));
    let form = match Form::of(&decoded.text) {
        form if is_plt || form == Form::UnitTests => Form::UnitTests,
        _ if options.rules.is_exact => Form::Exact,
        _ if options.rules.records || options.wants_student_copy => Form::Draft,
        form => form,
    };
    let handout =
        Handout::read(&decoded.text, form).map_err(|problem| format!("{name}:{problem}"))?;
    handout.remarks.iter().for_each(|remark| warn(options, remark.line, &remark.text));
    if form == Form::UnitTests && options.rules.is_exact {
        Err(format!("{name} has unit tests, and --exact is for a transcript"))
    } else if !handout.cases.is_empty() {
        Ok(handout)
    } else if form == Form::UnitTests {
        Err(format!("{name} has no test between begin_tests/1 and end_tests/1"))
    } else {
        Err(format!("{name} has no line that starts with `?- `; name the handout first"))
    }
}

/// A slip in a forbidden name would otherwise forbid nothing, and nobody would know.
fn check_forbidden(options: &Options, handout: &Handout, given: &[File]) {
    let named =
        handout.cases.iter().flat_map(|case| case.forbids.iter().map(move |it| (it, case.line)));
    let (mut seen, mut session) = (Vec::new(), None);
    for ((name, _), line) in named {
        let is_given = |file: &File| String::from_utf8_lossy(&file.bytes).contains(name);
        if !seen.contains(&name)
            && session.get_or_insert_with(Session::new).help(name).is_empty()
            && !given.iter().any(is_given)
        {
            warn(options, line, &format!("{name} is forbidden here, but no library has that name"));
        }
        seen.extend((!seen.contains(&name)).then_some(name));
    }
}

impl Assignment {
    pub fn read(options: &Options) -> Result<Assignment, String> {
        let handout = read_handout(options)?;
        let folder = options.handout.parent().unwrap_or(Path::new(""));
        let mut paths =
            Vec::from_iter([&options.handout].into_iter().chain(&options.feedback).cloned());
        let mut given = Vec::new();
        for name in handout.given() {
            let path = folder.join(&name);
            let saved_as = || find_program(&Outside::new(NativeHost::new()), path.to_str()?, None);
            let path =
                Some(path.clone()).filter(|it| it.exists()).or_else(saved_as).unwrap_or(path);
            let bytes = std::fs::read(&path).map_err(|error| {
                format!("{} gives {}: {error}", options.handout.display(), path.display())
            })?;
            given.push(File { name, bytes });
            paths.push(path);
        }
        check_forbidden(options, &handout, &given);
        let paths = paths.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect();
        Ok(Assignment { sittings: handout.sittings(), handout, given, paths })
    }
}
