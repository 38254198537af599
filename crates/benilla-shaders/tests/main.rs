//! The WGSL against the Rust that feeds it, with no GPU.

use std::collections::BTreeSet;
use std::mem::offset_of;

use benilla_frame::layout::SHAPES;
use benilla_frame::{Program, Slot};
use benilla_math::glow::fixed::GlowParams;
use benilla_math::model::Rows;
use benilla_shaders::{LIBRARY, Programs, Sources, UnknownFile};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{
    AddressSpace, Expression, Handle, ImageClass, Module, ScalarKind, ShaderStage, StorageAccess,
    Type, TypeInner,
};

/// A struct's size, and each field's name, whether it holds floats, and its offset.
type Shape = (usize, Vec<(String, bool, usize)>);

fn validated(wgsl: &str) -> Module {
    let module = naga::front::wgsl::parse_str(wgsl)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    module
}

fn modules() -> impl Iterator<Item = (Program, Module)> {
    let programs = Programs::default();
    Program::ALL
        .iter()
        .map(move |&program| (program, validated(programs.get(program.name()).unwrap().wgsl())))
}

#[test]
fn the_programs_are_those_that_frames_name() {
    let programs = Programs::default();
    let named: BTreeSet<_> = Program::ALL.iter().map(|program| program.name()).collect();
    assert_eq!(programs.iter().map(|(name, _)| name).collect::<BTreeSet<_>>(), named);
    assert!(programs.iter().all(|(_, module)| module.spirv()[0] == 0x0723_0203));
    for (program, module) in modules() {
        let entries: Vec<_> =
            module.entry_points.iter().map(|entry| (&*entry.name, entry.stage)).collect();
        let draws = [("vertex", ShaderStage::Vertex), ("fragment", ShaderStage::Fragment)];
        assert!(
            entries == draws || entries == [("compute", ShaderStage::Compute)],
            "{program:?}: {entries:?}"
        );
    }
}

#[test]
fn each_formula_file_stands_alone_and_binds_nothing() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/formulas")).unwrap();
    let imports = folder.map(|entry| {
        format!("//#import formulas/{}", entry.unwrap().path().file_stem().unwrap().display())
    });
    for wgsl in
        imports.map(|line| Sources::default().compose(&line).unwrap()).chain([LIBRARY.into()])
    {
        let module = validated(&wgsl);
        assert!(module.global_variables.is_empty() && module.entry_points.is_empty());
        assert!(!module.constants.is_empty());
    }
}

#[test]
fn the_library_holds_none_of_the_programs_codes() {
    assert!(!LIBRARY.contains("CODES_"));
}

#[test]
fn a_missing_import_is_named() {
    let composed = Sources::default().compose("//#import formulas/fog formulas/mist");
    assert_eq!(composed, Err(UnknownFile("formulas/mist".into())));
}

#[cfg(feature = "compile")]
#[test]
fn compiling_at_run_time_gives_the_built_in_module_or_an_error() {
    let (name, wgsl) = Sources::default().programs().unwrap().swap_remove(0);
    assert_eq!(
        benilla_shaders::Module::compile(wgsl).ok().as_ref(),
        Programs::default().get(&name)
    );
    let error = benilla_shaders::Module::compile("fn f() { mist(); }").unwrap_err();
    assert!(error.to_string().contains("mist"), "{error}");
}

