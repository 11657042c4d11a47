//! The `hornbook` command.

#[global_allocator]
static ALLOCATOR: hornbook::Allocator = hornbook::Allocator;

fn main() -> std::process::ExitCode {
    hornbook::command_line()
}
