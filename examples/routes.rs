//! Asks a query with parameters, of a program that calls a predicate written in Rust.
//!
//! Run it with `cargo run --example routes`.

use hornbook::{Error, Session, Term};

const ROADS: [(&str, &str, i64); 4] = [
    ("Bath", "Oxford", 70),
    ("Bath", "Reading", 75),
    ("Oxford", "London", 60),
    ("Reading", "London", 40),
];

const PROGRAM: &str = "
    route(Town, Town, [Town], 0).
    route(From, To, [From|Towns], Miles) :-
        road(From, Next, First),
        route(Next, To, Towns, Rest),
        Miles is First + Rest.
";

fn main() -> Result<(), Error> {
    let mut session = Session::new();
    session.define("road", |_| {
        Ok(ROADS.map(|(from, to, miles)| [from.into(), to.into(), miles.into()]).into())
    })?;
    session.consult_text("routes", PROGRAM)?;

    let routes = session.query("route(From, To, Towns, Miles)");
    for answer in routes.with("From", "Bath").with("To", "London") {
        let answer = answer?;
        let towns = answer.term("Towns").and_then(Term::as_list).unwrap_or_default();
        let names: Vec<&str> = towns.iter().filter_map(Term::as_str).collect();
        let miles = answer.term("Miles").and_then(Term::as_i64).unwrap_or_default();
        println!("{}: {miles} miles", names.join(", "));
    }
    Ok(())
}
