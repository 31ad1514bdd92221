//! Turns a world into a draw list: colours, sprites, shapes, text and lights, seen through cameras.
//! Systems add to it with [`Draw`](struct@Draw), and a plug-in draws components of its own with a
//! [`Pen`].
//!
//! ```
//! use quadrille_draw::DrawPlugin;
//! use quadrille_draw_list::Color;
//! use quadrille_space::{Position, Size};
//!
//! let mut game = quadrille_runtime::Game::new("Red square");
//! game.add_plugin(DrawPlugin)?;
//! game.world_mut().spawn((Position::new(350.0, 250.0), Size::new(100.0, 100.0), Color::RED));
//! assert_eq!(game.draw_still()?.quads()[0].corner, [350.0, 250.0]);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod draw;
mod layers;
mod plugin;

pub use draw::{
    Align, Atlas, AtlasRegion, Background, Brush, Cluster, Draw, Drawn, Filter, Fonts, Glyph,
    Icons, Light, Lighting, Mask, Mesh, Pen, Region, RegionName, Repeat, Reveal, ShadowOutline,
    Shape, Sprite, Stroke, Text, TextMeasure, Texture, Trail, Translator, Typesetter, VAlign,
    Wording,
};
pub use layers::{
    Blend, DrawState, FitBounds, Hidden, Layer, OnScreen, Parallax, StyleIndex, Tint, YSort,
};
pub use plugin::{DrawPlugin, GameDrawing, LocalCameras, LocalScreen};
pub use quadrille_camera::{
    Camera, CameraView, Resolution, Scaling, ScreenLayout, Teleported, Tracks, Viewpoint,
};
// The phase. It shares its name with the system parameter, so that one import gives both.
pub use quadrille_runtime::Draw;
