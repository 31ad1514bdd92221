//! Has taffy size a node and place the children in its flow. taffy's own tree cannot go to another thread, so this lends
//! it the nodes, a level at a time.

use glam::{Vec2, vec2};
use taffy::prelude::{FromLength, FromPercent, TaffyAuto, fr, length, minmax, span};
use taffy::{
    AlignContent, AlignItems, AvailableSpace, CacheTree, Display, FlexDirection, FlexWrap,
    LayoutInput, LayoutOutput, NodeId, Overflow, Point, Rect, Size, Style,
};

use super::UiSurroundings;
use super::node::LayoutNode;
use super::spec::{PlacedBy, SizeSpec, sane};
use crate::widgets::{Length, Placing, UiFlow, WidgetKind};

/// The id of the node that is lent. Its children's are their places in its flow.
const OWN: NodeId = NodeId::new(u64::MAX);

fn dimension<T: FromLength + FromPercent + TaffyAuto>(of: Length) -> T {
    match of {
        // `SizeSpec` has no ems left.
        Length::Auto | Length::Ems(_) => T::AUTO,
        Length::Units(units) => T::from_length(sane(units)),
        Length::Percent(percent) => T::from_percent(sane(percent) / 100.0),
    }
}

impl SizeSpec {
    /// Its width and height, where something other than its content decides them.
    fn lengths(&self) -> [Length; 2] {
        let fills = self.slot == PlacedBy::Docked && self.layout.flow == UiFlow::Dock;
        let or_else = |own: Length, dock: f32, does_fill: bool| match own {
            _ if self.slot == PlacedBy::Cell => Length::Percent(100.0),
            Length::Auto if dock > 0.0 => Length::Units(dock),
            Length::Auto if does_fill => Length::Percent(100.0),
            own => own,
        };
        let is_wide =
            self.kind == WidgetKind::Box || self.kind == WidgetKind::Label && !self.has_layout;
        let dock_width = if self.slot == PlacedBy::MenuRow {
            0.0
        } else {
            self.dock_size.x
        };
        [
            or_else(self.layout.width, dock_width, fills && is_wide),
            or_else(
                self.layout.height,
                self.dock_size.y,
                fills && self.kind == WidgetKind::Box,
            ),
        ]
    }

    fn style(&self) -> Style {
        let (layout, [width, height], [left, top, right, bottom]) =
            (&self.layout, self.lengths(), self.padding());
        let is_column = layout.flow == UiFlow::Column;
        let is_sized = |it: Length| matches!(it, Length::Units(_));
        let shrinks = self.slot == PlacedBy::InFlow { shrinks: true }
            && (self.scrolls.is_some() || !(is_sized(width) || is_sized(height)));
        let overflow = |axis: Vec2| match self.scrolls.is_some_and(|it| it.mask().dot(axis) > 0.0) {
            true => Overflow::Hidden,
            false => Overflow::Visible,
        };
        let mut style = Style {
            display: if layout.flow == UiFlow::Grid {
                Display::Grid
            } else {
                Display::Flex
            },
            flex_direction: if is_column {
                FlexDirection::Column
            } else {
                FlexDirection::Row
            },
            flex_wrap: if layout.flow == UiFlow::Wrap {
                FlexWrap::Wrap
            } else {
                FlexWrap::NoWrap
            },
            flex_grow: sane(layout.grow),
            flex_shrink: f32::from(shrinks),
            size: Size {
                width: dimension(width),
                height: dimension(height),
            },
            min_size: Size {
                width: dimension(layout.min_width),
                height: dimension(layout.min_height),
            },
            max_size: Size {
                width: dimension(layout.max_width),
                height: dimension(layout.max_height),
            },
            padding: Rect {
                left,
                top,
                right,
                bottom,
            }
            .map(length),
            gap: length(self.gap()),
            overflow: Point {
                x: overflow(Vec2::X),
                y: overflow(Vec2::Y),
            },
            align_items: match layout.align {
                Some(Placing::Start) => AlignItems::FLEX_START,
                Some(Placing::End) => AlignItems::FLEX_END,
                Some(Placing::Center) => AlignItems::CENTER,
                None if matches!(layout.flow, UiFlow::Row | UiFlow::Wrap) => AlignItems::CENTER,
                Some(Placing::Stretch) | None => AlignItems::STRETCH,
            },
            align_content: AlignContent::START,
            justify_content: match layout.justify {
                Placing::Start => AlignContent::FLEX_START,
                Placing::Center => AlignContent::SAFE_CENTER,
                Placing::End => AlignContent::SAFE_FLEX_END,
                Placing::Stretch => AlignContent::SPACE_BETWEEN,
            },
            ..Style::DEFAULT
        };
        if layout.span > 1 {
            style.grid_column = span(layout.span.min(MOST_COLUMNS));
        }
        if layout.flow == UiFlow::Grid {
            style.grid_template_columns =
                vec![minmax(length(0.0), fr(1.0)); layout.columns.clamp(1, MOST_COLUMNS).into()];
        }
        style
    }
}

