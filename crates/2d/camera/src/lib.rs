//! Cameras, the transforms from the world to screen space and on to the window's pixels, and where
//! things are seen between two ticks.
//!
//! ```
//! use glam::vec2;
//! use quadrille_camera::Camera;
//!
//! let view = Camera::default().with_zoom(2.0).view(vec2(10.0, 0.0), 0.0, vec2(800.0, 600.0));
//! assert_eq!(view.to_screen(vec2(20.0, 0.0)), vec2(420.0, 300.0));
//! ```

mod camera;
mod following;
pub mod interpolation;
mod screen;
mod tracking;
mod view_state;
pub mod views;

pub use camera::Camera;
pub use following::move_cameras;
pub use interpolation::Teleported;
pub use screen::{Resolution, Scaling, ScreenLayout};
pub use tracking::{Tracks, track};
pub use view_state::{Lens, ViewState};
pub use views::{CameraView, Viewpoint};
