//! Draws draw lists on wgpu: into a [`Picture`], which needs a graphics driver but no display, or
//! onto a [`WindowSurface`].
//!
//! ```no_run
//! use quadrille_gpu::Picture;
//!
//! # let mut game = quadrille_runtime::Game::new("Still life");
//! // `game` has `DrawPlugin`.
//! game.set_window_size(320, 200);
//! let picture = Picture::of(&mut game)?;
//! assert_eq!((picture.width(), picture.height()), (320, 200));
//! std::fs::write("still-life.png", picture.to_png()?)?;
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod gpu;
mod offscreen;
mod picture;
mod pipelines;
mod plan;
mod recovery;
mod renderer;
mod surface;
mod textures;
mod warm_up;

pub use picture::Picture;
pub use recovery::Recovery;
pub use surface::{Presented, WindowSurface};

pub use wgpu;
