//! Prolog flags: settings that a program can read and change.

use indexmap::IndexMap;

use super::option_lists::{choice_name, expect_bool, expect_choice};
use super::text::expect_count;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next, State};
use crate::load::reports::{Consequence, Reports};
use crate::syntax::{Quotes, read_whole};
use crate::term::{Atom, AtomMarks, Attributes, Cell, Error, Record, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::control(
        Pure,
        "current_prolog_flag(?Flag, ?Value)",
        current_flag,
        "Flag has this Value.",
    ),
    Builtin::det(Database, "set_prolog_flag(+Flag, +Value)", set_flag, "Changes a flag."),
    Builtin::det(
        Database,
        "create_prolog_flag(+Flag, +Value, +Options)",
        set_flag,
        "Makes a flag of the program's own.",
    ),
];

/// A flag that stands for a setting somewhere in the machine.
struct Setting {
    name: &'static str,
    get: fn(&mut Machine) -> Cell,
    set: fn(&mut Machine, Cell) -> Result<()>,
}

/// A setting whose values are the names in `$choices`, and which lives at `$place`.
macro_rules! choice {
    ($name:literal, $choices:expr, |$machine:ident| $place:expr) => {
        Setting {
            name: $name,
            get: |$machine| {
                let name = choice_name(&$choices, $place);
                $machine.heap.atom(name)
            },
            set: |$machine, value| {
                expect_choice(&$machine.heap, value, $name, &$choices).map(|value| $place = value)
            },
        }
    };
}

const QUOTES: [(&str, Quotes); 4] = [
    ("string", Quotes::String),
    ("codes", Quotes::Codes),
    ("chars", Quotes::Chars),
    ("atom", Quotes::Atom),
];

/// How the prompt shows answers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum AnswerStyle {
    #[default]
    Prolog,
    Table,
    Csv,
    Json,
}

impl AnswerStyle {
    pub const NAMES: [(&str, AnswerStyle); 4] = [
        ("prolog", AnswerStyle::Prolog),
        ("table", AnswerStyle::Table),
        ("csv", AnswerStyle::Csv),
        ("json", AnswerStyle::Json),
    ];
}

impl State for AnswerStyle {}

const SETTINGS: &[Setting] = &[
    choice!("answer_style", AnswerStyle::NAMES, |machine| *machine.states.get::<AnswerStyle>()),
    choice!("double_quotes", QUOTES, |machine| machine.syntax.double_quotes),
    choice!("back_quotes", QUOTES, |machine| machine.syntax.back_quotes),
    choice!("unknown", [("error", false), ("fail", true), ("warning", true)], |machine| machine
        .unknown_fails),
    choice!("prefer_rationals", [("false", false), ("true", true)], |machine| machine
        .evaluator
        .prefer_rationals),
    choice!("float_overflow", [("error", false), ("infinity", true)], |machine| machine
        .evaluator
        .overflow_is_infinite),
    choice!("float_zero_div", [("error", false), ("infinity", true)], |machine| machine
        .evaluator
        .zero_division_is_infinite),
    choice!("float_undefined", [("error", false), ("nan", true)], |machine| machine
        .evaluator
        .undefined_is_nan),
    choice!("on_error", Consequence::NAMES, |machine| machine.states.get::<Reports>().on_error),
    choice!("on_warning", Consequence::NAMES, |machine| machine.states.get::<Reports>().on_warning),
    choice!("verbose", [("normal", false), ("silent", true)], |machine| machine.streams.is_quiet),
    Setting {
        name: "occurs_check",
        get: |machine| if machine.database.checks_occurs { Atom::TRUE } else { Atom::FALSE }.into(),
        set: |machine, value| {
            machine.database.checks_occurs = expect_bool(&machine.heap, value)?;
            machine.relink_all();
            Ok(())
        },
    },
    Setting {
        name: "stack_limit",
        get: |machine| Cell::size(machine.memory.limit()),
        set: |machine, value| {
            expect_count(&machine.heap, value).map(|bytes| machine.set_memory_limit(bytes))
        },
    },
];

