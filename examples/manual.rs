//! Compiles and runs the code in the manual.
#![cfg(doctest)]

#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}

#[doc = include_str!("../docs/engine.md")]
mod engine {}

#[doc = include_str!("../docs/animation.md")]
mod animation {}

#[doc = include_str!("../docs/drawing.md")]
mod drawing {}

#[doc = include_str!("../docs/effects.md")]
mod effects {}

#[doc = include_str!("../docs/materials.md")]
mod materials {}

#[doc = include_str!("../docs/tile-maps.md")]
mod tile_maps {}

#[doc = include_str!("../docs/importing.md")]
mod importing {}

#[doc = include_str!("../docs/input.md")]
mod input {}

#[doc = include_str!("../docs/window.md")]
mod window {}

#[doc = include_str!("../docs/ui.md")]
mod ui {}

#[doc = include_str!("../docs/assets.md")]
mod assets {}

#[doc = include_str!("../docs/audio.md")]
mod audio {}

#[doc = include_str!("../docs/console.md")]
mod console {}

#[doc = include_str!("../docs/determinism.md")]
mod determinism {}

#[doc = include_str!("../docs/ai.md")]
mod ai {}

#[doc = include_str!("../docs/ecs.md")]
mod ecs {}

#[doc = include_str!("../docs/designing-games.md")]
mod designing_games {}

#[doc = include_str!("../docs/from-bevy.md")]
mod from_bevy {}

#[doc = include_str!("../docs/gameplay.md")]
mod gameplay {}

#[doc = include_str!("../docs/physics.md")]
mod physics {}

#[doc = include_str!("../docs/levels.md")]
mod levels {}

#[doc = include_str!("../docs/multiplayer.md")]
mod multiplayer {}

#[doc = include_str!("../docs/saves.md")]
mod saves {}

#[doc = include_str!("../docs/patches.md")]
mod patches {}

#[doc = include_str!("../docs/plugins.md")]
mod plugins {}

#[doc = include_str!("../docs/local-world.md")]
mod local_world {}

#[doc = include_str!("../docs/languages.md")]
mod languages {}

#[doc = include_str!("../docs/stories.md")]
mod stories {}

#[doc = include_str!("../README.md")]
mod readme {}
