//! Between the client's URIs and paths.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::host::file_names::{name_of, without_dots};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_PATH: &AsciiSet = &RESERVED.remove(b'/');
const ILLEGAL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// A URI with the characters escaped that some clients leave as they are, if it has any.
pub fn mended(uri: &str) -> Option<String> {
    uri.parse::<Uri>().is_err().then(|| percent_encode(uri.as_bytes(), ILLEGAL).to_string())
}

/// The path that a `file:` URI names.
pub fn path_in(uri: &str) -> Option<PathBuf> {
    let rest = uri.get(5..).filter(|_| uri[..5].eq_ignore_ascii_case("file:"))?;
    // `//host/share` is a path on Windows.
    let is_local = |path: &&str| path.starts_with('/');
    let local = ["//localhost", "//"].iter().find_map(|it| rest.strip_prefix(it).filter(is_local));
    let mut bytes = Vec::from_iter(percent_decode_str(local.unwrap_or(rest)));
    if let [b'/', drive, b':', b'/' | b'\\', ..] | [b'/', drive, b':'] = &mut bytes[..] {
        drive.make_ascii_uppercase();
        if cfg!(windows) {
            bytes.remove(0);
        }
    }
    #[cfg(unix)]
    return Some(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into());
    #[cfg(not(unix))]
    return Some(String::from_utf8_lossy(&bytes).into_owned().into());
}

/// The one name of a file, however it is reached, and whether or not it has been saved yet.
pub fn real(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let saved = whole.ancestors().find_map(|start| {
        let rest = whole.strip_prefix(start).ok()?;
        Some(without_dots(&dunce::canonicalize(start).ok()?.join(rest)))
    });
    saved.unwrap_or_else(|| without_dots(&whole))
}

/// A file's name for a buffer that has none, such as `untitled:Untitled-1`.
pub fn stand_in(uri: &str) -> String {
    percent_encode(uri.as_bytes(), RESERVED).to_string()
}

/// A path, or the end of one, as it stands in a URI.
pub fn escaped(path: &Path) -> String {
    match cfg!(unix) {
        true => percent_encode(path.as_os_str().as_encoded_bytes(), IN_PATH).to_string(),
        false => percent_encode(name_of(path).as_bytes(), IN_PATH).to_string(),
    }
}

pub fn of_path(path: &Path) -> String {
    let path = escaped(path);
    match path.strip_prefix("//") {
        Some(shared) => format!("file://{shared}"),
        None => format!("file:///{}", path.trim_start_matches('/').replacen("%3A/", ":/", 1)),
    }
}
