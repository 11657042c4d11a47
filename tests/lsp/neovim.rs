//! Drives the server from Neovim with no screen, set up by the lines that the manual gives.

use std::path::Path;
use std::process::Command;

use crate::common::{folder_with, hornbook, run_with_input};

#[test]
#[ignore = "needs nvim"]
fn neovim_finds_fixes_jumps_and_renames() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = std::fs::read_to_string(root.join("docs/editors.md")).unwrap();
    let setup = manual.split("```lua").nth(1).unwrap().split("```").next().unwrap();
    let folder = folder_with(&[
        ("init.lua", setup),
        ("my work/main.pl", ":- [family].\r\nfan('😀', X) :- parnet(X, _).\r\n"),
        ("my work/family.pl", "% Who is whose.\nparent(ann, bob).\n"),
    ]);
    let others = std::env::var_os("PATH").unwrap_or_default();
    let own = Path::new(hornbook().get_program()).parent().unwrap().to_owned();
    let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&others)));
    let mut command = Command::new("nvim");
    command.current_dir(&folder).env("PATH", path.unwrap());
    for name in ["CONFIG", "DATA", "STATE", "CACHE"] {
        command.env(format!("XDG_{name}_HOME"), folder.path());
    }
    command.args(["--headless", "-n", "-u", "init.lua", "my work/main.pl", "-S"]);
    let ran = run_with_input(command.arg(root.join("tests/lsp/neovim.lua")), "");
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    let saved = |name| std::fs::read_to_string(folder.path().join("my work").join(name)).unwrap();
    assert_eq!(saved("main.pl"), ":- [family].\r\nfan('😀', X) :- mother(X, _).\r\n");
    assert_eq!(saved("family.pl"), "% Who is whose.\nmother(ann, bob).\n");
}
