//! The prompt, as a person meets it: through a terminal.
#![cfg(unix)]

use std::io::Write;
use std::path::Path;
use std::process::Command;

use rexpect::session::{Options, PtySession, spawn_with_options};
use tempfile::TempDir;

/// What the editor sends each time that it starts to read a line.
const EDITING: &str = "\u{1b}[?2004h";

struct Prompt {
    terminal: PtySession,
    _home: TempDir,
}

fn start_with(history: Option<&Path>, colour: bool) -> Prompt {
    let home = tempfile::tempdir().unwrap();
    let mut command = crate::common::hornbook();
    command
        .arg("programs/eight_queens.pl")
        .env("TERM", "xterm")
        .env("NO_COLOR", if colour { "" } else { "1" });
    command.env("HORNBOOK_HISTORY", history.unwrap_or(&home.path().join("history")));
    let terminal = spawn_with_options(command, Options::new().timeout_ms(Some(30_000))).unwrap();
    let mut prompt = Prompt { terminal, _home: home };
    prompt.see("Hornbook");
    prompt.ready();
    prompt
}

fn start() -> Prompt {
    start_with(None, false)
}

impl Prompt {
    fn press(&mut self, keys: &str) {
        self.terminal.send(keys).unwrap();
        self.terminal.flush().unwrap();
    }

    /// Waits for some text, and gives what came before it.
    fn see(&mut self, text: &str) -> String {
        self.terminal.exp_string(text).unwrap()
    }

    fn ready(&mut self) -> String {
        self.see(EDITING) + &self.see("?- ")
    }

    fn ask(&mut self, query: &str, answer: &str) {
        self.press(&format!("{query}\r"));
        self.see(answer);
    }

