//! Reads the `%%` lines of a handout of version 2, and notices what was meant to be one.

use super::expected::typed_line;
use crate::session::Indicator;

const WORDS: [&str; 8] =
    ["handout", "given", "defines", "question", "points", "hidden", "forbid", "tolerance"];

const FIRST_LINE: &str = "the handout's first line is `%% handout: 2`";

/// What holds for one question, or for the whole handout.
#[derive(Clone, Default)]
pub struct Settings {
    pub given: Vec<String>,
    pub defines: Option<Vec<Indicator>>,
    pub points: Option<f64>,
    pub is_hidden: bool,
    pub forbids: Vec<Indicator>,
    pub tolerance: Option<f64>,
}

/// A line `%% question: NAME`, and what holds after it.
pub struct Heading {
    pub line: usize,
    pub name: String,
    pub settings: Settings,
}

/// Something to tell whoever wrote the handout.
pub struct Remark {
    pub line: usize,
    pub text: String,
    /// Whether a question may not be hidden that was meant to be.
    pub risks_secret: bool,
}

#[derive(Default)]
pub struct Outline {
    pub is_version_2: bool,
    pub general: Settings,
    pub headings: Vec<Heading>,
    pub remarks: Vec<Remark>,
}

/// A comment line, taken apart as `%% word: value`.
struct Line<'a> {
    has_two_marks: bool,
    word: String,
    /// `None` if there is no colon.
    value: Option<&'a str>,
    /// What follows the word.
    rest: &'a str,
}

impl Line<'_> {
    fn of(text: &str) -> Option<Line<'_>> {
        let text = text.trim().strip_prefix('%')?;
        let words = text.trim_start_matches('%').trim_start();
        let (word, rest) =
            words.split_at(words.find(|c: char| !c.is_alphabetic()).unwrap_or(words.len()));
        let rest = rest.trim_start();
        let value = rest.strip_prefix(':').map(str::trim);
        Some(Line { has_two_marks: text.starts_with('%'), word: word.to_lowercase(), value, rest })
    }

    fn is_bare(&self) -> bool {
        without_comment(self.rest).is_empty()
    }

    fn is_setting(&self) -> bool {
        let has_form = self.value.is_some() || (self.word == "hidden" && self.is_bare());
        self.has_two_marks && has_form && WORDS.contains(&&*self.word)
    }

    fn names_version_2(&self) -> bool {
        self.is_setting() && self.word == "handout" && self.value.map(without_comment) == Some("2")
    }

    /// The setting that this line is probably a slip for.
    fn meant(&self) -> Option<&'static str> {
        let distance = |word: &&str| strsim::damerau_levenshtein(word, &self.word);
        let nearest =
            if self.word == "hide" { "hidden" } else { WORDS.into_iter().min_by_key(distance)? };
        let is_exact = nearest == self.word;
        let is_near = self.word == "hide"
            || self.word.starts_with(nearest)
            || distance(&nearest) <= 1 + usize::from(self.word.starts_with(&nearest[..1]));
        let has_form = self.value.is_some() || (nearest == "hidden" && self.is_bare());
        // Without its colon, a setting is told from prose by its length.
        let is_short = self.rest.split_whitespace().count() <= 3 || self.rest.contains('/');
        let is_slip = match self.has_two_marks {
            true => (is_near && has_form) || (is_exact && is_short),
            false => is_exact && has_form,
        };
        is_slip.then_some(nearest)
    }
}

pub fn is_setting(line: &str) -> bool {
    Line::of(line).is_some_and(|line| line.is_setting())
}

fn without_comment(value: &str) -> &str {
    value.split('%').next().unwrap_or(value).trim().trim_end_matches('.')
}

fn number(word: &str, value: &str, example: &str) -> Result<f64, String> {
    let number = without_comment(value).parse().ok().filter(|number| (0.0..=1e9).contains(number));
    number.ok_or_else(|| format!("`{word}:` takes a number such as {example}, and not `{value}`"))
}

