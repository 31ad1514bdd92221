//! The components that say where a camera draws, what it shows and what it keeps in view.

use quadrille_ecs::{Entity, component};
use quadrille_formats::asset_path::AssetPath;

/// Makes a camera draw to an image and not to the window. A sprite shows that as `camera://NAME`.
#[component(name = "quadrille:draw_to")]
#[derive(PartialEq)]
#[serde(rename = "DrawTo=name", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DrawTo {
    /// The image's name.
    pub name: String,
    /// Its width and height in pixels, 256 by default.
    pub size: [u16; 2],
}

impl DrawTo {
    /// An image of this name and size.
    pub fn new(name: impl Into<String>, width: u16, height: u16) -> Self {
        Self {
            name: name.into(),
            size: [width, height],
        }
    }

    /// The path by which a sprite or a material shows the image.
    pub fn image(&self) -> AssetPath {
        AssetPath::of_camera(&self.name)
    }
}

impl Default for DrawTo {
    fn default() -> Self {
        Self::new("image", 256, 256)
    }
}

/// The bits that a camera shows: it draws the entities whose [`VisibleTo`] has any of them. 1 by default.
#[component(name = "quadrille:shows")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[schema(initial = Self::default())]
pub struct Shows(#[schema(layers = "cameras")] pub u32);

/// Which cameras draw an entity and its descendants: those whose [`Shows`] has any of these bits. 1 by default.
#[component(name = "quadrille:visible_to")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[schema(initial = Self::default())]
pub struct VisibleTo(#[schema(layers = "cameras")] pub u32);

impl Default for Shows {
    fn default() -> Self {
        Self(1)
    }
}

impl Default for VisibleTo {
    fn default() -> Self {
        Self(1)
    }
}

/// Makes a camera follow the middle of several entities, and zoom out to hold them all. Its own zoom is then
/// the closest that it comes.
///
/// In a level it is `["/one", "/two"]`, or `{"targets": ["/one", "/two"], "margin": 100}`.
#[component(name = "quadrille:follow_all")]
#[derive(PartialEq)]
#[serde(rename = "FollowAll=targets", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FollowAll {
    /// Those that are gone do not count.
    pub targets: Vec<Entity>,
    /// The room that is kept round each one's middle, in the world. 64 by default.
    pub margin: f32,
    /// The farthest that it zooms out. By default there is no limit.
    pub min_zoom: f32,
}

impl FollowAll {
    /// Keeps these in view.
    pub fn new(targets: impl Into<Vec<Entity>>) -> Self {
        Self {
            targets: targets.into(),
            margin: 64.0,
            min_zoom: 0.0,
        }
    }

    /// Sets [`margin`](Self::margin).
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }
}

impl Default for FollowAll {
    fn default() -> Self {
        Self::new([])
    }
}
