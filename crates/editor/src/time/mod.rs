//! Time: stopping and rewinding the game, the timeline, and plots.

mod playback;
mod plots;
mod timeline;

pub use playback::Playback;
pub use plots::Plots;
pub use timeline::timeline;
