//! Marks the program against a handout, as `--check` does.

use std::path::PathBuf;

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::from_json;
use super::program::Program;
use crate::host::Sandbox;
use crate::marking::handout::{self, Case};
use crate::marking::{Marker, Rules};
use crate::session::Session;
use crate::source::composed;

fn cases_of(handout: &str) -> Result<Vec<Case>, String> {
    match handout::read(&composed(handout), true) {
        Ok(cases) if cases.is_empty() => Err("it has no line that starts with `?- `".to_owned()),
        read => read.map_err(|problem| format!("at line {problem}")),
    }
}

/// The queries of a handout. The error says why it is none.
#[wasm_bindgen(js_name = handoutQueries)]
pub fn handout_queries(handout: &str) -> Result<String, String> {
    let one = |case: Case| json!({ "query": case.query, "expected": case.expected.trim() });
    Ok(Value::from_iter(cases_of(handout)?.into_iter().map(one)).to_string())
}

#[wasm_bindgen]
pub struct Checker {
    marker: Marker,
    main: PathBuf,
    cases: Vec<Case>,
}

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(constructor)]
    pub fn new(program: &str, handout: &str) -> Result<Checker, String> {
        let program: Program = from_json(program)?;
        let main = PathBuf::from("/").join(program.main());
        let host = Sandbox::around(program.host(), std::slice::from_ref(&main));
        let mut session = Session::with_host(host);
        main.parent()
            .map(|folder| session.enter(folder))
            .transpose()
            .map_err(|it| it.to_string())?;
        Ok(Checker {
            marker: Marker::new(session, Rules::default()),
            main,
            cases: cases_of(handout)?,
        })
    }

    /// Gives the first thing that goes wrong.
    pub fn load(&mut self) -> Option<String> {
        self.marker.load(&self.main).problem
    }

    pub fn verdict(&mut self, index: usize) -> String {
        let verdict = self.marker.ask(&self.cases[index]);
        json!({ "passed": verdict.passed, "shown": verdict.shown, "problem": verdict.problem })
            .to_string()
    }
}
