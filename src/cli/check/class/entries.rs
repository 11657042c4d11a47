//! Lists and reads what is in a folder or a ZIP archive. Nothing is ever unpacked onto the disk.
//!
//! Each error is the rest of a sentence that starts with the name of the folder, archive or file.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use crate::session::has_ending;
use crate::source::{composed, decode};

pub const MOST_IN_CLASS: usize = 200_000;
const MOST_PARTS: usize = 16;
const LONGEST_PATH: usize = 1000;

/// The most that is read of an archive to list it, so that a vast list is refused before it is kept.
const LIST_BYTES: u64 = 64 << 20;

#[derive(Clone)]
pub enum Content {
    Folder,
    OnDisk(PathBuf),
    /// Its number in the archive.
    Packed(usize),
    Refused(&'static str),
}

#[derive(Clone)]
pub struct Entry {
    /// With `/` between its parts, and never empty.
    pub path: String,
    pub content: Content,
    /// Canvas gives later uploads higher numbers.
    pub upload: Option<u64>,
}

const IS_LINK: Content = Content::Refused("is a link or a device, which is not followed");
const IS_DEEP: Content = Content::Refused("lies too deep in folders");

/// What a system or an editor leaves behind.
fn is_clutter(name: &str) -> bool {
    ["__macosx", "thumbs.db", "desktop.ini", "icon\r"].contains(&&*name.to_lowercase())
        || name.starts_with(['.', '~'])
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
}

/// A name from an old archive may be in any encoding, and macOS takes accents apart.
fn text_of_name(bytes: &[u8]) -> String {
    composed(&str::from_utf8(bytes).map_or_else(|_| decode(bytes, None).text, String::from))
        .into_owned()
}

fn too_many(most: usize) -> String {
    format!("has more than {most} entries")
}

impl Entry {
    pub fn of_file(path: &Path) -> Entry {
        let name = text_of_name(path.file_name().unwrap_or_default().as_encoded_bytes());
        Entry { path: name, content: Content::OnDisk(path.to_owned()), upload: None }
    }

    /// The first part of its path, and the rest.
    pub fn split(&self) -> (&str, &str) {
        self.path.split_once('/').unwrap_or((&self.path, ""))
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// Whether it is a file with no folder above it.
    pub fn is_loose(&self) -> bool {
        !self.is_folder() && !self.path.contains('/')
    }
}

/// All that is under a folder, except for clutter and the real paths `not_these`.
pub fn in_folder(folder: &Path, not_these: &[PathBuf], most: usize) -> Result<Vec<Entry>, String> {
    let root = dunce::canonicalize(folder).map_err(unreadable)?;
    root.read_dir().map_err(unreadable)?;
    let (mut entries, mut folders) = (Vec::new(), vec![(root, String::new(), 1)]);
    while let Some((folder, prefix, depth)) = folders.pop() {
        for found in folder.read_dir().into_iter().flatten().flatten() {
            let (name, place) = (text_of_name(found.file_name().as_encoded_bytes()), found.path());
            if is_clutter(&name) || not_these.contains(&place) {
                continue;
            } else if entries.len() == most {
                return Err(too_many(most));
            }
            let path = format!("{prefix}{name}");
            let content = match found.file_type() {
                Ok(kind) if kind.is_file() => Content::OnDisk(place),
                Ok(kind) if !kind.is_dir() => IS_LINK,
                _ if depth == MOST_PARTS => IS_DEEP,
                _ if place.read_dir().is_err() => Content::Refused("cannot be opened"),
                _ => {
                    folders.push((place, format!("{path}/"), depth + 1));
                    Content::Folder
                }
            };
            entries.push(Entry { path, content, upload: None });
        }
    }
    entries.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(entries)
}

/// The entries of a folder that has too much under it to list: only its own programs.
pub fn programs_in(folder: &Path, not_these: &[PathBuf], most: usize) -> Vec<Entry> {
    let found = folder.read_dir().into_iter().flatten().flatten();
    let files =
        found.filter(|it| it.file_type().is_ok_and(|kind| kind.is_file())).map(|it| it.path());
    let programs = files.filter(|path| has_ending(path) && !not_these.contains(path));
    programs.take(most).map(|path| Entry::of_file(&path)).collect()
}

fn unreadable(error: io::Error) -> String {
    format!("cannot be read: {error}")
}

/// A source of bytes that fails once its allowance is used up.
struct Metered<R> {
    source: R,
    left: Arc<AtomicU64>,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let left = self.left.load(Ordering::Relaxed).saturating_sub(count as u64);
        self.left.store(left, Ordering::Relaxed);
        if left == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(count) }
    }
}

