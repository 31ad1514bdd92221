//! Components that control an entity's draw order, tint, blending, visibility and parallax. Its
//! descendants inherit all of them.

use glam::Vec2;
use quadrille_draw_list::{BlendMode, Color, Depth, tinted};
use quadrille_ecs::component;

/// Higher layers cover lower ones. An entity with none has its parent's, or else 0.
#[component(name = "quadrille:layer")]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Layer(pub i32);

/// Orders an entity by its y in the world, among the others in its layer that have this: the lower
/// covers the higher. Its descendants go with it.
#[component(name = "quadrille:y_sort")]
#[derive(Clone, Copy, Debug, Default)]
pub struct YSort;

/// Multiplies the colour and opacity of an entity and of all its descendants.
#[component(name = "quadrille:tint")]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Tint(pub Color);

/// How an entity and its descendants mix with what is behind them.
#[component(name = "quadrille:blend")]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blend {
    /// They cover it, as far as they are opaque.
    #[default]
    Alpha,
    /// They brighten it, as fire does.
    Add,
    /// They darken it, as stained glass does. White changes nothing.
    Multiply,
    /// They lighten it, more gently than adding does. Black changes nothing.
    Screen,
}

impl Blend {
    #[inline(always)]
    pub(crate) fn mode(self) -> BlendMode {
        match self {
            Self::Alpha | Self::Add => BlendMode::Over,
            Self::Multiply => BlendMode::Multiply,
            Self::Screen => BlendMode::Screen,
        }
    }
}

/// Keeps an entity and its descendants from being drawn.
#[component(name = "quadrille:hidden")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Hidden;

/// Draws an entity and its descendants in screen space: over the world, and untouched by cameras and lights.
#[component(name = "quadrille:on_screen")]
#[derive(Clone, Copy, Debug, Default)]
pub struct OnScreen;

/// Makes the entity's `Size` stand for it and its descendants when a picture is fitted to the level.
#[component(name = "quadrille:fit_bounds")]
#[derive(Clone, Copy, Debug, Default)]
pub struct FitBounds;

/// Makes an entity and its descendants seem far or near, by scrolling less or more than the world.
///
/// In a level it is `[0.5, 1]`, or `{"factor": [0.5, 1], "origin": [400, 300]}`.
#[component(name = "quadrille:parallax")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Parallax=factor", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Parallax {
    /// 1 scrolls with the world, and 0 stays with the camera. It multiplies an ancestor's.
    pub factor: Vec2,
    /// When the camera is here, the entity is drawn at its position.
    pub origin: Vec2,
}

impl Parallax {
    /// Scrolls by these factors, from the world's origin.
    pub const fn new(x: f32, y: f32) -> Self {
        Self {
            factor: Vec2::new(x, y),
            origin: Vec2::ZERO,
        }
    }

    /// Sets [`origin`](Self::origin).
    #[must_use]
    pub const fn with_origin(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }
}

/// Scrolls with the world.
impl Default for Parallax {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

/// Stands for a material and built-in effects, within one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StyleIndex(u32);

impl StyleIndex {
    /// No material and no effect.
    pub const NONE: Self = Self(u32::MAX);

    pub(crate) fn at(place: usize) -> Self {
        Self(place as u32)
    }

    pub(crate) fn place(self) -> usize {
        self.0 as usize
    }
}

/// How an entity is drawn, combining its own components with what it inherits from its ancestors.
#[derive(Clone, Copy, Debug)]
pub struct DrawState {
    /// Its place in the order.
    pub depth: Depth,
    /// The product of its tints.
    pub tint: Color,
    /// How it mixes with what is behind it.
    pub blend: Blend,
    /// The product of its parallax factors, with the nearest origin.
    pub parallax: Parallax,
    /// Whether it is in screen space.
    pub is_on_screen: bool,
    /// Whether the entity or an ancestor has `FitBounds`. Set only while measuring.
    pub is_in_fit_bounds: bool,
    /// The bits of the cameras that show it.
    pub visible_to: u32,
    /// Its material and effects.
    pub style: StyleIndex,
}

impl DrawState {
    /// That of a top-level entity with none of these components.
    pub const DEFAULT: Self = Self {
        depth: Depth::GROUND,
        tint: Color::WHITE,
        blend: Blend::Alpha,
        parallax: Parallax::new(1.0, 1.0),
        is_on_screen: false,
        is_in_fit_bounds: false,
        visible_to: 1,
        style: StyleIndex::NONE,
    };

    /// Turns a parent's state into its child's, given the child's components. The caller updates
    /// the other fields.
    #[inline(always)]
    pub fn apply_components(
        &mut self,
        blend: Option<&Blend>,
        tint: Option<&Tint>,
        parallax: Option<&Parallax>,
        is_on_screen: bool,
    ) {
        self.blend = blend.copied().unwrap_or(self.blend);
        self.tint = tint.map_or(self.tint, |tint| tinted(tint.0, self.tint));
        self.is_on_screen |= is_on_screen;
        if let Some(&parallax) = parallax {
            let factor = self.parallax.factor * parallax.factor;
            self.parallax = Parallax { factor, ..parallax };
        }
    }
}
