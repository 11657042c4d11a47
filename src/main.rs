//! The `hornbook` command.

#[cfg(target_os = "linux")]
mod huge_pages;

fn main() -> std::process::ExitCode {
    hornbook::command_line()
}
