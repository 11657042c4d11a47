//! Random tabled programs: paths against a plain Floyd-Warshall, and negation against the
//! alternating fixpoint.

use hornbook::Session;

const PROGRAM: &str = "
    :- dynamic edge/3.
    :- table left/2, right/2, both/2, ping/2, pong/2, cheap(_, _, min), cheap_both(_, _, min).
    left(X, Y) :- left(X, Z), edge(Z, Y, _).
    left(X, Y) :- edge(X, Y, _).
    right(X, Y) :- edge(X, Z, _), through(Z, Y).
    right(X, Y) :- edge(X, Y, _).
    through(X, Y) :- call(right, X, Y).
    both(X, Y) :- both(X, Z), both(Z, Y).
    both(X, Y) :- edge(X, Y, _).
    ping(X, Y) :- pong(X, Z), ( Y = Z ; pong(Z, W), ( Y = W ; ping(W, Y) ) ).
    pong(X, Y) :- ping(X, Y) ; edge(X, Y, _).
    cheap(X, Y, C) :- edge(X, Z, A), cheap(Z, Y, B), C is A + B.
    cheap(X, Y, C) :- edge(X, Y, C).
    cheap_both(X, Y, C) :- edge(X, Y, C).
    cheap_both(X, Y, C) :- cheap_both(X, Z, A), cheap_both(Z, Y, B), C is A + B.
";

const NODES: usize = 8;

fn value(session: &mut Session, query: &str) -> String {
    session.query(query).next().unwrap().unwrap().get("L").unwrap().replace(' ', "")
}

#[test]
fn every_shape_of_recursion_finds_the_same_paths() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut costs, mut text) = ([[None::<u32>; NODES]; NODES], PROGRAM.to_owned());
        for _ in 0..random.usize(4..20) {
            let (from, to, cost) = (random.usize(..NODES), random.usize(..NODES), random.u32(1..9));
            text += &format!("edge({from}, {to}, {cost}).\n");
            costs[from][to] = Some(costs[from][to].unwrap_or(cost).min(cost));
        }
        for step in 0..NODES.pow(3) {
            let (via, from, to) = (step / NODES / NODES, step / NODES % NODES, step % NODES);
            let detour = costs[from][via].zip(costs[via][to]).map(|(a, b)| a + b);
            costs[from][to] = costs[from][to].into_iter().chain(detour).min();
        }
        let mut session = Session::new();
        session.consult_text("graph", &text).unwrap();
        for (from, row) in costs.iter().enumerate() {
            let listed = |show: fn(usize, u32) -> String| {
                let reached =
                    row.iter().enumerate().filter_map(|(to, &cost)| Some(show(to, cost?)));
                format!("[{}]", reached.collect::<Vec<_>>().join(","))
            };
            for name in ["left", "right", "both", "ping"] {
                let query = format!("findall(Y, {name}({from}, Y), All), msort(All, L)");
                assert_eq!(
                    value(&mut session, &query),
                    listed(|to, _| to.to_string()),
                    "{seed}: {query}"
                );
            }
            for name in ["cheap", "cheap_both"] {
                let query = format!("findall(Y-C, {name}({from}, Y, C), All), msort(All, L)");
                assert_eq!(
                    value(&mut session, &query),
                    listed(|to, cost| format!("{to}-{cost}")),
                    "{seed}: {query}"
                );
            }
        }
    }
}

#[test]
fn tables_that_outgrow_the_limit_are_an_error_that_the_session_survives() {
    let mut session = Session::new();
    let text = ":- table count/1, one/1. count(0). count(N) :- count(M), N is M + 1. one(1).";
    session.consult_text("endless", text).unwrap();
    let query = "set_prolog_flag(stack_limit, 4000000), catch(count(_), error(L, _), true)";
    assert_eq!(value(&mut session, query), "resource_error(table_space)");
    assert_eq!(value(&mut session, "one(L)"), "1");
    let query = "set_prolog_flag(table_space, 100), catch(one(1), error(L, _), true)";
    assert_eq!(value(&mut session, query), "resource_error(table_space)");
}

const ATOMS: usize = 7;

/// A head, and each atom of the body with whether it is positive.
type Rule = (usize, Vec<(usize, bool)>);

/// What follows from the rules if the negation of each atom that is not `assumed` holds.
fn consequences(rules: &[Rule], assumed: [bool; ATOMS]) -> [bool; ATOMS] {
    let mut known = [false; ATOMS];
    for (head, body) in rules.iter().cycle().take(ATOMS * rules.len()) {
        let holds = |&(atom, is_positive): &(usize, bool)| match is_positive {
            true => known[atom],
            false => !assumed[atom],
        };
        known[*head] |= body.iter().all(holds);
    }
    known
}

#[test]
fn negation_follows_the_well_founded_model() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rules: Vec<Rule> = Vec::new();
        let mut text = ":- table p/1. p(_) :- fail.\n".to_owned();
        for _ in 0..random.usize(3..14) {
            let (head, length) =
                (random.usize(..ATOMS), random.usize(1..8).ilog2() + random.u32(..2));
            let body = Vec::from_iter((0..length).map(|_| (random.usize(..ATOMS), random.bool())));
            text += &format!("p({head}) :- true");
            for (at, &(atom, is_positive)) in body.iter().enumerate() {
                // An open call reads a table with many answers, some of which may prove false.
                text += &match (is_positive, random.bool()) {
                    (true, true) => format!(", p(X{at}), X{at} == {atom}"),
                    (true, false) => format!(", p({atom})"),
                    (false, _) => format!(", tnot(p({atom}))"),
                };
            }
            text += ".\n";
            rules.push((head, body));
        }
        let twice = |sure, _| consequences(&rules, consequences(&rules, sure));
        let sure = (0..ATOMS).fold([false; ATOMS], twice);
        let possible = consequences(&rules, sure);

        let mut session = Session::new();
        session.consult_text("rules", &text).unwrap();
        let mut order = Vec::from_iter(0..ATOMS);
        random.shuffle(&mut order);
        for atom in order {
            let expected = if sure[atom] {
                "[yes]"
            } else if possible[atom] {
                "[open]"
            } else {
                "[]"
            };
            seen.insert(expected);
            for goal in [format!("p({atom})"), format!("(p(X), X == {atom})")] {
                let query = format!(
                    "findall(T, (call_residual_program({goal}, P), (P == [] -> T = yes ; T = open)), L)"
                );
                assert_eq!(value(&mut session, &query), expected, "{goal} in\n{text}");
            }
        }
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn a_table_with_modes_refuses_an_undefined_answer() {
    let mut session = Session::new();
    session.consult_text("vague", ":- table least(min). least(1) :- undefined.").unwrap();
    let error = value(&mut session, "catch(least(_), error(L, _), true)");
    assert_eq!(error, "permission_error(aggregate,undefined_answer,least(_))");
}
