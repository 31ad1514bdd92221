//! A line that is being said.

use quadrille_ecs::prelude::*;
use quadrille_markup::{Args, Words};
use quadrille_runtime::Time;

/// What an entity is saying, in a bubble over it. It takes itself off when its time is up. In a level, `"speech": "Hello"` will do.
#[component(name = "quadrille:speech")]
#[derive(Default, PartialEq)]
#[serde(rename = "Speech=text", from = "WrittenSpeech")]
#[non_exhaustive]
pub struct Speech {
    /// What is said.
    pub text: Words,
    /// The name that is shown with it, unless empty.
    pub speaker: Words,
    /// How long it lasts, if not as long as its untranslated text takes to read.
    pub seconds: Option<f32>,
    /// How long it has lasted.
    pub elapsed: f32,
}

#[data]
#[derive(Default)]
#[serde(rename = "Speech=text", default, deny_unknown_fields)]
struct WrittenSpeech {
    /// What is said.
    text: Words,
    /// The name that is shown with it, unless empty.
    speaker: Words,
    /// How long it lasts, if not as long as its untranslated text takes to read.
    seconds: Option<f32>,
    /// How long it has lasted.
    elapsed: f32,
    /// The key of a translation to say instead.
    key: String,
    /// What goes into it.
    args: Args,
    /// Whether it has markup.
    rich: bool,
}

impl From<WrittenSpeech> for Speech {
    fn from(
        WrittenSpeech {
            text,
            speaker,
            seconds,
            elapsed,
            key,
            args,
            rich,
        }: WrittenSpeech,
    ) -> Self {
        Self {
            text: text.joined(key, args, rich),
            speaker,
            seconds,
            elapsed,
        }
    }
}

impl Speech {
    /// These words, for as long as they take to read.
    pub fn new(words: impl Into<Words>) -> Self {
        Self {
            text: words.into(),
            ..Self::default()
        }
    }

    /// No tick knows the player's language, so a key with no text counts as 30 characters.
    pub(crate) fn duration(&self) -> f32 {
        let length = if self.text.text.is_empty() {
            30
        } else {
            self.text.text.chars().count()
        };
        self.seconds.unwrap_or(1.5 + length as f32 / 20.0)
    }
}

pub(crate) fn is_any(speeches: Query<&Speech>) -> bool {
    !speeches.is_empty()
}

pub(crate) fn go_on(
    mut speeches: Query<(Entity, &mut Speech)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, speech) in &mut speeches {
        speech.elapsed += time.delta();
        if speech.elapsed >= speech.duration() {
            commands.remove::<Speech>(entity);
        }
    }
}
