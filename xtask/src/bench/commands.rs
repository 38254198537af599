//! The `benilla` command from start to file, and the loading behind it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use benilla::Scene;
use benilla::data::{Files, NamePattern, World, list_files};
use benilla::glam::DVec3;
use benilla::math::grid::{TILE_SIZE, TileId};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::measure::{Repeats, median};
use super::setup::Bench;
use super::town;
use super::world::{MAP, fail_on_errors};

const REPEATS: Repeats = Repeats { least: 3, most: 9, time: Duration::from_secs(3) };
/// The large map is this many copies of the folder's, side by side.
const COPIES: u32 = 10;
/// The models that one `render` draws.
const THUMBNAILS: usize = 1000;

/// The command beside this program. Under cargo it is built first.
fn command() -> Result<PathBuf> {
    if let Some(cargo) = std::env::var_os("CARGO") {
        let built = Command::new(cargo)
            .args(["build", "--release", "--package", "benilla-cli"])
            .status()?;
        ensure!(built.success(), "the benilla command did not build");
    }
    let path =
        std::env::current_exe()?.with_file_name(format!("benilla{}", std::env::consts::EXE_SUFFIX));
    ensure!(path.exists(), "{} is missing", path.display());
    Ok(path)
}

/// Runs the command in a folder of its own.
struct Caller<'a> {
    bench: &'a Bench,
    benilla: PathBuf,
    folder: TempDir,
}

impl<'a> Caller<'a> {
    fn new(bench: &'a Bench) -> Result<Self> {
        Ok(Self { bench, benilla: command()?, folder: tempfile::tempdir()? })
    }

    /// The seconds that one call takes. With `data`, it is on that folder's map.
    fn seconds(&self, arguments: &str, data: Option<&Path>) -> Result<f64> {
        let mut command = Command::new(&self.benilla);
        command.args(arguments.split(' ')).current_dir(&self.folder);
        if let Some(data) = data {
            command.args(["--map", MAP, "--data"]).arg(data.canonicalize()?);
        }
        if !arguments.starts_with("glow") {
            command.args(["--adapter", &self.bench.adapter.name]);
        }
        let begun = Instant::now();
        let output = command.output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{command:?}: {errors}");
        Ok(begun.elapsed().as_secs_f64())
    }

    /// The median of several calls, in milliseconds.
    fn median_ms(&self, arguments: &str, data: Option<&Path>) -> Result<f64> {
        Ok(median(&REPEATS.time_each(|_| self.seconds(arguments, data).map(drop))?))
    }
}

pub fn run(bench: &Bench, data: &Path) -> Result<Value> {
    let caller = Caller::new(bench)?;
    let mut report = json!({
        "render_demo_ms": caller.median_ms("render -o out.png", None)?,
        "render_map_ms": caller.median_ms("render -o out.png", Some(data))?,
        "render_map_4k_ms": caller.median_ms("render --size 3840x2160 -o 4k.png", Some(data))?,
        "glow_4k_ms": caller.median_ms("glow 4k.png -o out.png", None)?,
        "open_archives_ms": median(&REPEATS.time_each(|_| Ok(Files::open(data).map(drop)?))?),
    });

    let files = Files::open(data)?;
    let mut scene = Scene::new();
    let mut world = World::open(&files, MAP, &mut scene)?;
    let tiles = world.tiles().to_vec();
    let loads = Repeats { least: tiles.len(), most: tiles.len(), ..REPEATS };
    report["load_tile_ms"] =
        json!(median(&loads.time_each(|at| fail_on_errors(world.load(&mut scene, [tiles[at]])))?));

    let large = caller.folder.path().join("large");
    multiply(&files, &world, data, &large)?;
    for (data, count) in [(data, tiles.len()), (&large, tiles.len() * COPIES as usize)] {
        let seconds = caller.seconds(&format!("map -o map-{count}"), Some(data))?;
        report[format!("map_{count}_tiles_per_second")] = json!(count as f64 / seconds);
    }
    Ok(report)
}

