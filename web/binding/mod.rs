//! What the browser page calls. Values cross as JSON, whose shapes are in `web/src/engine/protocol.ts`.
//!
//! The page has an instance for each job, so that none can hold up another: [`runner`] answers
//! queries, [`analysis`] finds faults while the user types, [`checking`] marks a handout, and
//! [`texts`] serves the page's own thread.

mod analysis;
mod checking;
mod feed;
mod messages;
mod program;
mod runner;
mod texts;

use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(text: &str);
}

/// A panic ends the instance, and would otherwise not say why.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}
