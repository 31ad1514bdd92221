//! What the widgets of both worlds share on one machine: the styles, the player's scale, sounds to play and problems.

use quadrille_assets::Assets;
use quadrille_audio::{Mixer, PlaySound};
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::{Value, from_value};
use quadrille_runtime::Game;
use quadrille_settings::SettingsGroup;

use quadrille_widgets::style::{StyleBook, Theme, UiStyles};

const MOST_PROBLEMS: usize = 256;
const MOST_CUES: usize = 16;
/// A tick this far behind the last that made a sound has been rewound to, and not rolled back.
const LONGEST_ROLLBACK: u64 = 64;

/// How large the local world's widgets are, from 0.25 to 4. A change while the game is shown is kept in the profile.
#[resource(name = "quadrille:ui_scale", transient)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UiScale(pub f32);

impl Default for UiScale {
    fn default() -> Self {
        Self(1.0)
    }
}

impl UiScale {
    pub(crate) fn factor(self) -> f32 {
        if self.0.is_nan() {
            1.0
        } else {
            self.0.clamp(0.25, 4.0)
        }
    }
}

impl SettingsGroup for UiScale {
    const KEY: &'static str = "quadrille:ui";

    fn values(world: &World) -> Map<String, Value> {
        Map::from_iter(
            world
                .find_resource::<Self>()
                .map(|it| ("scale".into(), Value::Float(it.factor().into()))),
        )
    }

    fn restore(game: &mut Game, _: &str, value: &Value) -> Result {
        game.transients_mut()
            .insert_resource(Self(from_value(value)?));
        Ok(())
    }
}

/// A widget has been worked or has got the focus, which its style may have a sound for.
pub(crate) struct Cue {
    pub styles: [String; 2],
    pub is_focus: bool,
    /// For one in the simulation, when.
    pub tick: Option<u64>,
}

#[resource(name = "quadrille:ui_shared", transient)]
#[derive(Default)]
pub(crate) struct UiShared {
    pub styles: StyleBook,
    pub has_local_modal: bool,
    cues: Vec<Cue>,
    /// The last tick whose sounds have been played.
    heard: Option<u64>,
    problems: Set<String>,
}

impl UiShared {
    pub fn cue(&mut self, cue: Cue) {
        let is_repeated = (cue.tick.zip(self.heard))
            .is_some_and(|(tick, heard)| tick <= heard && heard - tick < LONGEST_ROLLBACK);
        if !is_repeated && self.cues.len() < MOST_CUES {
            self.cues.push(cue);
        }
    }

    /// Logs a problem the first time. A prefab and each of its copies have the same cause, after their places.
    pub fn report(&mut self, problem: String) {
        let cause = problem.split_once("`: ").map_or(&*problem, |it| it.1);
        if self.problems.len() < MOST_PROBLEMS
            && !self.problems.iter().any(|it| it.ends_with(cause))
        {
            tracing::warn!("{problem}");
            self.problems.insert(problem);
        }
    }

    pub fn problems(&self) -> Vec<String> {
        self.problems
            .iter()
            .chain(&self.styles.problem)
            .cloned()
            .collect()
    }

    /// Takes in any change of the simulation's theme.
    pub fn follow_theme(simulation: &mut World) -> Result {
        let mut shared = simulation.remove_resource::<Self>().unwrap_or_default();
        let file = simulation
            .find_resource::<Theme>()
            .copied()
            .unwrap_or_default()
            .file;
        shared
            .styles
            .follow(simulation.resource()?, file, simulation.find_resource());
        simulation.insert_resource(shared);
        Ok(())
    }
}

/// Adds a mistake in a widget to the game's problems. It does not end the game, since an edit in the editor can make one.
pub fn report_widget_problem(
    world: &mut World,
    entity: Entity,
    component: &str,
    cause: impl std::fmt::Display,
) {
    let problem = format!("`{component}` on `{}`: {cause}", world.tree().path(entity));
    world.resource_or_default::<UiShared>().report(problem);
}

pub(crate) fn play_cues(
    mut shared: ResMut<UiShared>,
    (theme, written, assets): (Option<Res<Theme>>, Option<Res<UiStyles>>, Res<Assets>),
    mut mixer: ResMut<Mixer>,
) {
    let shared = &mut *shared;
    shared.styles.follow(
        &assets,
        theme.map(|it| it.file).unwrap_or_default(),
        written.as_deref(),
    );
    for Cue {
        styles: [kind, name],
        is_focus,
        tick,
    } in shared.cues.drain(..)
    {
        let rules = shared
            .styles
            .rules_for(&kind, &name)
            .into_iter()
            .rev()
            .flatten();
        let mut sounds = rules.filter_map(|rule| {
            if is_focus {
                rule.focused.as_ref()?.sound
            } else {
                rule.sound
            }
        });
        if let Some(sound) = sounds.next().filter(|it| !it.is_empty()) {
            mixer.play(PlaySound::new(sound));
        }
        shared.heard = tick.or(shared.heard);
    }
}
