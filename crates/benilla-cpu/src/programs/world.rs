//! What every program that draws the world shares.

use benilla_frame::codes::{EYE_PLANE_CLEARANCE, NONE};
use benilla_frame::layout::{CameraRecord, Chosen, Environment, LightRecord};
use benilla_math::fog::Fog;
use benilla_math::light::{self, MAX_LIGHTS, PointLight, Sun};
use benilla_math::model::{self, Rows};
use bytemuck::Pod;
use glam::{Vec3, Vec4};

use crate::resources::BindGroup;

/// The bindings of group 0, which [`benilla_frame::layout`] lists.
pub struct WorldInputs<'a> {
    pub camera: &'a CameraRecord,
    pub environment: &'a Environment,
    pub sun: Sun,
    /// The vectors that the planner writes for each frame: bone palettes, room lights and the like.
    pub vectors: &'a [Vec4],
    fogs: [Fog; 3],
    group: BindGroup<'a>,
}

impl<'a> WorldInputs<'a> {
    pub fn new(group: BindGroup<'a>) -> Self {
        let environment: &Environment = group.uniform(1);
        let camera = group.uniform(0);
        let vectors = group.storage(8);
        let sun = environment.sun.into();
        let fogs = environment.fogs.map(Fog::from);
        Self { camera, environment, sun, vectors, fogs, group }
    }

    /// The records of one of the bindings whose kind depends on the program.
    pub fn records<T: Pod>(&self, binding: usize) -> &'a [T] {
        self.group.storage(binding)
    }

    /// The clip position of a point in one of the camera's spaces.
    ///
    /// A vertex in the eye's plane is moved just behind it, to match the WGSL.
    #[inline]
    pub fn to_clip(&self, space: u32, position: Vec3) -> Vec4 {
        let clip = self.camera.projections[space as usize] * position.extend(1.0);
        let clearance = EYE_PLANE_CLEARANCE * position.abs().max_element();
        let in_eye_plane = self.camera.parallel == 0 && clip.w.abs() < clearance;
        if in_eye_plane { clip.with_w(-clearance) } else { clip }
    }

    /// The depth of a point along the view axis.
    #[inline]
    pub fn depth_of(&self, position: Vec3) -> f32 {
        position.dot(self.camera.forward)
    }

    /// The unit vector from a point to the eye.
    #[inline]
    pub fn to_eye(&self, position: Vec3) -> Vec3 {
        if self.camera.parallel == 0 { light::unit(-position) } else { -self.camera.forward }
    }

    /// A direction in view space: x right, y up and z towards the eye.
    #[inline]
    pub fn to_view(&self, direction: Vec3) -> Vec3 {
        let axes = [self.camera.right, self.camera.up, -self.camera.forward];
        Vec3::from(axes.map(|axis| axis.dot(direction)))
    }

    #[inline]
    pub fn fog(&self, kind: u32) -> Fog {
        self.fogs[kind as usize]
    }

    /// The transform that the bones of the palette at `first` in the vectors give a vertex.
    #[inline]
    pub fn skin(&self, first: u32, bones: [u8; 4], weights: [u8; 4]) -> Rows {
        let palette = &self.vectors[first as usize..];
        model::skin(weights, |i| read_rows(&palette[3 * usize::from(bones[i])..]))
    }

    /// What the chosen lights add at a position with a normal.
    pub fn chosen_lights(&self, chosen: Chosen) -> impl Fn(Vec3, Vec3) -> Vec3 {
        let block: &[u8] = self.records(2);
        let mut lights = [PointLight::new(Vec3::ZERO, Vec3::ZERO); MAX_LIGHTS];
        let count = chosen.iter().take_while(|&&index| index != NONE).count();
        for (light, index) in lights.iter_mut().zip(&chosen[..count]) {
            let at = size_of::<Environment>() + *index as usize * size_of::<LightRecord>();
            let record = &block[at..][..size_of::<LightRecord>()];
            *light = bytemuck::pod_read_unaligned::<LightRecord>(record).into();
            light.position -= self.camera.origin;
        }
        move |position, normal| light::point_lights(&lights[..count], position, normal)
    }
}

/// The transform that a record or a palette holds as three vectors.
#[inline]
pub fn read_rows(vectors: &[Vec4]) -> Rows {
    Rows { x: vectors[0], y: vectors[1], z: vectors[2] }
}
