//! Tries edits, likeliest first, until the examples pass or the budget is spent.
//!
//! It first mends what does not load. Then it tries single edits, then more patiently those that
//! ran into a limit, and last a second edit after each that brought the examples closer. One
//! [step](Search::step) tries one program, so that the caller can pause or stop in between.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::coverage::{Coverage, with_probes};
use super::edit::{self, Edit, Reach, spliced};
use super::lab::{Lab, Mark};
use super::outline::Outline;
use super::tokens;
use crate::advice::Fault;
use crate::source::Span;
use crate::syntax::{Highlight, highlight};

/// The most work for one search.
pub const BUDGET: u64 = 200_000_000;

/// An example that needs more inferences than this counts as endless.
const MOST_INFERENCES: u64 = 10_000_000;

/// An edited program may always have this many for each example.
const FEW_INFERENCES: u64 = 5_000;

/// How many times more a program gets when it is tried again.
const PATIENCE: u64 = 50;

const MOST_RIVALS: usize = 2;
const MOST_MENDS: usize = 5;
const MOST_EDITS: usize = 50_000;

/// What an edit costs more in a clause that is not suspect at all.
const COST_OF_DOUBT: f32 = 6.0;

/// What a repair gains for each clause that it leaves useful.
const WORTH_OF_CLAUSE: f32 = 1.5;

/// What it loses for each that never gives an answer: an edit can pass by putting a clause out of use.
const COST_OF_IDLE_CLAUSE: f32 = 3.0;

/// After the first repair, others that cost up to this much more are still tried.
const MARGIN: f32 = 2.0;

/// Two edits that cost more together would too often pass by chance.
const DEAREST_PAIR: f32 = 14.0;

/// One edit of a repair, as a fault in the program that was given.
#[derive(Clone)]
pub struct Step {
    pub fault: Fault,
    pub at: Span,
    /// Whether each example has to do with it.
    pub touches: Vec<bool>,
}

pub enum Conclusion {
    /// It passes as it is.
    Sound,
    Repaired {
        text: String,
        steps: Vec<Step>,
        /// The faults in other clauses whose repair passes too, and is nearly as likely.
        rivals: Vec<Step>,
    },
    /// `faults` each mend all the examples that have to do with them, but those are not all.
    Unrepaired { faults: Vec<Step>, suspects: Vec<Step> },
}

/// The program after some edits.
#[derive(Default)]
struct Version {
    outline: Outline,
    edits: Vec<(Edit, Step)>,
    errors: usize,
    marks: Vec<Mark>,
    coverage: Coverage,
}

impl Version {
    fn step(&self, fault: &Fault, at: Span, reach: Reach) -> Step {
        let back =
            |offset| self.edits.iter().rev().fold(offset, |at, (edit, _)| edit.origin_of(at));
        let touches = (0..self.marks.len()).map(|it| self.coverage.touches(reach, it)).collect();
        Step {
            fault: fault.clone(),
            at: Span { start: back(at.start), end: back(at.end) },
            touches,
        }
    }

    fn edits_with(&self, edit: &Edit) -> Vec<(Edit, Step)> {
        let own = (edit.clone(), self.step(&edit.fault, edit.at, edit.reach));
        self.edits.iter().cloned().chain([own]).collect()
    }

