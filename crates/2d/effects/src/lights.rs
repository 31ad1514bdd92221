//! The components that shape light: cones, shadows and normal maps.

use quadrille_ecs::component;
use quadrille_formats::asset_path::AssetPath;

/// Narrows the entity's light to a cone about its own x axis.
///
/// In a level it is the angle, or `{"angle": 1, "softness": 0.5}`.
#[component(name = "quadrille:cone")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Cone=angle", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Cone {
    /// From one edge to the other, in radians.
    #[schema(angle)]
    pub angle: f32,
    /// The share of that over which it fades, 0.25 by default.
    pub softness: f32,
}

impl Cone {
    /// A cone of this many radians.
    pub const fn new(angle: f32) -> Self {
        Self {
            angle,
            softness: 0.25,
        }
    }
}

/// One radian.
impl Default for Cone {
    fn default() -> Self {
        Self::new(1.0)
    }
}

/// Stops light with the entity's collider or solid tiles, or else its shape or size. Its descendants'
/// colliders and tiles stop light too.
#[component(name = "quadrille:casts_shadow")]
#[derive(Clone, Copy, Debug, Default)]
pub struct CastsShadow;

/// Gives the entity's light a source of this radius, so that its shadows have soft edges.
#[component(name = "quadrille:soft_shadows")]
#[derive(Clone, Copy, PartialEq)]
#[schema(initial = Self::default())]
pub struct SoftShadows(pub f32);

/// A radius of 8.
impl Default for SoftShadows {
    fn default() -> Self {
        Self(8.0)
    }
}

/// An image of the way that each pixel of the entity's sprite or tiles faces, laid out as theirs is. Red is
/// to the right, and green is up.
#[component(name = "quadrille:normal_map")]
#[derive(Clone, Copy, Default, PartialEq)]
#[schema(asset = "image")]
pub struct NormalMap(pub AssetPath);
