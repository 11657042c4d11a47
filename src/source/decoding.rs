//! From a file's bytes to text, whichever editor saved it, and what a file is if it is not text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// How some files start, and what they are.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"%PDF-1.", "a PDF document"),
    (b"%PDF-2.", "a PDF document"),
    (b"{\\rtf", "an RTF document; save it as plain text"),
    (b"\xd0\xcf\x11\xe0", "a Word or other Office document; save it as plain text"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
];

/// An encoding from before Unicode, such as Windows-1250.
pub type Legacy = &'static Encoding;

/// A file's text with `\n` line ends, and its accents as they were saved.
#[derive(Default)]
pub struct Decoded {
    pub text: String,
    /// The encoding that was taken, if it is not Unicode and nobody named it.
    pub guess: Option<Legacy>,
    /// The encoding, if it is not Unicode.
    pub encoding: Option<Legacy>,
    /// If most lines with accents are UTF-8, the number of the first that is not.
    pub stray_line: Option<usize>,
}

/// `chosen` is for bytes that are not Unicode, and have no `:- encoding` line of their own.
pub fn decode(bytes: &[u8], chosen: Option<Legacy>) -> Decoded {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few accents fit many encodings. A western domain settles those for Windows-1252.
    let guess = detector.guess(Some(b"fr"), Utf8Detection::Allow);
    let named = (guess != UTF_8).then(|| declared_encoding(bytes).or(chosen)).flatten();
    let (text, taken, _) = named.unwrap_or(guess).decode(bytes);
    let is_legacy = taken.output_encoding() != UTF_8;
    Decoded {
        text: plain_lines(&text),
        guess: (is_legacy && named.is_none()).then_some(taken),
        encoding: is_legacy.then_some(taken),
        stray_line: is_legacy.then(|| stray_line(bytes)).flatten(),
    }
}

/// With `\n` line ends, and no marks at either end. Old DOS editors end a file with Ctrl-Z.
pub fn plain_lines(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

/// `e` and a combining accent as `é`, so that a name is the same however it was typed.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

/// The reverse, as macOS may store a file's name.
pub fn decomposed(text: &str) -> String {
    text.nfd().collect()
}

fn stray_line(bytes: &[u8]) -> Option<usize> {
    let accented = (1..).zip(bytes.split(|&byte| byte == b'\n')).filter(|(_, it)| !it.is_ascii());
    let (sound, other): (Vec<_>, Vec<_>) =
        accented.partition(|(_, line)| std::str::from_utf8(line).is_ok());
    other.first().filter(|_| sound.len() >= other.len()).map(|&(number, _)| number)
}

/// The encoding with a name such as `cp1250`, `windows-1254` or `iso_latin_1`.
pub fn legacy_named(name: &str) -> Option<Legacy> {
    match name {
        "iso_latin_1" => Some(WINDOWS_1252),
        name => Encoding::for_label_no_replacement(name.replace('_', "-").as_bytes())
            .filter(|&named| named.is_ascii_compatible() && named != UTF_8),
    }
}

/// The encoding that a line such as `:- encoding(iso_latin_1).` names.
fn declared_encoding(bytes: &[u8]) -> Option<Legacy> {
    String::from_utf8_lossy(bytes).split(['\n', '\r']).find_map(|line| {
        let directive = line.trim_start().strip_prefix(":-")?.trim_start();
        let (name, _) = directive.strip_prefix("encoding(")?.split_once(')')?;
        legacy_named(name.trim_matches([' ', '\'']))
    })
}

/// A file's text, or else what kind of file it is.
pub fn text_of(bytes: &[u8], chosen: Option<Legacy>) -> Result<Decoded, &'static str> {
    if let Some(&(_, kind)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(kind);
    }
    if bytes.starts_with(b"PK\x03\x04") {
        let has = |name: &[u8]| bytes.windows(name.len()).any(|part| part == name);
        return Err(if has(b"word/") {
            "a Word document; save it as plain text"
        } else if has(b"xl/workbook") || has(b"opendocument") {
            "an office document; save it as plain text"
        } else {
            "a ZIP archive; unpack it first"
        });
    }
    if let [1..=0x7f, 0, _, 0, _, 0, ..] | [0, 1..=0x7f, 0, _, 0, _, ..] = bytes {
        return Err("UTF-16 with no byte order mark; save it as UTF-8");
    }
    let decoded = decode(bytes, chosen);
    let is_binary = decoded.text.bytes().take(1024).filter(|&byte| byte == 0).count() > 3;
    if is_binary { Err("a binary file") } else { Ok(decoded) }
}

/// The same for a file that should hold Prolog, and not other text that may end in `.pl`.
pub fn program_of(bytes: &[u8], chosen: Option<Legacy>) -> Result<Decoded, &'static str> {
    as_program(text_of(bytes, chosen)?)
}

/// The same for text that has been decoded.
pub fn as_program(decoded: Decoded) -> Result<Decoded, &'static str> {
    let text = &decoded.text;
    let first = text.trim_start().lines().next().unwrap_or_default();
    let first = first[..first.floor_char_boundary(200)].to_ascii_lowercase();
    let is_perl_line = |line: &str| {
        ["use strict;", "use warnings;", "my $", "my @", "my %"]
            .iter()
            .any(|start| line.starts_with(start))
    };
    if first.starts_with("#!") && first.contains("perl")
        || text.lines().take(40).any(is_perl_line) && !text.contains(":-") && !text.contains("/*")
    {
        Err("a Perl script")
    } else if first.starts_with("<!doctype html") || first.starts_with("<html") {
        Err("a web page; download the raw file")
    } else if first.starts_with("<div class=\"notebook\"") {
        Err("a SWISH notebook; its name must end in .swinb, and it runs by itself")
    } else {
        Ok(decoded)
    }
}
