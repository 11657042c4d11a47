//! Taking terms apart, making them, copying them and changing them.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::builtins::arguments::options::{expect_bool, options_or_switches};
use crate::builtins::arguments::text::{expect_count, expect_list_start};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::term::{Atom, Attributes, Cell, Compound, Error, Functor, Heap, Result, Tag, Term};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Pure,
        "functor(?Term, ?Name, ?Arity)",
        functor,
        "Term has this name and this many arguments.",
    ),
    Builtin::control(
        Pure,
        "$each_arg(-Position, +Term, ?Argument, +Tried)",
        each_arg,
        "Goes through the arguments.",
    ),
    Builtin::usually_det(
        Pure,
        "arg(?Position, +Term, ?Argument)",
        arg,
        "Argument is at Position in Term, counting from 1.",
    ),
    Builtin::det(Pure, "=..(?Term, ?List)", univ, "List is the name of Term, then its arguments."),
    Builtin::det(
        Pure,
        "compound_name_arity(?Compound, ?Name, ?Arity)",
        compound_name_arity,
        "Like functor/3, for compounds only.",
    ),
    Builtin::det(
        Pure,
        "compound_name_arguments(?Compound, ?Name, ?Arguments)",
        compound_name_arguments,
        "Compound has this name and these arguments.",
    ),
    Builtin::det(
        Pure,
        "copy_term(+Term, -Copy)",
        |m, a| copy(m, a, Attributes::Keep),
        "Copy is Term with new variables.",
    ),
    Builtin::det(
        Pure,
        "copy_term_nat(+Term, -Copy)",
        |m, a| copy(m, a, Attributes::Drop),
        "Like copy_term/2, without attributes.",
    ),
    Builtin::det(
        Pure,
        "duplicate_term(+Term, -Copy)",
        duplicate,
        "Like copy_term/2, and shares no part with Term.",
    ),
    Builtin::det(
        InPlace,
        "setarg(+Position, +Term, +Value)",
        |m, a| change(m, a, Machine::assign),
        "Replaces an argument until backtracking.",
    ),
    Builtin::det(
        InPlace,
        "nb_setarg(+Position, +Term, +Value)",
        |m, a| change(m, a, Machine::assign_for_good),
        "Replaces an argument for good, by a copy.",
    ),
    Builtin::det(
        InPlace,
        "nb_linkarg(+Position, +Term, +Value)",
        |m, a| change(m, a, Machine::link_for_good),
        "Like nb_setarg/3, without the copy.",
    ),
    Builtin::det(
        Pure,
        "term_variables(+Term, -Variables)",
        |m, a| variables(m, &[a[0], a[1], Cell::NIL]),
        "Variables are those of Term, from left to right.",
    ),
    Builtin::det(
        Pure,
        "term_variables(+Term, -Variables, ?Tail)",
        variables,
        "Like term_variables/2, as a list that ends in Tail.",
    ),
    Builtin::det(
        Pure,
        "term_singletons(+Term, -Variables)",
        singletons,
        "Variables are those that appear once in Term.",
    ),
    Builtin::det(
        Pure,
        "nonground(+Term, -Variable)",
        nonground,
        "Variable is the first variable of Term.",
    ),
    Builtin::det(Pure, "numbervars(+Term)", number_from_zero, "Like numbervars/3, from 0."),
    Builtin::det(
        Pure,
        "numbervars(+Term, +Start, -End)",
        |m, a| numbervars(m, &[a[0], a[1], a[2], Cell::NIL]),
        "Binds the variables to '$VAR'(Start) and so on.",
    ),
    Builtin::det(
        Pure,
        "numbervars(+Term, +Start, -End, +Options)",
        numbervars,
        "Like numbervars/3, with options such as singletons(true).",
    ),
    Builtin::det(Pure, "var_number(@Term, -Number)", var_number, "Term is '$VAR'(Number)."),
    Builtin::det(
        Pure,
        "term_hash(+Term, -Hash)",
        term_hash,
        "Hash is a number for Term, if Term is ground.",
    ),
    Builtin::det(
        Pure,
        "variant_hash(+Term, -Hash)",
        variant_hash,
        "Hash is an atom that is the same for all variants of Term.",
    ),
    Builtin::det(
        Pure,
        "term_size(+Term, -Cells)",
        term_size,
        "Term takes this many cells of memory.",
    ),
    Builtin::det(
        Pure,
        "strip_module(:Term, -Module, -Plain)",
        strip_module,
        "Term is Module:Plain.",
    ),
];

