//! What the widgets tell a screen reader, and what it asks of them, with no system's API in it.

use glam::Vec2;
use quadrille_ecs::resource;

/// The widgets as a screen reader has them. A host turns it on when one asks, and the UI then fills it in each picture.
#[resource(name = "quadrille:screen_reader", transient)]
#[derive(Debug, Default)]
pub struct ScreenReader {
    /// Whether one is listening.
    pub is_active: bool,
    /// Each parent comes before its children.
    pub nodes: Vec<AccessNode>,
    /// The id of the node that has the first player's focus.
    pub focus: Option<u64>,
    /// What it has asked for, by a node's id, until the widgets have done that.
    pub requests: Vec<(u64, AccessRequest)>,
}

/// One widget.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AccessNode {
    /// The same for as long as the widget lives. It is never 0.
    pub id: u64,
    /// The id of the widget that it is in.
    pub parent: Option<u64>,
    /// What sort it is.
    pub role: AccessRole,
    /// What it says, translated and with no markup.
    pub label: String,
    /// Its tooltip.
    pub description: String,
    /// What a text field holds, or which option is chosen.
    pub value: Option<String>,
    /// The value, the least and the most of a slider or a bar.
    pub range: Option<[f32; 3]>,
    /// Whether a toggle or a radio button is on.
    pub is_on: Option<bool>,
    /// Whether it is dimmed.
    pub is_disabled: bool,
    /// Whether it can take the focus.
    pub is_focusable: bool,
    /// Its top left and its size, in physical pixels from the window's top left.
    pub bounds: [Vec2; 2],
}

/// The sorts of widget that screen readers tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named for its widget")]
pub enum AccessRole {
    #[default]
    Group,
    Label,
    Image,
    Bar,
    Button,
    Toggle,
    Radio,
    Slider,
    DropDown,
    Tabs,
    List,
    TextField,
    Password,
    Dialog,
}

/// What a screen reader asks a widget to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessRequest {
    /// Take the focus.
    Focus,
    /// Act as if it were clicked.
    Click,
    /// Move a slider up by a step.
    Increase,
    /// Move it down.
    Decrease,
}
