//! The editor's time controls: pausing and rewinding the game, the timeline, and plots.

mod playback;
mod plots;
mod timeline;

pub use playback::PlaybackControl;
pub use plots::Plots;
pub use timeline::timeline;