    fn passes(&self) -> bool {
        self.marks.iter().all(|mark| mark.passed)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Start,
    Mending,
    Singles,
    SlowSingles,
    Pairs,
}

/// How an edited program compares with the one before.
#[derive(Default)]
struct Trial {
    /// Whether every example that the edit touches passes.
    is_clean: bool,
    gain: f32,
    was_cut_off: bool,
}

pub struct Search {
    text: String,
    asked: Vec<String>,
    stage: Stage,
    /// The program once it loads, and the same after the first edit of a pair.
    base: Version,
    half: Option<Version>,
    /// The next edit to try is the last.
    queue: Vec<Edit>,
    /// The work at which the queue is given up.
    until: u64,
    /// The same for the whole search.
    end: u64,
    tried: FxHashSet<u64>,
    /// The most inferences for each example.
    limits: Vec<u64>,
    has_effects: bool,
    /// The edit that leaves the fewest errors, and then the best marks.
    best_mend: Option<((usize, f32), Edit)>,
    slow: Vec<Edit>,
    /// Edits that may be the first of a pair, each with its promise.
    firsts: Vec<(f32, Edit)>,
    partial: Vec<Step>,
    /// The best repair so far, with its cost when its useful clauses are counted in.
    found: Option<(f32, String, Vec<Step>)>,
    /// Each single edit that passes, with that cost and its clause.
    passing: Vec<(f32, usize, Step)>,
    /// No dearer edit is tried.
    ceiling: f32,
}

impl Search {
    /// `queries` are the texts of the examples, which may show how a name should be spelt.
    pub fn new(text: &str, queries: &[String]) -> Search {
        let names = |query: &String| -> Vec<String> {
            let all =
                highlight(query).filter(|it| matches!(it.0, Highlight::Atom | Highlight::Functor));
            all.map(|(_, span)| query[span.range()].to_owned()).collect()
        };
        let asked = indexmap::IndexSet::<String>::from_iter(queries.iter().flat_map(names));
        Search {
            text: text.into(),
            asked: asked.into_iter().take(200).collect(),
            stage: Stage::Start,
            base: Version::default(),
            half: None,
            queue: Vec::new(),
            until: 0,
            end: BUDGET,
            tried: FxHashSet::default(),
            limits: Vec::new(),
            has_effects: false,
            best_mend: None,
            slow: Vec::new(),
            firsts: Vec::new(),
            partial: Vec::new(),
            found: None,
            passing: Vec::new(),
            ceiling: f32::INFINITY,
        }
    }

    /// Does a little, and tells whether there is more to do.
    pub fn step(&mut self, lab: &mut dyn Lab) -> bool {
        let spent = self.first_cost();
        match self.queue.pop_if(|edit| {
            lab.work() < self.until.min(self.end) && spent + edit.cost <= self.ceiling
        }) {
            Some(edit) if self.stage == Stage::Mending => self.try_mend(lab, edit),
            Some(edit) => self.try_edit(lab, edit),
            None => return self.next_stage(lab),
        }
        true
    }

    fn first_cost(&self) -> f32 {
        self.half.as_ref().and_then(|half| half.edits.last()).map_or(0.0, |(edit, _)| edit.cost)
    }

    fn next_stage(&mut self, lab: &mut dyn Lab) -> bool {
        let left = self.end.saturating_sub(lab.work());
        match self.stage {
            Stage::Start => return self.begin(lab, self.text.clone(), Vec::new()),
            Stage::Mending => match self.best_mend.take() {
                Some((_, edit)) => {
                    return self.begin(
                        lab,
                        edit.applied(&self.base.outline.text),
                        self.base.edits_with(&edit),
                    );
                }
                None => return self.begin_singles(lab),
            },
            Stage::Singles | Stage::SlowSingles if self.found.is_some() => return false,
            Stage::Singles => {
                self.queue = self.slow.drain(..).rev().collect();
                (self.stage, self.until) = (Stage::SlowSingles, lab.work() + left / 12);
            }
            Stage::SlowSingles => {
                self.firsts.sort_by(|one, other| one.0.total_cmp(&other.0));
                (self.stage, self.ceiling) = (Stage::Pairs, DEAREST_PAIR);
                self.queue.clear();
            }
            Stage::Pairs => {
                let Some((_, first)) = self.firsts.pop().filter(|_| left > 0) else { return false };
                let (outline, messages) = lab.review(&first.applied(&self.base.outline.text));
                lab.load(&outline.text);
                let marks = self.ask_all(lab, 1);
                let coverage = self.cover(lab, &outline, &marks);
                let edits = self.base.edits_with(&first);
                let half = Version { outline, edits, errors: self.base.errors, marks, coverage };
                self.queue = self.edits_of(&half, tokens::offered(&messages));
                (self.half, self.until) = (Some(half), lab.work() + left / 3);
            }
        }
        true
    }

