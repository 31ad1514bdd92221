//! What `--check` finds in widgets: names of things that are not there, and orders that do not fit their types.

use quadrille_draw::{GameDrawing, Text};
use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::{hint, quoted};
use quadrille_input::{Bindings, checked_event};
use quadrille_language::{KeyUse, check_keys};
use quadrille_level::{Prefabs, spawn_copy};
use quadrille_local::LocalPrefab;
use quadrille_runtime::Game;

use crate::fields::BoundPath;
use crate::shared::UiShared;
use crate::working::check_placeholders;
use quadrille_widgets::style::{Look, StyleBook, Theme};
use quadrille_widgets::widgets::*;

/// The styles that the engine's own widgets name, and which a theme need not have.
const OPTIONAL_STYLES: [&str; 5] = ["keyboard", "dialogue", "speaker", "bubble", "slot"];

/// What a `bind` can set, beside the arguments of a text.
const BOUND_FIELDS: [&str; 7] = [
    "value", "max", "color", "shown", "hidden", "enabled", "disabled",
];

/// The prefabs as they were last checked. A check is run for each of them, and must not go through them all each time.
#[resource(name = "quadrille:checked_prefabs", transient)]
#[derive(Default)]
struct CheckedPrefabs(Prefabs);

struct Inspection<'a> {
    prefabs: &'a Prefabs,
    styles: &'a StyleBook,
    actions: Vec<&'static str>,
    theme: Theme,
    problems: Vec<String>,
    keys: Vec<KeyUse>,
}

pub(crate) fn check(game: &mut Game) -> Result {
    UiShared::follow_theme(game.transients_mut())?;
    request_files(game)?;
    let prefabs = game.local_prefabs()?;
    let checked = std::mem::replace(
        &mut game
            .transients_mut()
            .resource_or_default::<CheckedPrefabs>()
            .0,
        prefabs.clone(),
    );
    let (world, mut scratch) = (game.world(), game.world().known_types().new_world()?);
    let mut inspection = Inspection {
        prefabs: &prefabs,
        styles: &world.resource::<UiShared>()?.styles,
        theme: world.find_resource().copied().unwrap_or_default(),
        actions: world
            .resource::<Bindings>()?
            .actions()
            .iter()
            .map(|it| it.name())
            .collect(),
        problems: Vec::new(),
        keys: Vec::new(),
    };
    scratch.insert_resource(prefabs.clone());
    for name in prefabs
        .names()
        .filter(|name| checked.text(name) != prefabs.text(name))
    {
        // One that cannot be spawned alone is a part of others.
        if let Ok((copy, _)) = spawn_copy(&mut scratch, name, false) {
            inspection.visit(&scratch, Some(name));
            scratch.despawn(copy)?;
        }
    }
    inspection.visit(world, None);
    inspection.visit(game.local_world(), None);
    let Inspection { problems, keys, .. } = inspection;
    problems.into_iter().for_each(|it| {
        game.transients_mut()
            .resource_or_default::<UiShared>()
            .report(it)
    });
    check_keys(game, &keys)
}

fn request_files(game: &Game) -> Result {
    let (world, mut sprites) = (game.world(), Vec::new());
    let mut fonts = vec![
        world
            .find_resource::<Theme>()
            .map_or(AssetPath::NONE, |theme| theme.font),
    ];
    for rule in world.resource::<UiShared>()?.styles.rules.values() {
        for rule in [rule]
            .into_iter()
            .chain(rule.states().into_iter().flatten())
        {
            sprites.extend(rule.skin);
            fonts.extend(rule.font);
            rule.sound.inspect(|&sound| game.assets().preload(sound));
        }
    }
    for world in [world, game.local_world()] {
        sprites.extend(world.query_ref::<&UiImage, ()>().iter().map(|it| it.0));
    }
    game.request_drawn_files(&sprites, &fonts);
    Ok(())
}