#[test]
fn every_binding_suits_its_slot() {
    for (program, module) in modules() {
        for (_, variable) in module.global_variables.iter() {
            let Some(at) = &variable.binding else { continue };
            let slot = program.layouts()[at.group as usize][at.binding as usize];
            let suits = match (variable.space, &module.types[variable.ty].inner) {
                (AddressSpace::Uniform, _) => slot == Slot::Uniform,
                (AddressSpace::Storage { access: StorageAccess::LOAD }, _) => slot == Slot::Storage,
                (AddressSpace::Storage { .. }, _) => slot == Slot::StorageMut,
                (_, TypeInner::Sampler { comparison: false }) => slot == Slot::Sampler,
                (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => {
                    slot == Slot::StorageImage
                }
                (
                    _,
                    TypeInner::Image {
                        class: ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
                        arrayed,
                        ..
                    },
                ) => match arrayed {
                    true => slot == Slot::ImageArray,
                    false => matches!(slot, Slot::Image | Slot::LoadedImage),
                },
                _ => false,
            };
            assert!(suits, "{program:?}: {:?} is not a {slot:?}", variable.name);
        }
    }
}

/// The CPU backend interpolates by the same rule, in which a pair of floats is texture coordinates.
#[test]
fn every_varying_but_texture_coordinates_is_flat_or_taken_at_the_centroid() {
    let mut checked = 0;
    for (program, module) in modules() {
        let fragment = module.entry_points.iter().find(|it| it.stage == ShaderStage::Fragment);
        for argument in fragment.iter().flat_map(|entry| &entry.function.arguments) {
            let TypeInner::Struct { members, .. } = &module.types[argument.ty].inner else {
                continue;
            };
            for member in members {
                let Some(naga::Binding::Location { interpolation, sampling, .. }) = member.binding
                else {
                    continue;
                };
                if interpolation == Some(naga::Interpolation::Flat) {
                    continue;
                }
                let is_pair = matches!(
                    module.types[member.ty].inner,
                    TypeInner::Vector { size: naga::VectorSize::Bi, .. }
                );
                assert_eq!(
                    sampling == Some(naga::Sampling::Centroid),
                    !is_pair,
                    "{program:?}, {:?}: all but a vec2f take @interpolate(perspective, centroid)",
                    member.name
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}

/// The shape of the Rust twin of a WGSL struct, without its padding.
fn rust_shape(name: &str) -> Option<Shape> {
    macro_rules! shape {
        ($type:ty, $floats:expr; $($field:ident)*) => {
            (size_of::<$type>(), vec![$((stringify!($field).into(), $floats, offset_of!($type, $field))),*])
        };
    }
    let name = match name {
        "GlowParams" => {
            return Some(shape!(GlowParams, false; frame blur down up weight clarity haze death));
        }
        "Rows" => return Some(shape!(Rows, true; x y z)),
        "Sun" => "SunRecord",
        "Fog" => "FogRecord",
        "PointLight" => "LightRecord",
        other => other,
    };
    let &(_, size, fields) = SHAPES.iter().find(|shape| shape.0 == name)?;
    let holds_floats = |ty: &str| {
        ["f32", "Vec", "Mat"].iter().any(|float| ty.trim_start_matches('[').starts_with(float))
    };
    let fields = fields.iter().filter(|(name, ..)| !name.starts_with('_'));
    Some((
        size,
        fields
            .map(|&(name, ty, offset)| {
                (name.into(), holds_floats(ty) || ty.contains("Record"), offset)
            })
            .collect(),
    ))
}

/// Compares every struct within a type with its Rust twin, and adds its name to `seen`.
///
/// Returns whether the type holds floats. A struct always counts as holding them.
fn compare(module: &Module, ty: Handle<Type>, seen: &mut BTreeSet<String>) -> bool {
    match &module.types[ty].inner {
        TypeInner::Array { base, .. } => compare(module, *base, seen),
        TypeInner::Struct { members, span } => {
            let fields = members.iter().map(|field| {
                (
                    field.name.clone().unwrap(),
                    compare(module, field.ty, seen),
                    field.offset as usize,
                )
            });
            let shape = (*span as usize, fields.collect::<Vec<_>>());
            let name = module.types[ty].name.clone().unwrap();
            if name == "LightBlock" {
                // Rust writes its two parts one after the other, with no struct around them.
                assert_eq!(shape.1[1].2, rust_shape("Environment").unwrap().0);
            } else {
                assert_eq!(Some(shape), rust_shape(&name), "{name}");
            }
            seen.insert(name);
            true
        }
        other => other.scalar().is_some_and(|scalar| scalar.kind == ScalarKind::Float),
    }
}

#[test]
fn every_struct_in_a_buffer_is_laid_out_as_in_rust() {
    let mut seen = BTreeSet::new();
    for (_, module) in modules() {
        for (_, variable) in
            module.global_variables.iter().filter(|(_, variable)| variable.binding.is_some())
        {
            compare(&module, variable.ty, &mut seen);
        }
    }
    let compared: Vec<_> = seen.iter().filter_map(|name| rust_shape(name)).collect();
    for (name, ..) in SHAPES {
        assert!(compared.contains(&rust_shape(name).unwrap()), "no program reads a {name}");
    }
}

/// WGSL lets a compiler regroup float arithmetic, and Metal's does. A conversion that adds 2²³ and
/// then reads the bits is folded away there.
#[test]
fn no_number_is_converted_through_the_bits_of_a_float() {
    let programs = modules().map(|(_, module)| module);
    for module in programs.chain([validated(LIBRARY)]) {
        let functions = module.functions.iter().map(|(_, function)| function);
        let entries = module.entry_points.iter().map(|entry| &entry.function);
        for function in functions.chain(entries) {
            let name = function.name.as_deref().unwrap();
            for (_, expression) in function.expressions.iter() {
                let is_bitcast = matches!(expression, Expression::Bitcast { .. });
                // That function finds NaN in a texel as it was loaded, before any arithmetic.
                assert!(!is_bitcast || name == "glow_channels", "{name} has a bitcast");
            }
        }
    }
}
