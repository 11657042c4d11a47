//! The solver's parts against plain models. `tests/constraints.rs` checks each constraint.

use std::collections::BTreeSet;

use super::*;

const OFFSETS: [i64; 4] = [0, -70, SMALL - 100, i64::MAX - 50];

fn members(domain: &Domain) -> Vec<Int> {
    (0..).map_while(|position| domain.nth(Int::Small(position))).collect()
}

#[test]
fn integers_agree_with_wide_arithmetic() {
    let edges = [i64::MIN, i64::MIN + 1, -SMALL, -7, -2, -1, 0, 1, 2, 7, SMALL, i64::MAX];
    let wide = |value: i128| Int::from(dashu_int::IBig::from(value));
    for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (i128::from(a), i128::from(b)))) {
        assert_eq!(&wide(a) + &wide(b), wide(a + b));
        assert_eq!(&wide(a) - &wide(b), wide(a - b));
        assert_eq!(&wide(a) * &wide(b), wide(a * b));
        assert_eq!(wide(a * 3).cmp(&wide(b * 2)), (a * 3).cmp(&(b * 2)));
        if b != 0 {
            let floor = (a * b.signum()).div_euclid(b.abs());
            assert_eq!(wide(a).quotient(&wide(b)), wide(a / b));
            assert_eq!(wide(a).floor_quotient(&wide(b)), wide(floor));
            assert_eq!(wide(a).modulo(&wide(b)), wide(a - floor * b));
        }
    }
}

#[test]
fn roots_enclose_their_argument() {
    for (value, degree) in (-300..300).flat_map(|value| [2, 3, 5].map(|n| (Int::Small(value), n))) {
        if degree != 2 || !value.is_negative() {
            let (floor, ceiling) = (value.floor_root(degree), value.ceiling_root(degree));
            assert!(floor.power(degree) <= value && value < floor.next().power(degree));
            assert_eq!(ceiling, if floor.power(degree) == value { floor } else { floor.next() });
        }
    }
}

/// Covers bit sets of several words, lists, and values on both sides of the small range.
#[test]
fn a_domain_behaves_as_a_set_and_is_restored() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..400 {
        let stride = [1, 1, 97][round % 3];
        let value = |n: i64| &Int::Small(OFFSETS[round % 4]) + &Int::Small(n * stride);
        let mut solver = Solver::default();
        let var = solver.store.new_var();
        let mut model: BTreeSet<Int> = (0..200).map(value).collect();
        solver.store.restrict(var, &model.iter().cloned().collect()).unwrap();
        let mut saved = Vec::new();
        for _ in 0..30 {
            saved.push((solver.checkpoint(), model.clone()));
            let (low, high) = (value(random.i64(-5..120)), value(random.i64(80..205)));
            let step = match random.u8(0..4) {
                0 => {
                    model.retain(|member| (&low..=&high).contains(&member));
                    solver.store.keep_between(var, &low, &high)
                }
                1 => {
                    model.retain(|member| !(&low..=&high).contains(&member));
                    solver.store.remove_between(var, &low, &high)
                }
                _ => {
                    model.remove(&low);
                    solver.store.remove_int(var, &low)
                }
            };
            assert_eq!(step.is_err(), model.is_empty());
            if step.is_err() || random.u8(0..4) == 0 {
                let depth = random.usize(0..saved.len());
                solver.restore(saved[depth].0);
                model = saved.split_off(depth).swap_remove(0).1;
            }
            assert_eq!(members(&solver.store.domain(var)), Vec::from_iter(model.clone()));
            assert_eq!(solver.store.size(var), Int::Small(model.len() as i64));
            assert_eq!(Some(&solver.store.min(var)), model.first());
            assert_eq!(Some(&solver.store.max(var)), model.last());
            assert_eq!(solver.store.is_fixed(var), model.len() == 1);
            assert_eq!(solver.store.contains_int(var, &high), model.contains(&high));
        }
    }
}

#[test]
fn all_distinct_keeps_exactly_the_values_of_its_solutions() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let mut some_values =
            || (0..random.u8(1..6)).map(|_| Int::Small(random.i64(0..6))).collect();
        let domains: [Domain; 5] = std::array::from_fn(|_| some_values());
        let mut solutions = vec![Vec::new()];
        for values in domains.iter().map(members) {
            let longer = |start: &Vec<Int>| {
                let unused = values.iter().filter(|value| !start.contains(value));
                Vec::from_iter(
                    unused.map(|value| [&start[..], std::slice::from_ref(value)].concat()),
                )
            };
            solutions = solutions.iter().flat_map(longer).collect();
        }
        let mut solver = Solver::default();
        let vars = domains.map(|domain| {
            let var = solver.store.new_var();
            solver.store.restrict(var, &domain).map(|()| var).unwrap()
        });
        let step =
            solver.post(Constraint::AllDistinct(vars.into())).and_then(|()| solver.propagate());
        assert_eq!(step.is_err(), solutions.is_empty());
        for (at, var) in vars.into_iter().enumerate().filter(|_| step.is_ok()) {
            let used: Domain = solutions.iter().map(|solution| solution[at].clone()).collect();
            assert_eq!(solver.store.domain(var), used);
        }
    }
}

/// Posts `X < Y`, `Y < X` and `X in 0..max`.
fn contradiction(solver: &mut Solver, max: &Int) -> Step {
    let (x, y) = (solver.store.new_var(), solver.store.new_var());
    for (less, more) in [(x, y), (y, x)] {
        let summands = [(Int::ONE, less), (Int::MINUS_ONE, more)];
        let summands = summands.map(|(coefficient, var)| Summand { coefficient, var });
        solver.post_linear(
            Linear::new(summands.into(), Relation::AtMost, Int::MINUS_ONE),
            Var::TRUE,
        )?;
    }
    solver.store.keep_between(x, &Int::ZERO, max)?;
    solver.propagate()
}

#[test]
fn endless_propagation_stops_or_can_be_stopped() {
    assert_eq!(contradiction(&mut Solver::default(), &Int::Small(1000)), Err(Stop::Failed));
    assert_eq!(contradiction(&mut Solver::default(), &Int::Sup), Ok(()));
    let mut solver = Solver::default();
    solver.alarm.stopper().stop();
    assert_eq!(contradiction(&mut solver, &Int::Small(SMALL)), Err(Stop::Interrupted));
}
