//! The widgets that hold others.

use glam::Vec2;
use quadrille_ecs::{component, data};
use quadrille_markup::Words;

use super::dock::Dock;
use super::worded::worded;

/// A background for its children, which go in a column unless it has a layout. It takes the clicks that miss them.
#[component(name = "quadrille:panel", requires(Dock), group = "quadrille:widget")]
#[derive(Clone, Copy, Default)]
pub struct UiPanel;

worded! {
    /// A panel whose children are its rows, from the top. The keyboard and gamepads move through them.
    /// While there is one, only the frontmost menu takes input. In a level, `"menu": "Paused"` will do.
    #[component(name = "quadrille:menu", requires(Dock), group = "quadrille:widget")]
    pub struct Menu as "Menu=title" from WrittenMenu "WrittenMenu" {
        /// Its heading, unless empty.
        pub title: String,
        /// The selected row, from 0. If that one cannot be worked, the next that can is selected.
        pub selected: usize = 0,
        /// Whether to leave out the panel, and the shade behind it.
        pub bare: bool = false,
    }
}

impl Menu {
    /// A menu with this heading.
    pub fn new(title: impl Into<String>) -> Self {
        Self::of(title)
    }
}

worded! {
    /// A modal panel with any layout, as large as what is in it. Like a menu, only the frontmost takes input. In it, each
    /// player has a focus of their own.
    #[component(name = "quadrille:dialog", requires(Dock), group = "quadrille:widget")]
    pub struct Dialog as "Dialog=title" from WrittenDialog "WrittenDialog" {
        /// Its heading, unless empty.
        pub title: String,
        /// Whether to leave out the panel, and the shade behind it.
        pub bare: bool = false,
    }
}

/// Shows one of its children, under a row of tabs that choose which. It sends `Chosen`.
#[component(name = "quadrille:tabs", requires(Dock), group = "quadrille:widget")]
#[derive(Default, PartialEq)]
#[serde(rename = "Tabs=titles", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tabs {
    /// One for each child.
    pub titles: Vec<Words>,
    /// The child that is shown, from 0.
    pub selected: usize,
}

impl Tabs {
    /// Tabs with these titles.
    pub fn new(titles: impl IntoIterator<Item = impl Into<Words>>) -> Self {
        Self {
            titles: titles.into_iter().map(Into::into).collect(),
            selected: 0,
        }
    }
}

/// Scrolls through any number of rows, in the local world. Only those in view are entities: they are its children, each
/// with a [`ListRow`]. A click on one sends `Chosen`.
#[component(
    name = "quadrille:list",
    requires(Dock, Scroll),
    group = "quadrille:widget"
)]
#[derive(Default, PartialEq)]
#[serde(rename = "List=items", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct List {
    /// What its rows say. With a `row` prefab, that gets each as `row`.
    pub items: Vec<Words>,
    /// How many rows it has, if that is more than its items. A `bind` of its `value` sets it.
    pub count: usize,
    /// The prefab that each row is a copy of. If it is empty, a row is a button.
    pub row: String,
    /// The height of a row, if not a button's.
    pub row_height: Option<f32>,
    /// How many rows go side by side, which makes it a grid.
    pub columns: usize,
    /// The row that was last clicked.
    pub selected: Option<usize>,
}

impl List {
    /// Past this many rows, the rest are not shown.
    pub const MAX_ROWS: usize = 100_000;

    /// A button for each item.
    pub fn new(items: impl IntoIterator<Item = impl Into<Words>>) -> Self {
        Self {
            items: items.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// This many copies of a prefab.
    pub fn of_prefab(row: impl Into<String>, count: usize) -> Self {
        Self {
            row: row.into(),
            count,
            ..Self::default()
        }
    }

    /// How many rows it shows.
    pub fn rows(&self) -> usize {
        self.count.max(self.items.len()).min(Self::MAX_ROWS)
    }

    /// How many go side by side, from 1 to 256.
    pub fn across(&self) -> usize {
        self.columns.clamp(1, 256)
    }
}

/// On a child of a [`List`]: which row it shows now, from 0. The list changes that as it scrolls.
#[component(name = "quadrille:list_row", transient)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListRow(pub usize);

/// Cuts a widget's children off at its edge, and moves them by the wheel, a drag or the focus. In a level,
/// `"scroll": "vertical"` will do.
#[component(name = "quadrille:scroll", requires(Dock))]
#[derive(Clone, Copy, Default, PartialEq)]
#[serde(rename = "Scroll=axes", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scroll {
    /// Which ways they move.
    pub axes: ScrollAxes,
    /// How far it has scrolled, from the start of a line and from the top. More than there is shows the end.
    pub offset: Vec2,
}

impl Scroll {
    /// At the start.
    pub const fn new(axes: ScrollAxes) -> Self {
        Self {
            axes,
            offset: Vec2::ZERO,
        }
    }
}

/// Which ways a [`Scroll`] moves.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum ScrollAxes {
    /// Up and down.
    #[default]
    Vertical,
    /// Left and right.
    Horizontal,
    /// Every way.
    Both,
}

impl ScrollAxes {
    /// 1 for each axis that moves.
    pub(crate) fn mask(self) -> Vec2 {
        [Vec2::Y, Vec2::X, Vec2::ONE][self as usize]
    }
}