/// Facts about Hornbook, as text. The version is that of the SWI-Prolog whose answers it gives.
const FIXED: &[(&str, &str)] = &[
    ("bounded", "false"),
    ("max_integer", "9223372036854775807"),
    ("min_integer", "-9223372036854775808"),
    ("max_tagged_integer", "1152921504606846975"),
    ("min_tagged_integer", "-1152921504606846976"),
    ("integer_rounding_function", "toward_zero"),
    ("max_arity", "unbounded"),
    ("max_procedure_arity", "1024"),
    ("max_char_code", "1114111"),
    ("float_max", "1.7976931348623157e308"),
    ("float_min", "2.2250738585072014e-308"),
    ("dialect", "swi"),
    ("version", "90004"),
    ("version_data", "swi(9, 0, 4, [])"),
    ("hornbook_version", concat!("'", env!("CARGO_PKG_VERSION"), "'")),
    ("threads", "false"),
    ("iso", "false"),
    ("character_escapes", "true"),
    (if cfg!(windows) { "windows" } else { "unix" }, "true"),
];

/// Flags that a program may set and read back, but that Hornbook does not consult.
const INITIAL: &[(&str, &str)] = &[
    ("argv", "[]"),
    ("debug", "false"),
    ("char_conversion", "false"),
    ("optimise", "false"),
    ("autoload", "true"),
    ("encoding", "utf8"),
    ("gc", "true"),
    ("last_call_optimisation", "true"),
    ("answer_write_options", "[quoted(true), portray(true), spacing(next_argument)]"),
];

/// The values that have been set of all other flags.
#[derive(Default)]
struct Stored(IndexMap<Atom, Record>);

impl State for Stored {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.0.values().for_each(|value| marks.mark_cells(value.cells()));
    }
}

fn value_of(machine: &mut Machine, name: Atom) -> Option<Cell> {
    let text = machine.heap.atoms.shared_text(name);
    if let Some(setting) = SETTINGS.iter().find(|setting| setting.name == &*text) {
        return Some((setting.get)(machine));
    }
    if let Some(value) = machine.states.get::<Stored>().0.get(&name) {
        return Some(machine.heap.paste(value));
    }
    let (_, value) = FIXED.iter().chain(INITIAL).find(|(name, _)| *name == &*text)?;
    read_whole(&mut machine.heap, &machine.syntax, value).ok().map(|read| read.term)
}

fn current_flag(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let mut names = indexmap::IndexSet::new();
    if args[0].is_var() {
        let known = SETTINGS
            .iter()
            .map(|setting| setting.name)
            .chain(FIXED.iter().chain(INITIAL).map(|&(name, _)| name));
        names.extend(known.map(|name| machine.heap.atoms.intern(name)));
        names.extend(machine.states.get::<Stored>().0.keys());
    } else {
        names.insert(machine.heap.expect_atom(args[0])?);
    }
    let mut pairs = Vec::new();
    for name in names {
        pairs.extend(value_of(machine, name).map(|value| machine.heap.pair(name.into(), value)));
    }
    let pattern = machine.heap.pair(args[0], args[1]);
    machine.unify_each(pattern, &pairs)
}

pub fn set_flag(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (name, value) =
        (machine.heap.expect_atom(machine.heap.strip_module(Atom::USER, args[0]).1)?, args[1]);
    let text = machine.heap.atoms.shared_text(name);
    if value.is_var() {
        return Err(Error::instantiation());
    }
    if let Some(setting) = SETTINGS.iter().find(|setting| setting.name == &*text) {
        return (setting.set)(machine, value).map(|()| true);
    }
    let old = value_of(machine, name);
    if FIXED.iter().any(|(name, _)| *name == &*text)
        && old.is_some_and(|old| machine.heap.compare(old, value).is_ne())
    {
        return Err(
            Error::permission("modify", "flag", name).because("Hornbook has only the one value")
        );
    }
    if old.is_some_and(|old| matches!(old.as_atom(), Some(Atom::TRUE | Atom::FALSE))) {
        expect_bool(&machine.heap, value)?;
    }
    machine.heap.atoms.pin(name);
    machine.states.get::<Stored>().0.insert(name, machine.heap.record(value, Attributes::Drop));
    Ok(true)
}
