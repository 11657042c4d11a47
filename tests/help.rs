//! `help/1`, `apropos/1`, and the page that is made from the same source.

use crate::common::{hornbook, run_among, run_with_input};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/predicates.md");

fn output(goal: &str) -> String {
    let ran = run_with_input(hornbook().args(["-g", goal, "-t", "halt"]), "");
    assert_eq!((ran.status, &*ran.stderr), (Some(0), ""));
    ran.stdout
}

#[test]
fn help_gives_the_modes_and_an_explanation() {
    assert!(output("help(atom_length/2)").starts_with("atom_length(+"));
    let both = output("help(append)");
    assert_eq!(both.lines().filter(|line| line.starts_with("append(")).count(), 3, "{both}");
    assert!(output("help(digits//1)").contains("use_module(library(dcg/basics))"));
    assert!(output("help(library(pairs))").contains("pairs_keys("));
    assert!(output("help(no_such_thing)").starts_with("There is no help for no_such_thing."));
}

#[test]
fn every_example_is_true_and_is_shown() {
    let examples = include_str!("../src/builtins/program/help/examples.txt");
    let filled = |text: &str| Vec::from_iter(text.lines().filter(|it| !it.is_empty())).join("\n");
    for paragraph in examples.split("\n\n") {
        let (names, transcript) = paragraph.split_once('\n').unwrap();
        let (queries, answers): (Vec<_>, Vec<_>) =
            transcript.lines().partition(|line| line.starts_with("?- "));
        let ran = run_among(&[], &[], &(queries.join("\n").replace("?- ", "") + "\n"));
        assert_eq!((filled(&ran.stdout), &*ran.stderr), (answers.join("\n"), ""), "{names}");
        for (name, arity) in names.split(' ').map(|it| it.rsplit_once('/').unwrap()) {
            let help = output(&format!("atom_codes(N, {:?}), help(N/{arity})", name.as_bytes()));
            assert!(help.contains(queries[0]), "{name}/{arity}: {help}");
        }
    }
}

#[test]
fn functions_control_and_directives_have_help() {
    let lacking = "current_arithmetic_function(F), functor(F, N, A), \
        with_output_to(string(S), help(N/A)), \
        sub_string(S, 0, _, _, \"There is no\")";
    assert_eq!(output(&format!("forall(({lacking}), writeln(F))")), "");
    assert!(output("help(mod)").contains("?- X is 7 mod 3"));
    assert!(output("help(cut)").contains("?- member(X, [a, b, c]), !."));
    assert!(output("help('~2f')").starts_with("~f\n"));
    let all = output("help(format)");
    assert!("wqpkWascdDIfegrRnNt|+i@~".chars().all(|it| all.contains(&format!("\n~{it}\n"))));
}

#[test]
fn apropos_lists_matching_names_first() {
    let found = output("apropos(permutation)");
    assert!(found.starts_with("permutation/2 "), "{found}");
    assert!(found.contains("\nrandom_permutation/2 "));
}

#[test]
fn the_page_of_predicates_is_current() {
    let page = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(page == output("'$write_manual'"), "run `cargo test --test all -- --ignored help::`");
}

#[test]
#[ignore = "rewrites docs/predicates.md"]
fn write_the_page_of_predicates() {
    std::fs::write(PAGE, output("'$write_manual'")).unwrap();
}