/// A compound of new variables.
fn skeleton(machine: &mut Machine, name: Cell, arity: usize) -> Result<Cell> {
    let name = name.as_atom().ok_or_else(|| Error::type_error("atom", name))?;
    machine.check_room(arity)?;
    if arity > Functor::MAX_ARITY {
        return Err(Error::representation("max_arity"));
    }
    Ok(machine.heap.skeleton(Functor::new(name, arity)))
}

/// A compound, unless it is `name()`, which the older predicates cannot describe.
fn with_arguments(heap: &Heap, term: Cell) -> Result<Option<Compound>> {
    match heap.as_compound(term) {
        Some(Compound { arity: 0, .. }) => Err(Error::domain("compound_non_zero_arity", term)),
        compound => Ok(compound),
    }
}

fn functor(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let &[term, name, arity] = args else { return Ok(false) };
    if !term.is_var() {
        let parts =
            with_arguments(&machine.heap, term)?.map_or((term, 0), |c| (c.name.into(), c.arity));
        return Ok(machine.unify(name, parts.0) && machine.unify(arity, Cell::size(parts.1)));
    }
    if !name.is_atomic() {
        return Err(machine.heap.expected("atomic", name));
    }
    let made = match expect_count(&machine.heap, arity)? {
        0 => name,
        arity => skeleton(machine, name, arity)?,
    };
    Ok(machine.unify(term, made))
}

fn expect_compound(heap: &Heap, term: Cell) -> Result<Compound> {
    heap.as_compound(term).ok_or_else(|| heap.expected("compound", term))
}

/// The cell of the argument at a position from 1, if there is one.
fn slot_at(heap: &Heap, compound: Compound, position: Cell) -> Result<Option<usize>> {
    match heap.view(position) {
        Term::Int(..0) => Err(Error::domain("not_less_than_zero", position)),
        Term::Int(position) => {
            Ok(usize::try_from(position - 1).ok().and_then(|at| compound.slots().nth(at)))
        }
        Term::Big => Ok(None),
        _ => Err(heap.expected("integer", position)),
    }
}

fn arg(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let compound = expect_compound(&machine.heap, args[1])?;
    if args[0].is_var() {
        let state = [args[0], args[1], args[2], Cell::size(0)];
        return Ok(Next::Call(machine.heap.term("$each_arg", &state)));
    }
    let slot = slot_at(&machine.heap, compound, args[0])?;
    Ok(slot.is_some_and(|slot| machine.unify(args[2], machine.heap.at(slot))).into())
}

/// The last argument is how many positions have been tried.
fn each_arg(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (compound, mut at) = (expect_compound(&machine.heap, args[1])?, args[3].index());
    let clashes = |own: Cell| own != args[2] && own.is_immediate() && args[2].is_immediate();
    while at + 1 < compound.arity && clashes(machine.heap.arg(compound, at)) {
        at += 1;
    }
    if at + 1 < compound.arity {
        machine.push_retry(each_arg, &[args[0], args[1], args[2], Cell::size(at + 1)]);
    }
    let holds = at < compound.arity && machine.unify(args[2], machine.heap.arg(compound, at));
    Ok((holds && machine.unify(args[0], Cell::size(at + 1))).into())
}

fn argument_list(heap: &mut Heap, compound: Compound) -> Cell {
    let arguments: Vec<Cell> = heap.args(compound).collect();
    heap.list(&arguments)
}

