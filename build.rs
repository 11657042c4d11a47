//! Generates code before the crate is compiled.

fn main() {
    generate_parser();
}

/// Turns `grammar/prolog.lalrpop` into `prolog.rs`, which `src/syntax` includes.
fn generate_parser() {
    lalrpop::Configuration::new()
        .set_in_dir("grammar")
        .emit_rerun_directives(true)
        .process()
        .expect("the grammar has no conflicts");
}
