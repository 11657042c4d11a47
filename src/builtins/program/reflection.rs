//! Asking what is defined: predicates, modules and their properties.

use indexmap::IndexSet;

use crate::compile::PredicateId;
use crate::engine::Effect::*;
use crate::engine::{Action, Builtin, Definition, Machine, Next};
use crate::load::declarations::{self, operator_in};
use crate::load::libraries::Visibility;
use crate::load::{given, is_iso};
use crate::term::{Atom, Cell, Error, Functor, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::control(
        Pure,
        "current_predicate(:Indicator)",
        current_predicate,
        "The program defines Name/Arity, or it is built in and Name is given.",
    ),
    Builtin::control(
        Pure,
        "current_predicate(?Name, :Head)",
        current_head,
        "The program defines the predicate of Head, called Name.",
    ),
    Builtin::control(
        Pure,
        "predicate_property(:Head, ?Property)",
        predicate_property,
        "Head's predicate is dynamic, built_in, defined and so on.",
    ),
    Builtin::control(Pure, "current_module(?Module)", current_module, "Module has been loaded."),
    Builtin::control(
        Pure,
        "module_property(?Module, ?Property)",
        module_property,
        "Module has exports(List) or file(Path).",
    ),
    Builtin::det(
        Pure,
        "context_module(:Module)",
        context_module,
        "Module is the one that this goal is written in.",
    ),
];

/// The module that a term names, which may be a variable, and the rest of the term.
fn split_module(machine: &Machine, term: Cell) -> (Cell, Cell) {
    let (module, rest) = machine.heap.strip_module(Atom::USER, term);
    machine
        .heap
        .matches(rest, Atom::COLON)
        .map_or((given::home(machine, module).into(), rest), |[module, rest]| (module, rest))
}

/// The predicates that are defined or imported in a module, or in any if it is a variable.
fn defined_in(machine: &Machine, module: Cell, name: Cell, arity: Cell) -> Vec<PredicateId> {
    let database = &machine.database;
    let is_there = |id: PredicateId| database[database[id].import.unwrap_or(id)].is_defined();
    if let (Some(module), Some(name), Some(arity @ 0..)) =
        (module.as_atom(), name.as_atom(), arity.as_int())
    {
        let modules = [module, Atom::USER]
            .into_iter()
            .take(if database.module(module).is_library { 1 } else { 2 });
        let found =
            modules.filter_map(|module| database.find(module, Functor::new(name, arity as usize)));
        return found.filter(|&id| is_there(id)).take(1).collect();
    }
    let fits = |pattern: Cell, value: Atom| pattern.is_var() || pattern == value.into();
    let is_wanted = |&id: &PredicateId| {
        fits(module, database[id].module) && fits(name, database[id].functor.name) && is_there(id)
    };
    database
        .all()
        .filter(is_wanted)
        .filter(|&id| !database.module(database[id].module).is_system)
        .collect()
}

/// Unifies `pattern` with what `describe` makes of each such predicate's module and functor.
fn each_defined(
    machine: &mut Machine,
    [module, name, arity]: [Cell; 3],
    pattern: &[Cell],
    describe: impl Fn(&mut Machine, PredicateId) -> Vec<Vec<Cell>>,
) -> Result<Next> {
    let mut values = Vec::new();
    for id in defined_in(machine, module, name, arity) {
        let own_module = if module.is_var() { machine.database[id].module.into() } else { module };
        for parts in describe(machine, id) {
            values.push(machine.heap.list_with_tail(parts, own_module));
        }
    }
    let pattern = machine.heap.list_with_tail(pattern.iter().copied(), module);
    machine.unify_each(pattern, &values)
}

/// The arities of the built-ins called `name`, for a program that asks for one by name.
/// Those that the module defines for itself are left out.
fn built_in_arities(machine: &mut Machine, module: Cell, name: Cell) -> Vec<usize> {
    let (Some(module), Some(atom)) = (module.as_atom(), name.as_atom()) else { return Vec::new() };
    if machine.database.module(module).is_library && module != Atom::SYSTEM {
        return Vec::new();
    }
    let libraries = machine.parts.loader().libraries.all.iter();
    let in_prolog = libraries.filter(|library| library.visibility == Visibility::System);
    let in_prolog = in_prolog.flat_map(|library| library.exports);
    let all = machine.database.builtins().iter().map(|row| (row.name, row.arity));
    let all = all.chain(in_prolog.map(|&(name, arity)| (name, arity as usize)));
    let text = machine.heap.atoms.text(atom);
    let arities = all.filter(|&(known, _)| known == text).map(|(_, arity)| arity);
    arities
        .filter(|&arity| defined_in(machine, module.into(), name, Cell::size(arity)).is_empty())
        .collect()
}

