//! A world and its schedules, moved on by ticks and frames. Whoever holds the [`Game`] is its runner.

mod sides;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use quadrille_ecs::{During, Error, IntoSystems, Result, Schedule, State, States, World};

use crate::draw::{self, Canvas};
use crate::pacing::{CATCH_UP_BUDGET, Pacing};
use crate::phase::{Phase, Stage};
use crate::{
    Background, Controls, Desktop, DrawList, Exit, FrameTime, Input, InputScript, Platform, Scenes,
    Time, motion, scenes,
};

type Condition = Box<dyn Fn(&World) -> bool + Send>;

/// A game that can be stepped: by a window, by a headless loop, or by hand in a test.
pub struct Game {
    world: World,
    /// `None` once the game has started.
    start: Option<Schedule>,
    tick: Schedule,
    frame: Schedule,
    draw: Schedule,
    platform: Arc<dyn Platform>,
    title: String,
    window_size: Vec2,
    controls: Controls,
    script: InputScript,
    pacing: Pacing,
    /// Whether poses were remembered before the last tick.
    interpolating: bool,
    endings: Vec<Condition>,
    /// Counted apart from `Time`, which a level may set.
    ticks_left: Option<u64>,
    sides: Vec<sides::Side>,
}

/// Setting up.
impl Game {
    /// A game with an empty world and no systems of its own.
    pub fn new(title: impl Into<String>) -> Result<Self> {
        let mut world = World::new();
        world.insert_resource(Time::default());
        world.insert_resource(Input::default());
        world.insert_resource(Background::default());
        world.insert_resource(Scenes::default());
        world.insert_resource(FrameTime::default());
        world.insert_resource(Exit::default());
        world.insert_resource(Canvas::default());
        Ok(Self {
            world,
            start: Some(Schedule::named("start")),
            tick: Schedule::named("tick"),
            frame: Schedule::presentation("frame"),
            draw: draw::schedule()?,
            platform: Arc::new(Desktop),
            title: title.into(),
            window_size: Vec2::new(800.0, 600.0),
            controls: Controls::default(),
            script: InputScript::default(),
            pacing: Pacing::default(),
            interpolating: false,
            endings: Vec::new(),
            ticks_left: None,
            sides: Vec::new(),
        })
    }

