//! A 2D game engine on an entity-component-system (ECS) library whose world is plain data.
//!
//! ```no_run
//! use quadrille::prelude::*;
//!
//! // A rule: written for one entity, and run for all that match, on every core.
//! fn steer(position: &mut Position, input: Res<Input>, time: Res<Time>) {
//!     position.0.x += 300.0 * input.axis(Key::Left, Key::Right) * time.delta();
//! }
//!
//! fn main() -> quadrille::Result {
//!     App::new("Red square")
//!         .spawn((Position::new(350.0, 250.0), Size::new(100.0, 100.0), Color::RED))
//!         .systems(Tick, steer)
//!         .run()
//! }
//! ```
//!
//! Start at [`App`], which describes a game. [`Game`] is one that runs, and [`ecs`] has the world,
//! [rules](ecs::RuleParam), queries and systems. [`plugin`] has what it takes to extend the engine.
//!
//! | cargo feature | gives | default |
//! |---|---|---|
//! | `audio` | sound, on kira | on |
//! | `command` | `new` and `dev` in the `quadrille` command. A game has no use for it | on |
//! | `net` | rollback multiplayer, on GGRS | on |
//! | `physics` | rigid bodies and characters, on rapier2d | on |
//! | `reload` | hot reload of files, and the game's side of `quadrille dev` | on |
//! | `story` | conversations in ink, on bladeink, and sequences | on |
//! | `render` | `Picture` and `--screenshot`, on wgpu | on |
//! | `window` | `render`, and play in a desktop window, on winit | on |
//! | `gamepad` | `window`, and gamepads, on gilrs | on |
//! | `editor` | `reload`, `window`, and the editor on F1, on egui. A game that ships leaves it out | on |
//! | `accessibility` | `window`, and the widgets for screen readers, on accesskit | off |
//! | `dynamic` | quick links in development, to the engine as a shared library | off |
//!
//! With `default-features = false` a game runs headless, and builds no GPU or window crate.
//!
//! What these pages show is the API, and a program written against it keeps compiling in later
//! releases.

#[doc(inline)]
pub use quadrille_engine::math;
pub use quadrille_engine::*;

#[cfg(all(feature = "dynamic", debug_assertions))]
#[cfg(any(target_os = "linux", target_os = "macos"))]
use quadrille_dylib as _;
