//! From the verdicts on a handout's queries to points.

use super::handout::{Handout, Question};
use super::marker::Verdict;

pub struct Marks {
    /// One for each case.
    pub verdicts: Vec<Verdict>,
    /// One for each question.
    pub scores: Vec<f64>,
}

impl Marks {
    /// A forbidden call in one query fails every query of its question.
    pub fn of(handout: &Handout, mut verdicts: Vec<Verdict>) -> Marks {
        let score = |question: &Question| {
            let own = &mut verdicts[question.cases.clone()];
            if let Some(cause) = own.iter().find(|verdict| verdict.fails_question).cloned() {
                let spared = own.iter_mut().filter(|verdict| verdict.passed);
                spared.for_each(|verdict| {
                    *verdict = Verdict { shown: String::new(), ..cause.clone() }
                });
            }
            let passed = own.iter().filter(|verdict| verdict.passed).count();
            question.points * passed as f64 / own.len() as f64
        };
        Marks { scores: handout.questions.iter().map(score).collect(), verdicts }
    }

    pub fn score(&self) -> f64 {
        self.scores.iter().sum()
    }

    /// How many queries passed.
    pub fn passed(&self) -> usize {
        self.verdicts.iter().filter(|verdict| verdict.passed).count()
    }

    pub fn has_passed(&self, question: &Question) -> bool {
        self.verdicts[question.cases.clone()].iter().all(|verdict| verdict.passed)
    }
}
