//! Reads World of Warcraft 1.12.1 files into a benilla scene.
//!
//! [`Files`] says where to look. A [`World`] keeps the tiles of a map in a scene, a [`Subject`]
//! is one tile, model or building by itself, and [`Assets`] gives a host textures and models to
//! place as it likes. A [`Unit`] is a creature or a character. [`describe`] tells what is in a file.
//!
//! ```no_run
//! use benilla_data::{Files, World};
//! use benilla_scene::low_level::Scene;
//!
//! let mut scene = Scene::new();
//! let mut world = World::open(&Files::open("WoW/Data")?, "Azeroth", &mut scene)?;
//! let report = world.load_around(&mut scene, glam::vec2(-8950.0, -132.0), 777.0);
//! report.warnings.iter().for_each(|warning| eprintln!("{warning}"));
//! # Ok::<(), benilla_data::Error>(())
//! ```

mod animation_table;
mod assets;
mod check;
mod convert;
mod dependencies;
mod doodad_set;
mod error;
pub mod facts;
mod files;
pub mod formats;
mod ground_effects;
pub mod light;
pub mod limits;
mod listing;
mod map_entry;
mod maps;
mod name;
mod object;
mod pattern;
mod placed_object;
mod report;
mod subject;
mod unit;
mod unit_tables;
mod world;

pub use animation_table::AnimationTable;
pub use assets::{Assets, Skin};
pub use check::{Cause, CheckCounts, Findings, FolderCheck, Outcome};
pub use convert::placement::{Placement, PlacementKind};
pub use dependencies::{Dependencies, Dependency, Lookup};
pub use doodad_set::DoodadSetChoice;
pub use error::{Error, Result};
pub use facts::{describe, describe_in};
pub use files::{
    DiskStorage, EntryKind, FilePlace, Files, MemoryStorage, Source, Storage, StorageEntry,
    StorageFile,
};
pub use listing::{FileList, ListedFile, list_files};
pub use map_entry::MapEntry;
pub use maps::maps;
pub use name::{Name, printable};
pub use pattern::NamePattern;
pub use placed_object::PlacedObject;
pub use report::{Report, Warning};
pub use subject::{Subject, SubjectOptions};
pub use unit::Unit;
pub use unit_tables::{BodyLayer, ItemModel, LookChoices, Outfit, UnitTables};
pub use world::World;