    /// Takes a text as the base, and finds how it does.
    fn begin(&mut self, lab: &mut dyn Lab, text: String, edits: Vec<(Edit, Step)>) -> bool {
        let ((outline, messages), errors) = (lab.review(&text), lab.load(&text));
        let (mut marks, mut most) = (Vec::new(), MOST_INFERENCES);
        for example in 0..lab.count() {
            let mark = lab.ask(example, most);
            // After one that never ends, the others are taken for endless sooner.
            most = if mark.has_ended { most } else { (most / 20).max(PATIENCE * FEW_INFERENCES) };
            marks.push(mark);
        }
        let used = |mark: &Mark| if mark.has_ended { mark.inferences } else { 0 };
        let usual = (3 * marks.iter().map(used).max().unwrap_or(0)).clamp(FEW_INFERENCES, 200_000);
        self.limits = marks.iter().map(|mark| usual.max(4 * used(mark))).collect();
        self.has_effects |= marks.iter().any(|mark| mark.has_effect);
        self.queue = [tokens::offered(&messages), tokens::at_line_ends(&outline)].concat();
        let may_mend = errors > 0 && edits.len() < MOST_MENDS;
        self.base = Version { outline, edits, errors, marks, coverage: Coverage::default() };
        if !may_mend {
            return self.begin_singles(lab);
        }
        self.queue.extend(tokens::near_error(&self.base.outline, &messages));
        self.queue.sort_by(|one, other| other.cost.total_cmp(&one.cost));
        (self.stage, self.until) =
            (Stage::Mending, lab.work() + self.end.saturating_sub(lab.work()) / 3);
        true
    }

    fn begin_singles(&mut self, lab: &mut dyn Lab) -> bool {
        if self.base.passes() {
            let steps = Vec::from_iter(self.base.edits.iter().map(|(_, step)| step.clone()));
            self.found = Some((0.0, self.base.outline.text.clone(), steps));
            return false;
        }
        self.base.coverage = self.cover(lab, &self.base.outline, &self.base.marks);
        let (outline, messages) = lab.review(&self.base.outline.text);
        let others = [tokens::offered(&messages), tokens::at_line_ends(&outline)].concat();
        self.queue = self.edits_of(&self.base, others);
        let left = self.end.saturating_sub(lab.work());
        (self.stage, self.until) = (Stage::Singles, lab.work() + left / 3 * 2);
        true
    }

    fn ask_all(&self, lab: &mut dyn Lab, patience: u64) -> Vec<Mark> {
        let limit = |own: u64| (own * patience).min(MOST_INFERENCES);
        self.limits.iter().enumerate().map(|(example, &own)| lab.ask(example, limit(own))).collect()
    }

    fn cover(&self, lab: &mut dyn Lab, outline: &Outline, marks: &[Mark]) -> Coverage {
        lab.load(&with_probes(outline));
        Coverage::new(outline, &self.ask_all(lab, 4), marks)
    }

    /// The edits that could mend a version, with the likeliest last.
    fn edits_of(&self, version: &Version, mut edits: Vec<Edit>) -> Vec<Edit> {
        let Version { outline, coverage, .. } = version;
        let suspicion = |clause: usize| coverage.suspicion(Reach::Head(clause));
        let mut clauses = Vec::from_iter(0..outline.clauses.len());
        clauses.sort_by(|&one, &other| suspicion(other).total_cmp(&suspicion(one)));
        let most = clauses.first().map_or(1.0, |&first| suspicion(first)).max(0.8);
        for clause in clauses {
            if edits.len() < MOST_EDITS {
                edits.extend(edit::of_clause(
                    outline,
                    clause,
                    &self.asked,
                    suspicion(clause) > 0.0,
                ));
            }
        }
        edits.retain_mut(|edit| {
            let suspicion = coverage.suspicion(edit.reach);
            edit.cost += COST_OF_DOUBT * (1.0 - suspicion / most);
            suspicion > 0.0
        });
        // An edit that a single failing example never meets cannot be the whole repair.
        let failing =
            Vec::from_iter((0..version.marks.len()).filter(|&it| !version.marks[it].passed));
        if self.stage == Stage::Pairs && !self.has_effects {
            edits.retain(|edit| failing.iter().all(|&it| coverage.touches(edit.reach, it)));
        }
        edits.sort_by(|one, other| one.cost.total_cmp(&other.cost));
        edits.reverse();
        edits
    }

