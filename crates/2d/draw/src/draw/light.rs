//! Point lights and ambient lighting.

use quadrille_draw_list::Color;
use quadrille_ecs::{component, resource};

/// Lights a disc about the middle of the entity, in the entity's [`Color`] or else in white.
///
/// In a level it is the radius, or `{"radius": 120, "intensity": 2}`.
#[component(name = "quadrille:light")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Light=radius", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Light {
    /// The distance at which it has faded to nothing.
    pub radius: f32,
    /// At 1 the very middle is fully lit, and above that more of the disc is.
    pub intensity: f32,
}

impl Light {
    /// A light that reaches this far.
    pub const fn new(radius: f32) -> Self {
        Self {
            radius,
            intensity: 1.0,
        }
    }

    /// Sets [`intensity`](Self::intensity).
    #[must_use]
    pub const fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }
}

/// A radius of 100.
impl Default for Light {
    fn default() -> Self {
        Self::new(100.0)
    }
}

/// Multiplies the world by the ambient colour plus every [`Light`]. A world that has a light and
/// lacks this has the default.
///
/// In a level it is the colour, or `{"ambient": "#223", "unlit_from": 5}`.
#[resource(name = "quadrille:lighting")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Lighting=ambient", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Lighting {
    /// The light that is everywhere.
    pub ambient: Color,
    /// This layer and those above it keep their own colours.
    pub unlit_from: i32,
}

impl Lighting {
    /// This ambient colour, for the layers below 1000.
    pub const fn new(ambient: Color) -> Self {
        Self {
            ambient,
            unlit_from: 1000,
        }
    }
}

/// A quarter of full light.
impl Default for Lighting {
    fn default() -> Self {
        Self::new(Color::rgb(64, 64, 64))
    }
}
