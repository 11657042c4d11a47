//! Between a path and the text that names it in a program.
//!
//! The text has `/` between its parts on every system. On Unix a path need not be UTF-8, as when
//! an archive from Windows is unpacked, so each stray byte stands as a private-use character.

use std::path::{Component, Path, PathBuf};

/// The code that a stray byte is added to.
#[cfg(unix)]
const STRAY_BYTES: u32 = 0x10_fe00;

#[cfg(unix)]
pub fn name_of(path: &Path) -> String {
    let stand_in = |&byte: &u8| char::from_u32(STRAY_BYTES + u32::from(byte));
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().filter_map(stand_in)))
        .collect()
}

#[cfg(unix)]
pub fn path_of(name: &str) -> PathBuf {
    use std::os::unix::ffi::OsStringExt;
    let mut bytes = Vec::new();
    for character in name.chars() {
        match u32::from(character).checked_sub(STRAY_BYTES) {
            Some(byte @ 0x80..=0xff) => bytes.push(byte as u8),
            _ => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    std::ffi::OsString::from_vec(bytes).into()
}

#[cfg(not(unix))]
pub fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(not(unix))]
pub fn path_of(name: &str) -> PathBuf {
    name.into()
}

/// A path with each `..` worked out from its text alone.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}
