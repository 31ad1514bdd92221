//! `Game`: a world and its schedules, advanced by ticks and frames. The code that owns the [`Game`]
//! decides when they run. Each submodule adds one group of its methods.

mod blame;
mod content;
mod determinism;
mod drawing;
mod editing;
mod foreign_saves;
mod late;
mod levels;
mod local_input;
mod predicting;
mod replaying;
mod rewinding;
mod running;
mod saving;
mod session;
mod sides;
mod snapshot;
mod tooling;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use glam::Vec2;
use quadrille_ecs::{During, Error, IntoSystems, Result, Schedule, State, States, World};
use quadrille_files::SaveFolder;
use quadrille_files::content::Release;

pub use blame::{Blame, Culprit};
pub use late::LateStage;
pub use session::{PollReason, Session};
pub use snapshot::GameSnapshot;

use crate::assets::{Assets, Importers};
use crate::draw::{Canvas, DrawListBuilder};
use crate::outside::TickIo;
use crate::pacing::Pacing;
use crate::past::Recorder;
use crate::phase::{Phase, PhaseKind};
use crate::{
    Background, Bindings, Controls, Desktop, Exit, FrameTime, History, Input, InputScript,
    Platform, Replay, Scenes, Time,
};

/// No count of ticks starts above this, so none can overflow.
pub(crate) const LAST_TICK_COUNT: u64 = u64::MAX / 2;

type Condition = Box<dyn Fn(&World) -> bool + Send>;

/// A game that can be stepped: by a window, by a headless loop, or by hand in a test.
pub struct Game {
    pub(crate) world: World,
    /// `None` until the schedules are complete and tied to the world.
    defaults: Option<saving::Defaults>,
    /// Whether `Start` has run, or a load has taken its place.
    has_started: bool,
    tick_count: u64,
    /// Changes with each load. Equal entity ids from different generations are not the same
    /// entities.
    load_generation: u64,
    start: Schedule,
    tick: Schedule,
    frame: Schedule,
    draw: Schedule,
    list_builder: DrawListBuilder,
    late: Vec<late::LateSystems>,
    platform: Arc<dyn Platform>,
    assets: Assets,
    importers: Importers,
    frame_hooks: Vec<levels::FrameHook>,
    preloads: Vec<crate::AssetPath>,
    title: String,
    version: String,
    vector_path: bool,
    window_size: Vec2,
    script: InputScript,
    pacing: Pacing,
    /// Whether poses were remembered before the last tick.
    interpolating: bool,
    exit_conditions: Vec<Condition>,
    close_flag: Arc<AtomicBool>,
    /// The save folder under test. It is cached because it depends on the calling thread, and a
    /// game may move to another thread.
    test_folder: OnceLock<SaveFolder>,
    /// The ticks until `exit_after` ends the game. It does not use `Time`, which a level may set.
    ticks_left: Option<u64>,
    sides: Vec<sides::Side>,
    io: Arc<TickIo>,
    history: Option<History>,
    recorder: Option<Recorder>,
    playing: Option<Replay>,
    pre_tick_hook: Option<tooling::PreTickHook>,
    edit_notes: Option<Arc<dyn std::any::Any + Send + Sync>>,
    predictions: Option<predicting::Predictions>,
    session: Option<Box<dyn Session>>,
    /// Whether `Frame` or `Draw` systems are running. It stays set if one of them panics.
    is_presenting: bool,
    /// Whether any `Tick` system was off in the last tick.
    has_systems_off: bool,
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Game {:?} at tick {}", self.title, self.tick_count)
    }
}

/// Setting up.
impl Game {
    /// A game with an empty world and no systems of its own.
    #[doc(hidden)]
    pub fn new(title: impl Into<String>) -> Result<Self> {
        let mut world = World::new();
        Release::track(&mut world);
        content::add_rules(&mut world.resource_mut::<Release>()?.rules);
        world.insert_resource(Time::default());
        world.insert_resource(Input::default());
        world.insert_resource(Controls::default());
        world.insert_resource(Bindings::default());
        world.insert_resource(Background::default());
        world.insert_resource(Scenes::default());
        world.insert_resource(FrameTime::default());
        world.insert_resource(Exit::default());
        world.insert_resource(Canvas::default());
        world.insert_resource(crate::WindowSettings::default());
        let assets = Assets::new();
        assets.set_threads(world.threads());
        world.insert_resource(assets.clone());
        let mut list_builder = DrawListBuilder::default();
        list_builder.add_painter(crate::tiles::paint);
        let mut game = Self {
            world,
            defaults: None,
            has_started: false,
            tick_count: 0,
            load_generation: snapshot::next_load_generation(),
            start: Schedule::named("start"),
            tick: Schedule::named("tick"),
            frame: Schedule::presentation("frame"),
            draw: Schedule::presentation("draw"),
            list_builder,
            late: vec![
                (LateStage::Motion, Box::new(crate::motion::add_systems)),
                (LateStage::Cameras, Box::new(crate::camera::add_systems)),
            ],
            platform: Arc::new(Desktop),
            assets,
            importers: Importers::default(),
            frame_hooks: Vec::new(),
            preloads: Vec::new(),
            title: title.into(),
            version: String::new(),
            vector_path: true,
            window_size: Vec2::new(800.0, 600.0),
            script: InputScript::default(),
            pacing: Pacing::default(),
            interpolating: false,
            exit_conditions: Vec::new(),
            close_flag: Arc::default(),
            test_folder: OnceLock::new(),
            ticks_left: None,
            sides: Vec::new(),
            io: Arc::default(),
            history: None,
            recorder: None,
            playing: None,
            pre_tick_hook: None,
            edit_notes: None,
            predictions: None,
            session: None,
            is_presenting: false,
            has_systems_off: false,
        };
        crate::animation::install(&mut game)?;
        crate::particles::install(&mut game)?;
        Ok(game)
    }

