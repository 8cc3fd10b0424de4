//! Plays Maze over TCP, with a client for each player.

fn main() -> std::process::ExitCode {
    arena::worker::serve_if_worker();
    arena::cli::xclients()
}
