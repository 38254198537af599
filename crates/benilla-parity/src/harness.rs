//! Draws a scene on every backend, and compares the pictures.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use benilla::{Adapter, Backend, CpuBackend, Error, Glow, Picture, Renderer, Scene, View};

use super::compare::{self, BackendPictures, EDGE_SHIFT, FINE_EDGE_SHIFT, Sampling};
use super::comparison::Comparison;
use super::envelope::Envelope;
use super::rasteriser::Rasteriser;

type AnyRenderer = Renderer<Box<dyn Backend>>;

/// The passes that every backend must apply alike to each picture of the CPU's.
const GLOWS: [Glow; 2] =
    [Glow { weight: 165, haze: 84, death: false }, Glow { weight: 165, haze: 0, death: true }];

/// For each axis, two CPU backends that shift the picture either way.
struct ShiftedRenderers([[Renderer<CpuBackend>; 2]; 2]);

impl ShiftedRenderers {
    fn new(rasteriser: Rasteriser, pixels: f32) -> Self {
        let shifted = |shift| Renderer::new(rasteriser.cpu_backend().shifted(shift));
        Self([[pixels, 0.0], [0.0, pixels]].map(|[x, y]| [[x, y], [-x, -y]].map(shifted)))
    }

    fn render(&mut self, scene: &Scene, view: &View) -> Result<Vec<[Picture; 2]>> {
        let mut pairs = Vec::new();
        for [one, other] in &mut self.0 {
            pairs.push([one.render(scene, view)?, other.render(scene, view)?]);
        }
        Ok(pairs)
    }
}

/// A renderer for each backend, and the comparisons made so far.
pub struct Harness {
    /// How every backend rasterises.
    pub rasteriser: Rasteriser,
    /// The GPUs, then the CPU.
    renderers: Vec<AnyRenderer>,
    /// They find the edges of each picture.
    shifted: ShiftedRenderers,
    /// They find the few edges that those miss.
    barely_shifted: ShiftedRenderers,
    /// A CPU backend that filters over less of each pixel, as an anisotropic driver may.
    sharper: AnyRenderer,
    /// The name of the scene that is running.
    scene: String,
    comparisons: Vec<Comparison>,
}

impl Harness {
    /// A harness for these GPU backends, and for the CPU with their rasteriser.
    pub fn new(gpus: impl IntoIterator<Item = Box<dyn Backend>>, rasteriser: Rasteriser) -> Self {
        let cpu: Box<dyn Backend> = Box::new(rasteriser.cpu_backend());
        Self {
            rasteriser,
            renderers: gpus.into_iter().chain([cpu]).map(Renderer::new).collect(),
            shifted: ShiftedRenderers::new(rasteriser, EDGE_SHIFT),
            barely_shifted: ShiftedRenderers::new(rasteriser, FINE_EDGE_SHIFT),
            sharper: Renderer::new(Box::new(rasteriser.cpu_backend().with_halved_footprints())),
            scene: String::new(),
            comparisons: Vec::new(),
        }
    }

    /// The adapter of each backend.
    pub fn adapters(&self) -> impl Iterator<Item = &Adapter> {
        self.renderers.iter().map(|renderer| renderer.backend().adapter())
    }

