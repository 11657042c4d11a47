//! The process that one program is marked in.
//!
//! It is sent an [`Opening`] and answers with how loading went. Then it answers each case with a
//! verdict. All are lines of JSON, on pipes that the program itself cannot reach.

use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::options::Options;
use super::{clock, fix};
use crate::cli::allocator;
use crate::host::{NativeHost, Sandbox};
use crate::marking::{File, Loaded, Marker, Sitting, Work};
use crate::session::Session;

/// Starts a reply's line. Without the sandbox, a shell command may write other lines.
pub const TAG: &str = "\u{1e}verdict ";

/// How long a worker has to start, or to stop a query by itself.
pub const GRACE: Duration = Duration::from_secs(3);

/// Loading may take several files, each with the time of a query.
pub const LOADS: u32 = 4;

/// The status of a worker that could not stop a query.
pub const OVERRAN: i32 = 3;

/// The processor time at which that is so, in milliseconds.
static DEADLINE: AtomicU64 = AtomicU64::new(u64::MAX);

/// What a worker is to load. With no `work`, it is the file on its command line.
#[derive(Serialize, Deserialize)]
struct Opening {
    work: Option<Work>,
    sitting: Sitting,
    given: Vec<File>,
    /// The bytes of the given files and then of the student's follow the line.
    lengths: Vec<u64>,
}

pub fn write_line(output: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    output.write_all((serde_json::to_string(value)? + "\n").as_bytes())
}

pub fn write_opening(
    output: &mut impl Write,
    work: Option<&Work>,
    sitting: &Sitting,
    given: &[File],
) -> io::Result<()> {
    let given =
        Vec::from_iter(given.iter().filter(|file| sitting.given.contains(&file.name)).cloned());
    let files = || given.iter().chain(work.into_iter().flat_map(|work| &work.files));
    let lengths = files().map(|file| file.bytes.len() as u64).collect();
    write_line(
        output,
        &Opening { work: work.cloned(), sitting: sitting.clone(), given: given.clone(), lengths },
    )?;
    files().try_for_each(|file| output.write_all(&file.bytes))
}

fn read_opening(input: &mut impl BufRead) -> io::Result<Opening> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    let mut opening: Opening = serde_json::from_str(&line)?;
    let files =
        opening.given.iter_mut().chain(opening.work.iter_mut().flat_map(|it| &mut it.files));
    for (file, &length) in files.zip(&opening.lengths) {
        input.take(length).read_to_end(&mut file.bytes)?;
    }
    Ok(opening)
}

fn reply(value: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "\n{TAG}{}", serde_json::to_string(value)?)
}

fn allow(time: Duration) {
    let seconds = clock::processor_seconds() + (time + GRACE).as_secs_f64();
    DEADLINE.store((seconds * 1e3) as u64, Ordering::Relaxed);
}

fn watch_deadline() {
    while (clock::processor_seconds() * 1e3) as u64 <= DEADLINE.load(Ordering::Relaxed) {
        std::thread::sleep(Duration::from_millis(200));
    }
    std::process::exit(OVERRAN);
}

/// Loads the file on the command line, among the real files of its folder.
fn open_in_place(options: &Options) -> io::Result<(Marker, Loaded)> {
    let (program, has_sandbox) = (options.programs.first(), options.rules.has_sandbox);
    let mut session = match has_sandbox {
        true => Session::with_host(Sandbox::around(NativeHost::new(), &options.programs)),
        false => Session::new(),
    };
    if let Some(folder) = program.and_then(|file| file.parent()).filter(|_| has_sandbox) {
        session.enter(folder)?;
    }
    let mut marker = Marker::new(session, options.rules.clone());
    let loaded = program.map(|program| marker.load(program)).unwrap_or_default();
    Ok((marker, loaded))
}

/// Gives verdicts until the input ends.
pub fn serve(options: &Options) -> io::Result<()> {
    // The engine's own bound on clauses and atoms is far looser.
    allocator::cap(options.rules.memory.saturating_mul(4).saturating_add(256 << 20));
    let (mut input, rules) = (io::stdin().lock(), &options.rules);
    let Opening { work, sitting, given, .. } = read_opening(&mut input)?;
    allow(rules.time * LOADS);
    std::thread::Builder::new().spawn(watch_deadline)?;
    let (mut marker, loaded) = match &work {
        Some(work) => Marker::open(
            clock::of_work(),
            rules.clone().counting_inferences(),
            work,
            &sitting,
            &given,
        ),
        None => open_in_place(options)?,
    };
    reply(&loaded)?;
    for line in input.lines() {
        let line = line?;
        if let Ok(request) = serde_json::from_str(&line) {
            allow(2 * fix::LONGEST_SEARCH);
            reply(&fix::hints(options, work.as_ref(), &sitting, &given, &request))?;
        } else {
            allow(rules.time);
            reply(&marker.ask(&serde_json::from_str(&line)?))?;
        }
    }
    Ok(())
}
