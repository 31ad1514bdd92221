//! Lays the widgets out on the screen. The layout is computed on demand from the view's size, and
//! never stored. No measure comes from a font, so it is the same on every machine.

use glam::{Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_runtime::{Hidden, Layer, PlayerInput};

use crate::{Bar, Button, Dock, Label, Menu, Rebind, Slider, Theme};

pub(crate) const LINE_HEIGHT: f32 = 1.3;

#[derive(Clone, Copy)]
pub(crate) enum Widget<'a> {
    Box,
    Label(&'a Label),
    Bar(&'a Bar),
    Button(&'a Button),
    Slider(&'a Slider),
    Rebind(&'a Rebind),
    Menu(&'a Menu),
}

impl Widget<'_> {
    pub fn is_interactive(self) -> bool {
        match self {
            Widget::Button(button) => !button.disabled,
            Widget::Slider(_) | Widget::Rebind(_) => true,
            _ => false,
        }
    }
}

/// A widget in its place on the screen.
#[derive(Clone, Copy)]
pub(crate) struct PlacedWidget<'a> {
    pub entity: Entity,
    pub widget: Widget<'a>,
    pub corner: Vec2,
    pub size: Vec2,
    /// Below 1 in a menu that has shrunk to fit.
    pub zoom: f32,
    /// From 0 for the left to 1 for the right.
    pub align: f32,
    /// The widget itself if it is a menu, and else the nearest menu above it.
    pub menu: Option<Entity>,
    /// Its number, if it is one of that menu's rows.
    pub row: Option<usize>,
}

impl PlacedWidget<'_> {
    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.corner).all() && point.cmplt(self.corner + self.size).all()
    }

    /// The x of a slider's two ends.
    pub fn track(&self, slider: &Slider) -> (f32, f32) {
        let inset = self.size.y * 0.45;
        let start = if slider.text.is_empty() {
            inset
        } else {
            self.size.x * 0.45
        };
        (self.corner.x + start, self.corner.x + self.size.x - inset)
    }
}

type Parts = (
    &'static Dock,
    Option<&'static Label>,
    Option<&'static Bar>,
    Option<&'static Button>,
    Option<&'static Slider>,
    Option<&'static Rebind>,
    Option<&'static Menu>,
);

/// A system parameter that says where widgets are. It reads all of them.
#[derive(SystemParam)]
pub struct Ui<'w> {
    widgets: Query<'w, (Entity, Parts)>,
    hidden: Query<'w, Entity, With<Hidden>>,
    layers: Query<'w, &'static Layer>,
    tree: Tree<'w>,
    theme: Option<Res<'w, Theme>>,
}

