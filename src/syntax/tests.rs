//! The laws that tie the reader to the writer, and what transcripts cannot show.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::source::Source;
use crate::term::Number;

fn fresh() -> (Heap, Syntax) {
    let mut heap = Heap::default();
    let syntax = Syntax::new(&mut heap.atoms);
    (heap, syntax)
}

fn rewritten(text: &str) -> String {
    let (mut heap, syntax) = fresh();
    let term = read_whole(&mut heap, &syntax, text).unwrap().term;
    let mut out = String::new();
    write_term(&mut out, &heap, &syntax, term, &WriteOptions::writeq());
    out
}

fn complaint(text: &str) -> String {
    let (mut heap, syntax) = fresh();
    let error = read_term(&mut heap, &syntax, text, &mut 0).err().unwrap();
    let (line, column) = Source::new("", text).line_and_column(error.span.start as usize);
    format!("{line}:{column}: {}", error.sentence(text))
}

#[derive(Clone, Debug)]
enum Tree {
    Atom(String),
    String(String),
    Number(Number),
    Variable(usize),
    Nil,
    Compound(String, Vec<Tree>),
}

impl Tree {
    fn build(&self, heap: &mut Heap, variables: &[Cell]) -> Cell {
        match self {
            Tree::Atom(text) => heap.atom(text),
            Tree::String(text) => heap.string(text),
            Tree::Number(number) => heap.number(number),
            Tree::Variable(index) => variables[*index],
            Tree::Nil => Cell::NIL,
            Tree::Compound(name, trees) => {
                let args: Vec<Cell> = trees.iter().map(|t| t.build(heap, variables)).collect();
                let name = heap.atoms.intern(name);
                heap.compound(name, &args)
            }
        }
    }
}

const USER_OPERATORS: [&str; 4] = ["foo", "e", "~>", "x y"];
const NAMES: [&str; 16] =
    ["-", "+", "=", ",", "|", ":-", "\\+", "^", "mod", "dynamic", "[|]", "{}", ";", ".", "f", "[]"];

fn name() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => prop::sample::select(&NAMES[..]).prop_map(String::from),
        4 => prop::sample::select(&USER_OPERATORS[..]).prop_map(String::from),
        1 => "(?s).{0,3}",
    ]
}

fn tree() -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![
        name().prop_map(Tree::Atom),
        "(?s).{0,3}".prop_map(Tree::String),
        prop_oneof![-2..17_i64, any::<i64>()].prop_map(|value| Tree::Number(Number::Int(value))),
        any::<f64>().prop_map(|value| Tree::Number(Number::Float(value))),
        (0..3_usize).prop_map(Tree::Variable),
        Just(Tree::Nil),
    ];
    leaf.prop_recursive(5, 30, 2, |inner| {
        (name(), prop::collection::vec(inner, 0..4)).prop_map(|(n, args)| Tree::Compound(n, args))
    })
}

fn operators() -> impl Strategy<Value = [(u16, Specifier); 4]> {
    let priority = prop::sample::select(&[1, 200, 500, 700, 999, 1000, 1200][..]);
    prop::array::uniform4((priority, prop::sample::select(&Specifier::ALL[..])))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_written_reads_back(tree in tree(), operators in operators(), spaced: bool) {
        let (mut heap, mut syntax) = fresh();
        for (name, (priority, specifier)) in USER_OPERATORS.into_iter().zip(operators) {
            syntax.operators.set(Operator { name: heap.atoms.permanent(name), priority, specifier });
        }
        let variables = [(); 3].map(|()| heap.new_var());
        let term = tree.build(&mut heap, &variables);
        let mut text = String::new();
        let options = WriteOptions { quoted: true, spaced, ..WriteOptions::default() };
        write_term(&mut text, &heap, &syntax, term, &options);
        let read = read_whole(&mut heap, &syntax, &text);
        prop_assert!(read.is_ok_and(|read| heap.is_variant(read.term, term)), "{text}");
    }

    #[test]
    fn any_text_is_read_to_its_end(text in r#"[-a0-2X_'"\\(){}\[\],|. \n/*%xeré“]{0,24}"#) {
        let (mut heap, syntax) = fresh();
        let mut offset = 0;
        while offset < text.len() {
            let before = offset;
            if let Err(error) = read_term(&mut heap, &syntax, &text, &mut offset) {
                prop_assert!([error.span, error.clause].iter().all(|it| text.get(it.range()).is_some()));
            }
            prop_assert!(offset > before);
        }
    }
}

#[test]
fn terms_may_be_very_deep() {
    let depth = 200_000;
    for (before, after) in [("f(", ",a)"), ("[", "]"), ("{", "}"), ("", "+a"), ("a^", "")] {
        let text = format!("{}a{}", before.repeat(depth), after.repeat(depth));
        assert!(rewritten(&text) == text, "{before}a{after}");
    }
}

#[test]
fn errors_point_at_their_cause() {
    assert_eq!(complaint("a :- b(c,\n d."), "1:7: this `(` is never closed");
    assert_eq!(complaint("a('b).\nc."), "1:3: this ' is never closed");
    assert_eq!(complaint(" /* b"), "1:2: this comment is never closed");
    assert_eq!(complaint("a :- b,."), "1:7: a term is missing after `,`");
    assert_eq!(complaint("a(b)"), "1:4: the last clause has no full stop");
    assert!(complaint("a(_{b:1}).").ends_with("Hornbook has no dicts"));
}

#[test]
fn reading_goes_on_after_an_error() {
    let (mut heap, syntax) = fresh();
    let (text, mut offset) = ("#!/bin/hornbook\na b. c(X, _, X).% done", 0);
    assert!(read_term(&mut heap, &syntax, text, &mut offset).is_err());
    let read = read_term(&mut heap, &syntax, text, &mut offset).unwrap().unwrap();
    assert_eq!(&text[read.span.range()], "c(X, _, X)");
    assert_eq!(read.variables.iter().map(|v| v.occurrences).collect::<Vec<_>>(), [2]);
    let arguments: Vec<&str> = read.spans.iter().map(|(_, span)| &text[span.range()]).collect();
    assert_eq!(arguments, ["X", "_", "X"]);
    assert!(read_term(&mut heap, &syntax, text, &mut offset).unwrap().is_none());
}
