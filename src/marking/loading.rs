//! Loads a student's work after the teacher's files, and puts into words what is amiss with it.

use std::path::Path;

use indexmap::IndexMap;

use super::handout::Sitting;
use super::marker::{Loaded, Marker, is_missing_file, written};
use super::rules::Rules;
use super::work::{Desk, File, Work};
use crate::host::Clock;
use crate::host::file_names::name_of;
use crate::session::{Fence, Indicator};

/// What messages call a `.plt` file's helpers.
const HELPERS: &str = "the tests";

/// The most predicates that one note names.
const MOST_NAMED: usize = 5;

/// A program's own rules of expansion must not rewrite the teacher's helpers.
const WITHOUT_EXPANSION: &str = "system:(abolish(user:term_expansion/2), \
    abolish(user:goal_expansion/2), retractall(term_expansion(_, _)), retractall(goal_expansion(_, _)))";

fn missing_note(missing: &Indicator, others: &[Indicator]) -> String {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let distance = |(name, arity): &&Indicator| {
        let (wanted, name) = (plain(&missing.0), plain(name));
        let likeness = strsim::normalized_damerau_levenshtein(&wanted, &name);
        (!name.contains(&wanted), ((1.0 - likeness) * 100.0) as u32, arity.abs_diff(missing.1))
    };
    let nearest = others.iter().min_by_key(distance);
    let hint = nearest.map(|it| format!(" (the nearest name is {})", written(it)));
    format!("{} is not defined{}", written(missing), hint.unwrap_or_default())
}

impl Marker {
    /// Loads a student's work into a session that can reach nothing else but the sitting's files,
    /// which are found among `given`. Time is told by `clock`.
    pub fn open(
        clock: Clock,
        rules: Rules,
        work: &Work,
        sitting: &Sitting,
        given: &[File],
    ) -> (Marker, Loaded) {
        let named = |name: &String| given.iter().find(|file| file.name == *name);
        let desk = Desk::new(clock, work, &Vec::from_iter(sitting.given.iter().filter_map(named)));
        let programs = desk.entry_points(&rules);
        let mut marker = Marker::new(desk.session(rules.has_sandbox), rules);
        let (mut fence, mut problem) = (Fence::new(&mut marker.session), None);
        for file in &desk.given {
            if !marker.session.loaded_files().contains(file) {
                problem = problem.or(marker.load(file).problem);
            }
        }
        fence.adopt(&mut marker.session, &desk.given);
        let mut lacks_file = false;
        for program in &programs {
            let loaded = marker.load(program);
            (problem, lacks_file) = (problem.or(loaded.problem), lacks_file || loaded.lacks_file);
        }
        if let Some(helpers) = &sitting.helpers {
            problem = problem.or(marker.load_helpers(&mut fence, helpers));
        }
        let short = |path: &Path| name_of(path.strip_prefix(&desk.folder).unwrap_or(path));
        let files = programs.iter().map(|path| short(path)).collect();
        let notes = marker
            .notes(&fence, sitting, |name| short(name.trim_start_matches("text://").as_ref()));
        marker.fence = Some(fence);
        (marker, Loaded { problem, lacks_file, files, notes })
    }

    fn load_helpers(&mut self, fence: &mut Fence, helpers: &str) -> Option<String> {
        fence.settle(&mut self.session);
        let _ = self.session.query(WITHOUT_EXPANSION).succeeds();
        let outcome = self.session.consult_text(HELPERS, helpers);
        fence.adopt(&mut self.session, &[format!("text://{HELPERS}")]);
        // The tests may load the program by a name that this student did not give it.
        self.screen.page.borrow_mut().first_error.take_if(|error| is_missing_file(error));
        self.after_loading(outcome.err())
    }

    fn notes(
        &mut self,
        fence: &Fence,
        sitting: &Sitting,
        short: impl Fn(&str) -> String,
    ) -> Vec<String> {
        let mut others = fence.students_predicates(&mut self.session);
        others.retain(|it| !sitting.defines.contains(it) && !it.0.starts_with('$'));
        let missing = fence.missing(&mut self.session, &sitting.defines);
        let mut clashes = IndexMap::<_, Vec<String>>::new();
        for clash in fence.clashes(&mut self.session) {
            let files = (short(&clash.winner), short(&clash.loser));
            clashes.entry(files).or_default().push(written(&clash.predicate));
        }
        let clash_note = |((winner, loser), names): ((String, String), Vec<String>)| {
            let more = if names.len() > MOST_NAMED { " and more" } else { "" };
            let names = names[..names.len().min(MOST_NAMED)].join(", ");
            format!("{winner} won over {loser} for {names}{more}")
        };
        missing
            .iter()
            .map(|it| missing_note(it, &others))
            .chain(clashes.into_iter().map(clash_note))
            .collect()
    }
}
