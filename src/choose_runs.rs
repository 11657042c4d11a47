//! Chooses the runs of steps that share a handler, and writes `engine/steps/runs.rs`:
//!
//! ```text
//! cargo test --lib -- --ignored choose_runs
//! ```
//!
//! It samples the benchmarks, other than the held-out ones, and the transcripts. Then it adds, again
//! and again, the run that saves the most jumps between handlers.
#![allow(clippy::disallowed_methods)]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::sampling::{self, Kind, Sample};
use crate::host::MemoryHost;
use crate::session::Session;

const RUNS: usize = 360;
const INFERENCES: u64 = 1_500_000;
/// A program with fewer samples than this counts for less.
const FULL_WEIGHT: usize = 40_000;

fn files_in(folder: &str, ending: &str) -> BTreeSet<PathBuf> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == ending)).collect()
}

fn samples_of(program: &Path, queries: &str) -> Vec<Sample> {
    let host = MemoryHost::new();
    let text = std::fs::read_to_string(program).unwrap_or_default();
    sampling::during(|| {
        let mut session = Session::with_host(host);
        session.limit_inferences(Some(INFERENCES));
        session.consult_text("program", &text).unwrap();
        for query in queries.lines().filter_map(|line| line.strip_prefix("?- ")) {
            session.query(query).for_each(drop);
        }
    })
}

/// For each run that is not chosen yet, the jumps that it would save.
fn savings<'a>(samples: &'a [Sample], chosen: &FxHashSet<Vec<Kind>>) -> FxHashMap<&'a [Kind], i64> {
    // Where a handler for so many steps would leave off.
    let end = |at: usize, length: usize| {
        at + 1 + samples[at + 1..].iter().take(length - 1).take_while(|it| it.follows).count()
    };
    let joined = |at: usize| {
        let steps = &samples[at].steps;
        (2..=steps.len()).rfind(|&length| chosen.contains(&steps[..length])).unwrap_or(1)
    };
    let (mut starts, mut at) = (Vec::new(), 0);
    while at < samples.len() {
        starts.push((at, joined(at)));
        at = end(at, starts[starts.len() - 1].1);
    }
    let mut savings = FxHashMap::default();
    for (index, &(at, length)) in starts.iter().enumerate() {
        for longer in length + 1..=samples[at].steps.len() {
            // It saves one jump for each handler that it takes in whole.
            let ends = starts.iter().skip(index + 2).map(|&(start, _)| start);
            let saved = ends.take_while(|&start| start <= end(at, longer)).count();
            *savings.entry(&samples[at].steps[..longer]).or_default() += saved as i64;
        }
    }
    savings
}

#[test]
#[ignore = "rewrites the engine's source"]
fn choose_runs() {
    let benchmarks =
        ["benches/search", "benches/symbolic"].into_iter().flat_map(|it| files_in(it, "pl"));
    let mut programs: Vec<_> = benchmarks.map(|path| samples_of(&path, "?- main.")).collect();
    programs.push(samples_of(Path::new("benches/send_more.pl"), "?- main."));
    for folder in ["programs", "puzzles", "library", "core"] {
        for path in files_in(&format!("tests/golden/{folder}"), "txt") {
            let queries = std::fs::read_to_string(&path).unwrap();
            programs.push(samples_of(&path.with_extension("pl"), &queries));
        }
    }
    let mut chosen = FxHashSet::default();
    while chosen.len() < RUNS {
        let mut scores = FxHashMap::<&[Kind], f64>::default();
        for samples in &programs {
            for (run, saved) in savings(samples, &chosen) {
                // The power favours a run that helps many programs over one that helps a single one.
                let share = saved as f64 / samples.len().max(FULL_WEIGHT) as f64;
                *scores.entry(run).or_default() += share.powf(0.8);
            }
        }
        let mut scores = Vec::from_iter(scores);
        scores.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        // Runs with no step in common hardly change each other's scores, so one round takes several.
        let mut used = FxHashSet::default();
        for (run, _) in &scores[..(8 + chosen.len() / 8).min(scores.len())] {
            if chosen.len() < RUNS && run.iter().all(|kind| !used.contains(kind)) {
                used.extend(run.iter().copied());
                chosen.insert(run.to_vec());
            }
        }
    }
    let words = |run: &Vec<Kind>| Vec::from_iter(run.iter().map(|kind| format!("{kind:?}")));
    let runs: BTreeSet<String> = chosen.iter().map(|run| words(run).join(" ")).collect();
    let mut text = "// Written by src/choose_runs.rs.\nruns! {\n   ".to_owned();
    for run in runs {
        let is_full = text.lines().last().unwrap().len() + run.len() > 98;
        text += &format!("{} {run},", if is_full { "\n   " } else { "" });
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine/steps/runs.rs");
    std::fs::write(path, text + "\n}\n").unwrap();
}
