//! Materials, effects, masks, shadows, meshes and trails: `use quadrille::effects::*;`.
//!
//! Their names are common ones, which a game may have taken already, so they are not in the prelude.
//!
//! ```
//! use quadrille::effects::*;
//! use quadrille::prelude::*;
//!
//! let app = App::new("Glow")
//!     .resource(ScreenEffects(vec![Effect::Bloom(Bloom::default()), Effect::Vignette(0.4)]))
//!     .spawn((Sprite::new("lamp.png"), Emissive(1.0), Flash::fading(Color::WHITE, 0.2)))
//!     .spawn((Sprite::new("flag.png"), Material::new("wave.wgsl").with_value("speed", 2.0)));
//! # app.start()?;
//! # Ok::<(), Error>(())
//! ```

pub use quadrille_draw::{Mask, Mesh, Trail};
pub use quadrille_effects::{
    Bloom, CameraEffects, CastsShadow, Cone, Dissolve, DrawTo, DropShadow, Effect, Emissive, Flash,
    FollowAll, Gradient, Greyscale, Material, NormalMap, Opacity, Outlined, Palette, ScreenEffects,
    ShaderValue, ShaderValues, Shows, SoftShadows, Transition, TransitionStyle, VisibleTo,
};
#[cfg(feature = "render")]
pub use {quadrille_draw_list::Shader, quadrille_shaders::compile as compile_shader};
