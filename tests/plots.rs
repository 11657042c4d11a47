//! library(plot), in the terminal and as SVG.

use hornbook::Session;

/// What a goal draws, or the message of its error.
fn drawn(goal: &str) -> Result<String, String> {
    let mut session = Session::capturing();
    let answer = session.query(&format!("use_module(library(plot)), {goal}")).next().expect(goal);
    answer.map(|_| session.take_output()).map_err(|error| error.to_string())
}

fn saved(goal: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("picture.svg");
    assert_eq!(drawn(&format!("File = {file:?}, {goal}")), Ok(String::new()));
    std::fs::read_to_string(file).unwrap()
}

#[test]
fn bars_are_as_long_as_their_values() {
    let lengths = |goal| {
        drawn(goal)
            .unwrap()
            .lines()
            .map(|line| line.matches('█').count())
            .filter(|&length| length > 0)
            .collect::<Vec<_>>()
    };
    assert_eq!(lengths("bar_plot([a-1, b-4, c-2])"), [14, 56, 28]);
    assert_eq!(lengths("bar_plot([a-10, b-100, c-10000], [scale(log)])"), [14, 28, 56]);
    assert_eq!(lengths("bar_plot([a-(-1), b-3])"), [14, 42]);
}

#[test]
fn a_line_runs_from_its_first_point_to_its_last() {
    let text = drawn("line_plot([0-0, 10-100], [title(rise), x_label(t)])").unwrap();
    let row = |label| text.lines().find_map(|line| line.trim_start().strip_prefix(label)).unwrap();
    assert!(row("0 ┤").chars().count() < 6 && row("100 ┤").chars().count() > 50, "{text}");
    assert!(text.contains("rise"), "{text}");
}

#[test]
fn flat_and_single_data_can_be_drawn() {
    for points in ["[1-0]", "[0-5, 0-5]", "[1-1.0e29, 2-1.0e29]", "[1-(-3), 2-(-3)]"] {
        for kind in ["line_plot", "bar_plot"] {
            assert!(drawn(&format!("{kind}({points})")).unwrap().contains('┤'), "{kind} {points}");
            assert!(
                !saved(&format!("{kind}({points}, [file(File)])")).contains("NaN"),
                "{kind} {points}"
            );
        }
    }
}

#[test]
fn text_in_a_picture_stays_text() {
    let svg = saved("bar_plot(['<b>'-1], [title('<script>&'), file(File)])");
    assert!(
        svg.contains("&lt;script&gt;&amp;")
            && svg.contains("&lt;b&gt;")
            && !svg.contains("<script"),
        "{svg}"
    );
}

#[test]
fn long_labels_of_bars_go_one_under_another() {
    let labels_from_the_top = |prefix: &str| {
        let svg = saved(&format!(
            "findall(L-N, (between(1, 9, N), atom_concat({prefix}, N, L)), Bars), \
             bar_plot(Bars, [file(File)])"
        ));
        let height = |number| {
            let before = &svg[..svg.find(&format!("\n{prefix}{number}\n")).expect(&svg)];
            let (_, after) = before.rsplit_once(" y=\"").unwrap();
            after.split('"').next().unwrap().parse::<i32>().unwrap()
        };
        (1..9).map(|number| height(number + 1) - height(number)).collect::<Vec<_>>()
    };
    assert_eq!(labels_from_the_top("n"), [0; 8]);
    assert!(labels_from_the_top("a_long_name_").iter().all(|&gap| gap >= 18));
}

#[test]
fn a_board_has_its_squares_and_marks() {
    let svg = saved("board_plot(3, 4, [text([1, 2], q), path([[1, 1], [2, 3], [3, 1]])], File)");
    assert_eq!(
        ["<rect", "<text", "<polyline", "<circle"].map(|tag| svg.matches(tag).count()),
        [7, 1, 1, 3]
    );
}

#[test]
fn a_path_goes_under_the_numbers_on_it() {
    let svg = saved("board_plot(3, 3, [note([1, 1], 1), path([[1, 1], [2, 3]])], File)");
    let at = |part| svg.find(part).expect(&svg);
    assert!(at("<polyline") < at("#FFFFFF") && at("#FFFFFF") < at("<text"), "{svg}");
}

#[test]
fn bad_data_is_named() {
    for (goal, complaint) in [
        ("line_plot([])", "non empty list"),
        ("line_plot([a-1])", "expected number, found a"),
        ("bar_plot([1])", "expected pair"),
        ("line_plot([1-0], [scale(log)])", "positive number"),
        ("line_plot([1-1], [colour(red)])", "there are title"),
        ("line_plot([1-1], [file('no/such/folder.svg')])", "no/such/folder.svg"),
        ("board_plot(3, 3, [text([4, 1], q)], x)", "from 1 to 3"),
    ] {
        let message = drawn(goal).unwrap_err();
        assert!(message.contains(complaint), "{goal}: {message}");
    }
}