/// Reads `name/2, other//1`. A name may be quoted or in brackets, and may itself be `,` or `/`.
fn indicators(word: &str, value: &str) -> Result<Vec<Indicator>, String> {
    let wrong = || format!("`{word}:` takes a list such as `last/2, sum/2`, and not `{value}`");
    let (mut rest, mut found) = (without_comment(value), Vec::new());
    while found.is_empty() || !rest.is_empty() {
        let has_arity =
            |at: &usize| rest[at + 1..].trim_start().starts_with(|c: char| c.is_ascii_digit());
        let slash = rest.match_indices('/').map(|(at, _)| at).find(has_arity).ok_or_else(wrong)?;
        let (name, after) = (rest[..slash].trim(), rest[slash + 1..].trim_start());
        let digits = after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len());
        let arity = usize::from(after[..digits].parse::<u8>().map_err(|_| wrong())?);
        let (name, arity) = name.strip_suffix('/').map_or((name, arity), |name| (name, arity + 2));
        let bare = name.trim_start_matches(['(', '\'']).trim_end_matches([')', '\'']);
        let is_two = bare == name && name.contains([' ', ',']);
        if bare.is_empty() || is_two {
            return Err(wrong());
        }
        found.push((bare.to_owned(), arity));
        rest = after[digits..].trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    }
    Ok(found)
}

impl Outline {
    /// An error starts with the number of its line.
    pub fn read(text: &str) -> Result<Outline, String> {
        let mut lines =
            (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).peekable();
        let opens =
            |(_, line): &(usize, &str)| Line::of(line).is_some_and(|it| it.names_version_2());
        let mut outline =
            Outline { is_version_2: lines.next_if(opens).is_some(), ..Outline::default() };
        if !outline.is_version_2 {
            let is_new = |line: &str| is_setting(line) || typed_line(line).is_some();
            let is_hidden = |line: Line| line.is_setting() && line.word == "hidden";
            outline.remarks.extend(lines.find(|(_, line)| is_new(line)).map(|(line, words)| {
                Remark {
                    line,
                    text: format!("lines such as `{}` count only if {FIRST_LINE}", words.trim()),
                    risks_secret: text.lines().filter_map(Line::of).any(is_hidden),
                }
            }));
            return Ok(outline);
        }
        for (number, text) in lines {
            let Some(line) = Line::of(text) else { continue };
            if line.is_setting() {
                outline.take(number, &line).map_err(|problem| format!("{number}: {problem}"))?;
            } else if let Some(word) = line.meant() {
                let form = if word == "hidden" { "" } else { ": ..." };
                let text =
                    format!("`{}` has no effect; did you mean `%% {word}{form}`?", text.trim());
                let risks_secret = word == "hidden";
                outline.remarks.push(Remark { line: number, text, risks_secret });
            }
        }
        Ok(outline)
    }

    fn take(&mut self, number: usize, line: &Line) -> Result<(), String> {
        let (word, value) = (&*line.word, line.value.unwrap_or_default());
        let settings = self.headings.last_mut().map_or(&mut self.general, |it| &mut it.settings);
        match word {
            "given" => {
                for name in without_comment(value).split(',') {
                    let name = name.trim().trim_matches(['\'', '"']).replace('\\', "/");
                    let has_ending = name.rsplit('/').next().is_some_and(|it| it.contains('.'));
                    if name.is_empty() {
                        return Err("`given:` takes the name of a file".into());
                    }
                    settings.given.push(if has_ending { name } else { name + ".pl" });
                }
            }
            "defines" => settings.defines.get_or_insert_default().extend(indicators(word, value)?),
            "forbid" => settings.forbids.extend(indicators(word, value)?),
            "points" => settings.points = Some(self::number(word, value, "3 or 2.5")?),
            "tolerance" => settings.tolerance = Some(self::number(word, value, "1.0e-9")?),
            "hidden" if matches!(without_comment(value), "" | "true" | "yes") => {
                settings.is_hidden = true
            }
            "hidden" => {
                return Err("`%% hidden` stands alone, and is left out if not wanted".into());
            }
            "question" if value.is_empty() => return Err("`question:` takes a name".into()),
            "question" => {
                let name = value.split_whitespace().collect::<Vec<_>>().join(" ");
                if let Some(other) = self.headings.iter().find(|other| other.name == name) {
                    return Err(format!("line {} has a question called {name} too", other.line));
                }
                self.headings.push(Heading { line: number, name, settings: self.general.clone() });
            }
            _ if line.names_version_2() => {}
            _ => return Err(format!("{FIRST_LINE}, so this line cannot name another version")),
        }
        Ok(())
    }
}
