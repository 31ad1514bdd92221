//! The tree that mirrors the widgets, and how it is kept in step with them.

use glam::Vec2;
use quadrille_draw::Text;
use quadrille_ecs::Entity;
use quadrille_formats::asset_path::AssetPath;
use rustc_hash::FxHashMap;

use super::UiSurroundings;
use super::spec::{PlaceSpec, PlacedBy, SizeSpec};
use crate::style::{LINE_HEIGHT, Look};
use crate::widgets::{Saying, Widget, WidgetKind, Widgets};

/// Widgets that lie deeper than this in others are left out.
const DEEPEST: usize = 64;

pub(super) struct LayoutNode {
    pub entity: Entity,
    pub size_spec: SizeSpec,
    pub place_spec: PlaceSpec,
    /// What it says.
    pub text: Text,
    /// The children that its layout places, and the rest.
    pub flowing: Vec<LayoutNode>,
    pub docked: Vec<LayoutNode>,
    /// Whether it or anything in its flow scrolls.
    pub has_scroller: bool,
    /// Whether the last comparison found any change in it or below it.
    pub has_moved: bool,
    /// What taffy has worked out.
    pub cache: Box<taffy::Cache>,
    /// From its parent's top left, with y down.
    pub location: Vec2,
    pub size: Vec2,
    /// For one that is in no flow: the room that it was last laid out in.
    pub room: Option<Vec2>,
    /// Its text's size with no line broken, once that has been measured.
    pub unbroken: Option<Vec2>,
}

impl LayoutNode {
    fn new(entity: Entity) -> Self {
        Self {
            entity,
            size_spec: SizeSpec::default(),
            place_spec: PlaceSpec::default(),
            text: Text::default(),
            flowing: Vec::new(),
            docked: Vec::new(),
            has_scroller: false,
            has_moved: true,
            cache: Box::default(),
            location: Vec2::ZERO,
            size: Vec2::ZERO,
            room: None,
            unbroken: None,
        }
    }

    /// Drops all that has been worked out, here and below.
    pub fn forget(&mut self) {
        self.invalidate();
        self.flowing
            .iter_mut()
            .chain(&mut self.docked)
            .for_each(Self::forget);
    }

    fn invalidate(&mut self) {
        self.cache.clear();
        (self.room, self.unbroken) = (None, None);
    }

    pub fn follow_root(&mut self, layer: i32, widgets: &Widgets, around: &UiSurroundings) {
        let is_tracked = around.machine.is_some() && widgets.tracking.contains(self.entity);
        let slot = if is_tracked {
            PlacedBy::Tracked
        } else {
            PlacedBy::Docked
        };
        self.follow(
            (widgets.get(self.entity), slot, Some(layer)),
            widgets,
            around,
            0,
        );
    }

    /// Compares the node and those below it with their entities. Returns whether its size may have changed.
    fn follow(
        &mut self,
        (widget, slot, layer): (Widget, PlacedBy, Option<i32>),
        widgets: &Widgets,
        around: &UiSurroundings,
        depth: usize,
    ) -> bool {
        let (extras, kind) = (widgets.extras(self.entity), widget.kind());
        let dock = widgets
            .docks
            .get(self.entity)
            .map(|it| *it.1)
            .unwrap_or_default();
        let rules = around.machine.map_or([None; 2], |it| {
            it.styles.rules_for(kind.style_name(), extras.style)
        });
        let look = Look::of(kind, &around.theme, None, rules);
        let size_spec = SizeSpec::of(
            widget,
            &dock,
            extras.layout,
            extras.scroll.map(|it| it.axes),
            slot,
            &look,
            around,
        );
        let place_spec = PlaceSpec {
            dock,
            layer,
            anchor: around
                .machine
                .filter(|_| slot == PlacedBy::Tracked)
                .and_then(|it| it.anchors.get(&self.entity).copied()),
            scroll: extras.scroll,
            player: extras.player,
            list_row: extras.list_row,
            rows: if let Widget::List(list) = widget {
                list.rows()
            } else {
                0
            },
            is_disabled: extras.is_disabled
                || matches!(widget, Widget::Button(button) if button.disabled),
            is_draggable: extras.draggable.is_some(),
            is_drop_target: extras.drop_target.is_some(),
        };
        let mut has_resized = self.size_spec != size_spec || !self.says(widget.saying());
        if has_resized {
            self.size_spec = size_spec;
            self.text = text_of(widget.saying(), size_spec.text_size, size_spec.font);
        }
        self.has_moved = std::mem::replace(&mut self.place_spec, place_spec) != place_spec;
        self.has_scroller = extras.scroll.is_some();
        if depth < DEEPEST {
            has_resized |= self.follow_children(widget, widgets, around, depth);
        }
        if has_resized {
            self.invalidate();
        }
        self.has_moved |= has_resized;
        has_resized
    }

