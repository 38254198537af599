//! The `benilla` command, as a function.

mod args;
mod atomic;
mod check;
mod console;
mod devices;
mod files;
mod glow;
mod info;
mod light;
mod map;
mod maps;
mod pick;
mod picture;
mod render;
mod threads;
mod view;

use std::{ffi::OsString, process::ExitCode};

use benilla::data::printable;
use clap::{Parser, error::ContextValue};

/// Draws World of Warcraft 1.12.1 maps and models as the game does.
///
/// Positions are the game's: x north, y west and z up, in yards.
#[derive(Parser)]
#[command(name = "benilla", version)]
enum Subcommand {
    /// Draw a picture of the demo, a file, a unit, or a place on a map, or one of each of many files
    Render(render::RenderArgs),
    /// Orbit a model or a unit, or fly and walk through the demo or a map, in a window
    View(view::ViewArgs),
    /// Say what is at a pixel of the picture that `render` would draw
    Pick(pick::PickArgs),
    /// Export a map as top-down tiles, with a page that shows them
    Map(map::MapArgs),
    /// Apply the game's glow, or its death effect, to a PNG
    Glow(glow::GlowArgs),
    /// Describe a game file, or a unit by the tables
    Info(info::InfoArgs),
    /// Print the light and fog at a place and a time
    Light(light::LightArgs),
    /// Load everything in a game folder, and sum up what is refused, missing or not drawn
    Check(check::CheckArgs),
    /// List the files of a game folder
    Files(files::FilesArgs),
    /// List the maps of a game folder
    Maps(maps::MapsArgs),
    /// List the graphics adapters, and say why any is unusable
    Devices(devices::DevicesArgs),
}

/// Runs a command line, the program's name first. The code is 0 for success, 1 for a failure and 2
/// for bad usage.
///
/// ```no_run
/// benilla_cli::run(["benilla", "render", "--time", "06:00", "-o", "dawn.png"]);
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let arguments = args::spaces::rejoin(arguments.into_iter().map(Into::into));
    let command = Subcommand::try_parse_from(arguments).map_err(anyhow::Error::from);
    let outcome = command.and_then(|command| match command {
        Subcommand::Render(args) => args.run(),
        Subcommand::View(args) => args.run(),
        Subcommand::Pick(args) => args.run(),
        Subcommand::Map(args) => args.run(),
        Subcommand::Glow(args) => args.run(),
        Subcommand::Info(args) => args.run(),
        Subcommand::Light(args) => args.run(),
        Subcommand::Check(args) => args.run(),
        Subcommand::Files(args) => args.run(),
        Subcommand::Maps(args) => args.run(),
        Subcommand::Devices(args) => args.run(),
    });
    match outcome.map_err(anyhow::Error::downcast::<clap::Error>) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Ok(usage)) => {
            let code = ExitCode::from(usage.exit_code() as u8);
            print_usage(usage);
            code
        }
        Err(Err(failure)) => {
            console::error(format_args!("{failure:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Prints help, the version or a usage error. An error quotes the user's arguments, and clap would
/// pass their escape codes to the terminal along with its own colours.
fn print_usage(mut usage: clap::Error) {
    if !usage.use_stderr() {
        _ = usage.print();
        return;
    }
    let mut quotes = Vec::new();
    for (kind, value) in usage.context() {
        if let ContextValue::String(text) = value {
            quotes.push((kind, printable(text)));
        }
    }
    for (kind, text) in quotes {
        usage.insert(kind, ContextValue::String(text));
    }
    // Tips and the program's name can hold the user's text too, so every line is escaped.
    usage.render().to_string().lines().for_each(console::note);
}
