//! Whole images through the glow passes, against the formula in real numbers.

use benilla::glam::{DVec2, DVec3, Vec3, uvec2};
use benilla::math::glow::{self, BOX_TAPS, GAUSS_TAPS};
use benilla::math::random::Rng;
use benilla::{Backend, CpuBackend, Glow, Picture, Renderer, Size};
use benilla_shaders::Programs;

/// An image of gamma values.
struct FloatImage {
    size: Size,
    texels: Vec<DVec3>,
}

impl FloatImage {
    /// A bilinear tap, clamped to the edge. Texel centres are at halves.
    fn tap(&self, at: DVec2) -> DVec3 {
        let last = uvec2(self.size.width - 1, self.size.height - 1).as_dvec2();
        let first = (at - 0.5).floor();
        let share = (at - 0.5).fract_gl();
        let texel = |x, y| {
            let at = (first + DVec2::new(x, y)).clamp(DVec2::ZERO, last);
            self.texels[(at.y * f64::from(self.size.width) + at.x) as usize]
        };
        let row = |y| texel(0.0, y).lerp(texel(1.0, y), share.x);
        row(0.0).lerp(row(1.0), share.y)
    }

    /// One fragment pass: the weighted sum of taps around each pixel centre of an image of `size`.
    fn pass(&self, size: Size, taps: &[(f32, f32, f32)]) -> Self {
        let scale = uvec2(self.size.width, self.size.height).as_dvec2()
            / uvec2(size.width, size.height).as_dvec2();
        let texel = |i: u32| {
            let center = (uvec2(i % size.width, i / size.width).as_dvec2() + 0.5) * scale;
            taps.iter()
                .map(|&(x, y, weight)| {
                    self.tap(center + DVec2::new(x.into(), y.into())) * f64::from(weight)
                })
                .sum()
        };
        Self { size, texels: (0..size.area() as u32).map(texel).collect() }
    }

    /// The blur at each of this image's pixels.
    fn blur(&self) -> Self {
        let small = glow::blur_size(uvec2(self.size.width, self.size.height));
        let small = Size::new(small.x, small.y);
        self.pass(small, BOX_TAPS.map(|y| BOX_TAPS.map(|x| (x, y, 0.25))).as_flattened())
            .pass(small, &GAUSS_TAPS.map(|(x, weight)| (x, 0.0, weight)))
            .pass(small, &GAUSS_TAPS.map(|(y, weight)| (0.0, y, weight)))
            .pass(self.size, &[(0.0, 0.0, 1.0)])
    }
}

/// Noise, darker in patches so that the combines do not just saturate. Hard edges show a wrong tap most.
fn noise(size: Size) -> Picture {
    let mut rng = Rng::new(size.area() as u64);
    let pixel = |i: u32| {
        let patch = (i % size.width / 13 + i / size.width / 11) % 3;
        (rng.bits() as u32)
            .to_le_bytes()
            .map(|byte| [byte, byte / 4, byte / 192 * 255][patch as usize])
    };
    Picture::new(size, (0..size.area() as u32).flat_map(pixel).collect()).unwrap()
}

#[test]
fn glow_is_within_a_byte_of_the_formula_and_the_same_on_every_backend() {
    let [wgpu, vulkan] = crate::backends(&Programs::default());
    let mut renderers =
        [Box::new(CpuBackend::new()) as Box<dyn Backend>, wgpu, vulkan].map(Renderer::new);
    // Every height that is stretched to the smallest blur; then each side of a workgroup's tile;
    // then the limit.
    let small = (1..=37).map(|side| (side * 7 % 37 + 1, side));
    let large = [
        (1, 1),
        (32, 32),
        (128, 96),
        (132, 100),
        (131, 99),
        (262, 197),
        (16384, 1),
        (16383, 2),
        (3, 16383),
    ];
    let mut worst = 0.0f32;
    for (width, height) in small.chain(large) {
        let size = Size::new(width, height);
        let input = noise(size);
        let pixels = input.rgba().as_chunks::<4>().0;
        let gamma = |[r, g, b, _]: [u8; 4]| Vec3::from([r, g, b].map(f32::from)) / 255.0;
        let blur = FloatImage {
            size,
            texels: pixels.iter().map(|&pixel| gamma(pixel).as_dvec3()).collect(),
        }
        .blur();

        for (weight, haze, death) in
            [(165, 0, false), (255, 255, false), (90, 84, false), (255, 0, true)]
        {
            let settings = Glow { weight, haze, death };
            let [cpu, wgpu, vulkan] =
                renderers.each_mut().map(|renderer| renderer.glow(&input, settings).unwrap());
            assert!(
                cpu == wgpu && cpu == vulkan,
                "the backends differ at {size} with {settings:?}"
            );

            let [weight, haze] = [weight, haze].map(|byte| f32::from(byte) / 255.0);
            for ((&pixel, blur), &got) in
                pixels.iter().zip(&blur.texels).zip(cpu.rgba().as_chunks::<4>().0)
            {
                let screen = gamma(pixel);
                let blur = blur.as_vec3();
                let wanted = if death {
                    glow::death(screen, blur, weight)
                } else {
                    glow::glow(screen, blur, weight, haze)
                };
                worst = worst.max((gamma(got) - wanted).abs().max_element() * 255.0);
                assert!(
                    worst < 1.0 && got[3] == pixel[3],
                    "{got:?} for {} at {size} with {settings:?}",
                    wanted * 255.0
                );
            }
        }
        for renderer in &mut renderers {
            assert!(
                renderer.glow(&input, Glow { weight: 0, haze: 0, death: false }).unwrap() == input
            );
        }
    }
    println!("the worst error is {worst} of a byte");
    renderers.iter_mut().for_each(|renderer| crate::assert_valid(renderer.backend_mut()));
}
