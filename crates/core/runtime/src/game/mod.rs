//! `Game`: a world and its schedules, advanced by ticks and frames. The code that owns the [`Game`]
//! decides when they run. Each submodule adds one group of its methods.

mod blame;
mod content;
mod determinism;
mod drawing;
mod flags;
mod foreign_saves;
mod holding;
mod input;
mod levels;
mod local;
mod plugins;
mod replaying;
mod rewinding;
mod rollback;
mod running;
mod saving;
mod session;
mod sides;
mod slots;
mod snapshot;
mod systems;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec2;
use quadrille_assets::{Assets, Platform};
use quadrille_content::Release;
use quadrille_ecs::{Result, World};
use quadrille_input::{Bindings, Controls, Input, InputScript};
use quadrille_save::SaveFolder;

use crate::exit::Exit;
use crate::files::FileAccess;
use crate::io::profile::Profile;
use crate::pacing::Pacing;
use crate::scenes;
use crate::scenes::Scenes;
use crate::snapshot::next_load_generation;
use crate::time::{FrameTime, Time};
use crate::timeline::Timeline;
use crate::window::WindowSettings;

pub use blame::{Blame, Culprit};
pub use drawing::Drawer;
pub use flags::Flag;
pub use plugins::Plugin;
pub use rollback::Rollback;
pub use session::{Join, PollReason, Session};

/// A game that can be stepped: by a window, by a headless loop, or by hand in a test.
///
/// It has the worlds, the schedules and the clock. Everything else is a [`Plugin`], which keeps its
/// state in the world's resources.
pub struct Game {
    world: World,
    sides: Vec<sides::SideWorld>,
    local: local::LocalState,
    schedules: systems::Schedules,
    clock: Clock,
    /// `None` until the schedules are tied to the world.
    defaults: Option<saving::Defaults>,
    /// Whether `Start` has run, or a load has taken its place.
    has_started: bool,
    holding: holding::Holding,
    /// Changes with each load. Equal entity ids from different generations are not the same
    /// entities.
    load_generation: u64,
    settings: Settings,
    endings: Endings,
    files: FileAccess,
    script: InputScript,
    timeline: Timeline,
    plugins: plugins::Plugins,
}

#[derive(Default)]
struct Clock {
    tick_count: u64,
    pacing: Pacing,
    /// Whether poses were remembered before the last tick.
    interpolating: bool,
}

struct Settings {
    title: String,
    version: String,
    window_size: Vec2,
    vector_path: bool,
}

/// What ends the game, beside the `Exit` resource.
#[derive(Default)]
struct Endings {
    exit_conditions: Vec<ExitCondition>,
    close_flag: Arc<AtomicBool>,
    /// The ticks until `exit_after` ends the game. It does not use `Time`, which a level may set.
    ticks_left: Option<u64>,
}

type ExitCondition = Box<dyn Fn(&World) -> bool + Send>;

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "Game {:?} at tick {}",
            self.settings.title, self.clock.tick_count
        )
    }
}

/// Setting up.
impl Game {
    /// A game with an empty world, and no systems or plug-ins. `App::new` has the engine's.
    pub fn new(title: impl Into<String>) -> Self {
        let (mut world, files) = (World::new(), FileAccess::new());
        Release::track(&mut world);
        world.insert_resource(Controls::default());
        world.insert_resource(Bindings::default());
        world.insert_resource(FrameTime::default());
        world.insert_resource(Exit::default());
        world.insert_resource(WindowSettings::default());
        files.assets.set_threads(world.threads());
        world.insert_resource(files.assets.clone());
        let mut game = Self {
            world,
            sides: Vec::new(),
            local: local::LocalState::default(),
            schedules: systems::Schedules::new(),
            clock: Clock::default(),
            defaults: None,
            has_started: false,
            holding: holding::Holding::default(),
            load_generation: next_load_generation(),
            settings: Settings {
                title: title.into(),
                version: String::new(),
                window_size: Vec2::ZERO,
                vector_path: true,
            },
            endings: Endings::default(),
            files,
            script: InputScript::default(),
            timeline: Timeline::default(),
            plugins: plugins::Plugins::default(),
        };
        game.set_window_size(800, 600);
        game.require_resource::<Time>();
        game.require_resource::<Input>();
        game.require_resource::<Scenes>();
        game.share_with_local::<Assets>();
        game.share_with_local::<Bindings>();
        game.share_with_local::<Controls>();
        game.share_with_local::<Exit>();
        game.share_with_local::<FrameTime>();
        game.share_with_local::<Profile>();
        game.share_with_local::<WindowSettings>();
        _ = game.merge_rules().map(scenes::add_merge_rules);
        game
    }