impl Inspection<'_> {
    fn visit(&mut self, world: &World, prefab: Option<&str>) {
        let place = |component: &str, entity| match prefab {
            Some(prefab) => format!("`{component}` in prefab {}", quoted(prefab)),
            None => format!("`{component}` on `{}`", world.tree().path(entity)),
        };
        let mut faults = Vec::new();
        let known_prefab = |name: &str| match name.is_empty() || self.prefabs.text(name).is_some() {
            true => Ok(()),
            false => Err(Error::new(format!(
                "unknown prefab {}{}",
                quoted(name),
                hint(name, self.prefabs.names())
            ))),
        };
        let known_style = |name: &str| match self.styles.rules.contains_key(name)
            || OPTIONAL_STYLES.contains(&name)
        {
            true => Ok(()),
            false => Err(Error::new(format!(
                "unknown style {}{}",
                quoted(name),
                hint(name, self.styles.rules.keys().map(String::as_str))
            ))),
        };
        gather(
            world,
            "local",
            |it: &LocalPrefab| known_prefab(&it.0),
            &mut faults,
        );
        gather(
            world,
            "opens",
            |it: &Opens| known_prefab(&it.0),
            &mut faults,
        );
        gather(
            world,
            "list",
            |it: &List| known_prefab(&it.row),
            &mut faults,
        );
        gather(
            world,
            "style",
            |it: &UiStyle| known_style(&it.0),
            &mut faults,
        );
        let known_action = |it: &Shortcut| match self.actions.contains(&&*it.0) {
            true => Ok(()),
            false => Err(Error::new(format!(
                "unknown action {}{}",
                quoted(&it.0),
                hint(&it.0, self.actions.iter().copied())
            ))),
        };
        gather(world, "shortcut", known_action, &mut faults);
        gather(world, "sends", |it| check_order(it, world), &mut faults);
        gather(
            world,
            "bind",
            |it: &Bind| {
                it.0.values()
                    .try_for_each(|path| BoundPath::parse(path, world).map(drop))
            },
            &mut faults,
        );
        self.problems.extend(
            faults
                .into_iter()
                .map(|(name, entity, cause)| format!("{}: {cause}", place(name, entity))),
        );

        let widgets = Widgets::of(world);
        for (entity, bind) in world.query_ref::<(Entity, &Bind), ()>() {
            let says_nothing = widgets.get(entity).saying().is_empty()
                && widgets.tooltips.get(entity).is_none()
                && !world.has::<Text>(entity);
            let is_mute = matches!(
                widgets.get(entity).kind(),
                WidgetKind::Bar
                    | WidgetKind::Image
                    | WidgetKind::Panel
                    | WidgetKind::Box
                    | WidgetKind::List
            );
            for name in bind
                .0
                .keys()
                .filter(|it| is_mute && says_nothing && !BOUND_FIELDS.contains(&it.as_str()))
            {
                self.problems.push(format!(
                    "{}: it has nothing called {}{}",
                    place("bind", entity),
                    quoted(name),
                    hint(name, BOUND_FIELDS)
                ));
            }
        }
        for (entity, _) in &widgets.docks {
            let (widget, tooltip) = (widgets.get(entity), widgets.tooltips.get(entity));
            let (kind, name) = (widget.kind(), widget.kind().style_name());
            let font = Look::of(
                kind,
                &self.theme,
                None,
                self.styles.rules_for(name, widgets.extras(entity).style),
            )
            .font;
            let more = match widget {
                Widget::DropDown(DropDown { options: all, .. })
                | Widget::Tabs(Tabs { titles: all, .. })
                | Widget::List(List { items: all, .. }) => &all[..],
                _ => &[],
            };
            let sayings = [widget.saying()]
                .into_iter()
                .chain(tooltip.map(Worded::saying))
                .chain(more.iter().map(Saying::from));
            // A key that has a text to fall back on need not be translated.
            let keys = sayings
                .filter(|it| !it.key.is_empty() && matches!(it.text, "" | "{value}"))
                .map(|it| it.key);
            self.keys.extend(keys.map(|key| KeyUse {
                key: key.to_owned(),
                font,
                place: place(name, entity),
            }));
        }
        for (entity, text) in world
            .query_ref::<(Entity, &Text), ()>()
            .iter()
            .filter(|it| prefab.is_some() && !it.1.key.is_empty())
        {
            self.keys.push(KeyUse {
                key: text.key.clone(),
                font: text.font,
                place: place("text", entity),
            });
        }
    }
}

fn gather<T: Component>(
    world: &World,
    name: &'static str,
    check: impl Fn(&T) -> Result,
    faults: &mut Vec<(&'static str, Entity, Error)>,
) {
    let holders = world.query_ref::<(Entity, &T), ()>();
    faults.extend(
        holders
            .iter()
            .filter_map(|(entity, value)| Some((name, entity, check(value).err()?))),
    );
}

/// The values that are filled in as it is sent cannot be checked before, but the names of their fields can.
fn check_order(sends: &Sends, world: &World) -> Result {
    let (name, value) = sends.parts()?;
    let has_placeholders = check_placeholders(value, world)?;
    let is_sure = |error: &Error| {
        ["unknown ", "missing field", "there is no "]
            .iter()
            .any(|it| error.to_string().contains(it))
    };
    let fault = checked_event(name, value).err();
    fault
        .filter(|it| !has_placeholders || is_sure(it) && !it.to_string().contains("`$"))
        .map_or(Ok(()), Err)
}
