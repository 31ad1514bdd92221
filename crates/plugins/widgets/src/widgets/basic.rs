//! Labels, images, bars, buttons, sliders and the rows that rebind keys.

use quadrille_draw::Sprite;
use quadrille_ecs::component;
use quadrille_input::Key;

use super::dock::Dock;
use super::worded::worded;

worded! {
    /// Text on the screen, in the entity's `Color` if it has one. In a level, `"label": "Hello"` will do.
    #[component(name = "quadrille:label", requires(Dock), group = "quadrille:widget")]
    pub struct Label as "Label=text" from WrittenLabel "WrittenLabel" {
        /// What it says, which may have several lines.
        pub text: String,
        /// The size of the text, if not the theme's.
        pub size: Option<f32> = None,
    }
}

impl Label {
    /// This text, at the theme's size.
    pub fn new(text: impl Into<String>) -> Self {
        Self::of(text)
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

/// A sprite among the widgets, times the entity's `Color`. In a level it is written as a `sprite` is.
#[component(name = "quadrille:image", requires(Dock), group = "quadrille:widget")]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct UiImage(pub Sprite);

worded! {
    /// Sends `Clicked`. It may have any widgets in it. In a level, `"button": "Play"` will do.
    #[component(name = "quadrille:button", requires(Dock), group = "quadrille:widget")]
    pub struct Button as "Button=text" from WrittenButton "WrittenButton" {
        /// What it says.
        pub text: String,
        /// Keys that click it though it is not selected, such as Escape for a way back.
        pub keys: Vec<Key> = Vec::new(),
        /// Whether it is dimmed, and does nothing.
        pub disabled: bool = false,
    }
}

impl Button {
    /// A button with this text.
    pub fn new(text: impl Into<String>) -> Self {
        Self::of(text)
    }

    /// The same, with keys that click it.
    #[must_use]
    pub fn with_keys(self, keys: impl IntoIterator<Item = Key>) -> Self {
        let keys = keys.into_iter().collect();
        Self { keys, ..self }
    }
}

worded! {
    /// A number that the player sets. It sends `Adjusted`.
    #[component(name = "quadrille:slider", requires(Dock), group = "quadrille:widget")]
    pub struct Slider as "Slider=text" from WrittenSlider "WrittenSlider" {
        /// What it says, beside the track.
        pub text: String,
        /// The number.
        pub value: f32 = 0.0,
        /// The value at the left end: 0 unless set.
        pub min: f32 = 0.0,
        /// The value at the right end: 1 unless set.
        pub max: f32 = 1.0,
        /// It moves by multiples of this. With 0 the mouse moves it freely, and a key by a tenth.
        pub step: f32 = 0.0,
    }
}

impl Slider {
    /// A slider from 0 to 1.
    pub fn new(text: impl Into<String>, value: f32) -> Self {
        Self {
            value,
            ..Self::of(text)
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

    /// How far along it is, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        clamp_fraction((self.value - self.min) / (self.max - self.min))
    }

    /// The value that far along, or the nearest that the step allows.
    pub fn value_at(&self, fraction: f32) -> f32 {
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
    pub fn nudged(&self, direction: f32) -> f32 {
        let part = (self.step / (self.max - self.min)).abs();
        match part > 0.0 {
            true => self.value_at(self.fraction() + direction * part),
            false => self.value_at(((self.fraction() * 10.0 + direction) * 1e3).round() / 1e4),
        }
    }
}

/// Clamps to the range from 0 to 1. NaN, as from an empty range, counts as 0.
pub fn clamp_fraction(fraction: f32) -> f32 {
    if fraction > 0.0 {
        fraction.min(1.0)
    } else {
        0.0
    }
}

worded! {
    /// Shows an action's keys. Clicked, it binds the next key that is pressed. In a level,
    /// `"rebind": "jump"` will do.
    #[component(name = "quadrille:rebind", requires(Dock), group = "quadrille:widget")]
    pub struct Rebind as "Rebind=action" from WrittenRebind "WrittenRebind" {
        before {
            /// The action's name.
            pub action: String = String::new(),
            /// Whose keys they are, among the players at this machine.
            pub player: usize = 0,
        }
        /// What it says, if not the action's name.
        pub text: String,
    }
}

impl Rebind {
    /// A row for this player's action, given by itself or by name.
    pub fn new(player: usize, action: impl AsRef<str>) -> Self {
        Self {
            action: action.as_ref().to_owned(),
            player,
            ..Self::default()
        }
    }
}
