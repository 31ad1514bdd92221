//! A sequence and its steps, which are data.

use glam::Vec2;
use quadrille_animation::Ease;
use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;
use quadrille_markup::{Args, Words};
use quadrille_ui::Sends;

use crate::conversation::Conversation;

/// Carries out steps in turn, and takes itself off at the end. In a level it is the list of them.
#[component(name = "quadrille:sequence")]
#[derive(Default, PartialEq)]
#[serde(rename = "Sequence=steps", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sequence {
    /// What it does.
    pub steps: Vec<SequenceStep>,
    /// Whether it starts again in the tick after its end.
    pub repeat: bool,
    pub(crate) progress: StepProgress,
}

impl Sequence {
    /// These steps, once.
    pub fn new(steps: impl IntoIterator<Item = SequenceStep>) -> Self {
        Self {
            steps: steps.into_iter().collect(),
            ..Self::default()
        }
    }

    /// The same, for ever.
    #[must_use]
    pub fn repeating(self) -> Self {
        Self {
            repeat: true,
            ..self
        }
    }

    /// Whether it has had more than its first tick.
    pub(crate) fn has_begun(&self) -> bool {
        self.progress.ticks > 1
    }

    pub(crate) fn visit(&self, visit: &mut dyn FnMut(&SequenceStep)) {
        let mut left = Vec::from_iter(&self.steps);
        while let Some(step) = left.pop() {
            visit(step);
            if let SequenceStep::Together(inner) | SequenceStep::InTurn(inner) = step {
                left.extend(inner);
            }
        }
    }
}

/// How far a step has got.
#[data]
#[derive(Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StepProgress {
    /// How many it has had.
    pub ticks: u32,
    pub elapsed: f64,
    pub is_done: bool,
    /// Where a move began.
    pub from: Option<Vec2>,
    /// How many steps in turn are over.
    pub index: usize,
    /// That of the present step in turn, or of each of those together.
    pub inner: Vec<StepProgress>,
}

/// One step of a [`Sequence`]. One that is for an entity which is gone is over at once.
#[data]
#[derive(PartialEq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SequenceStep {
    /// Moves an entity.
    Move(MoveStep),
    /// Waits for this many seconds.
    Wait(f32),
    /// Says a line in a speech bubble, and waits until it is gone.
    Say(SayStep),
    /// Starts a clip or a sound, and does not wait.
    Play(PlayStep),
    /// Sends an event: `"opened"`, or `{"spawn_wave": {"count": 3}}`.
    Send(Sends),
    /// Gives the sequence's entity a conversation, and waits for its end.
    Talk(Box<Conversation>),
    /// Starts all of these, and waits for the last.
    Together(Vec<SequenceStep>),
    /// Carries these out one after another.
    InTurn(Vec<SequenceStep>),
}

impl SequenceStep {
    /// Moves an entity to a place in this many seconds.
    pub fn move_to(who: Entity, to: Vec2, seconds: f32) -> Self {
        Self::Move(MoveStep {
            who: Some(who),
            to: Some(to),
            seconds,
            ..MoveStep::default()
        })
    }

    /// Has an entity say a line.
    pub fn say(who: Entity, words: impl Into<Words>) -> Self {
        Self::Say(SayStep {
            who: Some(who),
            text: words.into(),
            seconds: None,
        })
    }
}

/// What [`SequenceStep::Move`] does.
#[data]
#[derive(PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MoveStep {
    /// The entity, if not the sequence's.
    pub who: Option<Entity>,
    /// Its `Position` at the end, if not where it began.
    pub to: Option<Vec2>,
    /// Is added to that.
    pub by: Vec2,
    /// How long it takes: 1 unless set.
    pub seconds: f32,
    /// How it speeds up and slows down.
    pub ease: Ease,
}

impl Default for MoveStep {
    fn default() -> Self {
        Self {
            who: None,
            to: None,
            by: Vec2::ZERO,
            seconds: 1.0,
            ease: Ease::default(),
        }
    }
}

/// What [`SequenceStep::Say`] does. In a level, `"say": "Hello"` will do.
#[data]
#[derive(Default, PartialEq)]
#[serde(rename = "SayStep=text", from = "WrittenSay")]
#[non_exhaustive]
pub struct SayStep {
    /// What is said.
    pub text: Words,
    /// By whom, if not the sequence's entity.
    pub who: Option<Entity>,
    /// For how long, if not as long as it takes to read.
    pub seconds: Option<f32>,
}

#[data]
#[derive(Default)]
#[serde(rename = "SayStep=text", default, deny_unknown_fields)]
struct WrittenSay {
    /// What is said.
    text: Words,
    /// By whom, if not the sequence's entity.
    who: Option<Entity>,
    /// For how long, if not as long as it takes to read.
    seconds: Option<f32>,
    /// The key of a translation to say instead.
    key: String,
    /// What goes into it.
    args: Args,
    /// Whether it has markup.
    rich: bool,
}

impl From<WrittenSay> for SayStep {
    fn from(
        WrittenSay {
            text,
            who,
            seconds,
            key,
            args,
            rich,
        }: WrittenSay,
    ) -> Self {
        Self {
            text: text.joined(key, args, rich),
            who,
            seconds,
        }
    }
}

/// What [`SequenceStep::Play`] does. In a level, `"play": "walk"` will do for a clip.
#[data]
#[derive(Default, PartialEq)]
#[serde(rename = "PlayStep=clip", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlayStep {
    /// One of the entity's clips, unless empty.
    pub clip: String,
    /// The entity, if not the sequence's.
    pub who: Option<Entity>,
    /// A sound, unless empty.
    #[schema(asset = "sound")]
    pub sound: AssetPath,
}

/// An entity's [`Sequence`] has reached its end, and is gone.
#[event(name = "quadrille:sequence_ended")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SequenceEnded {
    /// The entity that held it.
    pub entity: Entity,
}