fn current_predicate(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (mut module, indicator) = split_module(machine, args[0]);
    let heap = &mut machine.heap;
    let (hidden, [mut name, arity]) =
        match (heap.matches(indicator, Atom::SLASH), heap.matches(indicator, Atom::DOUBLE_SLASH)) {
            (Some(parts), _) => (0, parts),
            (_, Some(parts)) => (2, parts),
            _ if indicator.is_var() => (0, [heap.new_var(), heap.new_var()]),
            _ => return Err(Error::type_error("predicate_indicator", indicator)),
        };
    if let Some([inner, plain]) = heap.matches(name, Atom::COLON) {
        (module, name) = (inner, plain);
    }
    if !(name.is_var() || name.as_atom().is_some()) || !(arity.is_var() || arity.as_int().is_some())
    {
        return Err(Error::type_error("predicate_indicator", indicator));
    }
    let whole = heap.compound(Atom::SLASH, &[name, arity]);
    if indicator.is_var() {
        machine.unify(indicator, whole);
    }
    let known_arity = if hidden == 0 { arity } else { Cell::NIL };
    let describe = |machine: &mut Machine, name: Cell, arity: usize, module: Cell| {
        let shown = Cell::size(arity.checked_sub(hidden)?);
        Some(machine.heap.list(&[name, shown, module]))
    };
    let mut values = Vec::new();
    for id in defined_in(machine, module, name, known_arity) {
        let (functor, home) = (machine.database[id].functor, machine.database[id].module);
        let module = if module.is_var() { home.into() } else { module };
        values.extend(describe(machine, functor.name.into(), functor.arity as usize, module));
    }
    if values.is_empty() || known_arity.as_int().is_none() {
        for built_in in built_in_arities(machine, module, name) {
            values.extend(describe(machine, name, built_in, module));
        }
    }
    let pattern = machine.heap.list(&[name, arity, module]);
    machine.unify_each(pattern, &values)
}

fn most_general_head(machine: &mut Machine, functor: Functor) -> Cell {
    if functor.arity == 0 { functor.name.into() } else { machine.heap.skeleton(functor) }
}

fn current_head(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (module, head) = split_module(machine, args[1]);
    let known = machine.heap.as_callable(head);
    if let Some(head) = known
        && defined_in(machine, module, head.name.into(), Cell::size(head.arity)).is_empty()
        && built_in_arities(machine, module, head.name.into()).contains(&head.arity)
    {
        return Ok(machine.unify(args[0], head.name.into()).into());
    }
    let (name, arity) =
        known.map_or((args[0], Cell::NIL), |head| (head.name.into(), Cell::size(head.arity)));
    each_defined(machine, [module, name, arity], &[args[0], head], |machine, id| {
        let functor = machine.database[id].functor;
        vec![vec![functor.name.into(), most_general_head(machine, functor)]]
    })
}

fn predicate_property(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (module, head) = split_module(machine, args[0]);
    let known = machine.heap.as_callable(head).map(|head| head.functor());
    if let (Some(module), Some(functor)) = (module.as_atom(), known) {
        let Some(definition) = machine.definition(module, functor)? else { return Ok(Next::Fail) };
        let properties = properties(machine, module, functor, definition, args[1]);
        return machine.unify_each(args[1], &properties);
    }
    let (name, arity) = known.map_or((head, Cell::NIL), |functor| {
        (functor.name.into(), Cell::int(functor.arity.into()))
    });
    each_defined(machine, [module, name, arity], &[head, args[1]], |machine, id| {
        let predicate = &machine.database[id];
        let (module, functor, definition) =
            (predicate.module, predicate.functor, predicate.import.unwrap_or(id));
        let head = most_general_head(machine, functor);
        let properties =
            properties(machine, module, functor, Definition::Clauses(definition), args[1]);
        properties.into_iter().map(|property| vec![head, property]).collect()
    })
}