    fn follow_children(
        &mut self,
        widget: Widget,
        widgets: &Widgets,
        around: &UiSurroundings,
        depth: usize,
    ) -> bool {
        let (mut flowing, mut docked) = (
            Siblings::new(&mut self.flowing),
            Siblings::new(&mut self.docked),
        );
        let mut has_resized = false;
        for (index, child) in widgets.tree.children(self.entity).enumerate() {
            if widgets.shown(child).is_none()
                || matches!(widget, Widget::Tabs(tabs) if tabs.selected != index)
            {
                continue;
            }
            let own = widgets.get(child);
            let slot = match self.size_spec.kind {
                WidgetKind::List if widgets.extras(child).list_row.is_some() => PlacedBy::Cell,
                _ => self
                    .size_spec
                    .slot_of_child(own.kind(), widgets.layout(child)),
            };
            let is_in_flow = matches!(slot, PlacedBy::MenuRow | PlacedBy::InFlow { .. });
            let node = if is_in_flow {
                &mut flowing
            } else {
                &mut docked
            }
            .next(child);
            has_resized |= node.follow((own, slot, None), widgets, around, depth + 1) && is_in_flow;
            self.has_moved |= node.has_moved;
            self.has_scroller |= node.has_scroller && is_in_flow;
        }
        self.has_moved |= docked.finish();
        flowing.finish() || has_resized
    }

    fn says(&self, saying: Saying) -> bool {
        let Text {
            string,
            key,
            args,
            rich,
            ..
        } = &self.text;
        string == saying.text && key == saying.key && args == saying.args && *rich == saying.rich
    }
}

/// A widget's words as a `Text` that breaks no line.
pub fn text_of(saying: Saying, size: f32, font: AssetPath) -> Text {
    let mut text = Text::new(saying.text).with_size(size).with_font(font);
    (text.key, text.args, text.rich) = (saying.key.to_owned(), saying.args.clone(), saying.rich);
    (text.line_height, text.wrap) = (LINE_HEIGHT, false);
    text
}

/// Makes a list of nodes match a sequence of entities, keeping the node of each that it had.
pub(super) struct Siblings<'a> {
    nodes: &'a mut Vec<LayoutNode>,
    count: usize,
    /// From the first difference on, the old nodes that have not been asked for.
    spare: Option<FxHashMap<Entity, LayoutNode>>,
}

impl<'a> Siblings<'a> {
    pub fn new(nodes: &'a mut Vec<LayoutNode>) -> Self {
        Self {
            nodes,
            count: 0,
            spare: None,
        }
    }

    pub fn next(&mut self, entity: Entity) -> &mut LayoutNode {
        if self
            .nodes
            .get(self.count)
            .is_none_or(|node| node.entity != entity)
        {
            let rest = || {
                self.nodes
                    .drain(self.count..)
                    .map(|node| (node.entity, node))
                    .collect()
            };
            let old = self.spare.get_or_insert_with(rest).remove(&entity);
            self.nodes
                .push(old.unwrap_or_else(|| LayoutNode::new(entity)));
        }
        self.count += 1;
        &mut self.nodes[self.count - 1]
    }

    /// Returns whether the list differs from what it was.
    pub fn finish(self) -> bool {
        let has_changed = self.spare.is_some() || self.nodes.len() != self.count;
        self.nodes.truncate(self.count);
        has_changed
    }
}