fn univ(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (heap, term, list) = (&mut machine.heap, args[0], args[1]);
    if !term.is_var() {
        let (length, end) = heap.skip_list(list);
        let parts = with_arguments(heap, term)?
            .map_or((term, Cell::NIL), |c| (c.name.into(), argument_list(heap, c)));
        let parts = heap.pair(parts.0, parts.1);
        if end.is_var() || end == Cell::NIL {
            return Ok(machine.unify(list, parts));
        }
        // A broken end is an error only if the elements before it match.
        let pairs: Vec<_> = heap.elements(list).zip(heap.elements(parts)).collect();
        let matches = pairs.len() >= length && pairs.iter().all(|&(a, b)| machine.unify(a, b));
        return if matches { Err(Error::type_error("list", end)) } else { Ok(false) };
    }
    let made = match heap.expect_list(list)?[..] {
        [] => return Err(Error::domain("non_empty_list", list)),
        [only] if only.is_atomic() => only,
        [only] => return Err(heap.expected("atomic", only)),
        [name, ref arguments @ ..] => {
            let name = heap.expect_atom(name)?;
            heap.compound(name, arguments)
        }
    };
    Ok(machine.unify(term, made))
}

fn compound_name_arity(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if args[0].is_var() {
        machine.heap.expect_atom(args[1])?;
        let made = skeleton(machine, args[1], expect_count(&machine.heap, args[2])?)?;
        return Ok(machine.unify(args[0], made));
    }
    let compound = expect_compound(&machine.heap, args[0])?;
    Ok(machine.unify(args[1], compound.name.into())
        && machine.unify(args[2], Cell::size(compound.arity)))
}

fn compound_name_arguments(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let heap = &mut machine.heap;
    if args[0].is_var() {
        let (name, arguments) = (heap.expect_atom(args[1])?, heap.expect_list(args[2])?);
        let made = heap.compound(name, &arguments);
        return Ok(machine.unify(args[0], made));
    }
    let compound = expect_compound(heap, args[0])?;
    expect_list_start(heap, args[2])?;
    let arguments = argument_list(heap, compound);
    Ok(machine.unify(args[1], compound.name.into()) && machine.unify(args[2], arguments))
}

fn copy(machine: &mut Machine, args: &[Cell], attributes: Attributes) -> Result<bool> {
    let copy = machine.heap.copy(args[0], attributes);
    Ok(machine.unify(args[1], copy))
}

fn duplicate(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let copy = machine.heap.duplicate(args[0], Attributes::Keep);
    Ok(machine.unify(args[1], copy))
}

fn change(
    machine: &mut Machine,
    args: &[Cell],
    assign: fn(&mut Machine, usize, Cell),
) -> Result<bool> {
    expect_count(&machine.heap, args[0])?;
    if args[1].as_atom().is_some_and(|_| args[1] != Cell::NIL) {
        return Ok(false);
    }
    let Some(slot) = slot_at(&machine.heap, expect_compound(&machine.heap, args[1])?, args[0])?
    else {
        return Ok(false);
    };
    assign(machine, slot, args[2]);
    Ok(true)
}

fn variables(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let variables = machine.heap.variables(args[0]);
    let list = machine.heap.list_with_tail(variables, args[2]);
    Ok(machine.unify(args[1], list))
}

fn singletons(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let once = machine.heap.occurrences(args[0]).into_iter().filter(|&(_, repeats)| !repeats);
    let list = machine.heap.list_with_tail(once.map(|(variable, _)| variable), Cell::NIL);
    Ok(machine.unify(args[1], list))
}

fn nonground(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let mut first = Cell::NIL;
    let found = machine.heap.contains(args[0], |part| {
        first = part;
        part.is_var()
    });
    Ok(found && machine.unify(args[1], first))
}

fn number_from_zero(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let end = machine.heap.new_var();
    numbervars(machine, &[args[0], Cell::int(0), end, Cell::NIL])
}

