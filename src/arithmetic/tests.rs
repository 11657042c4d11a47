//! Laws that must hold on both sides of the border between small and big integers.

use dashu_base::Sign;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn apply(name: &str, x: &Number, y: &Number) -> Number {
    Evaluator::default().apply2(function_named(name, 2).unwrap(), x.clone(), y.clone()).unwrap()
}

fn integers() -> impl Strategy<Value = Number> {
    let near_border = (-3..3_i128, -2..3_i128).prop_map(|(offset, times)| (times << 63) + offset);
    prop_oneof![near_border, any::<i64>().prop_map(i128::from), any::<i128>()]
        .prop_map(|value| IBig::from(value).into())
}

/// Fractions whose parts are short, or long enough for the quick ways of cancelling. The small
/// factors give two of them common divisors.
fn fractions() -> impl Strategy<Value = RBig> {
    let part = || {
        let digits = prop_oneof![vec(any::<u8>(), 0..3), vec(any::<u8>(), 250..400)];
        (digits, vec(1..40_u32, 0..6)).prop_map(|(digits, factors)| {
            (UBig::from_le_bytes(&digits) + 1_u8) * factors.iter().product::<u32>()
        })
    };
    (any::<bool>(), part(), part()).prop_map(|(is_negative, above, below)| {
        RBig::from_parts(Sign::from(is_negative) * above, below)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn quotient_and_remainder_make_up_the_dividend(x in integers(), y in integers()) {
        prop_assume!(y != Number::Int(0));
        for (quotient, remainder) in [("//", "rem"), ("div", "mod")] {
            let product = apply("*", &apply(quotient, &x, &y), &y);
            prop_assert_eq!(&apply("+", &product, &apply(remainder, &x, &y)), &x);
        }
    }

    #[test]
    fn fractions_come_out_in_their_lowest_terms(x in fractions(), y in fractions()) {
        let (own_x, own_y) = (Number::from(x.clone()), Number::from(y.clone()));
        for (name, result) in [("+", &x + &y), ("-", &x - &y), ("*", &x * &y), ("rdiv", &x / &y)] {
            prop_assert_eq!(apply(name, &own_x, &own_y).into_fraction(), Some(result.into_parts()));
        }
    }

    #[test]
    fn shifts_scale_by_powers_of_two(x in integers(), distance in 0..200_i64) {
        let distance = Number::Int(distance);
        let scale = apply("^", &Number::Int(2), &distance);
        prop_assert_eq!(apply("<<", &x, &distance), apply("*", &x, &scale));
        prop_assert_eq!(apply(">>", &x, &distance), apply("div", &x, &scale));
    }
}

#[test]
fn a_deep_sum_has_a_value_and_a_cyclic_one_has_none() {
    let mut heap = Heap::default();
    let sum = (0..200_000).fold(Cell::int(0), |sum, _| heap.term("+", &[Cell::int(1), sum]));
    assert_eq!(Evaluator::default().evaluate(&heap, sum).unwrap(), Number::Int(200_000));
    heap.set(2, sum);
    assert!(Evaluator::default().evaluate(&heap, sum).is_err());
}

#[test]
fn the_short_path_gives_what_the_general_one_does() {
    let integers = [0, 1, -1, 2, -2, 3, 7, 62, 63, 64, 1 << 53, (1 << 60) + 1, i64::MAX, i64::MIN];
    let floats = [0.0, -0.0, 0.5, -2.5, 4.0, 1e19, f64::MAX, f64::INFINITY, f64::NAN];
    let numbers = || integers.map(Number::Int).into_iter().chain(floats.map(Number::Float));
    let (mut heap, mut taken) = (Heap::default(), 0);
    let mut evaluator = Evaluator::default();
    for (name, arity) in function_names().filter(|(_, arity)| matches!(arity, 1 | 2)) {
        for (x, y) in numbers().flat_map(|x| numbers().map(move |y| (x.clone(), y))) {
            let operands = [heap.number(&x), heap.number(&y)];
            let expression = heap.term(name, &operands[..arity]);
            for prefers_rationals in [false, true] {
                evaluator.prefer_rationals = prefers_rationals;
                let Some(word) = evaluator.evaluate_word(&heap, expression) else { continue };
                let general = evaluator.evaluate(&heap, expression).ok();
                let (short, general) = (word.put_on(&mut heap), general.map(|n| heap.number(&n)));
                let is_same = general.is_some_and(|general| heap.compare(short, general).is_eq());
                assert!(is_same, "{name} of {x:?} and {y:?}");
                taken += 1;
            }
        }
    }
    assert!(taken > 5000, "the short path was taken {taken} times");
}

#[test]
fn the_short_path_leaves_random_numbers_to_the_general_one() {
    let (mut heap, mut evaluator) = (Heap::default(), Evaluator::default());
    let expression = heap.term("random", &[Cell::int(10)]);
    let before = evaluator.random.get_seed();
    assert!(evaluator.evaluate_word(&heap, expression).is_none());
    assert_eq!(evaluator.random.get_seed(), before);
    assert!(evaluator.evaluate(&heap, expression).is_ok());
}