    fn try_mend(&mut self, lab: &mut dyn Lab, edit: Edit) {
        let errors = lab.load(&edit.applied(&self.base.outline.text));
        if errors >= self.base.errors {
            return;
        }
        let marks = self.ask_all(lab, 4);
        let rank = (errors, -marks.iter().map(Mark::score).sum::<f32>());
        if self.best_mend.as_ref().is_none_or(|(best, _)| rank < *best) {
            // The messages' own fixes come first. After one of those, a guess must not undo it.
            let is_sure = matches!(edit.fault, Fault::Reported(_)) && errors > 0;
            if is_sure || marks.iter().all(|mark| mark.passed) {
                self.queue.clear();
            }
            self.best_mend = Some((rank, edit));
        }
    }

    /// Loads an edited version, and tells whether that brought no new errors.
    fn load_edited(&self, lab: &mut dyn Lab, version: &Version, edit: &Edit, text: &str) -> bool {
        let (outline, old) = (&version.outline, &version.outline.text);
        let piece = match edit.reach {
            Reach::Body(clause) | Reach::Head(clause)
                if !self.has_effects && edit.fault != Fault::Circle =>
            {
                outline.separable(outline.clauses[clause].predicate)
            }
            _ => None,
        };
        let errors = match piece.filter(|&piece| edit.is_within(piece)) {
            Some(piece) => {
                let rest = [&old[..piece.start as usize], &old[piece.end as usize..]].concat();
                lab.load_in_pieces(
                    rest,
                    &(outline.flags_before(piece.start) + &spliced(old, piece, &edit.splices)),
                )
            }
            None => lab.load(text),
        };
        errors <= version.errors
    }

    /// Runs the examples that an edit touches, the failing ones first, for as long as there is hope.
    fn compare(&self, lab: &mut dyn Lab, version: &Version, edit: &Edit) -> Trial {
        let mut examples = Vec::from_iter(0..version.marks.len());
        if !self.has_effects {
            examples.retain(|&it| version.coverage.touches(edit.reach, it));
            examples.sort_by_key(|&it| (version.marks[it].passed, self.limits[it]));
        }
        let patience = if self.stage == Stage::SlowSingles { PATIENCE } else { 1 };
        let mut trial = Trial { is_clean: true, ..Trial::default() };
        for (count, example) in examples.into_iter().enumerate() {
            let before = &version.marks[example];
            let is_hopeless =
                trial.gain <= 0.0 && !self.has_effects && (before.passed || count >= 3);
            if !trial.is_clean
                && (is_hopeless || self.stage != Stage::Singles || lab.work() > self.end)
            {
                break;
            }
            let mark = lab.ask(example, (patience * self.limits[example]).min(MOST_INFERENCES));
            trial.was_cut_off |= trial.is_clean && !mark.has_ended;
            trial.is_clean &= mark.passed;
            trial.gain += mark.score() - before.score();
        }
        trial
    }

    fn try_edit(&mut self, lab: &mut dyn Lab, edit: Edit) {
        let version = self.half.as_ref().unwrap_or(&self.base);
        let text = edit.applied(&version.outline.text);
        let is_new =
            self.tried.insert(FxBuildHasher.hash_one(&text)) || self.stage == Stage::SlowSingles;
        if !is_new || text == version.outline.text || !self.load_edited(lab, version, &edit, &text)
        {
            return;
        }
        let trial = self.compare(lab, version, &edit);
        let step = version.step(&edit.fault, edit.at, edit.reach);
        let is_left =
            |(mark, touches): (&Mark, &bool)| !mark.passed && !touches && !self.has_effects;
        if trial.is_clean && !version.marks.iter().zip(&step.touches).any(is_left) {
            return self.confirm(lab, &edit, text);
        }
        if self.stage == Stage::Singles {
            let is_news = |earlier: &Step| {
                earlier.touches.iter().zip(&step.touches).all(|(one, other)| !(*one && *other))
            };
            if trial.is_clean && edit.cost < 8.0 && self.partial.iter().all(is_news) {
                self.partial.push(step);
            }
            self.slow.extend(trial.was_cut_off.then(|| edit.clone()));
            if trial.gain >= 0.0 && edit.cost < DEAREST_PAIR - 3.0 {
                let promise = if trial.gain > 0.0 { 4.0 + 4.0 * trial.gain.min(1.5) } else { 0.0 };
                self.firsts.push((promise - edit.cost, edit));
            }
        }
    }