const MOST_COLUMNS: u16 = 256;
/// taffy numbers a grid's lines in 16 bits. Children past this many are not placed.
const MOST_IN_GRID: usize = 8192;

struct Lent<'a> {
    node: &'a mut LayoutNode,
    /// Its own style.
    style: Style,
    /// Whether its children need no places yet, which would push the final ones out of their caches.
    is_only_measured: bool,
    around: &'a UiSurroundings<'a>,
    layouts: &'a mut u64,
}

impl LayoutNode {
    /// Lays out a node that is in no flow, unless that has been done for this room. Returns how many nodes it took.
    pub fn lay_out(&mut self, room: Vec2, around: &UiSurroundings) -> u64 {
        if self.room.replace(room) == Some(room) {
            return 0;
        }
        let (mut layouts, room) = (0, room.map(sane));
        let (spec, mut style) = (self.size_spec, self.size_spec.style());
        let [left, _, right, _] = spec.padding();
        let is_auto = spec.lengths()[0] == Length::Auto;
        let least = match spec.kind {
            WidgetKind::Menu => 18.0 * spec.text_size,
            _ => 0.0,
        }
        .max(self.title_width(around) + left + right);
        if is_auto && spec.kind == WidgetKind::Menu && around.machine.is_none() {
            style.size.width = length(18.0 * spec.text_size);
        } else if is_auto && spec.layout.min_width == Length::Auto && spec.kind.is_modal() {
            style.min_size.width = length(least);
        }
        if self.has_scroller && spec.layout.max_height == Length::Auto {
            style.max_size.height = length(room.y);
        }
        if self.has_scroller && spec.layout.max_width == Length::Auto {
            style.max_size.width = length(room.x);
        }
        let mut run = |node: &mut Self, style, is_only_measured| {
            // Only its children's results can be kept, as this style is not quite the one that they were for.
            node.cache.clear();
            let room = Size {
                width: room.x,
                height: room.y,
            }
            .map(AvailableSpace::Definite);
            taffy::compute_root_layout(
                &mut Lent {
                    node,
                    style,
                    is_only_measured,
                    around,
                    layouts: &mut layouts,
                },
                OWN,
                room,
            );
        };
        // How its labels wrap, and so how high it is, follows from the width that it comes to.
        if style.size.width.is_auto() && !self.flowing.is_empty() {
            run(self, style.clone(), around.machine.is_some());
            style.size.width = length(self.size.x);
        }
        run(self, style, false);
        layouts
    }
}

impl Lent<'_> {
    fn get(&self, id: NodeId) -> &LayoutNode {
        if id == OWN {
            self.node
        } else {
            &self.node.flowing[usize::from(id)]
        }
    }

    fn get_mut(&mut self, id: NodeId) -> &mut LayoutNode {
        if id == OWN {
            self.node
        } else {
            &mut self.node.flowing[usize::from(id)]
        }
    }

    fn style_of(&self, id: NodeId) -> Style {
        if id == OWN {
            return self.style.clone();
        }
        let (child, mut style) = (self.get(id), self.get(id).size_spec.style());
        // What holds a scrolling part may be smaller than that part's content, and a tab's page fills the tabs.
        if child.has_scroller && style.min_size.height.is_auto() {
            style.min_size.height = length(0.0);
        }
        if self.node.size_spec.kind == WidgetKind::Tabs {
            style.flex_grow = 1.0;
        }
        style
    }

    fn compute(&mut self, inputs: LayoutInput) -> LayoutOutput {
        *self.layouts += 1;
        match self.style.display {
            _ if self.node.flowing.is_empty() => {
                let measure = |known: Size<Option<f32>>, room: Size<AvailableSpace>| {
                    let most = match room.width {
                        AvailableSpace::Definite(width) => width,
                        AvailableSpace::MinContent => 0.0,
                        AvailableSpace::MaxContent => f32::INFINITY,
                    };
                    // A leaf is told of its final width as the room that it has.
                    let is_known = known.width.or(inputs.known_dimensions.width).is_some()
                        || !self.style.size.width.is_auto();
                    let size = self.node.content_size(
                        room.width.into_option().filter(|_| is_known),
                        most,
                        self.around,
                    );
                    Size {
                        width: size.x,
                        height: size.y,
                    }
                };
                taffy::compute_leaf_layout(inputs, &self.style, |_, _| 0.0, measure)
            }
            Display::Grid => taffy::compute_grid_layout(self, OWN, inputs),
            _ => taffy::compute_flexbox_layout(self, OWN, inputs),
        }
    }
}

