//! Guessing which name was meant.

use std::path::Path;

use crate::host::Outside;
use crate::load::files::ENDINGS;

/// The set of ASCII letters and digits in a name, whatever their case.
fn letters(name: &str) -> u64 {
    name.chars().filter_map(|c| c.to_digit(36)).fold(0, |set, letter| set | 1 << letter)
}

fn without_number(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// The one of `known` that `name` is most likely a slip for, if any is close enough.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace('_', "");
    let (wanted, length) = (plain(name), name.chars().count());
    // Short names and numbered ones, such as X and Y or List1 and List2, differ little on purpose.
    let allowed = if length < 4 { 0 } else { 1 + usize::from(length > 7) };
    // One edit brings in or takes out two letters at most. That rules out most names cheaply.
    let own_letters = letters(name);
    let others = known.into_iter().filter(|other| {
        (letters(other) ^ own_letters).count_ones() as usize <= 2 * allowed
            && other.chars().count().abs_diff(length) <= 3
            && without_number(other) != without_number(name)
    });
    let distances =
        others.map(|other| (strsim::damerau_levenshtein(&wanted, &plain(other)), other));
    distances
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| other)
}

/// The file in `folder` that `name` is most likely a slip for. A Prolog file's ending may be left out.
pub fn nearest_file(outside: &Outside, name: &str, folder: &Path) -> Option<String> {
    let stem = |name: &str| {
        let split = name.rsplit_once('.').filter(|(_, ending)| ENDINGS.contains(ending));
        split.map_or(name, |(stem, _)| stem).to_lowercase()
    };
    let (wanted, names) = (stem(name), outside.names_in(folder).ok()?);
    // There are few files to choose from, so a guess may go further than for other names.
    let allowed = (wanted.chars().count().saturating_sub(1) / 2).min(2);
    let distance = |other: &String| match other.strip_suffix(".txt") {
        Some(saved_as_text) if stem(saved_as_text) == wanted => 0,
        _ => strsim::damerau_levenshtein(&wanted, &stem(other)),
    };
    let is_near =
        |other: &String| distance(other) <= allowed && outside.is_file(&folder.join(other));
    names.into_iter().filter(|other| other != name).filter(is_near).min_by_key(distance)
}
