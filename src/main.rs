//! The `gamelab` command.

fn main() -> std::process::ExitCode {
    gamelab::unstable::main()
}
