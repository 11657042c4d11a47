//! Every constraint and its reification against brute force, on seeded random problems.

use hornbook::Session;

fn session() -> Session {
    let mut session = Session::capturing();
    session.consult_text("brute_force.pl", include_str!("constraints/brute_force.pl")).unwrap();
    assert!(session.take_diagnostics().is_empty());
    session
}

fn agrees_with_brute_force(kind: &str, problems: usize) {
    let query = format!("counterexample({kind}, {problems}, Seed, Goals)");
    let found = session().query(&query).next().map(|answer| answer.map(|a| a.to_string()));
    assert_eq!(found, None);
}

#[test]
fn linear_comparisons() {
    agrees_with_brute_force("linear", 200);
}

#[test]
fn nonlinear_comparisons() {
    agrees_with_brute_force("nonlinear", 500);
}

#[test]
fn comparisons_beyond_64_bits() {
    agrees_with_brute_force("big", 300);
}

#[test]
fn sums_over_holes_and_large_bounds() {
    agrees_with_brute_force("holes", 400);
}

#[test]
fn reified_formulas() {
    agrees_with_brute_force("reified", 300);
}

#[test]
fn global_constraints() {
    agrees_with_brute_force("global", 400);
}

/// A comparison of two empty lists would prove nothing.
#[test]
fn many_of_the_problems_have_solutions() {
    let mut session = session();
    for kind in ["linear", "nonlinear", "big", "holes", "reified", "global"] {
        let solvable = format!(
            "between(1, 40, Seed), problem({kind}, Seed, Vars, Values, Goals, Options), \
             once(solution(posted, Vars, Values, Goals, Options))"
        );
        assert!(session.query(&solvable).filter(Result::is_ok).count() >= 8, "{kind}");
    }
}
