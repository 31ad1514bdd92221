//! All that a widget's size and place depend on, as plain values to compare.

use glam::{Vec2, vec2};
use quadrille_draw::Region;
use quadrille_draw_list::Image;
use quadrille_formats::asset_path::AssetPath;

use super::UiSurroundings;
use super::placed::SCROLL_BAR;
use crate::style::{LINE_HEIGHT, Look, ROW_HEIGHT, TITLE_SIZE};
use crate::widgets::{
    Dock, Edges, Length, Scroll, ScrollAxes, UiFlow, UiImage, UiLayout, Widget, WidgetKind,
};

/// What places a widget.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum PlacedBy {
    /// Its dock, in its parent or on the screen.
    #[default]
    Docked,
    /// Its dock, at a point.
    Tracked,
    /// It is one of a menu's rows.
    MenuRow,
    /// Its parent's layout. In one that scrolls along its flow, nothing shrinks.
    InFlow { shrinks: bool },
    /// It fills a cell of a list.
    Cell,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct SizeSpec {
    pub kind: WidgetKind,
    pub slot: PlacedBy,
    /// With no `Auto` flow, and with its gap and its padding filled in.
    pub layout: UiLayout,
    /// Whether the widget has one of its own.
    pub has_layout: bool,
    pub scrolls: Option<ScrollAxes>,
    pub dock_size: Vec2,
    pub text_size: f32,
    pub font: AssetPath,
    /// An image's size, or a list's columns and the height of its rows.
    pub natural: Vec2,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct PlaceSpec {
    pub dock: Dock,
    pub layer: Option<i32>,
    pub anchor: Option<Vec2>,
    pub scroll: Option<Scroll>,
    pub player: Option<usize>,
    pub list_row: Option<usize>,
    /// How many rows a list has.
    pub rows: usize,
    pub is_disabled: bool,
    pub is_draggable: bool,
    pub is_drop_target: bool,
}

/// A length that taffy can work with.
pub(super) fn sane(length: f32) -> f32 {
    if length > 0.0 { length.min(1e7) } else { 0.0 }
}

impl SizeSpec {
    pub fn of(
        widget: Widget,
        dock: &Dock,
        own: Option<&UiLayout>,
        scrolls: Option<ScrollAxes>,
        slot: PlacedBy,
        look: &Look,
        around: &UiSurroundings,
    ) -> Self {
        let (kind, mut layout) = (widget.kind(), own.copied().unwrap_or_default());
        let text_size = sane(match widget {
            Widget::Label(label) => label.size.unwrap_or(look.text_size),
            _ => look.text_size,
        });
        let UiLayout {
            width,
            height,
            min_width,
            min_height,
            max_width,
            max_height,
            ..
        } = &mut layout;
        for length in [width, height, min_width, min_height, max_width, max_height] {
            if let Length::Ems(ems) = *length {
                *length = Length::Units(ems * text_size);
            }
        }
        let is_column = matches!(
            kind,
            WidgetKind::Panel | WidgetKind::Dialog | WidgetKind::Tabs | WidgetKind::Menu
        );
        layout.flow = match layout.flow {
            _ if kind == WidgetKind::List => UiFlow::Dock,
            _ if matches!(kind, WidgetKind::Menu | WidgetKind::Tabs) => UiFlow::Column,
            UiFlow::Auto if scrolls == Some(ScrollAxes::Horizontal) => UiFlow::Row,
            UiFlow::Auto if is_column || scrolls.is_some() => UiFlow::Column,
            UiFlow::Auto => UiFlow::Dock,
            flow => flow,
        };
        let gap = sane(
            layout
                .gap
                .or((kind == WidgetKind::List).then_some(look.gap * 0.5))
                .unwrap_or(look.gap),
        );
        let usual = match kind {
            WidgetKind::Menu | WidgetKind::Dialog => around.theme.margin,
            WidgetKind::Panel => around.theme.margin * 0.6,
            WidgetKind::Button if layout.flow != UiFlow::Dock => text_size * 0.5,
            _ => 0.0,
        };
        let mut padding = (layout.padding.or(look.padding))
            .map_or([usual; 4], Edges::each)
            .map(sane);
        // A scroll bar has a strip of its own. A list takes that from its rows.
        if let Some(axes) = scrolls.filter(|_| kind != WidgetKind::List) {
            let bars = axes.mask() * SCROLL_BAR;
            (padding[2], padding[3]) = (padding[2].max(bars.y), padding[3].max(bars.x));
        }
        padding[1] += match kind {
            WidgetKind::Tabs => text_size * ROW_HEIGHT + gap,
            _ if kind.is_modal() && !widget.saying().is_empty() => {
                text_size * TITLE_SIZE * LINE_HEIGHT + 1.5 * gap
            }
            _ => 0.0,
        };
        (layout.gap, layout.padding) = (Some(gap), Some(Edges::Each(padding)));
        let natural = match widget {
            Widget::Image(image) => {
                size_of_image(image, around).unwrap_or(Vec2::splat(text_size * 2.0))
            }
            Widget::List(list) => vec2(
                list.across() as f32,
                sane(list.row_height.unwrap_or(text_size * ROW_HEIGHT)).max(1.0),
            ),
            _ => Vec2::ZERO,
        };
        let dock_size = vec2(sane(dock.size.x), sane(dock.size.y));
        Self {
            kind,
            slot,
            layout,
            has_layout: own.is_some(),
            scrolls,
            dock_size,
            text_size,
            font: look.font,
            natural,
        }
    }

    /// At the left, the top, the right and the bottom.
    pub fn padding(&self) -> [f32; 4] {
        self.layout.padding.map_or([0.0; 4], Edges::each)
    }

    pub fn gap(&self) -> f32 {
        self.layout.gap.unwrap_or(0.0)
    }

    /// What a child is placed by.
    pub fn slot_of_child(&self, kind: WidgetKind, layout: Option<&UiLayout>) -> PlacedBy {
        let along = if self.layout.flow == UiFlow::Row {
            Vec2::X
        } else {
            Vec2::Y
        };
        match self.kind {
            _ if kind.is_modal() || layout.is_some_and(|it| it.floats) => PlacedBy::Docked,
            WidgetKind::Menu => PlacedBy::MenuRow,
            _ if self.layout.flow == UiFlow::Dock => PlacedBy::Docked,
            _ => PlacedBy::InFlow {
                shrinks: self
                    .scrolls
                    .is_none_or(|axes| axes.mask().dot(along) == 0.0),
            },
        }
    }
}

fn size_of_image(UiImage(sprite): &UiImage, around: &UiSurroundings) -> Option<Vec2> {
    let size = match sprite.region {
        Region::Rect([_, _, width, height]) => [width, height],
        Region::Index(_) => sprite.grid?,
        Region::Whole if sprite.image.camera_name().is_none() => around
            .machine?
            .assets
            .get::<Image>(sprite.image)
            .ready()?
            .size(),
        _ => return None,
    };
    Some(size.map(f32::from).into())
}
