//! The widgets, and what goes beside them. All of it is data, and an entity is at most one widget.

mod basic;
mod choices;
mod containers;
mod dock;
mod extras;
mod lookup;
mod rules;
mod worded;

pub use basic::clamp_fraction;
pub use basic::{Bar, Button, Label, Rebind, Slider, UiImage};
pub use choices::{DropDown, Radio, TextField, Toggle};
pub use containers::{Dialog, List, ListRow, Menu, Scroll, ScrollAxes, Tabs, UiPanel};
pub use dock::{Dock, Side};
pub use extras::{
    Bind, Closes, Disabled, Draggable, DropTarget, ForPlayer, Opens, Sends, Shortcut, Tooltip,
    UiStyle,
};
pub use lookup::{Modal, Widget, WidgetExtras, WidgetKind, Widgets, has_modal, is_any_shown};
pub use rules::{Edges, Length, Placing, UiFlow, UiLayout};
pub use worded::{Saying, Worded};
