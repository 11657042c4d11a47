//! What a profile shows about the order of a clause's goals.

use crate::diagnostic::{Diagnostic, Severity};
use crate::source::Place;

/// A test whose variables have their values before an earlier goal that gives several answers.
pub struct LateTest {
    pub test: Place,
    pub calls: u64,
    pub failures: u64,
    pub before: Place,
}

/// A count with a comma before each three digits.
pub fn with_commas(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}

pub fn describe_late_test(late: &LateTest) -> Diagnostic {
    let [test, before] = [&late.test, &late.before]
        .map(|goal| Vec::from_iter(goal.text().split_whitespace()).join(" "));
    let [calls, failures] = [late.calls, late.failures].map(with_commas);
    Diagnostic::new(Severity::Explanation, "late_test", format!("{test} could be tested earlier"))
        .at(late.test.clone(), format!("fails in {failures} of {calls} calls"))
        .at(late.before.clone(), "the test has all its values before this goal")
        .with_help(format!(
            "Move the test in front of {before}. What it rejects is then rejected once, and not \
             again for each answer of the goals between them."
        ))
}
