//! What is known of a program while it is typed: its faults, its predicates, and help on them.

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::program::Program;
use super::{from_json, messages};
use crate::diagnostic::{Diagnostic, Severity};
use crate::session::{Help, Session};

/// More than anyone would work through.
const MOST_FINDINGS: usize = 500;

#[wasm_bindgen]
pub struct Analysis {
    session: Session,
    found: Vec<Diagnostic>,
}

#[wasm_bindgen]
impl Analysis {
    #[wasm_bindgen(constructor)]
    pub fn new(program: &str) -> Result<Analysis, String> {
        let program: Program = from_json(program)?;
        let (session, found) = program.linted(program.main());
        Ok(Analysis { session, found })
    }

    pub fn findings(&self) -> String {
        let faults = self.found.iter().filter(|found| found.severity() != Severity::Note);
        Value::from_iter(faults.take(MOST_FINDINGS).map(messages::diagnostic)).to_string()
    }

    pub fn predicates(&mut self) -> String {
        let one = |(name, arity, is_own)| json!({ "name": name, "arity": arity, "isOwn": is_own });
        Value::from_iter(self.session.callable().into_iter().map(one)).to_string()
    }

    /// The program's own predicates of this name, or else the library's.
    pub fn help(&mut self, name: &str) -> String {
        let own = self.session.callable().into_iter().filter(|it| it.0 == name && it.2);
        let own: Vec<String> = own.map(|(name, arity, _)| format!("{name}/{arity}")).collect();
        if !own.is_empty() {
            return json!([{ "signatures": own, "text": "Defined in this program." }]).to_string();
        }
        let one = |Help { signatures, mut text, import, examples }| {
            text.extend(import.map(|name| format!(" It needs :- use_module(library({name})).")));
            json!({ "signatures": signatures, "text": text, "examples": examples })
        };
        Value::from_iter(self.session.help(name).into_iter().map(one)).to_string()
    }
}
