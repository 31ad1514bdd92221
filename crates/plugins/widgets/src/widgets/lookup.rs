//! Finds out which widget an entity is.

use quadrille_draw::{Hidden, Layer, Tracks};
use quadrille_ecs::prelude::*;

use super::*;

/// Which widget an entity is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named for its component")]
pub enum WidgetKind {
    /// It has only a `Dock`.
    #[default]
    Box,
    Panel,
    Label,
    Button,
    Bar,
    Slider,
    Rebind,
    Menu,
    Image,
    Dialog,
    Toggle,
    Radio,
    DropDown,
    Tabs,
    List,
    TextField,
}

impl WidgetKind {
    pub(crate) const STYLE_NAMES: [&str; 16] = [
        "box",
        "panel",
        "label",
        "button",
        "bar",
        "slider",
        "rebind",
        "menu",
        "image",
        "dialog",
        "toggle",
        "radio",
        "drop_down",
        "tabs",
        "list",
        "text_field",
    ];

    /// The name of the style that every widget of this kind has.
    pub fn style_name(self) -> &'static str {
        Self::STYLE_NAMES[self as usize]
    }

    /// Whether it is a menu or a dialog.
    pub fn is_modal(self) -> bool {
        matches!(self, Self::Menu | Self::Dialog)
    }
}

