//! The benilla command: render, view and export World of Warcraft 1.12.1 maps.

fn main() -> std::process::ExitCode {
    benilla_cli::run(std::env::args_os())
}
