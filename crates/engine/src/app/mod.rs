//! `App`, the builder that describes a game, and the methods that start it.

mod launch;
#[cfg(all(feature = "render", not(feature = "text")))]
mod no_text;
pub(crate) mod subsystems;

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use quadrille_assets::{Embedded, Platform};
use quadrille_ecs::{Bundle, IntoSystems, Resource, Result, State, World};
use quadrille_effects::ExpectedShaders;
use quadrille_formats::asset_path::AssetPath;
use quadrille_input::Action;
use quadrille_runtime::{Flag, Game, Phase, Plugin, Time, WindowSettings};
use quadrille_window::{GameWindow, WindowPlugin};

use crate::crash;
use crate::host::{self, Runner, SignalListener};

type GameFn = Box<dyn FnOnce(&mut Game) -> Result>;

/// Describes a game. End with [`run`](Self::run) or [`run_cli`](Self::run_cli) to play it, or with
/// [`start`](Self::start) to step it by hand. Those return the first error of any call before them.
///
/// ```
/// use quadrille::prelude::*;
///
/// fn steer(velocity: &mut Velocity, input: Res<Input>) {
///     velocity.0.x = 60.0 * input.axis(Key::Left, Key::Right);
/// }
///
/// let mut game = App::new("Steering")
///     .spawn((Position::default(), Velocity::default()))
///     .systems(Tick, steer)
///     .start()?;
/// game.controls().press(Key::Right);
/// game.run_ticks(30)?;
/// assert_eq!(game.world_mut().query::<&Position>().single()?.0, vec2(30.0, 0.0));
/// # Ok::<(), Error>(())
/// ```
#[must_use = "an `App` does nothing until `run`, `run_cli` or `start` is called"]
pub struct App {
    pub(crate) game: Result<Game>,
    /// A copy that outlasts an error in `game`, to find the folder for the log.
    title: String,
    pub(crate) level: Option<PathBuf>,
    /// Functions that each add a side world. They run late, once the game's platform is final.
    sides: Vec<GameFn>,
    pub(crate) runner: Option<GameFn>,
    /// Whether the game has any code of its own, which might end it.
    pub(crate) can_end: bool,
    /// The number of threads that was asked for. It overrides the platform's default.
    threads: Option<usize>,
}