    /// Runs the function of the scene `name`, and returns the comparisons that it made.
    pub fn run(
        &mut self,
        name: &str,
        scene: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Vec<Comparison>> {
        self.scene = name.into();
        scene(self).with_context(|| format!("scene {name}"))?;
        anyhow::ensure!(!self.comparisons.is_empty(), "scene {name} drew nothing");
        Ok(std::mem::take(&mut self.comparisons))
    }

    /// Draws a view on every backend, with and without its glow, and applies the gates. The laws
    /// that the picture must keep are then stated on the comparison.
    pub fn compare(
        &mut self,
        scene: &Scene,
        view: &View,
        sampling: Sampling,
    ) -> Result<&mut Comparison> {
        let drawn = self.draw_all(scene, view)?;
        let mut envelope = None;
        if view.anisotropy > 1 {
            // A driver may take fewer samples than it is asked for, and place them as it likes.
            let blurred = self.draw_on_cpu(scene, &View { anisotropy: 1, ..view.clone() })?;
            let exact = drawn.last().context("there is no CPU backend")?.clone();
            let [before, after] = render_twice(&mut self.sharper, scene, view)?;
            let sharp = BackendPictures { backend: "cpu", before, after };
            envelope = Some(Envelope::new(&[blurred, exact, sharp], 1));
        }
        self.apply_gates(scene, view, sampling, drawn, envelope)
    }

    /// As [`compare`](Self::compare) for a magnified scene, but each pixel may be anything between
    /// what the CPU draws of two other scenes.
    pub fn compare_between(
        &mut self,
        scene: &Scene,
        [one, other]: &[Scene; 2],
        view: &View,
    ) -> Result<&mut Comparison> {
        let drawn = self.draw_all(scene, view)?;
        let ends = [self.draw_on_cpu(one, view)?, self.draw_on_cpu(other, view)?];
        self.apply_gates(scene, view, Sampling::Magnified, drawn, Some(Envelope::new(&ends, 0)))
    }

    /// Draws a view on every backend, and compares nothing.
    pub fn draw_all(&mut self, scene: &Scene, view: &View) -> Result<Vec<BackendPictures>> {
        self.draw(|renderer| render_twice(renderer, scene, view))
    }

    fn draw_on_cpu(&mut self, scene: &Scene, view: &View) -> Result<BackendPictures> {
        let cpu = self.renderers.last_mut().context("there is no CPU backend")?;
        let [before, after] = render_twice(cpu, scene, view)?;
        Ok(BackendPictures { backend: "cpu", before, after })
    }

    fn apply_gates(
        &mut self,
        scene: &Scene,
        view: &View,
        sampling: Sampling,
        drawn: Vec<BackendPictures>,
        envelope: Option<Envelope>,
    ) -> Result<&mut Comparison> {
        let reference = drawn.last().context("there is no CPU backend")?.before.clone();
        let bare = without_glow(view);
        let mut edges = compare::edges(&reference, &self.shifted.render(scene, &bare)?, sampling);
        if drawn.iter().any(|it| sampling.has_stray_pixel(&it.before, &reference, &edges)) {
            let shifted = self.barely_shifted.render(scene, &bare)?;
            let further = compare::edges(&reference, &shifted, sampling);
            edges.iter_mut().zip(further).for_each(|(edge, further)| *edge |= further);
        }

        let glowed = self.draw(|renderer| {
            Ok([renderer.glow(&reference, GLOWS[0])?, renderer.glow(&reference, GLOWS[1])?])
        })?;
        let comparison = self.record(view.clone(), sampling, drawn, edges, envelope);
        for pair in glowed.windows(2) {
            comparison.require_identical(
                ["glow of one input", "death of one input"],
                &pair[0],
                &pair[1],
            );
        }
        Ok(comparison)
    }

    /// Has every backend finish `input` by itself, which must give the same bytes on all.
    pub fn finish(
        &mut self,
        input: &Picture,
        pass: impl Fn(&mut AnyRenderer) -> Result<Picture, Error>,
    ) -> Result<&mut Comparison> {
        let drawn = self.draw(|renderer| Ok([input.clone(), pass(renderer)?]))?;
        let view = View { size: input.size(), ..View::default() };
        Ok(self.record(view, Sampling::Exact, drawn, vec![false; input.size().area()], None))
    }

    fn draw(
        &mut self,
        draw: impl Fn(&mut AnyRenderer) -> Result<[Picture; 2], Error>,
    ) -> Result<Vec<BackendPictures>> {
        let each = |renderer: &mut AnyRenderer| {
            let backend = renderer.backend().adapter().backend;
            let [before, after] = draw(renderer).context(backend)?;
            Ok(BackendPictures { backend, before, after })
        };
        self.renderers.iter_mut().map(each).collect()
    }

    fn record(
        &mut self,
        view: View,
        sampling: Sampling,
        drawn: Vec<BackendPictures>,
        edges: Vec<bool>,
        envelope: Option<Envelope>,
    ) -> &mut Comparison {
        let name = match self.comparisons.len() {
            0 => self.scene.clone(),
            earlier => format!("{}.{}", self.scene, earlier + 1),
        };
        let mut comparison = Comparison::new(name, view, sampling, drawn, edges, envelope);
        for renderer in &mut self.renderers {
            let backend = renderer.backend().adapter().backend;
            let messages = BTreeSet::from_iter(renderer.backend_mut().messages());
            comparison
                .faults
                .extend(messages.iter().map(|text| format!("{backend} validation: {text}")));
        }
        self.comparisons.push_mut(comparison)
    }
}

fn without_glow(view: &View) -> View {
    let mut bare = view.clone();
    bare.overrides.glow = Some(Glow { weight: 0, haze: 0, death: false });
    bare
}

/// The view without its glow, and with it.
fn render_twice(
    renderer: &mut AnyRenderer,
    scene: &Scene,
    view: &View,
) -> Result<[Picture; 2], Error> {
    Ok([renderer.render(scene, &without_glow(view))?, renderer.render(scene, view)?])
}
