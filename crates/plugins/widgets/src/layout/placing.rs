//! Turns the nodes' sizes into places on the screen: docks them, scrolls them, mirrors them and cuts them off.

use glam::{Vec2, vec2};
use quadrille_draw::Align;

use super::UiSurroundings;
use super::node::LayoutNode;
use super::placed::{PlacedWidget, SCROLL_BAR, UiRect};
use super::spec::PlacedBy;
use crate::widgets::WidgetKind;

/// How far off the screen the point that a widget tracks may be, since that is often above its entity.
const TRACKED_REACH: f32 = 48.0;

struct Placer<'a> {
    around: &'a UiSurroundings<'a>,
    /// The screen inside its margin, and the UI's scale.
    screen: (UiRect, f32),
    placed: &'a mut Vec<PlacedWidget>,
    layouts: u64,
}

/// Returns how many nodes taffy worked on.
pub(super) fn place_roots(
    roots: &mut [LayoutNode],
    around: &UiSurroundings,
    placed: &mut Vec<PlacedWidget>,
) -> u64 {
    let (scale, [low, high]) = around
        .machine
        .map_or((1.0, [Vec2::ZERO; 2]), |it| (it.scale, it.insets));
    let margin = Vec2::splat(around.theme.margin * scale).min(around.view / 8.0);
    let screen = UiRect::new(margin + low, around.view - 2.0 * margin - low - high);
    let mut placer = Placer {
        around,
        screen: (screen, scale),
        placed,
        layouts: 0,
    };
    for root in roots {
        placer.dock(root, None);
    }
    placer.layouts
}

