//! Marks the program against a handout, as `--check` does.

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::from_json;
use super::program::{Program, clock};
use crate::marking::{File, Form, Handout, Loaded, Marker, Marks, Rules, Sitting, Verdict, Work};

fn read(text: &str) -> Result<Handout, String> {
    match Handout::read(text, Form::of(text)) {
        Ok(handout) if handout.cases.is_empty() => {
            Err("it has no line that starts with `?- `".to_owned())
        }
        read => read.map_err(|problem| format!("at line {problem}")),
    }
}

/// The queries of a handout. The text of a hidden one is left out. The error says why it is no
/// handout.
#[wasm_bindgen(js_name = handoutQueries)]
pub fn handout_queries(handout: &str) -> Result<String, String> {
    let handout = read(handout)?;
    let queries = handout.questions.iter().flat_map(|question| {
        handout.cases[question.cases.clone()].iter().map(move |case| {
            let shown = |text: &str| {
                if question.is_hidden { String::new() } else { text.trim().to_owned() }
            };
            json!({
                "query": shown(&case.query),
                "expected": shown(&case.expected),
                "hidden": question.is_hidden,
            })
        })
    });
    Ok(Value::from_iter(queries).to_string())
}

/// The names of the files that a handout gives, and what to tell its writer.
#[wasm_bindgen(js_name = handoutFacts)]
pub fn handout_facts(handout: &str) -> Result<String, String> {
    let handout = read(handout)?;
    let remarks = handout.remarks.iter().map(|it| format!("At line {}: {}", it.line, it.text));
    let remarks = Value::from_iter(remarks);
    Ok(json!({ "given": handout.given(), "remarks": remarks, "hasPoints": handout.is_version_2 })
        .to_string())
}

/// The text of a handout without its hidden questions, and the names of the files that it needs.
#[wasm_bindgen(js_name = studentCopy)]
pub fn student_copy(handout: &str) -> Result<String, String> {
    let handout = read(handout)?;
    let at_line = |problem| format!("at line {problem}");
    let text = handout.student_copy().map_err(at_line)?;
    let given = Handout::read(&text, handout.form).map_err(at_line)?.given();
    Ok(json!({ "text": text, "given": given }).to_string())
}

/// The points that a verdict on each query comes to. A forbidden call may fail a query that had
/// passed, so the verdicts are given back.
#[wasm_bindgen(js_name = handoutMarks)]
pub fn handout_marks(handout: &str, verdicts: &str) -> Result<String, String> {
    let (handout, mut verdicts) = (read(handout)?, from_json::<Vec<Verdict>>(verdicts)?);
    verdicts.resize(handout.cases.len(), Verdict::default());
    let marks = Marks::of(&handout, verdicts);
    let questions = (handout.questions.iter().zip(&marks.scores))
        .map(|(it, score)| json!({ "name": it.name, "score": score, "points": it.points }));
    let (questions, out_of) = (Value::from_iter(questions), handout.out_of());
    Ok(json!({ "score": marks.score(), "outOf": out_of, "questions": questions, "verdicts": marks.verdicts }).to_string())
}

/// A sitting's session, and how many of its cases are behind it.
struct Seat {
    marker: Marker,
    done: usize,
}

#[wasm_bindgen]
pub struct Checker {
    handout: Handout,
    work: Work,
    given: Vec<File>,
    sittings: Vec<(Sitting, Option<Seat>)>,
    /// The cases that have ended well here, and so may be repeated in another sitting.
    repeatable: Vec<usize>,
}

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(constructor)]
    pub fn new(program: &str, handout: &str) -> Result<Checker, String> {
        let (program, text): (Program, _) = (from_json(program)?, handout);
        let handout = read(text)?;
        let others = || program.files.iter().filter(|file| file.text != text);
        let find = |name: String| {
            let last = |name: &str| name.rsplit('/').next().map(str::to_lowercase);
            let found = others().find(|file| file.name == name);
            let found = found.or_else(|| others().find(|file| last(&file.name) == last(&name)));
            let found =
                found.ok_or_else(|| format!("the handout needs the file {name}; open it too"))?;
            Ok(File { name, bytes: found.text.clone().into() })
        };
        let given = handout.given().into_iter().map(find).collect::<Result<_, String>>()?;
        let files =
            others().map(|it| File { name: it.name.clone(), bytes: it.text.clone().into() });
        let work = Work { files: files.collect(), programs: vec![program.main().to_owned()] };
        let sittings = handout.sittings().into_iter().map(|sitting| (sitting, None)).collect();
        Ok(Checker { handout, work, given, sittings, repeatable: Vec::new() })
    }

    fn open(&self, sitting: &Sitting) -> (Seat, Loaded) {
        let rules = Rules::default();
        let rules = if self.handout.is_strict() { rules.counting_inferences() } else { rules };
        let (marker, loaded) = Marker::open(clock(), rules, &self.work, sitting, &self.given);
        (Seat { marker, done: 0 }, loaded)
    }

    /// Gives the first thing that goes wrong, and any predicates that are missing or replaced.
    pub fn load(&mut self) -> Option<String> {
        let (seat, Loaded { problem, notes, .. }) = self.open(&self.sittings[0].0);
        self.sittings[0].1 = Some(seat);
        problem.into_iter().chain(notes).reduce(|all, note| all + "; " + &note)
    }

    /// The queries must be asked in order.
    pub fn verdict(&mut self, index: usize) -> Result<String, String> {
        let mut places = self.sittings.iter().enumerate().filter_map(|(at, (sitting, _))| {
            Some((at, sitting.cases.iter().position(|&case| case == index)?))
        });
        let (at, place) = places.next().ok_or("the handout has no such query")?;
        let mut seat =
            self.sittings[at].1.take().unwrap_or_else(|| self.open(&self.sittings[at].0).0);
        let sitting = &self.sittings[at].0;
        let passed_over = sitting.cases.get(seat.done..place).unwrap_or_default();
        for &earlier in passed_over.iter().filter(|case| self.repeatable.contains(case)) {
            seat.marker.ask(&self.handout.cases[earlier]);
        }
        let mut verdict = seat.marker.ask(&self.handout.cases[index]);
        self.repeatable.extend(verdict.problem.is_none().then_some(index));
        if sitting.is_secret {
            let Verdict { passed, fails_question, .. } = verdict;
            verdict = Verdict { passed, fails_question, ..Verdict::default() };
        }
        self.sittings[at].1 = Some(Seat { done: place + 1, ..seat });
        Ok(json!(verdict).to_string())
    }
}
