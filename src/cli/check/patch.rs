//! Writes a change to a program's text as a unified diff of the file's own bytes.

use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};

use crate::source::Legacy;

const CONTEXT_LINES: usize = 3;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

/// `old` is the text of the `saved` bytes. There is no diff unless the two have the same lines.
pub fn unified(
    name: &str,
    saved: &[u8],
    encoding: Option<Legacy>,
    old: &str,
    new: &str,
) -> Option<Vec<u8>> {
    let (own, old) = (lines(saved), Vec::from_iter(old.split_inclusive('\n')));
    if own.len() < old.len() || saved.contains(&0) {
        return None;
    }
    let new = Vec::from_iter(new.split_inclusive('\n'));
    let ending = if own.first()?.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    let mut edited: Vec<Vec<u8>> = Vec::new();
    for (tag, from, to) in
        capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|it| it.as_tag_tuple())
    {
        if tag == DiffTag::Equal {
            edited.extend(
                own[from]
                    .iter()
                    .map(|line| line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).to_vec()),
            );
        } else {
            let encoding = encoding.unwrap_or(encoding_rs::UTF_8);
            edited.extend(
                new[to]
                    .iter()
                    .map(|line| encoding.encode(&line.replace('\n', ending)).0.into_owned()),
            );
        }
    }
    edited.extend(own[old.len()..].iter().map(|line| line.to_vec()));
    if saved.starts_with(BYTE_ORDER_MARK) {
        edited.first_mut()?.splice(..0, BYTE_ORDER_MARK.iter().copied());
    }
    let edited = Vec::from_iter(edited.iter().map(Vec::as_slice));
    // The tab tells `patch` where a name with spaces ends.
    let end = if name.contains(' ') { "\t" } else { "" };
    let mut diff = format!("--- {name}{end}\n+++ {name}{end}\n").into_bytes();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, &own, &edited), CONTEXT_LINES)
    {
        diff.extend(format!("{}\n", header(&hunk)?).bytes());
        for change in hunk.iter().flat_map(|step| step.iter_changes(&own, &edited)) {
            diff.extend(change.tag().to_string().bytes().chain(change.value().iter().copied()));
            if !change.value().ends_with(b"\n") {
                diff.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    Some(diff)
}

fn header(hunk: &[similar::DiffOp]) -> Option<String> {
    let (first, last) = (hunk.first()?, hunk.last()?);
    let range =
        |start: usize, end: usize| format!("{},{}", start + usize::from(end > start), end - start);
    let old = range(first.old_range().start, last.old_range().end);
    Some(format!("@@ -{old} +{} @@", range(first.new_range().start, last.new_range().end)))
}
