//! Laws that must hold on both sides of the border between small and big integers.

use dashu_int::IBig;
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
