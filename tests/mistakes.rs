//! Snapshots of what Hornbook says about each program in `tests/mistakes`.
//!
//! A program's opening comments, `% ?- Query`, are typed after it is loaded. After changing a
//! message, run the test with `INSTA_UPDATE=always` and read the difference.

mod common;

use std::path::Path;

#[test]
fn each_mistake_gets_its_message() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mistakes");
    let mut names: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    let session = |name: &String| {
        let text = std::fs::read_to_string(folder.join(name)).unwrap();
        let queries: String = text
            .lines()
            .filter_map(|line| Some(format!("{}\n", line.strip_prefix("% ?- ")?)))
            .collect();
        let ran = common::run_with_input(
            common::hornbook().current_dir(&folder).args(["--why", "--stack-limit=8m", name]),
            &queries,
        );
        format!("=== {name}\n{}{}", ran.stderr, ran.stdout.replace("\n\n", "\n"))
    };
    insta::assert_snapshot!(names.iter().map(session).collect::<Vec<_>>().join("\n"));
}
