//! What must hold of all the predicates that a session starts with.

use super::Session;
use crate::library::LIBRARIES;
use crate::load::libraries::Visibility;

#[test]
fn every_predicate_is_defined_and_has_a_line_of_help() {
    let rows = super::builtin_tables().into_iter().flatten();
    let built_in = rows.map(|row| ("system", row.name, row.arity as u32));
    let exported = LIBRARIES.iter().flat_map(|library| {
        library.exports.iter().map(|&(name, arity)| (library.module, name, arity))
    });
    let mut session = Session::new();
    let imported = LIBRARIES.iter().filter(|it| it.visibility == Visibility::Imported);
    for library in imported {
        let query = format!("use_module(library({}), [])", library.name);
        assert!(session.query(&query).succeeds().unwrap());
    }
    let mut lacking = Vec::new();
    for (module, name, arity) in built_in.chain(exported).filter(|it| !it.1.starts_with('$')) {
        let query = format!(
            r#"Name = '{}', functor(Head, Name, {arity}), predicate_property('{module}':Head, defined),
               with_output_to(string(Text), help(Name/{arity})), split_string(Text, "\n", " ", [_, Help|_]),
               Help \== """#,
            name.replace('\\', "\\\\"),
        );
        if !session.query(&query).succeeds().unwrap() {
            lacking.push(format!("{module}:{name}/{arity}"));
        }
    }
    assert_eq!(lacking, [""; 0]);
}
