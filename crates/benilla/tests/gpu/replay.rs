//! The frame contract, on frames made by hand.

use benilla::low_level::*;
use benilla::{Backend, BackendError};
use benilla_shaders::{Module, Programs};

use crate::{assert_valid, backends};

/// Each instance is a counter-clockwise triangle over the top half of the target, or mirrored to
/// be clockwise, in a colour and at a depth of its own.
const TRIANGLES_WGSL: &str = "
    struct Triangle { color: vec4f, depth: f32, mirror: f32 }
    @group(0) @binding(0) var<storage> triangles: array<Triangle>;
    struct Varyings { @builtin(position) position: vec4f, @location(0) color: vec4f }
    @vertex
    fn vertex(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> Varyings {
        let corner = array(vec2(-9.0, 0.0), vec2(9.0, 0.0), vec2(0.0, 9.0))[v - 3u];
        let triangle = triangles[i];
        return Varyings(vec4(corner.x * triangle.mirror, corner.y, triangle.depth, 1.0), triangle.color);
    }
    @fragment
    fn fragment(in: Varyings) -> @location(0) vec4f { return in.color; }";
const PROGRAM: Program = Program::Foreign { name: "triangles", layouts: &[&[Slot::Storage]] };
const SIZE: Size = Size::new(3, 2);

fn on_each_backend(test: impl Fn(&mut dyn Backend, &mut Recorder)) {
    let mut programs = Programs::default();
    // SAFETY: the module binds what `PROGRAM` says.
    unsafe { programs.insert("triangles", Module::compile(TRIANGLES_WGSL).unwrap()) };
    for mut backend in backends(&programs) {
        // SAFETY: these tests keep the rules of frames.
        test(&mut backend, &mut unsafe { Recorder::unchecked() });
        assert_valid(&mut backend);
    }
}

fn target(recorder: &mut Recorder, format: Format) -> ImageId {
    recorder.image(ImageDesc { size: SIZE, levels: 1, format, usage: Usage::Target })
}

#[test]
fn a_buffer_starts_as_zeros_keeps_its_bytes_as_it_grows_and_takes_the_later_write() {
    on_each_backend(|backend, recorder| {
        let buffer = recorder.buffer(16);
        recorder.write_buffer(buffer, 0, &[1_u32, 2, 3]);
        recorder.write_buffer(buffer, 4, &[7_u32]);
        recorder.grow_buffer(buffer, 24);
        recorder.write_buffer(buffer, 8, &[8_u32]);
        recorder.write_buffer(buffer, 20, &[9_u32]);
        recorder.read(Readback::Buffer(buffer));
        backend.submit(recorder.finish()).unwrap();
        assert_eq!(backend.read().unwrap(), bytemuck::bytes_of(&[1_u32, 7, 8, 0, 0, 9]));
    });
}

#[test]
fn many_overlapping_image_writes_land_in_order() {
    on_each_backend(|backend, recorder| {
        let size = Size::new(37, 29);
        let desc = ImageDesc { size, levels: 2, format: Format::Rg8, usage: Usage::Sampled };
        let image = recorder.image(desc);
        let mut expected = vec![[0_u8; 2]; size.area()];
        recorder.write_image(
            image,
            Region { level: 0, origin: [0, 0], size },
            expected.as_flattened(),
        );
        for n in 0..700_u32 {
            let x = n * 7 % 35;
            let y = n * 5 % 28;
            let texels: [[u8; 2]; 6] = std::array::from_fn(|at| [n as u8, at as u8]);
            let region = Region { level: 0, origin: [x, y], size: SIZE };
            recorder.write_image(image, region, texels.as_flattened());
            recorder.write_image(image, Region { level: 1, origin: [0, 0], ..region }, &[255; 12]);
            for (at, texel) in (0..).zip(texels) {
                expected[((y + at / 3) * size.width + x + at % 3) as usize] = texel;
            }
        }
        recorder.read(Readback::Image(image));
        backend.submit(recorder.finish()).unwrap();
        assert_eq!(backend.read().unwrap(), expected.as_flattened());
    });
}

#[test]
fn readbacks_queue_up_and_outlive_their_source_and_its_sequence() {
    on_each_backend(|backend, recorder| {
        for n in 0..10_u32 {
            let buffer = recorder.buffer(4);
            recorder.write_buffer(buffer, 0, &[n]);
            recorder.read(Readback::Buffer(buffer));
            backend.submit(recorder.finish()).unwrap();
            recorder.drop_buffer(buffer);
        }
        // SAFETY: an empty frame breaks no rule.
        backend.submit(unsafe { Recorder::unchecked() }.finish()).unwrap();
        for n in 0..10_u32 {
            assert_eq!(backend.read().unwrap(), n.to_ne_bytes());
        }
        assert_eq!(backend.read(), Err(BackendError::NothingToRead));
    });
}

#[test]
fn draws_keep_the_conventions_of_webgpu() {
    on_each_backend(|backend, recorder| {
        let triangles = recorder.buffer(4 * 32);
        let triangle = |[r, g, b]: [f32; 3], depth, mirror| [r, g, b, 1.0, depth, mirror, 0.0, 0.0];
        let red = triangle([0.2, 0.0, 0.0], 0.5, 1.0);
        let behind = triangle([0.0, 1.0, 0.0], 0.25, 1.0);
        let clockwise = triangle([0.0, 1.0, 0.0], 0.75, -1.0);
        let blue = triangle([0.0, 0.0, 0.4], 0.0, 1.0);
        recorder.write_buffer(triangles, 0, &[red, behind, clockwise, blue]);
        let indices = recorder.buffer(16);
        recorder.write_buffer(indices, 0, &[9_u32, 0, 1, 2]);
        let group = recorder.group(PROGRAM.layouts()[0], &[Binding::Storage(triangles)]);
        let color = target(recorder, Format::Rgba8);
        let depth = target(recorder, Format::Depth32);
        let solid = Draw {
            pipeline: Pipeline {
                program: PROGRAM,
                blend: Blend::Replace,
                depth: Depth::SOLID,
                cull: Cull::Back,
            },
            groups: [group; 2],
            depth_range: [0.0, 1.0],
            indexed: None,
            elements: 3..6,
            instances: 0..3,
        };
        let added = Draw {
            pipeline: Pipeline { blend: Blend::Add, ..solid.pipeline },
            depth_range: [0.75, 0.75],
            indexed: Some((indices, 3)),
            elements: 1..4,
            instances: 3..4,
            ..solid.clone()
        };
        let attachment = Attachment::Image(color);
        recorder.render(
            "solid",
            attachment,
            Some(depth),
            SIZE,
            Some(Clear::To([1, 2, 3, 4])),
            [solid],
        );
        recorder.host_draws(color, depth);
        recorder.render("added", attachment, Some(depth), SIZE, None, [added]);
        recorder.read(Readback::Image(color));
        recorder.read(Readback::Image(depth));
        backend.submit(recorder.finish()).unwrap();

        let rows = [[[51, 0, 102, 255]; 3], [[1, 2, 3, 4]; 3]];
        assert_eq!(backend.read().unwrap(), rows.as_flattened().as_flattened());
        assert_eq!(backend.read().unwrap(), bytemuck::bytes_of(&[[0.75_f32; 3], [0.0; 3]]));
    });
}

#[test]
fn timings_name_the_passes_of_the_last_frame_only() {
    on_each_backend(|backend, recorder| {
        assert!(backend.timings().unwrap().is_empty());
        let color = Attachment::Image(target(recorder, Format::Rgba8));
        for labels in [&["a"][..], &["b", "c", "d"], &[], &["e"]] {
            for label in labels {
                recorder.render(label, color, None, SIZE, Some(Clear::To([0; 4])), []);
            }
            backend.submit(recorder.finish()).unwrap();
            let timings = backend.timings().unwrap();
            assert_eq!(Vec::from_iter(timings.iter().map(|pass| pass.label)), labels);
            assert!(timings.iter().all(|pass| pass.time.as_secs() < 60));
        }
    });
}

#[test]
fn a_frame_out_of_turn_is_refused_and_so_is_its_successor() {
    on_each_backend(|backend, recorder| {
        backend.submit(recorder.finish()).unwrap();
        let buffer = recorder.buffer(4);
        recorder.finish();
        for _ in 0..2 {
            recorder.read(Readback::Buffer(buffer));
            assert_eq!(backend.submit(recorder.finish()), Err(BackendError::OutOfSequence));
        }
        assert_eq!(backend.read(), Err(BackendError::NothingToRead));
    });
}

#[test]
fn a_frame_for_a_host_is_refused_without_one() {
    on_each_backend(|backend, recorder| {
        recorder.render("host", Attachment::Host, None, SIZE, None, []);
        assert!(matches!(backend.submit(recorder.finish()), Err(BackendError::HostImage(_))));
    });
}

#[test]
fn an_unknown_program_is_named_and_leaves_no_readback_or_timing() {
    on_each_backend(|backend, recorder| {
        let program = Program::Foreign { name: "absent", layouts: PROGRAM.layouts() };
        let buffer = recorder.buffer(4);
        recorder.write_buffer(buffer, 0, &[1_u32]);
        let group = recorder.group(program.layouts()[0], &[Binding::Storage(buffer)]);
        recorder.read(Readback::Buffer(buffer));
        recorder.dispatch(Dispatch { label: "absent", program, group, workgroups: [1, 1] });
        assert_eq!(backend.submit(recorder.finish()), Err(BackendError::UnknownProgram("absent")));
        assert_eq!(backend.read(), Err(BackendError::NothingToRead));
        assert!(backend.timings().unwrap().is_empty());
    });
}
