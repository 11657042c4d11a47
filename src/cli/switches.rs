//! The on-or-off options of `swipl`, which autograders pass in any of its spellings: `--tty`,
//! `--tty=false`, `--no-tty` or `--notty`, with `-` or `_` between words.

use super::terminal::Manners;

const NAMES: [&str; 8] =
    ["quiet", "tty", "signals", "packs", "threads", "debug", "debug-on-interrupt", "pce"];

#[derive(Default)]
pub struct Switches {
    pub is_quiet: bool,
    pub manners: Manners,
    /// Those that turn on what Hornbook does not have.
    pub idle: Vec<String>,
}

impl Switches {
    /// Tells whether the word is one of them.
    pub fn take(&mut self, word: &str) -> Result<bool, String> {
        let Some(option) = word.strip_prefix("--").map(|it| it.replace('_', "-")) else {
            return Ok(false);
        };
        let negated = option.strip_prefix("no").map(|name| (name.trim_start_matches('-'), "false"));
        let (name, value) = option.split_once('=').or(negated).unwrap_or((&option, "true"));
        if !NAMES.contains(&name) {
            return Ok(false);
        }
        let is_on = match value {
            "true" | "yes" | "y" | "on" => true,
            "false" | "no" | "n" | "off" => false,
            _ => return Err(format!("--{name} takes true or false; see hornbook --help")),
        };
        match name {
            "quiet" => self.is_quiet = is_on,
            "tty" => self.manners.is_plain = !is_on,
            "signals" => self.manners.leaves_signals = !is_on,
            _ => self.idle.extend(is_on.then(|| word.to_owned())),
        }
        Ok(true)
    }
}
