//! Holds the source to its layout: imports go one way, and front ends use only the session.

use std::path::{Path, PathBuf};

const FRONT_ENDS: [&str; 5] = ["marking", "notebook", "lsp", "cli", "web"];
const FOR_FRONT_ENDS: [&str; 4] = ["source", "diagnostic", "host", "session"];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flatten().flat_map(|entry| rust_files(&entry.path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|&it| it == "rs").map(|_| path.into())),
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

#[test]
fn each_module_uses_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let list = std::fs::read_to_string(root.join("src/lib.rs")).unwrap();
    let declared = list.lines().filter_map(|it| it.trim_start_matches("pub ").strip_prefix("mod "));
    let modules: Vec<&str> = declared.map(first_word).collect();
    let (mut imports, mut faults) = (0, Vec::new());
    for (rank, &module) in modules.iter().enumerate() {
        let is_front_end = FRONT_ENDS.contains(&module);
        let is_barred = |used: &str| {
            let is_inner = !FOR_FRONT_ENDS.contains(&used) && !FRONT_ENDS.contains(&used);
            modules[rank + 1..].contains(&used) || (is_front_end && is_inner)
        };
        let folder = if module == "web" { "web/binding".into() } else { format!("src/{module}") };
        for file in rust_files(&root.join(folder)) {
            let text = std::fs::read_to_string(&file).unwrap();
            for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
                let used: Vec<&str> = line.split("crate::").skip(1).map(first_word).collect();
                imports += used.len();
                let hides_names = line.contains("crate::{");
                let names_machine = is_front_end && line.to_lowercase().contains("machine");
                if used.into_iter().any(is_barred) || hides_names || names_machine {
                    faults.push(format!("{}: {line}", file.display()));
                }
            }
        }
    }
    assert!(imports > 500, "only {imports} imports were found");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