/// A picture from each of the town's cameras, its map, and thumbnails of its models.
pub fn in_town(bench: &Bench, town: &Path) -> Result<Value> {
    let caller = Caller::new(bench)?;
    let mut report = json!({});
    for (name, view) in town::listed_views(town, bench.size)? {
        let eye = view.camera.eye;
        let target = eye + view.camera.forward.as_dvec3();
        let point = |at: DVec3| format!("{},{},{}", at.x, at.y, at.z);
        let camera = format!("--at={} --look={}", point(eye), point(target));
        let arguments = format!("render {camera} --time {} -o out.png", view.time);
        report[format!("render_{name}_ms")] = json!(caller.median_ms(&arguments, Some(town))?);
    }
    report["map_ms"] = json!(caller.seconds("map -o map", Some(town))? * 1e3);

    copy_models(&Files::open(town)?, town, &caller.folder.path().join("models"))?;
    let arguments = "render --data models Copies/* --size 512x512 -o thumbnails";
    report["thumbnails_per_second"] = json!(THUMBNAILS as f64 / caller.seconds(arguments, None)?);
    Ok(report)
}

/// Makes a game folder whose `Copies` has [`THUMBNAILS`] models: those of `files`, over and over.
fn copy_models(files: &Files, data: &Path, to: &Path) -> Result<()> {
    let copies = to.join("Copies");
    fs::create_dir_all(&copies)?;
    copy_archives(data, to)?;
    let mut models = list_files(files)?.files;
    let pattern = NamePattern::new("*.m2");
    models.retain(|file| pattern.matches(&file.name));
    ensure!(!models.is_empty(), "{files} has no models");
    for (number, model) in models.iter().cycle().take(THUMBNAILS).enumerate() {
        fs::write(copies.join(format!("{number}.m2")), files.require(&model.name)?.bytes())?;
    }
    Ok(())
}

fn copy_archives(data: &Path, to: &Path) -> Result<()> {
    for entry in fs::read_dir(data)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Makes a game folder whose map is copies of the tiles of `world`, in a row from the west edge.
fn multiply(files: &Files, world: &World, data: &Path, large: &Path) -> Result<()> {
    let maps = large.join("World/Maps").join(MAP);
    fs::create_dir_all(&maps)?;
    copy_archives(data, large)?;
    let columns = || world.tiles().iter().map(|tile| tile.column());
    let (west, east) = columns().min().zip(columns().max()).context("the map has no tiles")?;
    let mut present = Vec::new();
    for (copy, &tile) in
        (0..COPIES).flat_map(|copy| world.tiles().iter().map(move |tile| (copy, tile)))
    {
        let column = copy * (east - west + 1) + tile.column() - west;
        let moved =
            TileId::new(column, tile.row()).context("the map is too wide to be multiplied")?;
        let shift = ((f64::from(column) - f64::from(tile.column())) * TILE_SIZE) as f32;
        let mut adt = files.require(world.map().tile_file(tile))?.bytes().to_vec();
        each_chunk(&mut adt, |tag, body| match tag {
            b"KNCM" => edit(&mut body[108..], |y: f32| y - shift),
            b"FDDM" => body.chunks_exact_mut(36).for_each(|doodad| {
                edit(&mut doodad[4..], |id: u32| id.wrapping_mul(COPIES).wrapping_add(copy));
                edit(&mut doodad[8..], |across: f32| across + shift);
            }),
            _ => {}
        });
        fs::write(maps.join(format!("{MAP}_{moved}.adt")), adt)?;
        present.push(moved);
    }
    let mut wdt = files.require(format!("World/Maps/{MAP}/{MAP}.wdt").as_str())?.bytes().to_vec();
    each_chunk(&mut wdt, |tag, body| {
        if tag == b"NIAM" {
            body.fill(0);
            present.iter().for_each(|tile| body[8 * tile.index()] = 1);
        }
    });
    Ok(fs::write(maps.join(format!("{MAP}.wdt")), wdt)?)
}

/// Visits the tag, as the file spells it, and the body of each chunk of an ADT or a WDT.
fn each_chunk(mut file: &mut [u8], mut visit: impl FnMut(&[u8; 4], &mut [u8])) {
    while let Some((&mut [a, b, c, d, ref size @ ..], rest)) = file.split_first_chunk_mut::<8>() {
        let length = rest.len().min(u32::from_le_bytes(*size) as usize);
        let (body, next) = rest.split_at_mut(length);
        visit(&[a, b, c, d], body);
        file = next;
    }
}

/// Changes the value at the start of `bytes`.
fn edit<T: bytemuck::Pod>(bytes: &mut [u8], change: impl Fn(T) -> T) {
    let field = &mut bytes[..size_of::<T>()];
    field.copy_from_slice(bytemuck::bytes_of(&change(bytemuck::pod_read_unaligned(field))));
}
