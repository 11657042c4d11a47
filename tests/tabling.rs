//! Tabled programs on random graphs, against a plain Floyd-Warshall.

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
}

#[test]
fn negation_through_a_cycle_is_an_error() {
    let mut session = Session::new();
    session.consult_text("liar", ":- table liar/0. liar :- tnot(liar).").unwrap();
    let error = value(&mut session, "catch(liar, error(L, _), true)");
    assert_eq!(error, "permission_error(tnot,unfinished_table,liar)");
}
