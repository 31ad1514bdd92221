//! The game loop. A [`Game`] has the worlds, the schedules and the clock, and can be saved, rewound
//! and recorded. It knows nothing of windows, GPUs or any subsystem: input comes in as plain data, a
//! picture goes out as a draw list, and all the rest is added as a [`Plugin`].
//!
//! ```
//! use quadrille_ecs::prelude::*;
//! use quadrille_runtime::{Game, Tick};
//!
//! #[resource]
//! struct Score(u32);
//!
//! let mut game = Game::new("Counting");
//! game.world_mut().insert_resource(Score(0));
//! game.add_systems(Tick, |mut score: ResMut<Score>| score.0 += 1)?;
//! game.keep_history(1 << 20)?;
//! game.run_ticks(10)?;
//! game.seek(4)?;
//! assert_eq!(game.world().resource::<Score>()?.0, 4);
//! # Ok::<(), Error>(())
//! ```

mod exit;
mod files;
mod game;
mod io;
mod pacing;
mod phase;
mod scenes;
mod snapshot;
mod time;
mod timeline;
mod window;

pub use exit::{Exit, exit_on_escape};
pub use files::{Files, Importer};
pub use game::{Blame, Culprit, Drawer, Flag, Game, Join, Plugin, PollReason, Rollback, Session};
pub use io::profile::Profile;
pub use io::readings::{TickKind, TickReadings};
pub use io::saves::{SaveOutcome, Saves};
pub use phase::{Draw, Frame, LocalDraw, LocalFrame, LocalStart, Phase, Start, Tick};
pub use quadrille_save::SlotInfo;
pub use scenes::{InScene, Persistent, Scenes};
pub use snapshot::GameSnapshot;
pub use time::{FrameTime, Time};
pub use timeline::{History, Replay};
pub use window::WindowSettings;
