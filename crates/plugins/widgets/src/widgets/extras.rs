//! Components that go beside a widget: who may work it, how it looks, what it shows, and what a click on it does.

use quadrille_ecs::value::Value;
use quadrille_ecs::{Map, component, data};

use super::worded::worded;

worded! {
    /// Is shown while the pointer, a finger or the focus rests on the widget.
    #[component(name = "quadrille:tooltip")]
    pub struct Tooltip as "Tooltip=text" from WrittenTooltip "WrittenTooltip" {
        /// What it says.
        pub text: String,
    }
}

/// Dims a widget and those in it, and keeps them from being worked.
#[component(name = "quadrille:disabled")]
#[derive(Clone, Copy, Default)]
pub struct Disabled;

/// Only this player works the widget and those in it. In the local world, players count from 0 at this machine.
#[component(name = "quadrille:for_player")]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ForPlayer(pub usize);

/// The name of an action that clicks the button though it has no focus, whatever keys the action has now.
#[component(name = "quadrille:shortcut")]
#[derive(Default, PartialEq, Eq)]
pub struct Shortcut(pub String);

/// The name of the widget's style in the theme, which goes over that of its kind.
#[component(name = "quadrille:style")]
#[derive(Default, PartialEq, Eq)]
pub struct UiStyle(pub String);

/// Lets the widget be picked up, and put on a [`DropTarget`] that takes this kind.
#[component(name = "quadrille:draggable")]
#[derive(Default, PartialEq, Eq)]
pub struct Draggable(pub String);

/// Takes the [`Draggable`]s of this kind, or with an empty one any. It sends `DroppedOn`.
#[component(name = "quadrille:drop_target")]
#[derive(Default, PartialEq, Eq)]
pub struct DropTarget(pub String);

/// The order that the widget sends when it is worked: `"pause"`, or `{"buy": {"item": "$index"}}`.
#[component(name = "quadrille:sends")]
#[derive(PartialEq)]
#[schema(initial = Self::new("", Value::Null))]
pub struct Sends(pub Value);

impl Sends {
    /// The `#[event]` of this name, with this value.
    pub fn new(order: &str, value: Value) -> Self {
        Self(Value::Map(vec![(
            Value::String(order.to_owned().into()),
            value,
        )]))
    }

    /// The event's name and its value.
    ///
    /// # Errors
    ///
    /// If it is neither a name, nor an object with one key.
    pub fn parts(&self) -> quadrille_ecs::Result<(&str, &Value)> {
        match &self.0 {
            Value::String(name) => Some((&**name, &Value::Null)),
            Value::Map(entries) if entries.len() == 1 => {
                entries[0].0.as_str().map(|name| (name, &entries[0].1))
            }
            _ => None,
        }
        .ok_or_else(|| "expected an event's name, or an object with that as its one key".into())
    }
}

/// The prefab that a click on the widget spawns, such as a further menu.
#[component(name = "quadrille:opens")]
#[derive(Default, PartialEq, Eq)]
pub struct Opens(pub String);

/// A click on the widget despawns the menu or the dialog that it is in, or else its top widget.
#[component(name = "quadrille:closes")]
#[derive(Clone, Copy, Default)]
pub struct Closes;

/// Has a widget or a `Text` show fields of the simulation. In a level it is one path, such as `"score.points"`, or
/// `{"value": ". health.current", "max": ". health.max"}`.
#[component(name = "quadrille:bind")]
#[derive(Default, PartialEq, Eq)]
#[serde(from = "WrittenBind")]
pub struct Bind(pub Map<String, String>);

#[data]
#[serde(untagged, expecting = "expected a path, or an object of paths")]
enum WrittenBind {
    Value(String),
    Several(Map<String, String>),
}

impl From<WrittenBind> for Bind {
    fn from(written: WrittenBind) -> Self {
        match written {
            WrittenBind::Value(path) => Self::default().with("value", &path),
            WrittenBind::Several(paths) => Self(paths),
        }
    }
}

impl Bind {
    /// The same, with a path for one more of the widget's fields or arguments.
    #[must_use]
    pub fn with(mut self, name: &str, path: &str) -> Self {
        self.0.insert(name.to_owned(), path.to_owned());
        self
    }
}
