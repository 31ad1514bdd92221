//! The widgets. Each is data only, and an entity is at most one of them.

use quadrille_ecs::component;
use quadrille_input::Key;

use crate::dock::Dock;

/// Text on the screen, in the entity's `Color` if it has one. In a level, `"label": "Hello"` will do.
#[component(name = "quadrille:label", requires(Dock), group = "quadrille:widget")]
#[derive(Default, PartialEq)]
#[serde(rename = "Label=text", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Label {
    /// What it says, which may have several lines.
    pub text: String,
    /// The size of the text, if not the theme's.
    pub size: Option<f32>,
}

impl Label {
    /// This text, at the theme's size.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { text, size: None }
    }

    /// The same at another size.
    #[must_use]
    pub fn with_size(self, size: f32) -> Self {
        let size = Some(size);
        Self { size, ..self }
    }
}

/// A gauge, filled from the left in the entity's `Color` if it has one.
#[component(name = "quadrille:bar", requires(Dock), group = "quadrille:widget")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Bar=value", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Bar {
    /// How much there is.
    pub value: f32,
    /// The value at which it is full: 1 unless set.
    pub max: f32,
}

impl Bar {
    /// A bar that shows `value` out of `max`.
    pub const fn new(value: f32, max: f32) -> Self {
        Self { value, max }
    }
}

/// Full.
impl Default for Bar {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

/// Sends [`Clicked`](crate::Clicked). In a level, `"button": "Play"` will do.
#[component(name = "quadrille:button", requires(Dock), group = "quadrille:widget")]
#[derive(Default, PartialEq)]
#[serde(rename = "Button=text", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Button {
    /// What it says.
    pub text: String,
    /// Keys that click it though it is not selected, such as Escape for a way back.
    pub keys: Vec<Key>,
    /// Whether it is dimmed, and does nothing.
    pub disabled: bool,
}

impl Button {
    /// A button with this text.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            text,
            ..Self::default()
        }
    }

    /// The same, with keys that click it.
    #[must_use]
    pub fn with_keys(self, keys: impl IntoIterator<Item = Key>) -> Self {
        let keys = keys.into_iter().collect();
        Self { keys, ..self }
    }
}

/// A number that the player sets. It sends [`Adjusted`](crate::Adjusted).
#[component(name = "quadrille:slider", requires(Dock), group = "quadrille:widget")]
#[derive(PartialEq)]
#[serde(rename = "Slider=text", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Slider {
    /// What it says, beside the track.
    pub text: String,
    /// The number.
    pub value: f32,
    /// The value at the left end: 0 unless set.
    pub min: f32,
    /// The value at the right end: 1 unless set.
    pub max: f32,
    /// It moves by multiples of this. With 0 the mouse moves it freely, and a key by a tenth.
    pub step: f32,
}

impl Slider {
    /// A slider from 0 to 1.
    pub fn new(text: impl Into<String>, value: f32) -> Self {
        Self {
            text: text.into(),
            value,
            min: 0.0,
            max: 1.0,
            step: 0.0,
        }
    }

    /// The same with other ends and a step.
    #[must_use]
    pub fn with_range(self, min: f32, max: f32, step: f32) -> Self {
        Self {
            min,
            max,
            step,
            ..self
        }
    }

    pub(crate) fn fraction(&self) -> f32 {
        clamp_fraction((self.value - self.min) / (self.max - self.min))
    }

    /// The value that far along, or the nearest that the step allows.
    pub(crate) fn value_at(&self, fraction: f32) -> f32 {
        let (span, step) = (self.max - self.min, self.step.abs());
        let steps = (clamp_fraction(fraction) * span / step).round();
        // 9 / 10 is the nearest `f32` to 0.9, and 9 * 0.1 is not.
        let stepped = if step < 1.0 {
            steps / step.recip()
        } else {
            steps * step
        };
        match clamp_fraction(fraction) {
            1.0 => self.max,
            fraction if !step.is_normal() => self.min + fraction * span,
            _ if stepped.abs() <= span.abs() => self.min + stepped,
            _ => self.max,
        }
    }

    /// The value after a key moves it to the left (-1) or the right (1).
    pub(crate) fn nudged(&self, direction: f32) -> f32 {
        let part = (self.step / (self.max - self.min)).abs();
        match part > 0.0 {
            true => self.value_at(self.fraction() + direction * part),
            false => self.value_at(((self.fraction() * 10.0 + direction) * 1e3).round() / 1e4),
        }
    }
}

impl Default for Slider {
    fn default() -> Self {
        Self::new("", 0.0)
    }
}

/// Clamps to the range from 0 to 1. NaN, as from an empty range, counts as 0.
pub(crate) fn clamp_fraction(fraction: f32) -> f32 {
    if fraction > 0.0 {
        fraction.min(1.0)
    } else {
        0.0
    }
}

/// Shows an action's keys. Clicked, it binds the next key that is pressed. In a level,
/// `"rebind": "jump"` will do.
#[component(name = "quadrille:rebind", requires(Dock), group = "quadrille:widget")]
#[derive(Default, PartialEq)]
#[serde(rename = "Rebind=action", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rebind {
    /// The action's name.
    pub action: String,
    /// Whose keys they are, among the players at this machine.
    pub player: usize,
    /// What it says, if not the action's name.
    pub text: String,
}

impl Rebind {
    /// A row for this player's action, given by itself or by name.
    pub fn new(player: usize, action: impl AsRef<str>) -> Self {
        Self {
            action: action.as_ref().to_owned(),
            player,
            text: String::new(),
        }
    }
}

/// A panel whose children are its rows, from the top. The keyboard and gamepads move through them.
/// While there is one, only the frontmost menu takes input. In a level, `"menu": "Paused"` will do.
#[component(name = "quadrille:menu", requires(Dock), group = "quadrille:widget")]
#[derive(Default, PartialEq)]
#[serde(rename = "Menu=title", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Menu {
    /// Its heading, unless empty.
    pub title: String,
    /// The selected row, from 0. If that one cannot be worked, the next that can is selected.
    pub selected: usize,
    /// Whether to leave out the panel, and the shade behind it.
    pub bare: bool,
}

impl Menu {
    /// A menu with this heading.
    pub fn new(title: impl Into<String>) -> Self {
        let title = title.into();
        Self {
            title,
            ..Self::default()
        }
    }
}
