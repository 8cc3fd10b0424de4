//! The `arena` command.

fn main() -> std::process::ExitCode {
    arena::worker::serve_if_worker();
    arena::cli::main()
}
