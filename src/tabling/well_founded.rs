//! The well-founded model of a program without variables.
//!
//! Two steps take turns. One passes each known truth on to the rules that mention it. The other
//! makes false the atoms that could only be proved from each other. What is left is undefined.

/// An atom, and whether it is wanted true or false.
pub type Premise = (usize, bool);

pub struct Rule {
    pub head: usize,
    pub body: Vec<Premise>,
}

/// The truth of each of `count` atoms, or `None` for one that is undefined.
pub fn model(count: usize, rules: &[Rule]) -> Vec<Option<bool>> {
    let mut mentions = vec![Vec::new(); count];
    let mut rules_left = vec![0_usize; count];
    for (number, rule) in rules.iter().enumerate() {
        rules_left[rule.head] += 1;
        rule.body.iter().for_each(|&(atom, wanted)| mentions[atom].push((number, wanted)));
    }
    // For each rule, how many premises are open, or `None` once one is false.
    let mut open = Vec::from_iter(rules.iter().map(|rule| Some(rule.body.len())));
    let facts = rules.iter().filter(|rule| rule.body.is_empty());
    let mut found = Vec::from_iter(facts.map(|rule| (rule.head, true)));
    let mut truths = vec![None; count];
    loop {
        while let Some((atom, truth)) = found.pop() {
            if truths[atom].is_some() {
                continue;
            }
            truths[atom] = Some(truth);
            for &(number, wanted) in &mentions[atom] {
                let (head, Some(before)) = (rules[number].head, open[number]) else { continue };
                if wanted == truth {
                    open[number] = Some(before - 1);
                    found.extend((before == 1).then_some((head, true)));
                } else {
                    open[number] = None;
                    rules_left[head] -= 1;
                    found.extend((rules_left[head] == 0).then_some((head, false)));
                }
            }
        }
        let has_support = supported(rules, &open, &mentions, &truths);
        let unfounded = (0..count).filter(|&atom| truths[atom].is_none() && !has_support[atom]);
        found.extend(unfounded.map(|atom| (atom, false)));
        if found.is_empty() {
            return truths;
        }
    }
}

/// Which undecided atoms could be proved, if every undecided negation held.
fn supported(
    rules: &[Rule],
    open: &[Option<usize>],
    mentions: &[Vec<(usize, bool)>],
    truths: &[Option<bool>],
) -> Vec<bool> {
    let is_needed = |&&(atom, wanted): &&Premise| wanted && truths[atom].is_none();
    let mut needs = Vec::from_iter(rules.iter().map(|it| it.body.iter().filter(is_needed).count()));
    let mut ready = Vec::from_iter((0..rules.len()).filter(|&number| needs[number] == 0));
    let mut has_support = vec![false; truths.len()];
    while let Some(number) = ready.pop() {
        let head = rules[number].head;
        if open[number].is_none() || truths[head].is_some() || has_support[head] {
            continue;
        }
        has_support[head] = true;
        for &(user, _) in mentions[head].iter().filter(|&&(_, wanted)| wanted) {
            needs[user] -= 1;
            ready.extend((needs[user] == 0).then_some(user));
        }
    }
    has_support
}