impl Placer<'_> {
    fn is_mirrored(&self, node: &LayoutNode, parent: Option<usize>) -> bool {
        let of_language = || {
            self.around
                .machine
                .is_some_and(|it| it.measure.is_right_to_left())
        };
        node.size_spec.layout.mirrors
            && parent.map_or_else(of_language, |it| self.placed[it].is_mirrored)
    }

    /// Places a node by its `Dock`.
    fn dock(&mut self, node: &mut LayoutNode, parent: Option<usize>) {
        let (kind, dock) = (node.size_spec.kind, node.place_spec.dock);
        let within = parent.filter(|_| kind != WidgetKind::Dialog);
        let (area, mut zoom) = within.map_or(self.screen, |it| {
            (self.placed[it].rect, self.placed[it].zoom)
        });
        self.layouts += node.lay_out(area.size / zoom, self.around);
        let (mut side, mut offset) = (dock.to.fractions(), dock.offset * zoom);
        if self.is_mirrored(node, parent) && node.size_spec.slot != PlacedBy::Tracked {
            (side.x, offset.x) = (1.0 - side.x, -offset.x);
        }
        if kind.is_modal() {
            // Every row must stay in reach, however small the window.
            zoom = zoom.min((area.size / node.size).min_element());
            let spare = (area.size - node.size * zoom).max(Vec2::ZERO);
            offset = offset.max(-spare * side).min(spare * (1.0 - side));
        }
        let corner = match node.place_spec.anchor {
            Some(point) => {
                let (corner, view) = (point - node.size * zoom * side + offset, self.around.view);
                // Near an edge it stays whole, for as long as what it tracks is about in sight.
                let reach = Vec2::splat(TRACKED_REACH * zoom);
                match point.cmpge(-reach).all() && point.cmple(view + reach).all() {
                    true => corner.min(view - node.size * zoom).max(Vec2::ZERO),
                    false => corner,
                }
            }
            None => area.corner + (area.size - node.size * zoom) * side + offset,
        };
        self.add(
            node,
            parent,
            UiRect::new(corner, node.size * zoom),
            zoom,
            (side.x, None),
        );
    }

    /// Lists a node that has its rectangle, and then all that is in it.
    fn add(
        &mut self,
        node: &mut LayoutNode,
        parent: Option<usize>,
        rect: UiRect,
        zoom: f32,
        (align, row): (f32, Option<usize>),
    ) {
        let (index, above) = (self.placed.len(), parent.map(|it| self.placed[it]));
        let (size_spec, spec, kind) = (&node.size_spec, &node.place_spec, node.size_spec.kind);
        let is_mirrored = self.is_mirrored(node, parent);
        let overflow = spec.scroll.map_or(Vec2::ZERO, |it| {
            (content_extent(node) - node.size).max(Vec2::ZERO) * it.axes.mask()
        });
        let is_disabled =
            spec.is_disabled || above.is_some_and(|it| it.is_disabled && !kind.is_modal());
        let is_worked = !matches!(
            kind,
            WidgetKind::Box
                | WidgetKind::Panel
                | WidgetKind::Label
                | WidgetKind::Bar
                | WidgetKind::Image
                | WidgetKind::List
        ) && !kind.is_modal();
        let is_only_target = spec.is_drop_target && !is_worked && !spec.is_draggable;
        let text_align = size_spec
            .layout
            .text_align
            .map(|it| match (it, is_mirrored) {
                (Align::Center, _) => 0.5,
                (Align::Right, false) | (Align::Left | Align::Justify, true) => 1.0,
                _ => 0.0,
            });
        let in_scroller =
            above
                .filter(|_| kind != WidgetKind::Dialog)
                .and_then(|above| match above.scrolls {
                    true => Some((parent?, above.visible())),
                    false => above.scroller.zip(above.clip),
                });
        let is_only_docked = size_spec.slot == PlacedBy::Docked
            && above.is_some_and(|it| it.row.is_some() || !it.takes_focus);
        self.placed.push(PlacedWidget {
            entity: node.entity,
            kind,
            rect,
            zoom,
            unit: size_spec.text_size,
            padding: size_spec.padding().map(|it| it * zoom),
            align: text_align.unwrap_or(align),
            layer: spec.layer.or(above.map(|it| it.layer)).unwrap_or(0),
            parent,
            scope: kind
                .is_modal()
                .then_some(index)
                .or(above.and_then(|it| it.scope)),
            row,
            scroller: in_scroller.map(|it| it.0),
            clip: in_scroller.map(|it| it.1),
            row_step: size_spec.natural.y + size_spec.gap(),
            scrolls: spec.scroll.is_some(),
            scrolled: spec
                .scroll
                .map_or(Vec2::ZERO, |it| it.offset.max(Vec2::ZERO).min(overflow)),
            overflow,
            player: spec.player.or(above.and_then(|it| it.player)),
            is_mirrored,
            is_disabled,
            is_interactive: !is_disabled && (is_worked || spec.is_draggable || spec.is_drop_target),
            takes_focus: kind.is_modal() || !is_only_docked,
            is_draggable: spec.is_draggable,
        });
        self.add_children(node, index);
        let holds_any = || self.placed[index + 1..].iter().any(|it| it.is_interactive);
        if overflow != Vec2::ZERO && !holds_any() {
            // With nothing in it to move the focus to, the keys scroll it instead.
            self.placed[index].is_interactive = !is_disabled;
        } else if is_only_target && holds_any() {
            // A drop on anything in it reaches it.
            self.placed[index].takes_focus = false;
        }
    }

    fn add_children(&mut self, node: &mut LayoutNode, index: usize) {
        let (own, spec) = (self.placed[index], node.size_spec);
        let rect_of = |location: Vec2, size: Vec2, offset: Vec2| {
            let at = location - own.scrolled + offset * vec2(1.0, -1.0);
            let x = if own.is_mirrored {
                node.size.x - at.x - size.x
            } else {
                at.x
            };
            UiRect::new(
                own.rect.corner + vec2(x, node.size.y - at.y - size.y) * own.zoom,
                size * own.zoom,
            )
        };
        let start = f32::from(own.is_mirrored);
        for (place, child) in node.flowing.iter_mut().enumerate() {
            let rect = rect_of(child.location, child.size, child.place_spec.dock.offset);
            let role = if spec.kind == WidgetKind::Menu {
                (0.5, Some(place))
            } else {
                (start, None)
            };
            self.add(child, Some(index), rect, own.zoom, role);
        }
        let ([left, top, right, _], columns) = (spec.padding(), spec.natural.x.max(1.0));
        let bar = if own.overflow.y > 0.0 {
            SCROLL_BAR
        } else {
            0.0
        };
        let step = vec2(
            (node.size.x - left - right - bar + spec.gap()) / columns,
            spec.natural.y + spec.gap(),
        );
        // A list uses its children again as it scrolls, so their order is not that of their rows.
        if spec.kind == WidgetKind::List {
            let mut cells = Vec::from_iter(
                node.docked
                    .iter_mut()
                    .filter(|it| it.size_spec.slot == PlacedBy::Cell),
            );
            cells.sort_by_key(|it| it.place_spec.list_row);
            for cell in cells {
                let row = cell.place_spec.list_row.unwrap_or(0);
                let location = vec2(left, top)
                    + vec2(
                        (row % columns as usize) as f32,
                        (row / columns as usize) as f32,
                    ) * step;
                self.layouts += cell.lay_out(step - spec.gap(), self.around);
                self.add(
                    cell,
                    Some(index),
                    rect_of(location, cell.size, Vec2::ZERO),
                    own.zoom,
                    (start, None),
                );
            }
        }
        for child in node
            .docked
            .iter_mut()
            .filter(|it| it.size_spec.slot != PlacedBy::Cell)
        {
            self.dock(child, Some(index));
        }
    }
}

/// How far a node's children and its padding reach, from its top left.
fn content_extent(node: &LayoutNode) -> Vec2 {
    let (spec, [_, top, right, bottom]) = (&node.size_spec, node.size_spec.padding());
    if spec.kind == WidgetKind::List {
        let lines = node.place_spec.rows.div_ceil(spec.natural.x as usize) as f32;
        return vec2(
            0.0,
            top + lines * (spec.natural.y + spec.gap()) - spec.gap() + bottom,
        );
    }
    let ends = node.flowing.iter().map(|it| it.location + it.size);
    // Rounding must not make something that just fits scroll.
    let extent = ends.fold(Vec2::ZERO, Vec2::max) + vec2(right, bottom);
    Vec2::select(extent.cmpgt(node.size + 0.01), extent, node.size)
}
