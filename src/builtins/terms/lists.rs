//! The length of a list, membership, and sorting. The rest of the list library is in Prolog.

use crate::builtins::arguments::options::expect_choice;
use crate::engine::Effect::*;
use crate::engine::{Action, Builtin, Machine, Next};
use crate::term::sorting::{Item, Order, sort_items};
use crate::term::{Atom, Cell, Error, Heap, Number, Result, nearest_size};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Pure,
        "is_list(@Term)",
        |m, a| Ok(m.heap.skip_list(a[0]).1 == Cell::NIL),
        "Term is a list that ends in [].",
    ),
    Builtin::usually_det(Pure, "length(?List, ?Length)", length, "List has Length elements."),
    Builtin::usually_det(
        Pure,
        "memberchk(?Element, +List)",
        memberchk,
        "Element unifies with an element of List, the first that does.",
    ),
    Builtin::det(
        Pure,
        "msort(+List, -Sorted)",
        |m, a| sort_whole(m, a, true),
        "Sorted is List in the standard order.",
    ),
    Builtin::det(
        Pure,
        "sort(+List, -Sorted)",
        |m, a| sort_whole(m, a, false),
        "Sorted is List in the standard order, without duplicates.",
    ),
    Builtin::det(
        Pure,
        "sort(+Key, +Order, +List, -Sorted)",
        sort_by_argument,
        "Sorts on argument Key, or 0 for the whole, by @<, @=<, @> or @>=.",
    ),
    Builtin::det(
        Pure,
        "keysort(+Pairs, -Sorted)",
        keysort,
        "Sorts Key-Value pairs by key, and keeps the order of equal keys.",
    ),
    Builtin::usually_det(
        Pure,
        "$nth(+Skip, ?List, ?Element)",
        nth,
        "Element follows Skip others in List.",
    ),
    Builtin::new(Pure, "$member(?Element, ?List)", Action::Member, "The search of member/2."),
    Builtin::control(
        Pure,
        "$each_length(-Tail, -Length, +Known, +Added)",
        each_length,
        "Makes an open list longer and longer.",
    ),
    Builtin::det(
        Pure,
        "$skip_list(-Length, +List, -Tail)",
        skip_list,
        "List has Length elements before Tail.",
    ),
];

fn skip_list(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (length, tail) = machine.heap.skip_list(args[1]);
    Ok(machine.unify(args[0], Cell::size(length)) && machine.unify(args[2], tail))
}

fn nth(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    // An open list is left to Prolog, and so is a cyclic one, where it can be interrupted.
    let (mut skip, mut rest) = (args[0], args[1]);
    for _ in 0..machine.heap.top() {
        let Some(left) = skip.as_int().filter(|_| !rest.is_var()) else { break };
        match machine.heap.as_pair(rest) {
            Some((element, _)) if left == 0 => return Ok(machine.unify(args[2], element).into()),
            Some((_, tail)) if left > 0 => (skip, rest) = (Cell::int(left - 1), tail),
            _ => return Ok(Next::Fail),
        }
    }
    let goal = machine.heap.term("element_at", &[skip, rest, args[2]]);
    let lists = machine.heap.atoms.intern("lists");
    Ok(Next::Call(machine.heap.qualified(lists, goal)))
}

fn length(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (known, tail) = machine.heap.skip_list(args[0]);
    let wanted = match machine.heap.as_number(args[1]) {
        _ if args[1].is_var() => None,
        Some(Number::Int(wanted)) if wanted >= 0 => Some(nearest_size(wanted)),
        Some(Number::Big(wanted)) if wanted > 0.into() => Some(usize::MAX),
        Some(Number::Int(_) | Number::Big(_)) => {
            return Err(Error::domain("not_less_than_zero", args[1]));
        }
        _ => return Err(Error::type_error("integer", args[1])),
    };
    match wanted {
        _ if tail == Cell::NIL => Ok(machine.unify(args[1], Cell::size(known)).into()),
        _ if !tail.is_var() => Err(Error::type_error("list", args[0])),
        Some(wanted) => Ok((wanted >= known && extend(machine, tail, wanted - known)?).into()),
        // No list is its own length.
        None if tail == args[1] => Ok(Next::Fail),
        None => {
            let state = [tail, args[1], Cell::size(known), Cell::size(0)];
            Ok(Next::Call(machine.heap.term("$each_length", &state)))
        }
    }
}

/// Binds an open tail to a list of new variables.
fn extend(machine: &mut Machine, tail: Cell, count: usize) -> Result<bool> {
    machine.check_room(count.saturating_mul(2))?;
    let start = machine.heap.top();
    let list = machine
        .heap
        .list_with_tail((0..count).map(|at| Cell::reference(start + 2 * at)), Cell::NIL);
    Ok(machine.unify(tail, list))
}