impl App {
    /// An empty game with this window title: 800×600, black, 60 ticks a second.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            can_end: false,
            ..subsystems::add_all(Self::empty(title))
        }
    }

    /// [`new`](Self::new) with none of the engine's subsystems, so that the game adds those that it
    /// wants from [`plugin`](crate::plugin).
    pub fn empty(title: impl Into<String>) -> Self {
        let game = Game::new(title);
        #[cfg(not(target_family = "wasm"))]
        crate::check::description::watch(&game);
        Self {
            title: game.title().to_owned(),
            game: Ok(game),
            level: None,
            sides: Vec::new(),
            runner: None,
            can_end: false,
            threads: None,
        }
    }

    /// Adds a [`Plugin`].
    pub fn plugin(self, plugin: impl Plugin) -> Self {
        self.setup(|game| game.add_plugin(plugin))
    }

    /// Adds an entity.
    pub fn spawn(self, bundle: impl Bundle) -> Self {
        self.set(|game| {
            game.world_mut().spawn(bundle);
        })
    }

    /// Adds a resource, or replaces the one of its type.
    pub fn resource(self, resource: impl Resource) -> Self {
        self.set(|game| {
            game.world_mut().insert_resource(resource);
        })
    }

    /// Adds a [rule](crate::ecs::RuleParam), another system or a tuple of them to `Start`, `Tick`,
    /// `Frame`, `Draw` or another [`Phase`]. The systems of a phase give the result of running in the
    /// order added.
    pub fn systems<M>(self, phase: Phase, systems: impl IntoSystems<M>) -> Self {
        self.setup(|game| game.add_systems(phase, systems))
    }

    /// Adds a state machine that starts in `initial`. Its enter and exit systems go in `Tick`.
    pub fn state(self, initial: impl State) -> Self {
        self.try_set(|game| game.add_state(initial))
    }

    /// Declares the game's [`Action`]s: at most 64, with 480 bytes of names.
    pub fn actions(self, actions: impl IntoIterator<Item = Action>) -> Self {
        self.try_set(|game| game.add_actions(actions))
    }

    /// Names the level to start from. It is spawned after the entities and resources given here,
    /// and before `Start`. A relative path is from the [game's folder](Platform::game_folder).
    pub fn level(mut self, path: impl AsRef<Path>) -> Self {
        self.level = Some(path.as_ref().to_owned());
        self
    }

    /// Adds files that [`embed!`](crate::embed) has built into the executable. They are found before
    /// any on the disk.
    pub fn embed(self, files: Embedded) -> Self {
        self.set(|game| game.embed(files))
    }

    /// Says where the [languages'](crate::language) folders are, if not in `locales` or `assets/locales`, and which language
    /// the others fall back on.
    #[cfg(feature = "ui")]
    pub fn locales(self, folder: impl Into<AssetPath>, default: &str) -> Self {
        self.try_set(|game| {
            game.add_plugin(quadrille_language::LanguagePlugin)?;
            let language = game
                .transients_mut()
                .resource_mut::<quadrille_language::Language>()?;
            language.set_folder(folder);
            language.set_default(default)
        })
    }

    /// Starts to load these images, fonts or sounds when the game's first frame is due, so that they
    /// are there when they are needed. A headless run never loads them.
    pub fn preload<P: Into<AssetPath>>(self, paths: impl IntoIterator<Item = P>) -> Self {
        let paths = Vec::from_iter(paths.into_iter().map(Into::into));
        self.set(|game| {
            let expected = game
                .transients_mut()
                .resource_or_default::<ExpectedShaders>();
            paths.iter().for_each(|&path| expected.add(path));
            game.preload(paths);
        })
    }

    /// Adds a further world, which is not drawn, with the entities, level and systems of `side`. It
    /// ticks after the main one, and then `exchange` gets the main world and this one.
    pub fn side(
        mut self,
        name: impl Into<String>,
        side: App,
        exchange: impl Fn(&mut World, &mut World) -> Result + Send + 'static,
    ) -> Self {
        let name = name.into();
        self.can_end = true;
        self.sides.push(Box::new(move |game| {
            populate(
                game.add_side(name, side.game?, exchange)?,
                side.level,
                side.sides,
            )
        }));
        self
    }

    /// Ends the game as soon as `condition` holds between two ticks.
    pub fn exit_when(mut self, condition: impl Fn(&World) -> bool + Send + 'static) -> Self {
        self.can_end = true;
        self.set(|game| game.exit_when(condition))
    }

    /// Sets the ticks in a second, from 0.01 to 10,000.
    pub fn tick_rate(self, hertz: f64) -> Self {
        self.try_set(|game| game.world_mut().resource_mut::<Time>()?.set_rate(hertz))
    }

    /// Names this build of the game. It is noted in saves, and a replay of another is refused.
    pub fn version(self, version: impl Into<String>) -> Self {
        self.set(|game| game.set_version(version))
    }

    /// Seeds every system's `Rng`.
    pub fn seed(self, seed: u64) -> Self {
        self.set(|game| game.world_mut().set_seed(seed))
    }

    /// Sets how many threads run systems. The default is one a core, and the result is the same on any number.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self.set(|game| game.set_threads(threads))
    }

    /// Sets the size at which the window opens, and of screenshots, in logical pixels. A window that
    /// the player has resized opens at their size instead.
    pub fn window_size(self, width: u32, height: u32) -> Self {
        self.set(|game| game.set_window_size(width, height))
    }

    /// Sets the window's icon to an image file. [`GameWindow`] changes it later.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let app = App::new("Cave").icon("assets/icon.png");
    /// ```
    pub fn icon(self, path: impl Into<AssetPath>) -> Self {
        self.try_set(|game| {
            game.add_plugin(WindowPlugin)?;
            (game.transients_mut().resource_mut::<GameWindow>()?).set_icon(path);
            Ok(())
        })
    }

    /// Sets whether the window starts covering its monitor. [`WindowSettings`] changes it later.
    pub fn fullscreen(self, fullscreen: bool) -> Self {
        self.try_set(|game| {
            game.world_mut()
                .resource_mut::<WindowSettings>()?
                .fullscreen = fullscreen;
            Ok(())
        })
    }

    /// Sets whether pictures wait for the display, as they do by default. [`WindowSettings`] changes it later.
    pub fn vsync(self, vsync: bool) -> Self {
        self.try_set(|game| {
            game.world_mut().resource_mut::<WindowSettings>()?.vsync = vsync;
            Ok(())
        })
    }

    /// Replaces the clock, the files and the default number of threads.
    pub fn platform(self, platform: impl Platform) -> Self {
        let threads = self.threads.unwrap_or_else(|| platform.threads());
        self.set(|game| {
            game.set_platform(platform);
            game.set_threads(threads);
        })
    }

    /// Replaces the window's loop with another. `--headless` still uses its own. It should return once the
    /// game [is over](Game::is_over), which is how it hears of Ctrl-C.
    pub fn runner(mut self, runner: impl FnOnce(&mut Game) -> Result + 'static) -> Self {
        self.runner = Some(Box::new(runner));
        self
    }

    /// Plays the game in a network match. `--listen` replaces it with another.
    #[cfg(feature = "net")]
    pub fn network(self, part: quadrille_net::Match) -> Self {
        self.plugin(part)
    }

    /// Hands the game to a function, for what the builder has no word for.
    pub fn setup(mut self, setup: impl FnOnce(&mut Game) -> Result) -> Self {
        self.can_end = true;
        self.try_set(setup)
    }

    /// Spawns the level, runs `Start`, and returns the game to be stepped by hand.
    pub fn start(self) -> Result<Game> {
        let mut game = self.load()?;
        game.start()?;
        Ok(game)
    }

    /// Plays the game in a window until it ends, or until Ctrl-C or the system asks it to. If it panics,
    /// a replay of its last seconds is left in its [save folder](Game::save_folder).
    ///
    /// In a browser it hands the game to the page, and returns at once.
    pub fn run(self) -> Result {
        self.launch(Self::play)
    }

    fn play(mut self) -> Result {
        let runner = self.runner.take().map_or(Runner::Window, Runner::Own);
        let listener = self.listen_for_signals();
        let mut game = subsystems::add_interactive(self).load()?;
        subsystems::resume(&mut game)?;
        crash::prepare(&mut game)?;
        let finish = |game: &mut Game, outcome: Option<Result>| match outcome {
            Some(outcome) => outcome.and_then(|()| subsystems::suspend(game)),
            None => {
                crash::report(crash::leave_replay(game));
                Ok(())
            }
        };
        host::run(game, runner, listener, Box::new(finish))
    }

    /// The game with its level, not yet started.
    pub(crate) fn load(self) -> Result<Game> {
        let mut game = self.game?;
        populate(&mut game, self.level, self.sides)?;
        Ok(game)
    }

    /// Makes Ctrl-C and similar signals close the game, for as long as the listener is kept.
    pub(crate) fn listen_for_signals(&self) -> SignalListener {
        let flag = self.game.as_ref().map(Game::close_flag).unwrap_or_default();
        SignalListener::new(move || flag.store(true, Ordering::Relaxed))
    }

    /// Skips spawning the level, because the run starts from a save, a replay or another level. A
    /// load still uses its prefabs.
    pub(crate) fn without_level(mut self) -> Self {
        let level = self.level.take();
        self.try_set(|game| game.set_first_level(level.as_deref()))
    }

    pub(crate) fn flags(&self) -> &[Flag] {
        self.game.as_ref().map_or(&[], Game::flags)
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    /// What a check's messages call the first world. `chosen` is a level in place of the game's own.
    pub(crate) fn level_name(&self, chosen: Option<&Path>) -> String {
        let level = chosen.or(self.level.as_deref());
        level.map_or(self.title.clone(), |level| level.display().to_string())
    }

    pub(crate) fn try_set(mut self, change: impl FnOnce(&mut Game) -> Result) -> Self {
        self.game = self
            .game
            .and_then(|mut game| change(&mut game).map(|()| game));
        self
    }

    pub(crate) fn set(mut self, change: impl FnOnce(&mut Game)) -> Self {
        if let Ok(game) = &mut self.game {
            change(game);
        }
        self
    }
}

fn populate(game: &mut Game, level: Option<PathBuf>, sides: Vec<GameFn>) -> Result {
    game.set_first_level(level.as_deref())?;
    if let Some(level) = level {
        game.spawn_level(level)?;
    }
    sides.into_iter().try_for_each(|add| add(game))
}
