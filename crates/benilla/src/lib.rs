//! The World of Warcraft 1.12.1 frame as a library that needs no game engine.
//!
//! Fill a [`Scene`], say how to look at it with a [`View`], and have a [`Renderer`] draw it:
//!
//! ```
//! # #[cfg(feature = "cpu")] {
//! use benilla::glam::vec3;
//! use benilla::math::grid::ChunkId;
//! use benilla::{Camera, Chunk, CpuBackend, Renderer, Scene, Size, View};
//!
//! let mut scene = Scene::new();
//! scene.set_chunk(ChunkId::new(511, 511).unwrap(), Chunk::flat(0.0))?;
//! let camera = Camera::look_at(vec3(-20.0, 16.0, 15.0), vec3(16.0, 16.0, 0.0));
//!
//! let mut renderer = Renderer::new(CpuBackend::new());
//! let picture = renderer.render(&scene, &View::new(camera, Size::new(320, 180)))?;
//! assert_eq!(picture.rgba().len(), 320 * 180 * 4);
//! # }
//! # Ok::<(), benilla::Error>(())
//! ```
//!
//! | Feature | Brings |
//! |---|---|
//! | `wgpu` (the default) | `WgpuBackend`, on a device of its own or a host's, natively or in a browser |
//! | `vulkan` | `VulkanBackend`, on raw ash, likewise |
//! | `window` | presenting to a window from the Vulkan backend |
//! | `cpu` | `CpuBackend`, which needs no driver |
//! | `data` | the game's files, and the demo world |
//!
//! Axes are x north, y west and z up, in yards. Colours are gamma values, and are never linearised.

#[cfg(feature = "vulkan")]
pub mod vulkan;
#[cfg(feature = "wgpu")]
pub mod wgpu;

#[cfg(feature = "cpu")]
pub use benilla_cpu::CpuBackend;
/// The frame's command list and its records, for a program that wraps or writes a backend.
pub use benilla_frame as low_level;
pub use benilla_frame::{
    Adapter, AdapterKind, Backend, BackendError, BackendOptions, Candidate, Encoding, Limits,
    PassTime, Samples,
};
pub use benilla_math::walk::{Controls, Walker, WalkerShape};
pub use benilla_math::{self as math, glam};
pub use benilla_plan::{MemoryBudget, Picture, Renderer, STAGING_BYTES, Stats, Uploaded};
pub use benilla_scene::{
    AnimationEvent, Animator, Appearance, Art, AttachmentId, AttachmentPoint, Batch, BatchSorting,
    BlendedFog, BlockAlpha, BlockFormat, Bone, Boom, Bounds, Brush, Building, BuildingDesc,
    BuildingId, BuildingStyle, Camera, CameraRole, Chunk, Clutter, ClutterSet, CollisionMesh,
    Coordinates, DirectionalLight, Effect, Emitter, EmitterShape, Error, Font, Glow, GroundEffect,
    Group, GroupBatch, GroupFog, GroupVertex, Handle, Hit, HitRules, HitTarget, HorizonTile,
    InBuilding, InLiquid, Instance, InstanceId, InstanceKind, InstanceLight, Layer, Lens, LightId,
    LineStyle, Lines, LinesId, Liquid, LiquidKind, LiquidPoint, MAP_TEXELS, Mark, MarkId, Material,
    Model, ModelCamera, ModelDesc, ModelEvent, ModelLight, Motion, Name, Outline, Overlays,
    Overrides, Parent, PartId, PlacedGlyph, PlacedTuft, Playback, PlayerMotion, Pool, Portal, Quad,
    Ray, Reflection, Ribbon, RibbonLayer, Rig, RigId, Scene, Selection, Sequence, ShadowMap, Show,
    Size, Stage, Text, Texture, TextureSlot, Tile, TintTable, Track, Vertex, VertexColors, View,
    Wader, Weights, Wrap, limits, sky,
};
#[cfg(feature = "vulkan")]
pub use benilla_vulkan::VulkanBackend;
#[cfg(feature = "wgpu")]
pub use benilla_wgpu::WgpuBackend;

/// The software backend, which needs no driver and is the reference for the others.
#[cfg(feature = "cpu")]
pub mod cpu {
    pub use benilla_cpu::CpuBackend;
}

/// Reads the game's files into a scene, and generates the [`demo`](data::demo) world.
///
/// [`Files`](data::Files) says where to look. A [`World`](data::World) keeps the tiles of a map in
/// a scene, and a [`Subject`](data::Subject) is one tile, model or building by itself.
#[cfg(feature = "data")]
pub mod data {
    pub use benilla_data::{
        AnimationTable, Assets, BodyLayer, Cause, CheckCounts, Dependencies, Dependency,
        DiskStorage, DoodadSetChoice, EntryKind, Error, FileList, FilePlace, Files, Findings,
        FolderCheck, ItemModel, ListedFile, LookChoices, Lookup, MapEntry, MemoryStorage, Name,
        NamePattern, Outcome, Outfit, PlacedObject, Placement, PlacementKind, Report, Result, Skin,
        Source, Storage, StorageEntry, StorageFile, Subject, SubjectOptions, Unit, UnitTables,
        Warning, World, describe, describe_in, facts, formats, light, limits, list_files, maps,
        printable,
    };
    pub use benilla_demo as demo;
}

/// Compiles the manual's snippets.
#[cfg(all(doctest, feature = "wgpu", feature = "vulkan", feature = "cpu", feature = "data"))]
mod manual {
    #[doc = include_str!("../../../README.md")]
    mod readme {}
    #[doc = include_str!("../../../docs/animation.md")]
    mod animation {}
    #[doc = include_str!("../../../docs/cities.md")]
    mod cities {}
    #[doc = include_str!("../../../docs/clutter.md")]
    mod clutter {}
    #[doc = include_str!("../../../docs/editing.md")]
    mod editing {}
    #[doc = include_str!("../../../docs/embedding.md")]
    mod embedding {}
    #[doc = include_str!("../../../docs/formulas.md")]
    mod formulas {}
    #[doc = include_str!("../../../docs/game-data.md")]
    mod game_data {}
    #[doc = include_str!("../../../docs/particles.md")]
    mod particles {}
    #[doc = include_str!("../../../docs/picking.md")]
    mod picking {}
    #[doc = include_str!("../../../docs/scene.md")]
    mod scene {}
    #[doc = include_str!("../../../docs/sky.md")]
    mod sky {}
    #[doc = include_str!("../../../docs/units.md")]
    mod units {}
    #[doc = include_str!("../../../docs/walking.md")]
    mod walking {}
}