impl Ui<'_> {
    /// The bottom-left corner and the size of a widget that is shown, on a screen of the size `view`.
    pub fn bounds(&self, widget: Entity, view: Vec2) -> Option<(Vec2, Vec2)> {
        let placed = self
            .arrange(view)
            .into_iter()
            .find(|it| it.entity == widget);
        placed.map(|placed| (placed.corner, placed.size))
    }

    /// Whether a click by this player is the UI's, and so is not meant for the game's world: a menu
    /// is open, or the pointer is on a button or a slider.
    pub fn takes_clicks(&self, player: &PlayerInput) -> bool {
        let pointer = player.screen_pointer();
        let mut all = self.arrange(player.view().unwrap_or(Vec2::ONE)).into_iter();
        all.any(|it| match it.widget {
            Widget::Menu(_) => true,
            Widget::Box | Widget::Label(_) | Widget::Bar(_) => false,
            _ => pointer.is_some_and(|pointer| it.contains(pointer)),
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.widgets.is_empty()
    }

    pub(crate) fn theme(&self) -> Theme {
        self.theme.as_deref().copied().unwrap_or_default()
    }

    /// The widgets that are shown, from back to front.
    pub(crate) fn arrange(&self, view: Vec2) -> Vec<PlacedWidget<'_>> {
        let theme = self.theme();
        let margin = Vec2::splat(theme.margin).min(view / 8.0);
        let (mut placed, mut waiting) = (Vec::new(), Vec::new());
        for root in self.roots() {
            waiting.extend(self.docked(root, margin, view - 2.0 * margin, 1.0, None));
            while let Some(parent) = waiting.pop() {
                placed.push(parent);
                let first = waiting.len();
                self.place_children(&parent, &theme, &mut waiting);
                waiting[first..].reverse();
            }
        }
        placed
    }

    /// The top-level widgets, from back to front: by layer, then with menus last, then in the order
    /// spawned.
    fn roots(&self) -> Vec<Entity> {
        let lineage = |entity| [entity].into_iter().chain(self.tree.ancestors(entity));
        let is_root = |&entity: &Entity| {
            !(self.tree.parent(entity)).is_some_and(|parent| self.widgets.contains(parent))
                && !lineage(entity).any(|above| self.hidden.contains(above))
        };
        let mut roots = Vec::from_iter(self.widgets.iter().map(|it| it.0).filter(is_root));
        roots.sort_by_cached_key(|&root| {
            let layer = lineage(root).find_map(|above| self.layers.get(above));
            let is_menu = matches!(self.shown(root), Some((_, Widget::Menu(_))));
            let spawned = self.tree.spawn_number(root);
            (layer.map_or(0, |layer| layer.0), is_menu, spawned)
        });
        roots
    }

    fn shown(&self, entity: Entity) -> Option<(&Dock, Widget<'_>)> {
        let (_, (dock, label, bar, button, slider, rebind, menu)) = self.widgets.get(entity)?;
        let widget = (label.map(Widget::Label).or(bar.map(Widget::Bar)))
            .or(button.map(Widget::Button).or(slider.map(Widget::Slider)))
            .or(rebind.map(Widget::Rebind).or(menu.map(Widget::Menu)));
        (!self.hidden.contains(entity)).then_some((dock, widget.unwrap_or(Widget::Box)))
    }

    /// A menu's rows, each with its height. A menu inside a menu is no row, and opens over it.
    fn rows(&self, menu: Entity) -> impl Iterator<Item = (Entity, &Dock, Widget<'_>, f32)> {
        self.tree.children(menu).filter_map(|row| {
            let (dock, widget) = (self.shown(row)).filter(|it| !matches!(it.1, Widget::Menu(_)))?;
            Some((
                row,
                dock,
                widget,
                self.size(row, dock, widget, Vec2::ZERO).y,
            ))
        })
    }

    fn size(&self, entity: Entity, dock: &Dock, widget: Widget, available: Vec2) -> Vec2 {
        let theme = self.theme();
        let (unit, row) = (theme.text_size, theme.row_height());
        let natural = match widget {
            Widget::Box => available,
            Widget::Label(label) => {
                let lines = label.text.lines().count().max(1) as f32;
                vec2(
                    available.x,
                    lines * LINE_HEIGHT * label.size.unwrap_or(unit),
                )
            }
            Widget::Bar(_) => vec2(10.0, 0.7) * unit,
            Widget::Button(_) => vec2(10.0 * unit, row),
            Widget::Slider(_) | Widget::Rebind(_) => vec2(16.0 * unit, row),
            Widget::Menu(menu) => {
                let rows: f32 = self.rows(entity).map(|row| row.3 + theme.gap).sum();
                let frame = 2.0 * theme.margin + title_height(menu, &theme) - theme.gap;
                vec2(18.0 * unit, rows + frame)
            }
        };
        Vec2::select(dock.size.cmpgt(Vec2::ZERO), dock.size, natural)
    }

    /// Places a widget by its `Dock`, in the rectangle of size `available` at `corner`.
    fn docked(
        &self,
        entity: Entity,
        corner: Vec2,
        available: Vec2,
        mut zoom: f32,
        mut menu: Option<Entity>,
    ) -> Option<PlacedWidget<'_>> {
        let (dock, widget) = self.shown(entity)?;
        let (side, size) = (
            dock.to.fractions(),
            self.size(entity, dock, widget, available / zoom),
        );
        let mut offset = dock.offset * zoom;
        if let Widget::Menu(_) = widget {
            // Every row must stay in reach, however small the window.
            (zoom, menu) = (zoom.min((available / size).min_element()), Some(entity));
            let spare = (available - size * zoom).max(Vec2::ZERO);
            offset = offset.max(-spare * side).min(spare * (1.0 - side));
        }
        Some(PlacedWidget {
            entity,
            widget,
            corner: corner + (available - size * zoom) * side + offset,
            size: size * zoom,
            zoom,
            align: side.x,
            menu,
            row: None,
        })
    }

    fn place_children<'a>(
        &'a self,
        parent: &PlacedWidget,
        theme: &Theme,
        out: &mut Vec<PlacedWidget<'a>>,
    ) {
        let PlacedWidget {
            corner,
            size,
            zoom,
            menu,
            ..
        } = *parent;
        let children = self.tree.children(parent.entity);
        let docked = children.filter_map(|child| self.docked(child, corner, size, zoom, menu));
        let Widget::Menu(own) = parent.widget else {
            return out.extend(docked);
        };
        let mut top = size.y / zoom - theme.margin - title_height(own, theme);
        for (row, (entity, dock, widget, height)) in self.rows(parent.entity).enumerate() {
            out.push(PlacedWidget {
                entity,
                widget,
                corner: corner + (vec2(theme.margin, top - height) + dock.offset) * zoom,
                size: vec2(size.x - 2.0 * theme.margin * zoom, height * zoom),
                zoom,
                align: 0.5,
                menu,
                row: Some(row),
            });
            top -= height + theme.gap;
        }
        out.extend(docked.filter(|child| matches!(child.widget, Widget::Menu(_))));
    }
}

/// The height that a menu's title takes.
pub(crate) fn title_height(menu: &Menu, theme: &Theme) -> f32 {
    match menu.title.is_empty() {
        true => 0.0,
        false => theme.title_size() * LINE_HEIGHT + 1.5 * theme.gap,
    }
}