impl<R: Seek> Seek for Metered<R> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.source.seek(to)
    }
}

trait Source: Read + Seek + Send {}
impl<S: Read + Seek + Send> Source for S {}

type Archive = ZipArchive<Metered<Box<dyn Source>>>;

/// Where entries are read from: the disk, and at most one archive.
#[derive(Default)]
pub struct Store(Option<Mutex<Archive>>);

/// An entry whose name would lead out of its folder is put under its first name, and refused.
fn packed_entry(name: &str, content: Content) -> Option<Entry> {
    let parts = name.split(['/', '\\']).filter(|&part| !part.is_empty() && part != ".");
    let mut parts: Vec<&str> = parts.collect();
    let content = if parts.contains(&"..") {
        parts.retain(|&part| part != "..");
        Content::Refused("has a name that leads out of its folder")
    } else if let Some(at) = parts.iter().position(|part| is_clutter(part)) {
        // The folder that holds it may be all that there is of a student.
        parts.truncate(at);
        Content::Folder
    } else if parts.len() > MOST_PARTS || name.len() > LONGEST_PATH {
        IS_DEEP
    } else if name.ends_with(['/', '\\']) {
        Content::Folder
    } else {
        content
    };
    let path = parts[..parts.len().min(MOST_PARTS)].join("/");
    (!path.is_empty()).then_some(Entry { path, content, upload: None })
}

impl Store {
    /// Takes a class's archive, and lists it.
    pub fn open(&mut self, path: &Path) -> Result<Vec<Entry>, String> {
        self.list(Box::new(BufReader::new(File::open(path).map_err(unreadable)?)), MOST_IN_CLASS)
    }

    /// Takes an archive that is in memory, and lists it.
    pub fn open_bytes(&mut self, bytes: Vec<u8>, most: usize) -> Result<Vec<Entry>, String> {
        self.list(Box::new(io::Cursor::new(bytes)), most)
    }

    fn list(&mut self, source: Box<dyn Source>, most: usize) -> Result<Vec<Entry>, String> {
        let left = Arc::new(AtomicU64::new(LIST_BYTES));
        let archive = ZipArchive::new(Metered { source, left: left.clone() });
        let archive = match (archive, left.swap(u64::MAX, Ordering::Relaxed)) {
            (Ok(archive), 1..) if archive.len() <= most => archive,
            (Err(_), 1..) => return Err("is damaged, or is not a ZIP archive".into()),
            (Err(_), 0) => return Err(format!("is not a ZIP archive, or {}", too_many(most))),
            (Ok(_), _) => return Err(too_many(most)),
        };
        let entry = |index| {
            let file = archive.by_index_data(index).ok()?;
            let content = match () {
                _ if file.is_symlink() => IS_LINK,
                _ if file.encrypted() => Content::Refused("needs a password"),
                _ => Content::Packed(index),
            };
            packed_entry(&text_of_name(file.name_raw()), content)
        };
        let mut entries: Vec<Entry> = (0..archive.len()).filter_map(entry).collect();
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        self.0 = Some(Mutex::new(archive));
        Ok(entries)
    }

    /// The first `most` bytes of an entry. The size that an archive declares is not believed.
    pub fn read(&self, entry: &Entry, most: u64) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        match (&entry.content, &self.0) {
            (Content::Refused(reason), _) => return Err((*reason).into()),
            (Content::OnDisk(path), _) => {
                File::open(path)
                    .and_then(|it| it.take(most).read_to_end(&mut bytes))
                    .map_err(unreadable)?;
            }
            (&Content::Packed(index), Some(archive)) => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                let file = archive.by_index(index).map_err(io::Error::from);
                let read = file.and_then(|it| it.take(most).read_to_end(&mut bytes));
                read.map_err(|error| format!("cannot be unpacked: {error}"))?;
            }
            _ => {}
        }
        Ok(bytes)
    }
}
