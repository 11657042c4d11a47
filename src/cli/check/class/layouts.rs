//! Tells whose each entry of a download is, from the way that Moodle, Canvas or a person names it.

use std::collections::{BTreeMap, BTreeSet};

use super::Student;
use super::entries::{Entry, Store};
use super::submission::{as_program, ending, stem};

/// What a teacher may keep beside a folder of submissions.
const NOTES: [&str; 6] = ["txt", "md", "csv", "html", "json", "xlsx"];

/// What a platform has put into the name of a file or a folder.
struct Label<'a> {
    student: &'a str,
    id: &'a str,
    upload: Option<u64>,
    is_late: bool,
    /// The file's own name, or nothing for a folder.
    file: &'a str,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Full Name_123_assignsubmission_file`, and then `_` and a file's name, or `_`, or nothing.
fn moodle(name: &str) -> Option<Label<'_>> {
    let (who, kind) = name.split_once("_assignsubmission_")?;
    let (student, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let file = kind.split_once('_').map_or("", |(_, file)| file);
    Some(Label { student, id, upload: None, is_late: false, file })
}

/// `name_123_4567_hw.pl` or `name_LATE_123_4567_hw.pl`. Typed-in work is `name_123_text.html`.
fn canvas(name: &str) -> Option<Label<'_>> {
    let label = |(at, _)| {
        let (who, (id, rest)) = (&name[..at], name[at + 1..].split_once('_')?);
        let (upload, file) = match rest {
            "text.html" | "link.html" => ("0", rest),
            _ => rest.split_once('_')?,
        };
        let on_time = who.strip_suffix("_LATE").or(who.strip_suffix("_late"));
        let (student, upload) = (on_time.unwrap_or(who), Some(upload.parse().ok()?));
        let is_whole = is_number(id) && !student.is_empty() && !file.is_empty();
        is_whole.then_some(Label { student, id, upload, is_late: on_time.is_some(), file })
    };
    // A name may end in a number, as `group_7` does, but not in one as long as an id.
    let mut readings = name.match_indices('_').filter_map(label).peekable();
    let first = readings.next()?;
    Some(readings.next_if(|next| first.id.len() < 3 && next.id.len() > 2).unwrap_or(first))
}

/// Whether the files directly in a folder are one program, as they are if one loads another.
fn is_one_program(inside: &[Entry], store: &Store) -> bool {
    const MOST_FILES: usize = 20;
    let loads_another = |entry: &Entry| {
        let bytes = store.read(entry, 1 << 16).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let directives =
            text.lines().filter(|it| it.trim_start().starts_with(":-") && !it.contains("library("));
        let mut words = directives
            .flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-'));
        let others =
            || inside.iter().filter(|other| other.path != entry.path && !other.is_folder());
        words.any(|word| others().any(|other| stem(&other.path).rsplit('/').next() == Some(word)))
    };
    inside.len() <= MOST_FILES && (inside.iter().filter(|it| it.is_loose()).any(loads_another))
}

fn is_from_platform(entries: &[Entry]) -> bool {
    let is_moodles = |entry: &Entry| entry.path.split('/').any(|part| moodle(part).is_some());
    let is_canvases = |entry: &&Entry| entry.path.rsplit('/').next().and_then(canvas).is_some();
    entries.iter().any(is_moodles) || 2 * entries.iter().filter(is_canvases).count() > entries.len()
}

fn is_note(entry: &Entry) -> bool {
    NOTES.contains(&&*ending(&entry.path)) && as_program(&entry.path).is_none()
}

/// Takes away a folder that the whole class lies in. Gives its name if it has only files, and so
/// could also have been one student's.
pub fn unwrap(entries: &mut Vec<Entry>, store: &Store) -> Option<String> {
    let mut doubtful = None;
    for depth in 0.. {
        let (loose, held): (Vec<Entry>, Vec<Entry>) =
            entries.iter().cloned().partition(Entry::is_loose);
        let folders: BTreeSet<&str> = held.iter().map(|entry| entry.split().0).collect();
        let Some(&folder) = folders.first().filter(|it| folders.len() == 1 && moodle(it).is_none())
        else {
            break;
        };
        let inner = |entry: &Entry| Entry { path: entry.split().1.to_owned(), ..entry.clone() };
        let inside: Vec<Entry> = held.iter().map(inner).filter(|it| !it.path.is_empty()).collect();
        let names: BTreeSet<&str> = inside.iter().map(|entry| entry.split().0).collect();
        let is_download = is_from_platform(&inside);
        let is_flat = inside.iter().all(Entry::is_loose);
        let is_class = || {
            loose.iter().all(is_note)
                && (names.len() > 1 || !is_flat)
                && !is_one_program(&inside, store)
        };
        if !is_download && (depth > 0 || !is_class()) {
            break;
        }
        doubtful = (!is_download && is_flat).then(|| folder.to_owned());
        *entries = [loose, inside].concat();
    }
    doubtful
}

/// Everyone who has an entry, in order of name. Only a platform's id joins two entries.
pub fn students(entries: Vec<Entry>) -> Vec<Student> {
    // Names such as `cs_101_2030_ann.pl` only look like Canvas's, which numbers each file.
    let labels = entries.iter().filter(|it| it.is_loose()).filter_map(|it| canvas(&it.path));
    let numbers: Vec<_> = labels.map(|label| (label.student, label.id, label.upload)).collect();
    let is_canvas = numbers.len() < 3 || numbers.iter().any(|it| *it != numbers[0]);

    let mut found = BTreeMap::<(String, String), Student>::new();
    for entry in entries {
        let (first, rest) = entry.split();
        let label =
            moodle(first).or_else(|| canvas(first).filter(|_| is_canvas && entry.is_loose()));
        let is_alone = label.is_none() && entry.is_loose();
        let file = if is_alone { first } else { "" };
        let label =
            label.unwrap_or(Label { student: first, id: "", upload: None, is_late: false, file });
        let student = found.entry((label.student.to_owned(), label.id.to_owned())).or_default();
        student.name = if is_alone { stem(first) } else { label.student }.to_owned();
        (student.id, student.is_late) = (label.id.to_owned(), student.is_late || label.is_late);
        let path = format!("{}/{rest}", label.file).trim_matches('/').to_owned();
        let (path, upload) = (if path.is_empty() { first.to_owned() } else { path }, label.upload);
        student.entries.extend((!entry.is_folder()).then_some(Entry { path, upload, ..entry }));
    }

    // `ann.pl` and `ann.pdf` may be two people, so they keep their endings.
    let mut counts = BTreeMap::<String, usize>::new();
    found.values().for_each(|student| *counts.entry(student.name.clone()).or_default() += 1);
    let named = |((whole, _), student): ((String, String), Student)| match counts[&student.name] {
        1 => student,
        _ => Student { name: whole, ..student },
    };
    let mut students: Vec<Student> = found.into_iter().map(named).collect();
    students.sort_by_cached_key(|student| (student.name.to_lowercase(), student.id.len()));
    students
}