    /// Adds one system or a tuple of them, to run in the order added.
    pub fn add_systems<M>(&mut self, phase: Phase, systems: impl IntoSystems<M>) -> Result {
        let schedule = match phase.0 {
            PhaseKind::Start if self.has_started => {
                return Err(Error::new(
                    "a `Start` system was added to a game that has started already",
                ));
            }
            PhaseKind::Start => &mut self.start,
            PhaseKind::Tick => &mut self.tick,
            PhaseKind::Frame => &mut self.frame,
            PhaseKind::Draw => &mut self.draw,
        };
        schedule.add(systems)
    }

    /// Adds a state machine, which changes state at the start of a tick. Its enter and exit systems
    /// go in `Tick`.
    pub fn add_state<S: State>(&mut self, initial: S) -> Result {
        // A level may name these before the schedule has met the world.
        self.world.register::<During<S>>()?;
        self.world.register_resource::<States<S>>()?;
        self.tick.add_state(initial)
    }

    /// Ends the game as soon as `condition` holds between two ticks.
    pub fn exit_when(&mut self, condition: impl Fn(&World) -> bool + Send + 'static) {
        self.exit_conditions.push(Box::new(condition));
    }

    /// A flag that ends the game as closing its window does, once any thread sets it. `App::run` sets
    /// it on Ctrl-C. A program with a loop of its own can give it to its own handler.
    pub fn close_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.close_flag)
    }

    /// Whether the [`close_flag`](Self::close_flag) is set. The game [is over](Self::is_over) then, even
    /// in a replay, and waits no longer for the other machines of a match.
    pub fn is_closing(&self) -> bool {
        self.close_flag.load(Ordering::Relaxed)
    }

    /// Ends the game after this many more ticks, unless it ends sooner.
    #[doc(hidden)]
    pub fn exit_after(&mut self, ticks: u64) {
        self.ticks_left = Some(ticks);
    }

    /// Replaces the clock and the files, and takes the platform's number of threads.
    #[doc(hidden)]
    pub fn set_platform(&mut self, platform: impl Platform) {
        self.world.set_threads(platform.threads());
        self.assets.set_threads(platform.threads());
        self.platform = Arc::new(platform);
        self.assets.set_platform(&self.platform);
        self.pacing = Pacing::default();
    }

    /// The clock and the files that the game uses.
    pub fn platform(&self) -> &dyn Platform {
        &*self.platform
    }

    /// Where the game keeps its slots, its profile and the replay of its last panic.
    pub fn save_folder(&self) -> Result<SaveFolder> {
        let folder = self.platform.save_folder(&self.title)?;
        Ok(match folder.is_for_test() {
            true => self.test_folder.get_or_init(|| folder).clone(),
            false => folder,
        })
    }

    /// Names this build of the game. It is noted in saves, and a replay of another is refused.
    #[doc(hidden)]
    pub fn set_version(&mut self, version: impl Into<String>) {
        self.version = version.into();
    }

    /// [`World::set_threads`], for the side worlds too.
    pub fn set_threads(&mut self, threads: usize) {
        self.world.set_threads(threads);
        self.assets.set_threads(threads);
        for side in &mut self.sides {
            side.game.set_threads(threads);
        }
    }

    /// [`World::set_vector_path`], for the side worlds too.
    #[doc(hidden)]
    pub fn set_vector_path(&mut self, allowed: bool) {
        self.vector_path = allowed;
        self.world.set_vector_path(allowed);
        for side in &mut self.sides {
            side.game.set_vector_path(allowed);
        }
    }

    /// The window's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Sets the size at which the window opens, and of screenshots, in logical pixels.
    pub fn set_window_size(&mut self, width: u32, height: u32) {
        self.window_size = Vec2::new(width.max(1) as f32, height.max(1) as f32);
    }

    /// The size at which the window opens: 800 by 600 unless set.
    pub fn window_size(&self) -> Vec2 {
        self.window_size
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
}
