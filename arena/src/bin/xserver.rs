//! Serves one game of Maze over TCP.

fn main() -> std::process::ExitCode {
    arena::cli::xserver()
}
