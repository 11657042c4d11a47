//! The `hornbook` command.

fn main() -> std::process::ExitCode {
    hornbook::command_line()
}
