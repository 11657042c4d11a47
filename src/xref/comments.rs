//! Finds the comment that describes a predicate.

use super::{Index, Mention, Usage};
use crate::syntax::{Highlight, highlight};

impl Index {
    /// The comment above a predicate's first clause, or else above its declaration, without the
    /// marks that make it a comment.
    pub fn comment(&self, predicate: usize) -> Option<String> {
        let first = |usage| self.uses(predicate).find(|mention| mention.usage == usage);
        let mut places = [Usage::Head, Usage::Declaration].into_iter().filter_map(first);
        places.find_map(|mention| self.comment_above(mention))
    }

    fn comment_above(&self, mention: &Mention) -> Option<String> {
        let clause = &self.clauses[mention.clause].place;
        let mut earlier = self.clauses[..mention.clause].iter().rev().map(|it| &it.place);
        let before = earlier.find(|it| it.name() == clause.name());
        let start = before.map_or(0, |before| before.span.end as usize);
        let gap = clause.source.text.get(start..clause.span.start as usize)?;
        let (mut run, mut next) = (Vec::new(), gap.len());
        for (kind, span) in Vec::from_iter(highlight(gap)).into_iter().rev() {
            let blank_lines = gap[span.end as usize..next].matches('\n').count().saturating_sub(1);
            let lead = gap[..span.start as usize].trim_end_matches([' ', '\t']);
            let starts_line = lead.ends_with('\n') || (lead.is_empty() && start == 0);
            if kind != Highlight::Comment
                || !starts_line
                || blank_lines > usize::from(run.is_empty())
            {
                break;
            }
            run.push(span);
            next = span.start as usize;
        }
        let is_apart = gap[run.first()?.end as usize..].matches('\n').count() > 1;
        let lines = run.iter().rev().flat_map(|span| without_marks(&gap[span.range()]));
        let text = Vec::from_iter(lines).join("\n").trim_matches('\n').to_owned();
        // What opens the file and stands apart is about the file, unless it names the predicate.
        let is_heading = is_apart && start + next == 0 && !text.contains(mention.place.text());
        (!text.is_empty() && !is_heading).then_some(text)
    }
}

fn without_marks(comment: &str) -> Vec<&str> {
    let (inner, marks): (_, &[char]) = match comment.strip_prefix("/*") {
        Some(block) => (block.strip_suffix("*/").unwrap_or(block), &['*']),
        None => (comment, &['%', '!']),
    };
    let lines = inner.lines().map(|line| line.trim().trim_start_matches(marks).trim());
    let is_rule = |line: &&str| line.len() > 2 && line.chars().all(|it| "-=*%#_~".contains(it));
    lines.filter(|line| !is_rule(line)).collect()
}
