//! A conversation's state, what it tells the game, and the variables that the two share.

use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;
use quadrille_markup::Words;

use crate::speech::Speech;

/// Plays an ink story, a line at a time. It takes itself off at the end. In a level, `"conversation": "guard.ink"` will do.
///
/// All conversations of one file share what has been visited, so a choice that is offered once stays used.
#[component(name = "quadrille:conversation")]
#[derive(Default, PartialEq)]
#[serde(rename = "Conversation=file", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Conversation {
    /// The story.
    #[schema(asset = "story")]
    pub file: AssetPath,
    /// The knot that it starts at, if not the top of the file.
    pub knot: String,
    /// The player who sees its box and answers, if not anyone.
    pub player: Option<usize>,
    /// Whether its lines go by in speech bubbles, with the box only for choices.
    pub bubbles: bool,
    /// Whether its lines have markup. What a variable holds stays text.
    pub rich: bool,
    /// The line that it is at.
    pub line: Speech,
    /// What can be answered to that.
    pub choices: Vec<Words>,
    /// Counts the lines from 1, so that an answer which comes late is not taken for one to the next.
    pub number: u32,
    pub(crate) is_answered: bool,
    pub(crate) chosen: Option<usize>,
    /// Where ink is in the story, as it saves that.
    pub(crate) place: String,
}

impl Conversation {
    /// From the top of this file.
    pub fn new(file: impl Into<AssetPath>) -> Self {
        Self {
            file: file.into(),
            ..Self::default()
        }
    }

    /// The same, from a knot.
    #[must_use]
    pub fn at(self, knot: impl Into<String>) -> Self {
        Self {
            knot: knot.into(),
            ..self
        }
    }

    /// The same, with one player alone.
    #[must_use]
    pub fn with_player(self, player: usize) -> Self {
        Self {
            player: Some(player),
            ..self
        }
    }

    /// The same, in speech bubbles.
    #[must_use]
    pub fn in_bubbles(self) -> Self {
        Self {
            bubbles: true,
            ..self
        }
    }

    /// The same, with markup.
    #[must_use]
    pub fn rich(self) -> Self {
        Self { rich: true, ..self }
    }

    /// Takes one of the choices, or with `None` goes on from a line that has none. Returns whether that fits the line, and
    /// is its first answer.
    pub fn answer(&mut self, choice: Option<usize>) -> bool {
        let fits = choice.map_or(self.choices.is_empty(), |it| it < self.choices.len());
        let is_taken = fits && self.number > 0 && !self.is_answered;
        if is_taken {
            (self.is_answered, self.chosen) = (true, choice);
        }
        is_taken
    }
}

/// The order by which a player answers. The ready-made box sends it.
#[event(name = "quadrille:answer")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "a game's own box writes one")]
pub struct AnswerOrder {
    /// The entity with the [`Conversation`].
    pub conversation: Entity,
    /// Its [`number`](Conversation::number), when the player answered.
    pub number: u32,
    /// As for [`Conversation::answer`].
    pub choice: Option<usize>,
}

/// A conversation has come to a line, or to tags with no line.
#[event(name = "quadrille:said")]
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Said {
    /// The entity with the [`Conversation`].
    pub conversation: Entity,
    /// Its `player`.
    pub player: Option<usize>,
    /// The line's ink tags, without their `#`.
    pub tags: Vec<String>,
}

/// An entity's [`Conversation`] has reached its end, and is gone.
#[event(name = "quadrille:conversation_ended")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConversationEnded {
    /// The entity that held it.
    pub entity: Entity,
}

/// What one of the [`StoryVariables`] holds.
#[data]
#[derive(PartialEq)]
#[serde(untagged, expecting = "expected `true`, `false`, a number or a text")]
pub enum StoryValue {
    /// Yes or no.
    Bool(bool),
    /// It is whole in a story where it was declared whole, as long as it has no fraction.
    Number(f64),
    /// It stays text.
    Text(String),
}

macro_rules! story_values {
    ($($type:ty => $Variant:ident)*) => {$(
        impl From<$type> for StoryValue {
            fn from(value: $type) -> Self {
                Self::$Variant(value.into())
            }
        }
    )*};
}
story_values!(bool => Bool i32 => Number u32 => Number f32 => Number f64 => Number &str => Text String => Text);

/// The `VAR`s of all stories, by name. A story takes their values before each line, and gives them back after it.
#[resource(name = "quadrille:story_variables")]
#[derive(Default, PartialEq)]
#[serde(transparent)]
pub struct StoryVariables(pub Map<String, StoryValue>);

impl StoryVariables {
    /// Sets one.
    pub fn set(&mut self, name: &str, value: impl Into<StoryValue>) {
        self.0.insert(name.to_owned(), value.into());
    }

    /// Whether it is `true`.
    pub fn is_true(&self, name: &str) -> bool {
        self.0.get(name) == Some(&StoryValue::Bool(true))
    }

    /// Its value, if that is a number.
    pub fn number(&self, name: &str) -> Option<f64> {
        match self.0.get(name)? {
            StoryValue::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// Its value, if that is a text.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.0.get(name)? {
            StoryValue::Text(text) => Some(text),
            _ => None,
        }
    }
}
