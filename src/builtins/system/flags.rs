//! Prolog flags: settings that a program can read and change.

use indexmap::IndexMap;

use crate::arithmetic::Rounding;
use crate::builtins::arguments::options::{choice_name, expect_bool, expect_choice, options};
use crate::builtins::arguments::text::expect_count;
use crate::builtins::io::writing::Request;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next, Unknown};
use crate::load::no_effect::note_no_effect;
use crate::load::reports::Consequence;
use crate::syntax::{Quotes, WriteOptions, read_whole};
use crate::term::{Atom, AtomMarks, Attributes, Cell, Error, Record, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::control(
        Pure,
        "current_prolog_flag(?Flag, ?Value)",
        current_flag,
        "Flag has this Value.",
    ),
    Builtin::usually_det(
        Database,
        "set_prolog_flag(+Flag, +Value)",
        change_flag,
        "Changes a flag.",
    ),
    Builtin::det(
        Database,
        "create_prolog_flag(+Flag, +Value, +Options)",
        create_flag,
        "Makes a flag of the program's own. The options are keep(true) and access(read_only).",
    ),
    Builtin::det(
        Output,
        "$no_effect(+Kind, +Subject)",
        no_effect,
        "Says once that this has no effect.",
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

const UNKNOWN: [(&str, Unknown); 3] =
    [("error", Unknown::Error), ("warning", Unknown::Warning), ("fail", Unknown::Fail)];

const UNDERFLOW: [(&str, bool); 2] = [("ignore", false), ("error", true)];

/// Whether unification checks, and whether a cycle is then an error.
const OCCURS_CHECK: [(&str, (bool, bool)); 5] = [
    ("false", (false, false)),
    ("true", (true, false)),
    ("error", (true, true)),
    ("off", (false, false)),
    ("on", (true, false)),
];

/// What the flags say about the words of an answer.
pub struct AnswerFormat {
    pub options: WriteOptions,
    /// Whether an undefined answer comes with its residual program.
    pub lists_residue: bool,
}

impl AnswerFormat {
    pub fn of(machine: &mut Machine) -> AnswerFormat {
        let mut stored = |name| {
            let name = machine.heap.atoms.intern(name);
            let value = machine.parts.builtins().flags.0.get(&name)?;
            Some(machine.heap.paste(&value.term))
        };
        let lists_residue =
            stored("toplevel_list_wfs_residual_program") != Some(Atom::FALSE.into());
        let list = stored("answer_write_options");
        let request = list.and_then(|list| Request::parse(&machine.heap, list, false).ok());
        let usual = || WriteOptions { spaced: true, ..WriteOptions::writeq() };
        AnswerFormat { options: request.map_or_else(usual, |it| it.options), lists_residue }
    }
}

/// How the prompt shows answers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum AnswerStyle {
    #[default]
    Prolog,
    Table,
    Csv,
    Json,
}

impl AnswerStyle {
    /// As the flag and the command line spell them.
    pub const NAMES: [(&str, AnswerStyle); 4] = [
        ("prolog", AnswerStyle::Prolog),
        ("table", AnswerStyle::Table),
        ("csv", AnswerStyle::Csv),
        ("json", AnswerStyle::Json),
    ];
}

const SETTINGS: &[Setting] = &[
    choice!("answer_style", AnswerStyle::NAMES, |machine| machine.parts.builtins().answer_style),
    choice!("double_quotes", QUOTES, |machine| machine.syntax.double_quotes),
    choice!("back_quotes", QUOTES, |machine| machine.syntax.back_quotes),
    choice!("unknown", UNKNOWN, |machine| machine.flags.unknown),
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
    choice!("on_error", Consequence::NAMES, |machine| machine.parts.loader().reports.on_error),
    choice!("on_warning", Consequence::NAMES, |machine| machine.parts.loader().reports.on_warning),
    choice!("verbose", [("normal", false), ("silent", true)], |machine| machine.streams.is_quiet),
    Setting {
        name: "occurs_check",
        get: |machine| {
            let mode = (machine.database.checks_occurs, machine.flags.cycles_are_errors);
            machine.heap.atom(choice_name(&OCCURS_CHECK, mode))
        },
        set: |machine, value| {
            (machine.database.checks_occurs, machine.flags.cycles_are_errors) =
                expect_choice(&machine.heap, value, "occurs_check", &OCCURS_CHECK)?;
            machine.relink_all();
            Ok(())
        },
    },
    Setting {
        name: "float_rounding",
        get: |machine| {
            machine.heap.atom(choice_name(&Rounding::NAMES, machine.evaluator.float_mode().0))
        },
        set: |machine, value| {
            let rounding = expect_choice(&machine.heap, value, "flag_value", &Rounding::NAMES)?;
            machine.evaluator.set_float_mode((rounding, machine.evaluator.float_mode().1));
            Ok(())
        },
    },
    Setting {
        name: "float_underflow",
        get: |machine| machine.heap.atom(choice_name(&UNDERFLOW, machine.evaluator.float_mode().1)),
        set: |machine, value| {
            let is_error = expect_choice(&machine.heap, value, "flag_value", &UNDERFLOW)?;
            machine.evaluator.set_float_mode((machine.evaluator.float_mode().0, is_error));
            Ok(())
        },
    },
    Setting {
        name: "table_space",
        get: |machine| {
            Cell::size(machine.parts.loader().tabled.space.unwrap_or(machine.memory.limit()))
        },
        set: |machine, value| {
            machine.parts.loader().tabled.space = Some(expect_count(&machine.heap, value)?);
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

/// Flags that are looked up where they matter, with their first values.
const CONSULTED: &[(&str, &str)] = &[
    ("argv", "[]"),
    ("debug", "false"),
    ("determinism_error", "error"),
    ("toplevel_list_wfs_residual_program", "true"),
    ("answer_write_options", "[quoted(true), portray(true), spacing(next_argument)]"),
];

/// SWI-Prolog's flags that Hornbook does not consult, each with the value that it acts as if it
/// had. A program may set them and read them back, and any other value gets a note.
const IGNORED: &str = "access_level=user agc_margin=10000 allow_dot_in_atom=false
    allow_variable_name_as_functor=false answer_format='~p' autoload=true backtrace=true
    backtrace_depth=20 backtrace_goal_depth=3 backtrace_show_lines=true char_conversion=false
    character_escapes_unicode=true compile_meta_arguments=false debug_on_error=false
    debug_on_interrupt=false debugger_show_context=false
    debugger_write_options=[quoted(true),portray(true),max_depth(10),spacing(next_argument)]
    encoding=utf8 file_name_variables=false fileerrors=true gc=true generate_debug_info=true
    history=0 last_call_optimisation=true max_answers_for_subgoal_action=error
    max_rational_size_action=error max_table_answer_size_action=error
    max_table_subgoal_size_action=error optimise=false optimise_debug=default optimise_unify=false
    print_write_options=[portray(true),quoted(true),numbervars(true)]
    prompt_alternatives_on=determinism protect_static_code=false qcompile=false
    quasi_quotations=false rational_syntax=compatibility report_error=true sandboxed_load=false
    stream_type_check=loose table_incremental=false table_monotonic=eager table_shared=false
    table_subsumptive=false toplevel_mode=backtracking toplevel_name_variables=true
    toplevel_print_anon=true toplevel_print_factorized=false toplevel_residue_vars=false
    trace_gc=false user_flags=silent var_prefix=false verbose_autoload=false
    verbose_file_search=false verbose_load=silent warn_override_implicit_import=false
    write_attributes=ignore xref=false";

/// The same, for those that have no value until they are set.
const IGNORED_AND_UNSET: &str = "agc_close_streams c_cc c_cflags c_ldflags c_libplso c_libs
    clpfd_goal_expansion clpfd_monotonic clpfd_propagation colon_sets_calling_context color_term
    cpu_count debug_term_position editor emacs_inferior_process emulated_dialect
    error_ambiguous_stream_pair file_name_case_handling file_search_cache_time gc_thread heartbeat
    malloc max_answers_for_subgoal max_rational_size max_table_answer_size max_table_subgoal_size
    message_context message_language mitigate_spectre multiline_quoted packs pipe portable_vmi
    posix_shell readline shared_table_space shift_check signals tmp_dir toplevel_extra_white_line
    toplevel_goal toplevel_prompt toplevel_var_size traditional tty_control unload_foreign_libraries
    vmi_builtin";

/// Each flag that is no setting, with the text of its first value.
fn first_values() -> impl Iterator<Item = (&'static str, &'static str)> {
    FIXED.iter().chain(CONSULTED).copied().chain(ignored())
}

fn ignored() -> impl Iterator<Item = (&'static str, &'static str)> {
    IGNORED.split_ascii_whitespace().filter_map(|entry| entry.split_once('='))
}

struct Value {
    term: Record,
    is_read_only: bool,
}

/// The values that have been set of all flags that are no settings.
#[derive(Default)]
pub struct Stored(IndexMap<Atom, Value>);

impl Stored {
    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.0.values().for_each(|value| marks.mark_cells(value.term.cells()));
    }
}

fn first_value(machine: &mut Machine, name: &str) -> Option<Cell> {
    let (_, value) = first_values().find(|&(known, _)| known == name)?;
    read_whole(&mut machine.heap, &machine.syntax, value).ok().map(|read| read.term)
}

fn is_bool(value: Cell) -> bool {
    matches!(value.as_atom(), Some(Atom::TRUE | Atom::FALSE))
}

/// `true` or `false` for `on` or `off`, if the flag's `present` value is one of the first two.
fn spelt_like(machine: &Machine, present: Cell, value: Cell) -> Cell {
    match machine.heap.atom_text(value).filter(|_| is_bool(present)) {
        Some("on") => Atom::TRUE.into(),
        Some("off") => Atom::FALSE.into(),
        _ => value,
    }
}

fn value_of(machine: &mut Machine, name: Atom) -> Option<Cell> {
    let text = machine.heap.atoms.shared_text(name);
    if let Some(setting) = SETTINGS.iter().find(|setting| setting.name == &*text) {
        return Some((setting.get)(machine));
    }
    if let Some(value) = machine.parts.builtins().flags.0.get(&name) {
        return Some(machine.heap.paste(&value.term));
    }
    first_value(machine, &text)
}

fn current_flag(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    if !args[0].is_var() {
        let name = machine.heap.expect_atom(args[0])?;
        let Some(value) = value_of(machine, name) else { return Ok(Next::Fail) };
        // SWI-Prolog holds these two as atoms, which have one spelling each.
        let is_atom = matches!(machine.heap.atoms.text(name), "bounded" | "occurs_check");
        let wanted = if is_atom { args[1] } else { spelt_like(machine, value, args[1]) };
        return Ok(machine.unify(wanted, value).into());
    }
    let known = SETTINGS.iter().map(|setting| setting.name).chain(first_values().map(|row| row.0));
    let mut names = indexmap::IndexSet::<Atom>::new();
    names.extend(known.map(|name| machine.heap.atoms.intern(name)));
    names.extend(machine.parts.builtins().flags.0.keys());
    let mut pairs = Vec::new();
    for name in names {
        pairs.extend(value_of(machine, name).map(|value| machine.heap.pair(name.into(), value)));
    }
    let pattern = machine.heap.pair(args[0], args[1]);
    machine.unify_each(pattern, &pairs)
}

fn flag_name(machine: &Machine, flag: Cell) -> Result<Atom> {
    machine.heap.expect_atom(machine.heap.strip_module(Atom::USER, flag).1)
}

/// `set_prolog_flag/2`. The flag `debug` belongs to the tracer, which is told in its own way.
fn change_flag(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let name = flag_name(machine, args[0])?;
    if machine.heap.atoms.text(name) == "debug" {
        let goal = if expect_bool(&machine.heap, args[1])? { "debug" } else { "nodebug" };
        return Ok(Next::Call(machine.heap.atom(goal)));
    }
    set_flag(machine, args).map(Next::from)
}

pub fn set_flag(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let name = flag_name(machine, args[0])?;
    let text = machine.heap.atoms.shared_text(name);
    if args[1].is_var() {
        return Err(Error::instantiation());
    }
    let old = value_of(machine, name);
    let value = old.map_or(args[1], |old| spelt_like(machine, old, args[1]));
    if let Some(setting) = SETTINGS.iter().find(|setting| setting.name == &*text) {
        return (setting.set)(machine, value).map(|()| true);
    }
    let refusal = || Error::permission("modify", "flag", name);
    if machine.parts.builtins().flags.0.get(&name).is_some_and(|old| old.is_read_only) {
        return Err(refusal());
    }
    let first = first_value(machine, &text);
    let is_changed = first.is_none_or(|first| machine.heap.compare(first, value).is_ne());
    if is_changed && FIXED.iter().any(|row| row.0 == &*text) {
        return Err(refusal().because("Hornbook has only the one value"));
    }
    match &*text {
        "answer_write_options" => _ = Request::parse(&machine.heap, value, false)?,
        "determinism_error" => {
            let actions = ["error", "warning", "silent"].map(|action| (action, ()));
            expect_choice(&machine.heap, value, "determinism_error", &actions)?;
        }
        _ if old.is_some_and(is_bool) => _ = expect_bool(&machine.heap, value)?,
        _ => {}
    }
    let mut ignored = ignored().map(|row| row.0).chain(IGNORED_AND_UNSET.split_ascii_whitespace());
    if is_changed && ignored.any(|known| known == &*text) {
        note_no_effect(machine, format!("The flag {text}"));
    }
    machine.heap.atoms.pin(name);
    let value = Value { term: machine.heap.record(value, Attributes::Drop), is_read_only: false };
    machine.parts.builtins().flags.0.insert(name, value);
    Ok(true)
}

fn create_flag(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let name = flag_name(machine, args[0])?;
    let (mut keeps, mut is_read_only) = (false, false);
    for (option, value) in options(&machine.heap, args[2])? {
        let heap = &machine.heap;
        match &*option {
            "keep" => keeps = expect_bool(heap, value)?,
            "access" => {
                let choices = [("read_write", false), ("read_only", true)];
                is_read_only = expect_choice(heap, value, "prolog_flag_access", &choices)?;
            }
            _ => {}
        }
    }
    if keeps && value_of(machine, name).is_some() {
        return Ok(true);
    }
    set_flag(machine, args)?;
    machine.parts.builtins().flags.0.entry(name).and_modify(|it| it.is_read_only = is_read_only);
    Ok(true)
}

fn no_effect(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let briefly = WriteOptions { crop_at: Some(200), ..WriteOptions::write() };
    let [kind, subject] = [0, 1].map(|at| crate::builtins::term_text(machine, args[at], &briefly));
    note_no_effect(machine, format!("{kind} {subject}"));
    Ok(true)
}