    /// Ends the game as soon as `condition` holds between two ticks.
    pub fn exit_when(&mut self, condition: impl Fn(&World) -> bool + Send + 'static) {
        self.endings.exit_conditions.push(Box::new(condition));
    }

    /// A flag that ends the game as closing its window does, once any thread sets it. `App::run` sets
    /// it on Ctrl-C. A program with a loop of its own can give it to its own handler.
    pub fn close_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.endings.close_flag)
    }

    /// Whether the [`close_flag`](Self::close_flag) is set. The game [is over](Self::is_over) then, even
    /// in a replay, and waits no longer for the other machines of a match.
    pub fn is_closing(&self) -> bool {
        self.endings.close_flag.load(Ordering::Relaxed)
    }

    /// Ends the game after this many more ticks, unless it ends sooner.
    pub fn exit_after(&mut self, ticks: u64) {
        self.endings.ticks_left = Some(ticks);
    }

    /// What is left of [`exit_after`](Self::exit_after), if that was called.
    pub fn ticks_left(&self) -> Option<u64> {
        self.endings.ticks_left
    }

    /// Replaces the clock and the files, and takes the platform's number of threads.
    pub fn set_platform(&mut self, platform: impl Platform) {
        self.world.set_threads(platform.threads());
        self.files.assets.set_threads(platform.threads());
        self.files.platform = Arc::new(platform);
        self.files.assets.set_platform(&self.files.platform);
        self.clock.pacing = Pacing::default();
    }

    /// The clock and the files that the game uses.
    pub fn platform(&self) -> &dyn Platform {
        &*self.files.platform
    }

    /// Where the game keeps its slots, its profile and the replay of its last panic. It first
    /// [waits](Self::wait_for_saves) for a slot that is being written.
    pub fn save_folder(&self) -> Result<SaveFolder> {
        self.wait_for_saves();
        let folder = self.files.platform.save_folder(&self.settings.title)?;
        Ok(match folder.is_for_test() {
            true => self.files.test_folder.get_or_init(|| folder).clone(),
            false => folder,
        })
    }

    /// Waits until every slot that a tick has saved is on the disk. Only a [`frame`](Self::frame)
    /// returns sooner. Dropping the game waits too, so this is for a program that ends without that.
    pub fn wait_for_saves(&self) {
        self.files.slot_writer.wait();
    }

    /// Writes the changes made to the [`Profile`](crate::Profile) since the last tick or frame, which
    /// otherwise wait for the next. A failure is logged too, and the change holds for this run.
    pub fn write_profile(&mut self) -> Result {
        let failures = crate::io::profile::flush(&mut self.world);
        failures.into_iter().next().map_or(Ok(()), Err)
    }

    /// Names this build of the game. It is noted in saves, and a replay of another is refused.
    pub fn set_version(&mut self, version: impl Into<String>) {
        self.settings.version = version.into();
    }

    /// The name that [`set_version`](Self::set_version) gave, or `""`.
    pub fn version(&self) -> &str {
        &self.settings.version
    }

    /// [`World::set_threads`], for the side worlds too.
    pub fn set_threads(&mut self, threads: usize) {
        self.world.set_threads(threads);
        self.files.assets.set_threads(threads);
        for side in &mut self.sides {
            side.game.set_threads(threads);
        }
    }

    /// [`World::set_vector_path`], for the side worlds too.
    pub fn set_vector_path(&mut self, allowed: bool) {
        self.settings.vector_path = allowed;
        self.world.set_vector_path(allowed);
        for side in &mut self.sides {
            side.game.set_vector_path(allowed);
        }
    }

    /// The window's title.
    pub fn title(&self) -> &str {
        &self.settings.title
    }

    /// Sets the size at which the window opens, and of screenshots, in logical pixels.
    pub fn set_window_size(&mut self, width: u32, height: u32) {
        self.settings.window_size = Vec2::new(width.max(1) as f32, height.max(1) as f32);
        self.local.world.window_size = self.settings.window_size;
    }

    /// The size at which the window opens: 800 by 600 unless set.
    pub fn window_size(&self) -> Vec2 {
        self.settings.window_size
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change or to query. A history or a recording takes in any change at the next tick.
    pub fn world_mut(&mut self) -> &mut World {
        self.begin_external_change();
        &mut self.world
    }

    /// The world, for changing transient data only. Unlike [`world_mut`](Self::world_mut), it does
    /// not count as a change for a history or a recording.
    pub fn transients_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
