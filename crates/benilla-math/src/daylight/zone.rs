//! Where a light of the Light table applies.

use glam::Vec3;

/// Half a map's width, as the client rounds it for this conversion.
const MAP_CENTER: f32 = 17_066.666;

/// A length from the Light tables, which count in inches.
pub fn yards_from_inches(inches: f32) -> f32 {
    inches * (1.0 / 36.0)
}

/// A sphere in which a light overrides the map's default, fading out between two radii.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    /// The zone's centre, in world coordinates.
    pub center: Vec3,
    /// Within this many yards the light has full weight.
    pub inner: f32,
    /// From this many yards on it has none.
    pub outer: f32,
}

impl Zone {
    /// The zone of a Light row, or none for a map's default light, whose position is all zero.
    pub fn from_stored([x, y, z]: [f32; 3], inner: f32, outer: f32) -> Option<Self> {
        ([x, y, z] != [0.0; 3]).then(|| Self {
            center: Vec3::new(
                MAP_CENTER - yards_from_inches(z),
                MAP_CENTER - yards_from_inches(x),
                yards_from_inches(y),
            ),
            inner: yards_from_inches(inner),
            outer: yards_from_inches(outer),
        })
    }

    /// The weight `distance` yards from the centre, or none outside the zone.
    pub fn weight(&self, distance: f32) -> Option<f32> {
        let fade = || 1.0 - (distance - self.inner) / (self.outer - self.inner);
        (distance < self.outer).then(|| if distance <= self.inner { 1.0 } else { fade() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_inches_become_world_yards() {
        let zone = Zone::from_stored([594_000.0, 2880.0, 918_000.0], 3600.0, 10_800.0).unwrap();
        assert!(zone.center.abs_diff_eq(Vec3::new(-8433.334, 566.666, 80.0), 1e-3));
        assert_eq!((zone.inner, zone.outer), (100.0, 300.0));
        assert_eq!([18_000.0, 10_000.0].map(yards_from_inches), [500.0, 277.777_77]);
        assert_eq!([50.0, 150.0, 300.0].map(|d| zone.weight(d)), [Some(1.0), Some(0.75), None]);
    }

    #[test]
    fn a_row_at_the_origin_is_no_zone() {
        assert_eq!(Zone::from_stored([0.0; 3], 10.0, 20.0), None);
    }
}
