//! The built-ins that a program may not define for itself. It may define any other.

use crate::term::{Atoms, Functor};

/// Those that SWI-Prolog counts as ISO's: each name, then its arities.
const ISO: &str = r"!/0 ,/2 ->/2 ;/2 </2 =/2 =../2 =:=/2 =</2 ==/2 =\=/2 >/2 >=/2 @</2 @=</2 @>/2
    @>=/2 \+/1 \=/2 \==/2 abolish/1 acyclic_term/1 arg/3 asserta/1 assertz/1 at_end_of_stream/01
    atom/1 atom_chars/2 atom_codes/2 atom_concat/3 atom_length/2 atomic/1 bagof/3 call/12345678
    callable/1 catch/3 char_code/2 char_conversion/2 clause/2 close/12 compare/3 compound/1
    copy_term/2 current_char_conversion/2 current_input/1 current_op/3 current_output/1
    current_predicate/1 current_prolog_flag/2 discontiguous/1 dynamic/1 fail/0 false/0 findall/3
    float/1 flush_output/01 functor/3 get_byte/12 get_char/12 get_code/12 ground/1 halt/01
    initialization/1 integer/1 is/2 keysort/2 length/2 multifile/1 nl/01 nonvar/1 number/1
    number_chars/2 number_codes/2 numbervars/3 once/1 op/3 open/34 peek_byte/12 peek_char/12
    peek_code/12 phrase/23 predicate_property/2 put_byte/12 put_char/12 put_code/12 read/12
    read_term/23 repeat/0 retract/1 retractall/1 set_input/1 set_output/1 set_prolog_flag/2
    set_stream_position/2 setof/3 sort/2 stream_property/2 sub_atom/5 subsumes_term/2
    term_variables/2 throw/1 true/0 unify_with_occurs_check/2 var/1 write/12 write_canonical/12
    write_term/23 writeq/12";

/// Those that the compiler counts on besides.
const STRUCTURAL: &str = "*->/2 |/2 :/2 $call_within/12 $open_bag/0 $add_to_bag/1 $close_bag/2";

fn is_listed(list: &str, atoms: &Atoms, functor: Functor) -> bool {
    let name = atoms.text(functor.name);
    char::from_digit(functor.arity, 10).filter(|_| list.contains(name)).is_some_and(|arity| {
        let mut arities = list
            .split_ascii_whitespace()
            .filter_map(|entry| entry.strip_prefix(name)?.strip_prefix('/'));
        arities.any(|arities| arities.contains(arity))
    })
}

pub fn is_iso(atoms: &Atoms, functor: Functor) -> bool {
    is_listed(ISO, atoms, functor)
}

pub fn is_protected(atoms: &Atoms, functor: Functor) -> bool {
    is_iso(atoms, functor) || is_listed(STRUCTURAL, atoms, functor)
}