    fn status(self) -> i32 {
        match self.terminal.process().wait().unwrap() {
            rexpect::process::WaitStatus::Exited(_, status) => status,
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn single_keys_step_through_the_answers() {
    let mut prompt = start();
    prompt.ask("eight_queens(Q).", "Q = [0, 4, 7, 5, 2, 6, 1, 3] ");
    prompt.press(";");
    prompt.see("Q = [0, 5, 7, 2, 6, 3, 1, 4] ");
    prompt.press(" ");
    prompt.see("Q = [0, 6, 3, 5, 7, 1, 4, 2] ");
    prompt.press("a");
    assert_eq!(prompt.see("false.").matches("Q = ").count(), 89);
    for stop in ["\r", "."] {
        prompt.ready();
        prompt.ask("between(1, 3, N).", "N = 1 ");
        prompt.press(stop);
        assert!(!prompt.see(".\r\n").contains("N = 2"));
    }
}

#[test]
fn a_query_may_span_lines_or_be_pasted_with_others() {
    let mut prompt = start();
    prompt.ask("X is 6 *", "|    ");
    prompt.ask("7.", "X = 42.");
    prompt.ready();
    prompt.ask("\u{1b}[200~A is 1 + 1.\nread(T).\nfoo(\nbar).\nB is 2 + 2.\u{1b}[201~", "A = 2.");
    prompt.see("T = foo(bar).");
    prompt.see("B = 4.");
    prompt.ready();
    prompt.ask("C is 3 + 3.\rD is 4 + 4.", "C = 6.");
    prompt.see("D = 8.");
}

#[test]
fn read_shares_the_keyboard_and_keeps_the_question_on_its_line() {
    let mut prompt = start();
    prompt.ask("atom_concat('Na', 'me? ', Q), write(Q), read(N).", "Name? ");
    prompt.see(EDITING);
    prompt.see("Name? ");
    prompt.ask("ada.", "N = ada.");
}

#[test]
fn ctrl_c_stops_a_query_and_keeps_the_program() {
    let mut prompt = start();
    for endless in ["catch((repeat, fail), _, true)", "length(_, _), fail", "sleep(1000)"] {
        prompt.ask(&format!("X is 6 * 7, writeln(X), {endless}."), "42");
        prompt.press("\u{3}");
        prompt.see("Stopped.");
        prompt.ready();
    }
    prompt.press("unfinished(\u{3}");
    prompt.ready();
    prompt.ask("once(eight_queens([Q|_])).", "Q = 0.");
}

#[test]
fn ctrl_d_and_halt_leave_with_status_0() {
    for leave in ["\u{4}", "halt.\r"] {
        let mut prompt = start();
        prompt.ask("nonsense.", "Unknown procedure");
        prompt.ready();
        prompt.press(leave);
        assert_eq!(prompt.status(), 0);
    }
}

#[test]
fn tab_completes_and_history_persists() {
    let folder = tempfile::tempdir().unwrap();
    let history = folder.path().join("history");
    let mut first = start_with(Some(&history), false);
    first.ask("eight_q\t([Q|_]), permutat\t([Q], P), !.", "P = [0].");
    start_with(Some(&history), false).ask("\u{1b}[A", "P = [0].");
}

#[test]
fn two_sessions_keep_each_others_history() {
    let folder = tempfile::tempdir().unwrap();
    let history = folder.path().join("history");
    let mut prompts = [(); 2].map(|()| start_with(Some(&history), false));
    for number in 0..6 {
        let prompt = &mut prompts[number % 2];
        prompt.ask(&format!("X is {number} * 11."), &format!("X = {}.", number * 11));
        prompt.ready();
    }
    let kept = std::fs::read_to_string(history).unwrap();
    assert!((0..6).all(|number| kept.contains(&format!("X is {number} * 11."))), "{kept}");
}

#[test]
fn ctrl_c_stops_a_slow_built_in() {
    let mut prompt = start();
    let slow =
        ["numlist(1, 1000000, L), repeat, msort(L, _), fail", "_ is 7 ** (3 * 10 ** 8), fail"];
    for goal in slow {
        prompt.ask(&format!("X is 6 * 7, print(X), nl, {goal}."), "42");
        prompt.terminal.send_control('c').unwrap();
        prompt.see("Stopped.");
        prompt.ready();
    }
}

#[test]
fn colour_marks_brackets_and_obeys_no_color() {
    let mut coloured = start_with(None, true);
    coloured.press("f(X)");
    coloured.see("\u{1b}[7m)");

    let mut plain = start();
    plain.press("f(X).\r");
    let shown = plain.ready();
    let styles = shown.split("\u{1b}[").skip(1).filter(|code| {
        code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m')
    });
    assert!(shown.contains("Unknown procedure") && styles.count() == 0, "{shown:?}");
}

#[test]
fn a_long_query_gets_a_status_line_that_is_wiped_before_more_output() {
    let mut prompt = start();
    prompt.ask("repeat, fail.", "Ctrl-C to stop.");
    prompt.press("\u{3}");
    assert!(prompt.see("Stopped.").contains("\r\u{1b}[K\r"));
}

#[test]
fn a_table_comes_a_page_at_a_time() {
    let mut prompt = start();
    prompt.ask("set_prolog_flag(answer_style, table).", "true.");
    prompt.ready();
    prompt.ask("between(1, inf, N).", " 20 ");
    prompt.see("More? ");
    prompt.press(";");
    prompt.see(" 40 ");
    prompt.see("More? ");
    prompt.press("\r");
    assert!(!prompt.ready().contains("41"));
}

#[test]
fn keys_steer_the_tracer() {
    let mut prompt = start();
    prompt.ask("assertz((p(X) :- member(X, [1, 2]), X > 1)), trace.", "true.");
    prompt.see("[trace]  ?- ");
    prompt.ask("p(X).", "Call: (1) p(_");
    for (key, next) in [
        ("s", "Exit: (1) p(2)"),
        ("r", "Call: (1) p(_"),
        ("c", "Call: (2) member(_"),
        (" ", "Exit: (2) member(1, [1, 2])"),
        ("\r", "Call: (2) 1>1"),
        ("u", "Exit: (1) p(2)"),
        ("f", "Fail: (1) p(_"),
        ("l", "false."),
    ] {
        prompt.see(" ? ");
        prompt.press(key);
        prompt.see(next);
    }
    prompt.ready();
    prompt.ask("p(X).", " ? ");
    prompt.press("n");
    prompt.see("X = 2.");
    assert!(!prompt.ready().contains("[trace]"));
}

#[test]
fn ctrl_c_explains_a_loop_of_last_calls() {
    let mut prompt = start();
    prompt.ask(
        "assertz((count(N) :- M is N + 1, count(M))), writeln(started), count(0).",
        "started\r\n",
    );
    prompt.press("\u{3}");
    prompt.see("Argument 1 goes up at each call");
}

/// For a prompt that has no editor.
fn start_plain(mut command: Command, term: &str) -> Prompt {
    let home = tempfile::tempdir().unwrap();
    command.env("TERM", term).env("HORNBOOK_HISTORY", home.path().join("history"));
    let terminal = spawn_with_options(command, Options::new().timeout_ms(Some(30_000))).unwrap();
    let mut prompt = Prompt { terminal, _home: home };
    prompt.see("?- ");
    prompt
}

#[test]
fn a_dumb_terminal_shows_a_question_once_and_obeys_ctrl_c() {
    let mut prompt = start_plain(crate::common::hornbook(), "dumb");
    prompt.ask("atom_concat('Na', 'me? ', Q), write(Q), read(N), Q = _.", "Name? ");
    prompt.press("ada.\n");
    assert!(!prompt.see("Q = ").contains("Name? "));
    prompt.see("?- ");
    prompt.ask("unfinished(", "|    ");
    prompt.press("\u{3}");
    prompt.see("?- ");
    prompt.ask("read(X).", "|: ");
    prompt.press("\u{3}");
    prompt.see("Stopped.");
    prompt.see("?- ");
    prompt.ask("X is 6 * 7.", "X = 42.");
}

#[test]
fn output_through_a_pipe_has_no_escape_codes() {
    let mut shell = Command::new("sh");
    shell.args(["-c", "\"$0\" | cat", env!("CARGO_BIN_EXE_hornbook")]);
    let mut prompt = start_plain(shell, "xterm");
    prompt.press("X is 6 * 7.\n");
    let shown = prompt.see("X = 42.") + &prompt.see("?- ");
    assert!(!shown.contains('\u{1b}'), "{shown:?}");
}

#[test]
fn a_byte_that_is_not_utf8_drops_only_its_line() {
    let mut prompt = start();
    prompt.terminal.process().get_file_handle().unwrap().write_all(b"X = caf\xe9.").unwrap();
    prompt.see("not UTF-8");
    prompt.ready();
    prompt.ask("\u{15}X is 6 * 7.", "X = 42.");
}

/// Wine draws the console with escape codes of its own, so only single words are looked for.
#[test]
#[ignore = "needs Wine, and a Windows build in HORNBOOK_BINARY"]
fn under_wine_the_console_takes_accents_and_ctrl_c() {
    let (home, mut command) = (tempfile::tempdir().unwrap(), Command::new("wine"));
    command.arg(crate::common::hornbook().get_program()).env("TERM", "xterm");
    command.env("HORNBOOK_HISTORY", home.path().join("history"));
    let options = Options::new().timeout_ms(Some(60_000)).strip_ansi_escape_codes(true);
    let mut prompt =
        Prompt { terminal: spawn_with_options(command, options).unwrap(), _home: home };
    prompt.see("?-");
    prompt.ask("atom_length(été, N), M is N * 1111.", "3333");
    prompt.see("?-");
    prompt.ask("X is 6 * 7, writeln(X), repeat, fail.", "42");
    prompt.press("\u{3}");
    prompt.see("Stopped");
    prompt.see("?-");
    prompt.press("halt(3).\r");
    assert_eq!(prompt.status(), 3);
}