    /// Runs all the examples on the whole text in new sessions, and keeps the better repair.
    fn confirm(&mut self, lab: &mut dyn Lab, edit: &Edit, text: String) {
        let (outline, _) = lab.review(&text);
        let errors = lab.load(&text);
        let marks = self.ask_all(lab, PATIENCE);
        if errors > self.base.errors || !marks.iter().all(|mark| mark.passed) {
            return;
        }
        let cost = self.first_cost() + edit.cost;
        let mut useful = self.cover(lab, &outline, &marks).useful_clauses();
        if edit.fault == Fault::MissingCut {
            // To keep other clauses from these examples is what a cut is for.
            useful = useful.max(self.base.coverage.useful_clauses()).min(outline.clauses.len());
        }
        let idle = outline.clauses.len() - useful;
        let rank = cost - WORTH_OF_CLAUSE * useful as f32 + COST_OF_IDLE_CLAUSE * idle as f32;
        let is_doubtful =
            idle > self.base.outline.clauses.len() - self.base.coverage.useful_clauses();
        // If putting the clause out of use is enough, dropping it says so plainly.
        if let Reach::Body(clause) | Reach::Head(clause) = edit.reach
            && is_doubtful
        {
            let drops =
                |it: &Edit| it.fault == Fault::ExtraClause && it.reach == Reach::Head(clause);
            let next = self.queue.iter().position(drops);
            next.into_iter().for_each(|at| self.queue[at..].rotate_left(1));
        }
        if self.found.is_none() {
            self.end = self.end.min(lab.work() + BUDGET / 20);
        }
        self.ceiling =
            self.ceiling.min(cost + MARGIN + if is_doubtful { COST_OF_IDLE_CLAUSE } else { 0.0 });
        if self.half.is_none() {
            let clause =
                self.base.outline.clauses.partition_point(|it| it.span.end < edit.at.start);
            self.passing.push((rank, clause, self.base.step(&edit.fault, edit.at, edit.reach)));
        }
        if self.found.as_ref().is_none_or(|(best, ..)| rank < *best) {
            let edits = self.half.as_ref().unwrap_or(&self.base).edits_with(edit);
            self.found = Some((rank, text, edits.into_iter().map(|(_, step)| step).collect()));
        }
    }

    /// What is known so far.
    pub fn conclusion(self) -> Conclusion {
        let base = &self.base;
        match self.found {
            Some((_, _, steps)) if steps.is_empty() => Conclusion::Sound,
            Some((best, text, steps)) => {
                let mut passing = self.passing;
                passing.sort_by(|one, other| one.0.total_cmp(&other.0));
                let mut clauses = FxHashSet::default();
                passing
                    .retain(|(rank, clause, _)| *rank <= best + MARGIN && clauses.insert(*clause));
                let rivals = passing.into_iter().skip(1).take(MOST_RIVALS).map(|it| it.2).collect();
                Conclusion::Repaired { text, steps, rivals }
            }
            None => {
                let has_coverage = !matches!(self.stage, Stage::Start | Stage::Mending);
                let suspicion = |clause: usize| base.coverage.suspicion(Reach::Body(clause));
                let mut clauses =
                    Vec::from_iter((0..base.outline.clauses.len()).filter(|_| has_coverage));
                let is_fact = |clause: usize| base.outline.clauses[clause].body().is_none();
                clauses.sort_by(|&a, &b| {
                    suspicion(b).total_cmp(&suspicion(a)).then(is_fact(a).cmp(&is_fact(b)))
                });
                let most = clauses.first().map_or(0.0, |&first| suspicion(first));
                clauses.retain(|&it| suspicion(it) > 0.0 && suspicion(it) >= 0.8 * most);
                let suspect = |it: usize| {
                    base.step(
                        &Fault::Unknown,
                        base.outline.clauses[it].head().span,
                        Reach::Body(it),
                    )
                };
                let faults =
                    base.edits.iter().map(|(_, step)| step.clone()).chain(self.partial).collect();
                Conclusion::Unrepaired {
                    faults,
                    suspects: clauses.into_iter().map(suspect).collect(),
                }
            }
        }
    }
}
