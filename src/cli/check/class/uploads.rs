//! Canvas calls a second upload of `hw.pl` `hw-1.pl`. This keeps the latest, under its own name.
//!
//! A student may also have called two different files `part-1.pl` and `part-2.pl`.

use std::collections::{BTreeMap, BTreeSet};

use super::entries::{Entry, Store};

/// Enough of a file to tell what it defines and loads.
const SAMPLE_BYTES: u64 = 1 << 16;

/// The name without the number that Canvas may have added, and that number.
fn original(name: &str) -> (String, u32) {
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let numbered = stem.rsplit_once('-').and_then(|(stem, it)| Some((stem, it.parse().ok()?)));
    let (stem, number) = numbered.filter(|it| !it.0.is_empty() && it.1 < 100).unwrap_or((stem, 0));
    (format!("{stem}{ending}"), number)
}

/// Whether most of the names that start the lines of one text do so in the other.
fn are_alike(one: &str, other: &str) -> bool {
    let heads = |text| -> BTreeSet<&str> {
        let lines = str::lines(text).filter(|line| line.starts_with(char::is_lowercase));
        lines
            .filter_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_').next())
            .collect()
    };
    let (one, other) = (heads(one), heads(other));
    2 * one.intersection(&other).count() > one.len().min(other.len())
        || one.is_empty()
        || other.is_empty()
}

/// The entries that count. `notes` is told of the others.
pub fn latest(entries: &[Entry], store: &Store, notes: &mut Vec<String>) -> Vec<Entry> {
    if entries.iter().all(|entry| entry.upload.is_none()) {
        return entries.to_vec();
    }
    let sample = |entry| {
        String::from_utf8_lossy(&store.read(entry, SAMPLE_BYTES).unwrap_or_default()).into_owned()
    };
    let all: Vec<(&Entry, String)> = entries.iter().map(|entry| (entry, sample(entry))).collect();
    let is_asked_for = |entry: &Entry| {
        let stem = entry.path.split('.').next().unwrap_or_default();
        all.iter().any(|(other, text)| {
            original(&other.path).0 != original(&entry.path).0 && text.contains(&format!("'{stem}"))
        })
    };
    let mut versions = BTreeMap::<String, Vec<&(&Entry, String)>>::new();
    for upload in &all {
        let (name, _) = original(&upload.0.path);
        let name = if is_asked_for(upload.0) { upload.0.path.clone() } else { name };
        versions.entry(name.to_lowercase()).or_default().push(upload);
    }
    let mut kept = Vec::new();
    for (key, mut group) in versions {
        group.sort_by_key(|(entry, _)| (entry.upload, original(&entry.path).1));
        let Some(((last, text), earlier)) =
            group.split_last().map(|(last, earlier)| (*last, earlier))
        else {
            continue;
        };
        let has_first = group.iter().any(|(entry, _)| entry.path.to_lowercase() == key);
        if !has_first
            && !key.ends_with(".zip")
            && !earlier.iter().all(|(_, it)| are_alike(it, text))
        {
            kept.extend(group.iter().map(|(entry, _)| (*entry).clone()));
            continue;
        }
        let path = if last.path.to_lowercase() == key {
            last.path.clone()
        } else {
            original(&last.path).0
        };
        if !earlier.is_empty() {
            notes.push(format!("{path} is the latest of {} uploads", group.len()));
        }
        kept.push(Entry { path, ..(*last).clone() });
    }
    kept
}
