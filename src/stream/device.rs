//! The places that a stream can read from or write to.

use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Seek, SeekFrom, Write};

use crate::host::{Channel, File, Outside};

/// More than this in one line of a file, or in a stream in memory, is taken for a runaway.
const MAX_BYTES: usize = crate::term::RUNAWAY_BYTES;

fn unsupported<T>() -> io::Result<T> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A source or a sink of bytes. All are lent the way to the console, which three of them share.
pub trait Device {
    /// The next line with its end, or nothing at the end of the input.
    fn read_line(&mut self, _outside: &mut Outside, _prompt: &str) -> io::Result<Vec<u8>> {
        unsupported()
    }

    /// Appends all that is left of the input.
    fn read_rest(&mut self, _bytes: &mut Vec<u8>) -> io::Result<()> {
        unsupported()
    }

    fn write(&mut self, _outside: &mut Outside, _bytes: &[u8]) -> io::Result<()> {
        unsupported()
    }

    fn flush(&mut self, _outside: &mut Outside) -> io::Result<()> {
        Ok(())
    }

    /// Moves to a byte, and gives its offset.
    fn seek(&mut self, _to: SeekFrom) -> io::Result<u64> {
        unsupported()
    }

    /// What was written, if the device keeps it.
    fn take_written(&mut self) -> Vec<u8> {
        Vec::new()
    }
}

pub struct Keyboard;

impl Device for Keyboard {
    fn read_line(&mut self, outside: &mut Outside, prompt: &str) -> io::Result<Vec<u8>> {
        Ok(outside.read_line(prompt)?.unwrap_or_default().into_bytes())
    }
}

pub struct Screen(pub Channel);

impl Device for Screen {
    fn write(&mut self, outside: &mut Outside, bytes: &[u8]) -> io::Result<()> {
        match std::str::from_utf8(bytes) {
            Ok(text) => outside.console().write(self.0, text),
            Err(_) => outside.console().write(self.0, &String::from_utf8_lossy(bytes)),
        }
    }

    fn flush(&mut self, outside: &mut Outside) -> io::Result<()> {
        outside.console().flush()
    }
}

/// A device that reads bytes which are all there already: a file, or a text in memory.
pub trait Stored: BufRead + Seek {}
impl Stored for BufReader<Box<dyn File>> {}
impl Stored for Cursor<Vec<u8>> {}

impl<S: Stored> Device for S {
    fn read_line(&mut self, _: &mut Outside, _: &str) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        match self.take(MAX_BYTES as u64).read_until(b'\n', &mut line)? {
            MAX_BYTES => Err(io::ErrorKind::OutOfMemory.into()),
            _ => Ok(line),
        }
    }

    fn read_rest(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        match self.take(MAX_BYTES as u64).read_to_end(bytes)? {
            MAX_BYTES => Err(io::ErrorKind::OutOfMemory.into()),
            _ => Ok(()),
        }
    }

    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        Seek::seek(self, to)
    }
}

impl Device for BufWriter<Box<dyn File>> {
    fn write(&mut self, _: &mut Outside, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)
    }

    fn flush(&mut self, _: &mut Outside) -> io::Result<()> {
        Write::flush(self)
    }

    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        Seek::seek(self, to)
    }
}

#[derive(Default)]
pub struct Memory(Vec<u8>);

impl Device for Memory {
    fn write(&mut self, _: &mut Outside, bytes: &[u8]) -> io::Result<()> {
        if self.0.len() + bytes.len() > MAX_BYTES {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.0.write_all(bytes)
    }

    fn take_written(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.0)
    }
}

impl Device for io::Sink {
    fn write(&mut self, _: &mut Outside, _: &[u8]) -> io::Result<()> {
        Ok(())
    }
}
