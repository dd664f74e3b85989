//! The `gamelab` command.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Refusing = allocator::Refusing;

fn main() -> std::process::ExitCode {
    gamelab::cli::main()
}