/// The tail, the length, how many elements come before the tail, and how many to add.
fn each_length(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (known, added) = (args[2].index(), args[3].index());
    machine.push_retry(each_length, &[args[0], args[1], args[2], Cell::size(added + 1)]);
    Ok((extend(machine, args[0], added)? && machine.unify(args[1], Cell::size(known + added)))
        .into())
}

fn memberchk(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (wanted, mut rest) = (args[0], args[1]);
    // More pairs than cells would be a cycle.
    for _ in 0..machine.heap.top() {
        let Some((element, tail)) = machine.heap.as_pair(rest) else { break };
        if element == wanted {
            return Ok(Next::Succeed);
        }
        if !(element.is_immediate() && wanted.is_immediate() || machine.heap.clash(wanted, element))
        {
            match machine
                .tentatively(|machine| (machine.unify(wanted, element), machine.has_woken_goals()))
            {
                (true, false) => return Ok(machine.unify(wanted, element).into()),
                // A constraint may yet refuse the binding, and only Prolog can ask it.
                (true, true) => {
                    return Ok(Next::Call(machine.heap.term("$memberchk", &[wanted, rest])));
                }
                (false, _) => {}
            }
        }
        rest = tail;
    }
    // A waiting goal may supply the rest of the list.
    if machine.heap.attributes(rest).is_some() {
        return Ok(Next::Call(machine.heap.term("$memberchk", &[wanted, rest])));
    }
    if rest.is_var() {
        let tail = machine.heap.new_var();
        let list = machine.heap.pair(wanted, tail);
        return Ok(machine.unify(rest, list).into());
    }
    if rest == Cell::NIL { Ok(Next::Fail) } else { Err(Error::type_error("list", rest)) }
}

/// Sorts by the key that `key_of` finds in each element. Equal keys keep their order.
fn sort(
    machine: &mut Machine,
    list: Cell,
    sorted: Cell,
    order: Order,
    key_of: impl Fn(&Heap, Cell) -> Result<Cell>,
) -> Result<bool> {
    let heap = &machine.heap;
    let (length, end) = heap.skip_list(list);
    if end != Cell::NIL {
        return Err(heap.expected("list", if end.is_var() { end } else { list }));
    }
    let mut items = Vec::with_capacity(length);
    for element in heap.elements(list) {
        items.push(Item { rank: 0, key: key_of(heap, element)?, element });
    }
    sort_items(heap, &mut items, order);
    let list = machine.heap.list_with_tail(items.iter().map(|item| item.element), Cell::NIL);
    Ok(machine.unify(sorted, list))
}

fn sort_whole(machine: &mut Machine, args: &[Cell], keeps_duplicates: bool) -> Result<bool> {
    sort(machine, args[0], args[1], Order { descending: false, keeps_duplicates }, |_, element| {
        Ok(element)
    })
}

fn keysort(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    sort(
        machine,
        args[0],
        args[1],
        Order { descending: false, keeps_duplicates: true },
        |heap, pair| {
            heap.matches(pair, Atom::MINUS)
                .map(|[key, _]| key)
                .ok_or_else(|| heap.expected("pair", pair))
        },
    )
}

fn sort_by_argument(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let heap = &machine.heap;
    let path =
        heap.expect_list(args[0]).ok().filter(|path| !path.is_empty()).unwrap_or(vec![args[0]]);
    let position = |key: Cell| match key.as_int() {
        Some(position @ 0..) => Ok(nearest_size(position)),
        Some(_) => Err(Error::domain("not_less_than_one", key)),
        None => Err(heap.expected("sort_key", key)),
    };
    let path: Vec<usize> = path.into_iter().map(position).collect::<Result<_>>()?;
    let order = |descending, keeps_duplicates| Order { descending, keeps_duplicates };
    let orders = [
        ("@<", order(false, false)),
        ("<", order(false, false)),
        ("@=<", order(false, true)),
        ("=<", order(false, true)),
        ("@>", order(true, false)),
        (">", order(true, false)),
        ("@>=", order(true, true)),
        (">=", order(true, true)),
    ];
    let order = expect_choice(heap, args[1], "order", &orders)?;
    sort(machine, args[2], args[3], order, |heap, element| {
        path.iter().filter(|&&position| position > 0).try_fold(element, |term, &position| {
            let compound = heap.as_compound(term).ok_or_else(|| heap.expected("compound", term))?;
            let missing = || {
                Error::formal(
                    "existence_error",
                    vec!["argument".into(), Cell::size(position).into(), term.into()],
                )
            };
            compound.slots().nth(position - 1).map(|slot| heap.at(slot)).ok_or_else(missing)
        })
    })
}
