//! Lays the widgets out on the screen. A tree of nodes mirrors them, and each call compares it with the world, so that
//! taffy runs only where something has changed.
//!
//! In the simulation no measure comes from a font, a language or a file, so it is the same on every machine.

mod flex;
mod measure;
mod node;
mod placed;
mod placing;
mod spec;

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_draw::TextMeasure;
use quadrille_ecs::{Entity, Map};

pub use self::node::text_of;
use self::node::{LayoutNode, Siblings};
pub use self::placed::{PlacedWidget, Popup, UiRect};
use crate::style::{StyleBook, Theme};
use crate::widgets::Widgets;

/// What a layout depends on, beside the widgets.
#[derive(Clone, Copy)]
pub struct UiSurroundings<'a> {
    /// The size of screen space.
    pub view: Vec2,
    /// The game's.
    pub theme: Theme,
    /// `None` in the simulation.
    pub machine: Option<UiMachine<'a>>,
}

/// What only a local layout depends on.
#[derive(Clone, Copy)]
pub struct UiMachine<'a> {
    /// The fonts and the language.
    pub measure: &'a TextMeasure,
    /// The theme's named styles.
    pub styles: &'a StyleBook,
    /// For the sizes of images.
    pub assets: &'a Assets,
    /// The player's `UiScale`.
    pub scale: f32,
    /// What a notch or a rounded corner covers: at the bottom left, and at the top right.
    pub insets: [Vec2; 2],
    /// Where on the screen each widget that tracks an entity is docked.
    pub anchors: &'a Map<Entity, Vec2>,
}

/// A world's widgets, laid out.
#[derive(Default)]
pub struct UiArrangement {
    roots: Vec<LayoutNode>,
    /// Those that are shown, from back to front.
    pub placed: Vec<PlacedWidget>,
    /// The size of screen space.
    pub view: Vec2,
    /// The margin, the scale, the insets and the direction, as last used.
    frame: (f32, f32, [Vec2; 2], bool),
    /// Of the fonts and the language.
    revision: u64,
    /// How many times taffy has worked on a widget.
    pub layouts: u64,
}

impl UiArrangement {
    /// Takes in whatever has changed.
    pub fn update(&mut self, widgets: &Widgets, around: &UiSurroundings) {
        let mut siblings = Siblings::new(&mut self.roots);
        for (root, layer) in roots(widgets) {
            siblings.next(root).follow_root(layer, widgets, around);
        }
        let mut has_changed = siblings.finish() | self.roots.iter().any(|root| root.has_moved);
        let machine = around.machine.map_or((1.0, [Vec2::ZERO; 2], false), |it| {
            (it.scale, it.insets, it.measure.is_right_to_left())
        });
        let frame = (around.theme.margin, machine.0, machine.1, machine.2);
        has_changed |= (
            std::mem::replace(&mut self.view, around.view),
            std::mem::replace(&mut self.frame, frame),
        ) != (around.view, frame);
        let revision = around.machine.map_or(0, |it| it.measure.revision());
        let has_new_words = std::mem::replace(&mut self.revision, revision) != revision;
        // What taffy has kept can change the last bits of a result, and a tick's must not depend on earlier ones.
        if has_new_words || has_changed && around.machine.is_none() {
            self.roots.iter_mut().for_each(LayoutNode::forget);
        }
        if has_changed || has_new_words {
            self.placed.clear();
            self.layouts += placing::place_roots(&mut self.roots, around, &mut self.placed);
        }
    }

    /// Where a widget is, if it is shown.
    pub fn find(&self, entity: Entity) -> Option<&PlacedWidget> {
        self.placed.iter().find(|it| it.entity == entity)
    }
}

/// The top widgets with their layers, from back to front: by layer, then with those that track an entity first and menus
/// last, and then in the order spawned.
fn roots(widgets: &Widgets) -> Vec<(Entity, i32)> {
    let is_root = |&entity: &Entity| {
        !(widgets.tree.parent(entity)).is_some_and(|parent| widgets.docks.contains(parent))
            && !widgets
                .lineage(entity)
                .any(|above| widgets.hidden.contains(above))
    };
    let layer = |root| {
        widgets
            .lineage(root)
            .find_map(|above| widgets.layers.get(above))
            .map_or(0, |it| it.0)
    };
    let mut roots = Vec::from_iter(
        widgets
            .docks
            .iter()
            .map(|it| it.0)
            .filter(is_root)
            .map(|it| (it, layer(it))),
    );
    roots.sort_by_cached_key(|&(root, layer)| {
        let rank = (
            widgets.get(root).kind().is_modal(),
            !widgets.tracking.contains(root),
        );
        (layer, rank, widgets.tree.spawn_number(root))
    });
    roots
}
