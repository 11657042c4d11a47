//! What must hold of all the predicates that a session starts with.

use super::Session;
use crate::engine::Machine;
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

/// Loading tells a clause's predicate from its first line, and the reader must agree.
#[test]
fn each_library_clause_is_found_where_the_reader_finds_it() {
    for library in LIBRARIES {
        let mut session = Session::new();
        let query = match (library.visibility, library.exports[0]) {
            (Visibility::Imported, _) => format!("use_module(library({}))", library.name),
            (_, (name, arity)) => {
                format!("functor(H, '{name}', {arity}), predicate_property(H, _)")
            }
        };
        assert!(session.query(&query).succeeds().unwrap(), "{query}");
        let machine = &mut *session.machine;
        let module = machine.heap.atoms.intern(library.module);
        let own = Vec::from_iter(
            machine.database.all().filter(|&id| machine.database[id].module == module),
        );
        let counts = |machine: &Machine| {
            Vec::from_iter(own.iter().map(|&id| machine.database[id].clause_count()))
        };
        let noted = counts(machine);
        own.iter().for_each(|&id| assert!(machine.read_unread(id).is_ok(), "{}", library.name));
        assert_eq!(counts(machine), noted, "{}", library.name);

        let lines = library.text.lines().filter(|line| !line.trim_start().starts_with('%'));
        let ends = lines.filter(|line| line.split(" % ").next().unwrap().trim_end().ends_with('.'));
        let is_not_own = |line: &&str| line.starts_with(":- ") || line.starts_with("system:");
        let others = library.text.lines().filter(is_not_own).count();
        assert_eq!(noted.iter().sum::<usize>() + others, ends.count(), "{}", library.name);
    }
}