/// An entity's widget.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is named for its component")]
pub enum Widget<'a> {
    Box,
    Panel,
    Label(&'a Label),
    Button(&'a Button),
    Bar(&'a Bar),
    Slider(&'a Slider),
    Rebind(&'a Rebind),
    Menu(&'a Menu),
    Image(&'a UiImage),
    Dialog(&'a Dialog),
    Toggle(&'a Toggle),
    Radio(&'a Radio),
    DropDown(&'a DropDown),
    Tabs(&'a Tabs),
    List(&'a List),
    TextField(&'a TextField),
}

impl<'a> Widget<'a> {
    /// Which it is.
    pub fn kind(self) -> WidgetKind {
        match self {
            Self::Box => WidgetKind::Box,
            Self::Panel => WidgetKind::Panel,
            Self::Label(_) => WidgetKind::Label,
            Self::Button(_) => WidgetKind::Button,
            Self::Bar(_) => WidgetKind::Bar,
            Self::Slider(_) => WidgetKind::Slider,
            Self::Rebind(_) => WidgetKind::Rebind,
            Self::Menu(_) => WidgetKind::Menu,
            Self::Image(_) => WidgetKind::Image,
            Self::Dialog(_) => WidgetKind::Dialog,
            Self::Toggle(_) => WidgetKind::Toggle,
            Self::Radio(_) => WidgetKind::Radio,
            Self::DropDown(_) => WidgetKind::DropDown,
            Self::Tabs(_) => WidgetKind::Tabs,
            Self::List(_) => WidgetKind::List,
            Self::TextField(_) => WidgetKind::TextField,
        }
    }

    /// What it says.
    pub fn saying(self) -> Saying<'a> {
        match self {
            Self::Label(it) => it.saying(),
            Self::Button(it) => it.saying(),
            Self::Slider(it) => it.saying(),
            Self::Rebind(it) => it.saying(),
            Self::Menu(it) => it.saying(),
            Self::Dialog(it) => it.saying(),
            Self::Toggle(it) => it.saying(),
            Self::Radio(it) => it.saying(),
            Self::DropDown(it) => it.saying(),
            Self::TextField(it) => it.saying(),
            _ => Saying::NOTHING,
        }
    }
}

type Maybe<T> = Option<&'static T>;
type Rarer = (
    (
        Maybe<Bar>,
        Maybe<Slider>,
        Maybe<Rebind>,
        Maybe<Menu>,
        Maybe<UiImage>,
        Maybe<UiPanel>,
    ),
    (
        Maybe<Dialog>,
        Maybe<Toggle>,
        Maybe<Radio>,
        Maybe<DropDown>,
        Maybe<Tabs>,
        Maybe<List>,
        Maybe<TextField>,
    ),
);

/// Those of a widget's other components that its place depends on.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is named for its component")]
pub struct WidgetExtras<'a> {
    pub layout: Option<&'a UiLayout>,
    pub style: &'a str,
    pub scroll: Option<Scroll>,
    pub player: Option<usize>,
    pub list_row: Option<usize>,
    pub draggable: Option<&'a str>,
    pub drop_target: Option<&'a str>,
    pub is_disabled: bool,
}

type ExtraParts = (
    Maybe<UiLayout>,
    Maybe<UiStyle>,
    Maybe<Scroll>,
    Maybe<ForPlayer>,
    Maybe<ListRow>,
    Maybe<Draggable>,
    Maybe<DropTarget>,
    Maybe<Disabled>,
);

/// Reads a world's widgets.
#[derive(SystemParam)]
pub struct Widgets<'w> {
    /// Every widget.
    pub docks: Query<'w, (Entity, &'static Dock)>,
    /// The commonest kinds are looked for first.
    common: Query<'w, (Maybe<Label>, Maybe<Button>)>,
    rarer: Query<'w, Rarer>,
    extras: Query<'w, ExtraParts>,
    layouts: Query<'w, &'static UiLayout>,
    /// The entities that are hidden themselves.
    pub hidden: Query<'w, Entity, With<Hidden>>,
    /// Those that follow a simulated one.
    pub tracking: Query<'w, Entity, With<Tracks>>,
    /// The layers of any entities.
    pub layers: Query<'w, &'static Layer>,
    /// Their tooltips.
    pub tooltips: Query<'w, &'static Tooltip>,
    /// The actions that click them.
    pub shortcuts: Query<'w, &'static Shortcut>,
    /// Their parents and children.
    pub tree: Tree<'w>,
}

impl<'w> Widgets<'w> {
    /// Those of a world.
    pub fn of(world: &'w World) -> Self {
        Self {
            docks: world.query_ref(),
            common: world.query_ref(),
            rarer: world.query_ref(),
            extras: world.query_ref(),
            layouts: world.query_ref(),
            hidden: world.query_ref(),
            tracking: world.query_ref(),
            layers: world.query_ref(),
            tooltips: world.query_ref(),
            shortcuts: world.query_ref(),
            tree: world.tree(),
        }
    }

    /// An entity with no widget is a box.
    pub fn get(&self, entity: Entity) -> Widget<'_> {
        match self.common.get(entity) {
            Some((Some(label), _)) => Widget::Label(label),
            Some((_, Some(button))) => Widget::Button(button),
            _ => self.rarer(entity).unwrap_or(Widget::Box),
        }
    }

    fn rarer(&self, entity: Entity) -> Option<Widget<'_>> {
        let (
            (bar, slider, rebind, menu, image, panel),
            (dialog, toggle, radio, drop_down, tabs, list, field),
        ) = self.rarer.get(entity)?;
        (bar.map(Widget::Bar).or(slider.map(Widget::Slider)))
            .or(rebind.map(Widget::Rebind).or(menu.map(Widget::Menu)))
            .or(image.map(Widget::Image).or(panel.map(|_| Widget::Panel)))
            .or(dialog.map(Widget::Dialog).or(toggle.map(Widget::Toggle)))
            .or(radio.map(Widget::Radio).or(drop_down.map(Widget::DropDown)))
            .or(tabs.map(Widget::Tabs).or(list.map(Widget::List)))
            .or(field.map(Widget::TextField))
    }

    /// What it has beside its widget.
    pub fn extras(&self, entity: Entity) -> WidgetExtras<'_> {
        let (layout, style, scroll, player, row, draggable, target, disabled) =
            self.extras.get(entity).unwrap_or_default();
        WidgetExtras {
            layout,
            style: style.map_or("", |it| &it.0),
            scroll: scroll.copied(),
            player: player.map(|it| it.0),
            list_row: row.map(|it| it.0),
            draggable: draggable.map(|it| &*it.0),
            drop_target: target.map(|it| &*it.0),
            is_disabled: disabled.is_some(),
        }
    }

    /// Its own layout, if it has one.
    pub fn layout(&self, entity: Entity) -> Option<&UiLayout> {
        self.layouts.get(entity)
    }

    /// Its dock, if it is a widget and is not hidden itself.
    pub fn shown(&self, entity: Entity) -> Option<&Dock> {
        self.docks
            .get(entity)
            .filter(|_| !self.hidden.contains(entity))
            .map(|it| it.1)
    }

    /// The entity and its ancestors.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> + use<'w> {
        [entity].into_iter().chain(self.tree.ancestors(entity))
    }
}

/// Menus and dialogs.
pub type Modal = Or<(With<Menu>, With<Dialog>)>;

/// Whether any of these menus and dialogs is shown.
pub fn is_any_shown(
    mut modals: impl Iterator<Item = Entity>,
    tree: &Tree,
    is_hidden: impl Fn(Entity) -> bool,
) -> bool {
    modals.any(|modal| !is_hidden(modal) && !tree.ancestors(modal).any(&is_hidden))
}

/// Whether a world shows a menu or a dialog.
pub fn has_modal(world: &World) -> bool {
    is_any_shown(
        world.query_ref::<Entity, Modal>().iter(),
        &world.tree(),
        |it| world.has::<Hidden>(it),
    )
}