/// The properties of a predicate as seen from `module`. Costly ones are left out unless `wanted` fits.
fn properties(
    machine: &mut Machine,
    module: Atom,
    functor: Functor,
    definition: Definition,
    wanted: Cell,
) -> Vec<Cell> {
    let wanted =
        machine.heap.as_callable(wanted).map(|wanted| machine.heap.atoms.shared_text(wanted.name));
    let is_wanted = |name: &str| wanted.as_deref().is_none_or(|wanted| wanted == name);
    let mut flags = vec![
        ("visible", true),
        ("defined", true),
        ("iso", is_wanted("iso") && is_iso(&machine.heap.atoms, functor)),
    ];
    let mut valued = Vec::new();
    match definition {
        Definition::Builtin(id) => {
            let row = machine.database.builtin(id);
            let modes =
                (row.qualified != 0 && is_wanted("meta_predicate")).then(|| modes_of(machine, row));
            valued.extend(modes.map(|modes| ("meta_predicate", modes)));
            flags.extend(["built_in", "system", "foreign", "static"].map(|name| (name, true)));
            valued
                .extend((module != Atom::SYSTEM).then_some(("imported_from", Atom::SYSTEM.into())));
        }
        Definition::Clauses(id) => {
            let home = machine.database[id].module;
            let is_exported =
                is_wanted("exported") && exported_functors(machine, home).contains(&functor);
            let (predicate, is_system) =
                (&machine.database[id], machine.database.module(home).is_system);
            flags.extend([
                ("interpreted", true),
                ("built_in", is_system),
                ("system", is_system),
                ("static", !predicate.is_dynamic),
                ("dynamic", predicate.is_dynamic),
                ("tabled", predicate.wrapper.is_some()),
                ("det", predicate.checker.is_some()),
                ("multifile", predicate.is_multifile),
                ("discontiguous", predicate.is_discontiguous),
                ("transparent", predicate.qualified != 0),
                ("exported", is_exported && home == module),
            ]);
            valued.extend((home != module).then_some(("imported_from", home.into())));
            valued.extend(
                predicate.modes.as_ref().map(|modes| ("meta_predicate", machine.heap.paste(modes))),
            );
            if let Some(first) = predicate.clauses().next() {
                valued.extend(first.file.map(|file| ("file", file.into())));
                let origin = first.clause.origin.as_ref().filter(|_| is_wanted("line_count"));
                valued.extend(
                    origin.map(|origin| ("line_count", Cell::size(origin.place.start().0))),
                );
            }
            valued.push(("number_of_clauses", Cell::size(predicate.written_count())));
            if is_wanted("number_of_rules") {
                let rules = predicate.clauses().filter(|stored| stored.clause.parts().1.is_some());
                let rules = rules.filter(|stored| !predicate.is_fallback(stored));
                valued.push(("number_of_rules", Cell::size(rules.count())));
            }
        }
    }
    let flags = flags.into_iter().filter(|&(_, holds)| holds).map(|(name, _)| (name, None));
    let all = flags.chain(valued.into_iter().map(|(name, value)| (name, Some(value))));
    all.filter(|(name, _)| is_wanted(name))
        .map(|(name, value)| machine.heap.term(name, value.as_slice()))
        .collect()
}

/// A built-in's signature as a `meta_predicate` declaration.
fn modes_of(machine: &mut Machine, row: &Builtin) -> Cell {
    let mode = |argument: &str| match (&argument[..1], row.action) {
        (":", Action::Inline | Action::Call) => {
            Cell::size(if row.name == "call" { row.arity - 1 } else { 0 })
        }
        (sign, _) => machine.heap.atom(sign),
    };
    let modes: Vec<Cell> = row.signature[row.name.len() + 1..].split(", ").map(mode).collect();
    machine.heap.term(row.name, &modes)
}

fn exported_functors(machine: &mut Machine, module: Atom) -> Vec<Functor> {
    let items = declarations::exports(machine, module);
    items
        .into_iter()
        .filter_map(|item| Some(declarations::indicator(&machine.heap, module, item).ok()?.1))
        .collect()
}

fn modules(machine: &mut Machine) -> IndexSet<Atom> {
    let database = &machine.database;
    let with_predicates =
        database.all().filter(|&id| database[id].is_defined()).map(|id| database[id].module);
    let declared = machine.parts.loader().exports.0.keys().copied();
    [Atom::USER, Atom::SYSTEM].into_iter().chain(with_predicates).chain(declared).collect()
}

fn current_module(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let modules: Vec<Cell> = modules(machine).into_iter().map(Cell::from).collect();
    machine.unify_each(args[0], &modules)
}

fn module_property(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let mut values = Vec::new();
    for module in
        modules(machine).into_iter().filter(|&module| args[0].is_var() || args[0] == module.into())
    {
        let indicators = exported_functors(machine, module)
            .into_iter()
            .map(|functor| machine.heap.indicator(functor))
            .collect::<Vec<_>>();
        let mut operators = declarations::exports(machine, module);
        operators.retain(|&item| operator_in(&machine.heap, item).is_some());
        let mut properties = vec![("exports", machine.heap.list(&indicators))];
        properties.extend(
            (!operators.is_empty()).then(|| ("exported_operators", machine.heap.list(&operators))),
        );
        let mut files = machine.parts.loader().files.0.iter();
        properties.extend(
            files
                .find(|(_, file)| file.module == Some(module))
                .map(|(&path, _)| ("file", path.into())),
        );
        for (name, value) in properties {
            let property = machine.heap.term(name, &[value]);
            values.push(machine.heap.pair(module.into(), property));
        }
    }
    let pattern = machine.heap.pair(args[0], args[1]);
    machine.unify_each(pattern, &values)
}

fn context_module(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (module, argument) = machine.heap.strip_module(Atom::USER, args[0]);
    Ok(machine.unify(argument, module.into()))
}