fn numbervars(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let mut next = machine.heap.expect_integer(args[1])?;
    let (mut name, mut marks_singletons, mut on_attributed) =
        (Atom::NUMBERED_VARIABLE, false, "error".into());
    for (option, value) in options_or_switches(&machine.heap, args[3], "singletons")? {
        match &*option {
            "functor_name" => name = machine.heap.expect_atom(value)?,
            "singletons" => marks_singletons = expect_bool(&machine.heap, value)?,
            "attvar" => {
                on_attributed = machine.heap.atoms.shared_text(machine.heap.expect_atom(value)?)
            }
            _ => {}
        }
    }
    let variables = match marks_singletons {
        true => machine.heap.occurrences(args[0]),
        false => machine.heap.variables(args[0]).into_iter().map(|it| (it, true)).collect(),
    };
    for (variable, repeats) in variables {
        match (variable.tag(), &*on_attributed) {
            (Tag::Attributed, "skip") => continue,
            (Tag::Attributed, "error") => return Err(Error::type_error("free_of_attvar", args[0])),
            _ => {}
        }
        let label = if !repeats {
            machine.heap.atom("_")
        } else {
            next = next.checked_add(1).ok_or_else(|| Error::representation("tagged_integer"))?;
            machine.heap.integer(next - 1)
        };
        let numbered = machine.heap.compound(name, &[label]);
        machine.assign(variable.index(), numbered);
    }
    let end = machine.heap.integer(next);
    Ok(machine.unify(args[2], end))
}

fn var_number(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    Ok(machine
        .heap
        .matches(args[0], Atom::NUMBERED_VARIABLE)
        .is_some_and(|[number]| machine.unify(args[1], number)))
}

/// A hash that is the same for all variants of a term, and in every run.
fn hash_of(heap: &Heap, term: Cell) -> u64 {
    // Beyond this many parts, sharing could make two equal terms be walked differently.
    let mut parts_left = 1 << 20;
    let mut hasher = FxBuildHasher.build_hasher();
    let mut numbers = FxHashMap::default();
    let mut pending = vec![term];
    while let Some(part) = pending.pop().filter(|_| parts_left > 0) {
        parts_left -= 1;
        let next_number = numbers.len();
        match heap.view(part) {
            Term::Var(variable) => {
                (0, *numbers.entry(variable).or_insert(next_number)).hash(&mut hasher)
            }
            Term::Atom(atom) => heap.atoms.text(atom).hash(&mut hasher),
            Term::Int(value) => value.hash(&mut hasher),
            Term::Compound(compound) => {
                (heap.atoms.text(compound.name), compound.arity).hash(&mut hasher);
                pending.extend(heap.args(compound).rev());
            }
            _ => heap.box_at(heap.resolve(part)).hash(&mut hasher),
        }
    }
    hasher.finish()
}

fn term_hash(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let hash = machine.heap.is_ground(args[0]).then(|| hash_of(&machine.heap, args[0]));
    Ok(hash.is_none_or(|hash| machine.unify(args[1], Cell::int((hash % (1 << 24)) as i64))))
}

fn variant_hash(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let hash = format!("{:016x}", hash_of(&machine.heap, args[0]));
    let hash = machine.heap.atom(&hash);
    Ok(machine.unify(args[1], hash))
}

fn term_size(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let record = machine.heap.record(args[0], Attributes::Keep);
    let mut pairs = FxHashSet::default();
    record.contains(record.root(), |part| {
        pairs.extend((part.tag() == Tag::Pair).then_some(part));
        false
    });
    // As in SWI-Prolog, a list's pair counts a cell for its name.
    let cells = record.cells().len() - 1 + pairs.len();
    Ok(machine.unify(args[1], Cell::size(cells)))
}

fn strip_module(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (module, plain) = machine.heap.strip_module(Atom::USER, args[0]);
    Ok(machine.unify(args[1], module.into()) && machine.unify(args[2], plain))
}