impl taffy::TraversePartialTree for Lent<'_> {
    type ChildIter<'a>
        = std::iter::Map<std::ops::Range<usize>, fn(usize) -> NodeId>
    where
        Self: 'a;

    fn child_ids(&self, id: NodeId) -> Self::ChildIter<'_> {
        (0..self.child_count(id)).map(NodeId::from)
    }

    fn child_count(&self, id: NodeId) -> usize {
        match self.get(id).size_spec.layout.flow {
            UiFlow::Grid => self.get(id).flowing.len().min(MOST_IN_GRID),
            _ => self.get(id).flowing.len(),
        }
    }

    fn get_child_id(&self, _: NodeId, index: usize) -> NodeId {
        index.into()
    }
}

impl taffy::LayoutPartialTree for Lent<'_> {
    type CustomIdent = String;
    type CoreContainerStyle<'a>
        = Style
    where
        Self: 'a;

    fn get_core_container_style(&self, id: NodeId) -> Style {
        self.style_of(id)
    }

    fn set_unrounded_layout(&mut self, id: NodeId, layout: &taffy::Layout) {
        let node = self.get_mut(id);
        (node.location, node.size) = (
            vec2(layout.location.x, layout.location.y),
            vec2(layout.size.width, layout.size.height),
        );
    }

    fn compute_child_layout(&mut self, id: NodeId, mut inputs: LayoutInput) -> LayoutOutput {
        if id == OWN && self.is_only_measured {
            inputs.run_mode = taffy::RunMode::ComputeSize;
        }
        taffy::compute_cached_layout(self, id, inputs, |lent, id, inputs| {
            if id == OWN {
                return lent.compute(inputs);
            }
            let style = lent.style_of(id);
            let node = &mut lent.node.flowing[usize::from(id)];
            Lent {
                node,
                style,
                is_only_measured: false,
                around: lent.around,
                layouts: lent.layouts,
            }
            .compute(inputs)
        })
    }
}

impl CacheTree for Lent<'_> {
    fn cache_get(&self, id: NodeId, inputs: &LayoutInput) -> Option<LayoutOutput> {
        self.get(id).cache.get(inputs)
    }

    fn cache_store(&mut self, id: NodeId, inputs: &LayoutInput, output: LayoutOutput) {
        self.get_mut(id).cache.store(inputs, output);
    }

    fn cache_clear(&mut self, id: NodeId) {
        self.get_mut(id).cache.clear();
    }
}

/// Nothing in a flow is positioned absolutely, so nothing is hoisted.
impl taffy::LayoutContainingBlock for Lent<'_> {
    type OofItemStyle<'a>
        = Style
    where
        Self: 'a;

    fn get_oof_item_style(&self, id: NodeId) -> Style {
        self.style_of(id)
    }

    fn clear_hoisted_children(&mut self, _: NodeId) {}

    fn add_hoisted_children(&mut self, _: NodeId, _: &[NodeId]) {}
}

impl taffy::LayoutFlexboxContainer for Lent<'_> {
    type FlexboxContainerStyle<'a>
        = &'a Style
    where
        Self: 'a;
    type FlexboxItemStyle<'a>
        = Style
    where
        Self: 'a;

    fn get_flexbox_container_style(&self, _: NodeId) -> &Style {
        &self.style
    }

    fn get_flexbox_child_style(&self, id: NodeId) -> Style {
        self.style_of(id)
    }
}

impl taffy::LayoutGridContainer for Lent<'_> {
    type GridContainerStyle<'a>
        = &'a Style
    where
        Self: 'a;
    type GridItemStyle<'a>
        = Style
    where
        Self: 'a;

    fn get_grid_container_style(&self, _: NodeId) -> &Style {
        &self.style
    }

    fn get_grid_child_style(&self, id: NodeId) -> Style {
        self.style_of(id)
    }
}
