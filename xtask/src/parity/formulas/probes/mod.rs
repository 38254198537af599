//! The probes: for each formula, its WGSL call, its strategy, its bound and its Rust twin.

mod clutter;
mod common;
mod glow;
mod light;
mod model;
mod particle;
mod surface;
mod weather;

use common::Probes;

/// Every probe, in order of name.
pub fn all() -> Probes {
    let families = [
        clutter::all(),
        glow::all(),
        light::all(),
        model::all(),
        particle::all(),
        surface::all(),
        weather::all(),
    ];
    let mut probes: Probes = families.into_iter().flatten().collect();
    probes.sort_by_key(|probe| probe.name);
    probes
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    /// Each name in `wgsl` that is followed by a parenthesis.
    fn calls(wgsl: &str) -> impl Iterator<Item = &str> {
        let pieces = wgsl.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
        pieces.filter_map(|piece| piece.strip_suffix('('))
    }

    #[test]
    fn every_function_of_the_library_is_probed() {
        let probes = super::all();
        let mut reached: BTreeSet<_> = probes.iter().flat_map(|probe| calls(&probe.wgsl)).collect();
        let functions = benilla_shaders::LIBRARY.split("\nfn ").skip(1);
        let mut left: Vec<_> = functions.map(|text| text.split_once('(').unwrap()).collect();
        assert!(left.len() > 50);
        while let Some(at) = left.iter().position(|(name, _)| reached.contains(name)) {
            reached.extend(calls(left.swap_remove(at).1));
        }
        assert_eq!(left.iter().map(|(name, _)| *name).collect::<Vec<_>>(), [""; 0]);
    }
}
