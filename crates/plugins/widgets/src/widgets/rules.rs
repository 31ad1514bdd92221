//! `UiLayout`, which says how a widget lays out its children and how large it is.

use quadrille_draw::Align;
use quadrille_ecs::{component, data};
use quadrille_formats::spelling::quoted;

use super::dock::Dock;

/// How a widget lays out its children, and how large it is itself. In a level, `"layout": "row"` will do.
#[component(name = "quadrille:layout", requires(Dock))]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "UiLayout=flow", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct UiLayout {
    /// How its children are placed.
    pub flow: UiFlow,
    /// How many equal columns a grid has.
    pub columns: u16,
    /// The space between its children, if not the theme's.
    pub gap: Option<f32>,
    /// The space inside its edge, if not that of its kind.
    pub padding: Option<Edges>,
    /// Where its children lie across the flow. By default a column stretches them, and a row centres them.
    pub align: Option<Placing>,
    /// Where they lie along it.
    pub justify: Placing,
    /// Its width.
    pub width: Length,
    /// Its height.
    pub height: Length,
    /// The least that its width may be.
    pub min_width: Length,
    /// The least that its height may be.
    pub min_height: Length,
    /// The most that its width may be.
    pub max_width: Length,
    /// The most that its height may be.
    pub max_height: Length,
    /// Its share of the room that its parent has left over.
    pub grow: f32,
    /// How many of a grid's columns it takes.
    pub span: u16,
    /// Whether it leaves its parent's flow, and is placed by its `Dock`.
    pub floats: bool,
    /// Where a label's lines lie, if not as its place suggests.
    pub text_align: Option<Align>,
    /// Whether a right-to-left language mirrors it and what is in it, as it does by default.
    pub mirrors: bool,
}

impl UiLayout {
    /// One with this flow, and the defaults for the rest.
    pub const fn new(flow: UiFlow) -> Self {
        Self {
            flow,
            columns: 1,
            gap: None,
            padding: None,
            align: None,
            justify: Placing::Start,
            width: Length::Auto,
            height: Length::Auto,
            min_width: Length::Auto,
            min_height: Length::Auto,
            max_width: Length::Auto,
            max_height: Length::Auto,
            grow: 0.0,
            span: 1,
            floats: false,
            text_align: None,
            mirrors: true,
        }
    }

    /// A grid of this many columns.
    pub const fn grid(columns: u16) -> Self {
        Self {
            columns,
            ..Self::new(UiFlow::Grid)
        }
    }

    /// Sets [`width`](Self::width) and [`height`](Self::height).
    #[must_use]
    pub const fn with_size(self, width: Length, height: Length) -> Self {
        Self {
            width,
            height,
            ..self
        }
    }

    /// Sets [`gap`](Self::gap).
    #[must_use]
    pub const fn with_gap(self, gap: f32) -> Self {
        Self {
            gap: Some(gap),
            ..self
        }
    }

    /// Sets [`grow`](Self::grow).
    #[must_use]
    pub const fn with_grow(self, grow: f32) -> Self {
        Self { grow, ..self }
    }
}

impl Default for UiLayout {
    fn default() -> Self {
        Self::new(UiFlow::Auto)
    }
}

/// How a widget's children are placed.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UiFlow {
    /// A column in a panel, a dialog, a menu or what scrolls, and otherwise as `dock`.
    #[default]
    Auto,
    /// Each by its `Dock`.
    Dock,
    /// Side by side.
    Row,
    /// From the top down.
    Column,
    /// Side by side, on as many lines as it takes.
    Wrap,
    /// In equal columns.
    Grid,
}

/// Where children lie in the room that there is.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Placing {
    /// At the left or the top.
    #[default]
    Start,
    /// In the middle.
    Center,
    /// At the right or the bottom.
    End,
    /// Across a flow they fill it. Along one, the room goes between them.
    Stretch,
}

/// A width or a height. In a level it is `200`, `"50%"` or `"auto"`.
#[data]
#[derive(Clone, Copy, Default, PartialEq)]
#[serde(try_from = "WrittenLength", into = "WrittenLength")]
pub enum Length {
    /// As its content and its parent have it.
    #[default]
    Auto,
    /// In units of the screen, times the UI's scale.
    Units(f32),
    /// Of the room in its parent.
    Percent(f32),
    /// This many times the size of its text. In a level, `"20em"`.
    Ems(f32),
}

#[data]
#[serde(
    untagged,
    expecting = "expected a number, \"50%\", \"20em\" or \"auto\""
)]
enum WrittenLength {
    Number(f32),
    Text(String),
}

impl TryFrom<WrittenLength> for Length {
    type Error = String;

    fn try_from(written: WrittenLength) -> Result<Self, String> {
        match written {
            WrittenLength::Number(units) => Ok(Self::Units(units)),
            WrittenLength::Text(text) if text == "auto" => Ok(Self::Auto),
            WrittenLength::Text(text) => {
                [("%", Self::Percent as fn(f32) -> Self), ("em", Self::Ems)]
                    .into_iter()
                    .find_map(|(unit, length)| {
                        text.strip_suffix(unit)?.trim().parse().ok().map(length)
                    })
                    .ok_or_else(|| {
                        format!(
                            "expected a number, \"50%\", \"20em\" or \"auto\", found {}",
                            quoted(&text)
                        )
                    })
            }
        }
    }
}

impl From<Length> for WrittenLength {
    fn from(length: Length) -> Self {
        match length {
            Length::Auto => Self::Text("auto".into()),
            Length::Units(units) => Self::Number(units),
            Length::Percent(percent) => Self::Text(format!("{percent}%")),
            Length::Ems(ems) => Self::Text(format!("{ems}em")),
        }
    }
}

/// A space at each edge.
#[data]
#[derive(Clone, Copy, PartialEq)]
#[serde(
    untagged,
    expecting = "expected a number, `[x, y]` or `[left, top, right, bottom]`"
)]
pub enum Edges {
    /// The same all round.
    All(f32),
    /// At the sides, and at the top and the bottom.
    Axes([f32; 2]),
    /// At the left, the top, the right and the bottom.
    Each([f32; 4]),
}

impl Edges {
    pub(crate) fn each(self) -> [f32; 4] {
        match self {
            Edges::All(all) => [all; 4],
            Edges::Axes([x, y]) => [x, y, x, y],
            Edges::Each(each) => each,
        }
    }
}
