//! Guessing which name was meant.

/// The one of `known` that `name` is most likely a slip for, if any is close enough.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace('_', "");
    let stem = |text: &str| text.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let (wanted, length) = (plain(name), name.chars().count());
    // Short names and numbered ones, such as X and Y or List1 and List2, differ little on purpose.
    let allowed = if length < 4 { 0 } else { 1 + usize::from(length > 7) };
    let others = known
        .into_iter()
        .filter(|other| stem(other) != stem(name) && other.chars().count().abs_diff(length) <= 3);
    let distances =
        others.map(|other| (strsim::damerau_levenshtein(&wanted, &plain(other)), other));
    distances
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, other)| other)
}