    /// Adds one system or a tuple of them, to run in the order added.
    pub fn add_systems<M>(&mut self, phase: Phase, systems: impl IntoSystems<M>) -> Result {
        let schedule = match phase.0 {
            Stage::Start => self.start.as_mut().ok_or_else(|| {
                Error::new("a `Start` system was added to a game that has started already")
            })?,
            Stage::Tick => &mut self.tick,
            Stage::Frame => &mut self.frame,
            Stage::Draw => &mut self.draw,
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
        self.endings.push(Box::new(condition));
    }

    /// Ends the game after this many more ticks, unless it ends sooner.
    pub fn exit_after(&mut self, ticks: u64) {
        self.ticks_left = Some(ticks);
    }

    /// Adds a level's entities and resources to the world. On an error the world is as it was.
    pub fn spawn_level(&mut self, path: impl AsRef<Path>) -> Result {
        scenes::read_level(&*self.platform, path.as_ref())?
            .spawn(&mut self.world)
            .map(drop)
    }

    /// Plays a script on player 0's controls, by [`Time::tick`].
    pub fn set_script(&mut self, script: InputScript) {
        self.script = script;
    }

    /// Replaces the clock and the files, and takes the platform's number of threads.
    pub fn set_platform(&mut self, platform: impl Platform) {
        self.world.set_threads(platform.threads());
        self.platform = Arc::new(platform);
        self.pacing = Pacing::default();
    }

    /// The clock and the files that the game uses.
    pub fn platform(&self) -> &dyn Platform {
        &*self.platform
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

    /// The world, to change or to query.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Player 0's keyboard and mouse.
    pub fn controls(&mut self) -> &mut Controls {
        &mut self.controls
    }
}

/// Running.
impl Game {
    /// Checks the schedules and runs `Start`, once. Ticking or drawing does so if nothing has.
    pub fn start(&mut self) -> Result {
        let Some(mut start) = self.start.take() else {
            return Ok(());
        };
        motion::add_systems(&mut self.tick)?;
        // Before `Start` runs, so that its events are kept for their readers.
        for schedule in [&mut self.tick, &mut self.frame, &mut self.draw] {
            schedule.prepare(&mut self.world)?;
        }
        start.run(&mut self.world)?;
        scenes::carry_out(&mut self.world, &*self.platform)?;
        self.start_sides()
    }

    /// Whether the game asks to end. Runners stop then; stepping by hand still works.
    pub fn is_over(&self) -> bool {
        self.world
            .resource::<Exit>()
            .is_ok_and(|exit| exit.requested)
            || self.ticks_left == Some(0)
            || self.endings.iter().any(|holds| holds(&self.world))
            || self.sides.iter().any(|side| side.game.is_over())
    }

    /// Runs one tick now, with the input that the controls have gathered.
    pub fn tick(&mut self) -> Result {
        self.start()?;
        self.script
            .play(self.world.resource::<Time>()?.tick(), &mut self.controls);
        let input = Input::new([self.controls.take()]);
        self.tick_with(input)
    }

    /// Runs one tick now, with input from elsewhere, such as a recording or other players.
    pub fn tick_with(&mut self, input: Input) -> Result {
        self.start()?;
        self.interpolating = false;
        *self.world.resource_mut()? = input;
        // A failing system does not stop the others, so the tick has happened either way.
        let outcome = self.tick.run(&mut self.world);
        self.world.resource_mut::<Time>()?.end_tick();
        self.ticks_left = self.ticks_left.map(|left| left.saturating_sub(1));
        draw::forget_teleports(&mut self.world);
        outcome
            .and(scenes::carry_out(&mut self.world, &*self.platform))
            .and(self.tick_sides())
    }

    /// Runs `ticks` ticks without waiting, or fewer if the game ends.
    pub fn run_ticks(&mut self, ticks: u64) -> Result {
        self.start()?;
        for _ in 0..ticks {
            if self.is_over() {
                break;
            }
            self.tick()?;
        }
        Ok(())
    }

    /// Reads the clock, runs the ticks that are due, then `Frame`. Ticks that cannot be caught up in
    /// a tenth of a second are dropped, so a slow game slows down and never freezes.
    pub fn frame(&mut self) -> Result {
        self.start()?;
        let began = self.platform.now();
        let delta = self.pacing.read(began);
        let due = self
            .pacing
            .take_due(self.world.resource::<Time>()?.period());
        for left in (0..due).rev() {
            if self.is_over() {
                break;
            }
            // Only the frame's last tick is ever seen.
            if left == 0 {
                draw::remember_poses(&mut self.world)?;
            }
            self.tick()?;
            self.interpolating = left == 0;
            if self.platform.now().saturating_sub(began) >= CATCH_UP_BUDGET {
                break;
            }
        }
        self.run_frame_systems(delta)
    }

    /// Fills `list` with the world as it looks now, between the last two ticks. `view` is the size
    /// of the picture in logical pixels.
    pub fn draw(&mut self, view: Vec2, list: &mut DrawList) -> Result {
        self.start()?;
        let period = self.world.resource::<Time>()?.period();
        let blend = if self.interpolating {
            self.pacing.progress(period)
        } else {
            1.0
        };
        list.begin(view, self.world.resource::<Background>()?.0);
        *self.world.resource_mut()? = Canvas {
            list: std::mem::take(list),
            blend,
        };
        let outcome = self.draw.run(&mut self.world);
        *list = std::mem::take(&mut self.world.resource_mut::<Canvas>()?.list);
        outcome
    }

    /// The picture of the last tick exactly, at the size of the window. `Frame` runs first, with no
    /// time passing.
    pub fn draw_still(&mut self) -> Result<DrawList> {
        self.start()?;
        self.run_frame_systems(Duration::ZERO)?;
        self.interpolating = false;
        let mut list = DrawList::default();
        self.draw(self.window_size, &mut list)?;
        Ok(list)
    }

    fn run_frame_systems(&mut self, delta: Duration) -> Result {
        self.world.resource_mut::<FrameTime>()?.advance(delta);
        self.frame.run(&mut self.world)
    }
}
