//! Generates code before the crate is compiled.

use std::fmt::Write;
use std::path::{Path, PathBuf};

fn main() {
    generate_parser();
    list_libraries();
    allow_tail_calls();
}

/// Sets `cfg(tail_calls)` for a build in which a function's last call is compiled as a jump.
fn allow_tail_calls() {
    let setting = |name| std::env::var(name).unwrap_or_default();
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    if matches!(&*setting("OPT_LEVEL"), "2" | "3")
        && matches!(&*setting("CARGO_CFG_TARGET_ARCH"), "x86_64" | "aarch64")
        && std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none()
        && std::env::var_os("CARGO_FEATURE_LOOP_DISPATCH").is_none()
    {
        println!("cargo::rustc-cfg=tail_calls");
    }
}

/// Turns `grammar/prolog.lalrpop` into `prolog.rs`, which `src/syntax` includes.
fn generate_parser() {
    lalrpop::Configuration::new()
        .set_in_dir("grammar")
        .emit_rerun_directives(true)
        .process()
        .expect("the grammar has no conflicts");
}

/// Writes `libraries.rs`, which embeds each file of `src/library` beside the list of what it
/// exports. A session can then tell which file defines a predicate without reading any.
fn list_libraries() {
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it"))
        .join("src/library");
    println!("cargo::rerun-if-changed={}", root.display());
    let mut table = String::from("&[\n");
    for (folder, visibility) in
        [("system", "System"), ("auto", "Autoloaded"), ("import", "Imported")]
    {
        let folder = root.join(folder);
        for path in files_under(&folder) {
            let name =
                path.strip_prefix(&folder).expect("it is under the folder").with_extension("");
            let name = name.to_string_lossy().replace('\\', "/");
            let text = std::fs::read_to_string(&path).expect("a library is UTF-8");
            let (module, exports) =
                module_header(&text).unwrap_or_else(|| panic!("{name} has no module header"));
            let _ = writeln!(
                table,
                "Library {{ name: {name:?}, module: {module:?}, visibility: Visibility::{visibility}, \
                 text: include_str!({path:?}), exports: &{exports:?} }},"
            );
        }
    }
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    std::fs::write(out.join("libraries.rs"), table + "]").expect("the build folder is writable");
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(folder).expect("the folder exists").flatten().map(|entry| entry.path());
    let mut paths: Vec<PathBuf> = entries
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "pl"));
    paths.sort();
    paths
}

/// The name and the exported predicates in `:- module(Name, [name/Arity, ...]).`
///
/// This is no reader: it only splits at commas. A test holds it to what the real one sees.
fn module_header(text: &str) -> Option<(&str, Vec<(&str, u32)>)> {
    let (_, header) = text.split_once("\n:- module(")?;
    let (name, rest) = header.split_once(',')?;
    let list = rest.split_once("]).")?.0.split_once('[')?.1;
    let exports = list.split(',').filter_map(|item| {
        let (name, arity) = item.trim().rsplit_once('/')?;
        let arity: u32 = arity.parse().ok()?;
        let (name, hidden) = name.strip_suffix('/').map_or((name, 0), |name| (name, 2));
        Some((unquoted(name), arity + hidden))
    });
    Some((unquoted(name), exports.collect()))
}

fn unquoted(name: &str) -> &str {
    name.trim_matches([' ', '(', ')', '\''])
}
