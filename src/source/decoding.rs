//! From a file's bytes to text, whichever editor saved it, and what a file is if it is not text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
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

/// Turns bytes into text with `\n` line ends, and with accents composed with their letters.
pub fn decode(bytes: &[u8]) -> String {
    let text = match (wide_encoding(bytes), std::str::from_utf8(bytes)) {
        (Some(encoding), _) => encoding.decode_with_bom_removal(bytes).0,
        (None, Ok(text)) => text.into(),
        (None, Err(_)) => decode_legacy(bytes).into(),
    };
    // Old DOS editors end a file with Ctrl-Z.
    let text = composed(text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}'));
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

/// UTF-16, by its byte order mark or by the zeros in its first characters.
fn wide_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, _, 0, _, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0xff, 0, _, 0, _, ..] => Some(UTF_16BE),
        _ => None,
    }
}

fn decode_legacy(bytes: &[u8]) -> String {
    let lines = || bytes.split_inclusive(|&byte| byte == b'\n');
    let is_utf8 = |line: &&[u8]| std::str::from_utf8(line).is_ok();
    let (sound, other): (Vec<_>, Vec<_>) =
        lines().filter(|line| !line.is_ascii()).partition(is_utf8);
    let encoding = declared_encoding(bytes).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&other.concat(), true);
        // A few accents fit many encodings. A western domain settles those for Windows-1252.
        detector.guess(Some(b"fr"), Utf8Detection::Deny)
    });
    // A line pasted from elsewhere must not spoil a file that is otherwise UTF-8.
    let is_mixed = sound.len() >= other.len();
    lines()
        .map(|line| match std::str::from_utf8(line) {
            Ok(text) if is_mixed => text.into(),
            _ => encoding.decode_without_bom_handling(line).0,
        })
        .collect()
}

/// The legacy encoding that a line such as `:- encoding(iso_latin_1).` names.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    String::from_utf8_lossy(bytes).split(['\n', '\r']).find_map(|line| {
        let directive = line.trim_start().strip_prefix(":-")?.trim_start();
        let (name, _) = directive.strip_prefix("encoding(")?.split_once(')')?;
        match name.trim_matches([' ', '\'']) {
            "iso_latin_1" => Some(WINDOWS_1252),
            name => Encoding::for_label_no_replacement(name.replace('_', "-").as_bytes())
                .filter(|&named| named.is_ascii_compatible() && named != encoding_rs::UTF_8),
        }
    })
}

/// A file's text, or else what kind of file it is.
pub fn text_of(bytes: &[u8]) -> Result<String, &'static str> {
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
    let text = decode(bytes);
    let is_binary = text.bytes().take(1024).filter(|&byte| byte == 0).count() > 3;
    if is_binary { Err("a binary file") } else { Ok(text) }
}

/// The same for a file that should hold Prolog, and not other text that may end in `.pl`.
pub fn program_of(bytes: &[u8]) -> Result<String, &'static str> {
    let text = text_of(bytes)?;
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
        Ok(text)
    }
}
