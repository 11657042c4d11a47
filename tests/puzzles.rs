//! The programs of `programs/`: each board and tour is checked here by the rules of chess.

use std::collections::HashSet;

use crate::common::{hornbook, run_among, run_with_input};
use hornbook::Session;

/// The numbers in `X`, for each of the first answers.
fn answers(puzzle: &str, query: &str, most: usize) -> Vec<Vec<i64>> {
    let mut session = Session::capturing();
    let numbers = |text: &str| {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
    };
    assert!(session.query(&format!("[puzzles({puzzle})]")).all(|answer| answer.is_ok()));
    assert_eq!(session.take_diagnostics(), []);
    session
        .query(query)
        .take(most)
        .map(|answer| numbers(answer.unwrap().get("X").unwrap()))
        .collect()
}

fn assert_peaceful(size: usize, rows: &[i64]) {
    let distinct = |slope: i64| {
        (0..).zip(rows).map(|(column, row)| row + slope * column).collect::<HashSet<_>>().len()
    };
    assert!(rows.iter().all(|row| (0..size as i64).contains(row)), "{rows:?}");
    assert_eq!([rows.len(), distinct(0), distinct(1), distinct(-1)], [size; 4], "{rows:?}");
}

#[test]
fn no_queen_attacks_another() {
    for (puzzle, query, size, count) in [
        ("eight_queens", "eight_queens(X)", 8, 92),
        ("queens", "queens(8, X)", 8, 92),
        ("queens", "distinct_queens(8, X)", 8, 12),
        ("queens", "constrained_queens(8, X)", 8, 92),
        ("queens", "once(constrained_queens(60, X))", 60, 1),
    ] {
        let boards = answers(puzzle, query, usize::MAX);
        boards.iter().for_each(|rows| assert_peaceful(size, rows));
        assert_eq!(
            [boards.len(), boards.iter().collect::<HashSet<_>>().len()],
            [count; 2],
            "{query}"
        );
    }
}

fn assert_tour(name: &str, [rows, columns, row, column]: [i64; 4]) {
    let query = format!("{name}({rows}, {columns}, {row}, {column}, X)");
    let numbers = answers("knights_tour", &query, 1).pop().expect(&query);
    let squares: Vec<(i64, i64)> = numbers.chunks(2).map(|square| (square[0], square[1])).collect();
    assert_eq!(squares[0], (row, column), "{query}");
    assert!(
        squares
            .iter()
            .all(|(row, column)| (1..=rows).contains(row) && (1..=columns).contains(column)),
        "{query}"
    );
    assert_eq!(
        [squares.len(), squares.iter().collect::<HashSet<_>>().len()],
        [(rows * columns) as usize; 2],
        "{query}"
    );
    assert!(
        squares
            .windows(2)
            .all(|step| ((step[0].0 - step[1].0) * (step[0].1 - step[1].1)).abs() == 2),
        "{query}"
    );
}

const ASSIGNED_BOARDS: [(i64, i64); 5] = [(5, 6), (6, 6), (5, 8), (8, 8), (12, 3)];

#[test]
fn plain_backtracking_tours_the_assigned_boards() {
    ASSIGNED_BOARDS
        .into_iter()
        .for_each(|(rows, columns)| assert_tour("knights_tour", [rows, columns, 1, 1]));
}

#[test]
fn warnsdorffs_rule_tours_them_and_large_ones() {
    let assigned = ASSIGNED_BOARDS.map(|(rows, columns)| [rows, columns, 1, 1]);
    let large =
        [[20, 20, 1, 1], [20, 20, 7, 12], [31, 31, 16, 16], [100, 100, 1, 1], [100, 100, 50, 63]];
    assigned.into_iter().chain(large).for_each(|board| assert_tour("knights_tour2", board));
}

/// The limit is on inferences, so that a search that goes astray fails and does not hang.
#[test]
fn it_soon_finds_a_tour_from_every_square() {
    for (rows, columns) in ASSIGNED_BOARDS.into_iter().chain([(20, 20)]) {
        let query = format!(
            "between(1, {rows}, R), between(1, {columns}, C), \
             call_with_inference_limit(once(knights_tour2({rows}, {columns}, R, C, T)), 300000, !), \
             sort(T, Squares), length(Squares, X)"
        );
        let size = rows * columns;
        assert_eq!(answers("knights_tour", &query, usize::MAX), vec![[size]; size as usize]);
    }
    assert_tour("knights_tour2", [12, 3, 5, 1]);
    assert_tour("knights_tour2", [5, 8, 2, 2]);
}

#[test]
fn the_search_asks_again_until_it_understands() {
    let search = |replies: &str| {
        run_with_input(hornbook().args(["programs/queens.pl", "-g", "queens_search"]), replies)
    };
    let ran = search("four\n0\n\n4.\nmaybe\nY\n");
    assert_eq!(
        [ran.stdout.matches("Size of").count(), ran.stdout.matches("(y/n)").count()],
        [4, 2]
    );
    assert!(
        ran.stdout.matches(" Q ").count() == 8 && ran.stdout.contains("Found 2 solutions"),
        "{}",
        ran.stdout
    );
    let ran = search("8\r\nn.\r\n");
    assert!(
        !ran.stdout.contains(" Q ") && ran.stdout.contains("Found 92 solutions"),
        "{}",
        ran.stdout
    );
    assert_eq!(search("nonsense\n").status, Some(1));
}

#[test]
fn the_table_has_the_counts_and_both_plots() {
    let ran = run_among(&[], &["-g", "[puzzles(queens)], queens_table(10)"], "");
    let counts: Vec<&str> = ran
        .stdout
        .lines()
        .skip(1)
        .take(7)
        .filter_map(|row| row.split_whitespace().nth(1))
        .collect();
    assert_eq!(counts, ["2", "10", "4", "40", "92", "352", "724"]);
    assert!(
        ran.stdout.contains("█ 724") && ran.stdout.contains("seconds (log scale)"),
        "{}",
        ran.stdout
    );
}
