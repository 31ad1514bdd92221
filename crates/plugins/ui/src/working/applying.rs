//! Carries out a player's changes, sends their events, and does what the level says that a click does.

use quadrille_draw::{Hidden, Layer};
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::Value;
use quadrille_input::Bindings;
use quadrille_level::{Prefabs, SpawnPrefab, spawn_copy};
use quadrille_local::{Owner, Simulation};
use quadrille_runtime::Time;

use super::hand::UiChange;
use super::sending::{Deed, send};
use crate::events::{Adjusted, Chosen, Clicked, DroppedOn, Toggled};
use crate::fields::row_of;
use crate::shared::{Cue, UiShared, report_widget_problem};
use quadrille_widgets::widgets::*;

/// Marks a menu that has been closed. It lasts until the game's systems have heard of the click, and can look at the button.
#[component(name = "quadrille:closed", transient)]
pub(crate) struct Closed;

/// On what a local widget has opened: its prefab's name, and the prefabs as they were.
#[component(name = "quadrille:opened", transient)]
struct Opened(String, Prefabs);

/// Makes such menus again after a prefab has been edited.
pub(crate) fn reopen_edited(world: &mut World) {
    let now = Prefabs::of(world);
    let is_edited =
        |old: &Prefabs| *old != now && old.names().any(|name| old.text(name) != now.text(name));
    let opened = world.query_ref::<(Entity, &Opened), ()>();
    let mut stale = Vec::from_iter(
        opened
            .iter()
            .filter(|it| is_edited(&it.1.1))
            .map(|it| (it.0, it.1.0.clone())),
    );
    stale.sort_by_key(|it| world.spawn_number(it.0));
    for (old, prefab) in stale {
        open(world, &prefab, old)
            .unwrap_or_else(|error| report_widget_problem(world, old, "opens", error));
        // It may have gone already, along with another.
        _ = world.despawn(old);
    }
}

fn edit<T: Component>(world: &mut World, entity: Entity, change: impl FnOnce(&mut T)) {
    if let Some(component) = world.get_mut(entity) {
        change(component);
    }
}

pub(super) fn apply(world: &mut World, player: usize, change: UiChange) {
    let deed = |widget, value| Deed {
        widget,
        player,
        value,
        dragged: None,
    };
    match change {
        UiChange::Select { menu, row } => edit(world, menu, |it: &mut Menu| it.selected = row),
        UiChange::ScrollTo(scroller, offset) => {
            edit(world, scroller, |it: &mut Scroll| it.offset = offset)
        }
        UiChange::Focused(widget) => cue(world, widget, true),
        UiChange::Activate(widget) => activate(world, widget, player),
        UiChange::Adjust(slider, value) => {
            edit(world, slider, |it: &mut Slider| it.value = value);
            world.send(Adjusted {
                slider,
                value,
                player,
            });
            follow_up(world, deed(slider, Value::Float(value.into())));
        }
        UiChange::Choose(widget, index) => {
            edit(world, widget, |it: &mut DropDown| it.selected = index);
            edit(world, widget, |it: &mut Tabs| it.selected = index);
            edit(world, widget, |it: &mut List| it.selected = Some(index));
            world.send(Chosen {
                widget,
                index,
                player,
            });
            follow_up(world, deed(widget, Value::Unsigned(index as u128)));
        }
        UiChange::Drop { dragged, target } => {
            world.send(DroppedOn {
                dragged,
                target,
                player,
            });
            follow_up(
                world,
                Deed {
                    dragged: Some(dragged),
                    ..deed(target, Value::Null)
                },
            );
        }
        // Typing is the local world's own business.
        UiChange::Point(..) | UiChange::Keyboard(_) => {}
    }
}

fn activate(world: &mut World, widget: Entity, player: usize) {
    let deed = |value| Deed {
        widget,
        player,
        value,
        dragged: None,
    };
    if world.has::<Button>(widget) {
        world.send(Clicked {
            button: widget,
            player,
        });
        // What a drop target sends is for a drop.
        if !world.has::<DropTarget>(widget) {
            follow_up(world, deed(Value::Null));
        }
    } else if let Some(toggle) = world.get_mut::<Toggle>(widget) {
        toggle.on ^= true;
        let on = toggle.on;
        world.send(Toggled {
            toggle: widget,
            on,
            player,
        });
        follow_up(world, deed(Value::Bool(on)));
    } else if world.get::<Radio>(widget).is_some_and(|it| !it.on) {
        let (tree, radios) = (world.tree(), world.query_ref::<Entity, With<Radio>>());
        let group = match tree.parent(widget) {
            Some(parent) => Vec::from_iter(tree.children(parent).filter(|&it| radios.contains(it))),
            None => Vec::from_iter(radios.iter().filter(|&it| tree.parent(it).is_none())),
        };
        group
            .iter()
            .for_each(|&radio| edit(world, radio, |it: &mut Radio| it.on = radio == widget));
        apply(
            world,
            player,
            UiChange::Choose(
                widget,
                group.iter().position(|&it| it == widget).unwrap_or(0),
            ),
        );
    } else if let Some(Rebind {
        action,
        player: whose,
        ..
    }) = world.get(widget).cloned()
    {
        let is_local = world.has_resource::<Simulation>();
        let bindings = world.resource_or_default::<Bindings>();
        if let Some(Err(error)) =
            (is_local || bindings.is_local(player)).then(|| bindings.listen(whose, action))
        {
            tracing::warn!("a `rebind` row cannot work: {error}");
        }
    }
    let row = row_of(world, widget)
        .and_then(|row| Some((world.tree().parent(row)?, world.get::<ListRow>(row)?.0)));
    if let Some((list, index)) = row {
        apply(world, player, UiChange::Choose(list, index));
    }
}

fn cue(world: &mut World, widget: Entity, is_focus: bool) {
    let widgets = Widgets::of(world);
    let styles = [
        widgets.get(widget).kind().style_name(),
        widgets.extras(widget).style,
    ]
    .map(str::to_owned);
    let tick = world
        .find_resource()
        .filter(|_| !world.has_resource::<Simulation>())
        .map(Time::tick);
    world.resource_or_default::<UiShared>().cue(Cue {
        styles,
        is_focus,
        tick,
    });
}

/// Plays a widget's sound, and does what its `Sends`, `Opens` and `Closes` say.
pub(super) fn follow_up(world: &mut World, deed: Deed) {
    let widget = deed.widget;
    cue(world, widget, false);
    if let Err(error) = send(world, &deed) {
        report_widget_problem(world, widget, "sends", error);
    }
    if let Some(Opens(prefab)) = world.get(widget).cloned()
        && let Err(error) = open(world, &prefab, widget)
    {
        report_widget_problem(world, widget, "opens", error);
    }
    if world.has::<Closes>(widget) {
        close(world, widget);
    }
}

fn open(world: &mut World, prefab: &str, opener: Entity) -> Result {
    let opened = match world.has_resource::<Simulation>() {
        true => {
            let opened = spawn_copy(world, prefab, false)?.0;
            world.insert(opened, Opened(prefab.to_owned(), Prefabs::of(world)))?;
            opened
        }
        false => world.spawn_prefab(prefab, ())?,
    };
    put_over(world, opened, opener)
}

/// Gives a new top widget the owner, the player and the layer of the widget that it comes from, unless it has its own.
pub(super) fn put_over(world: &mut World, new: Entity, from: Entity) -> Result {
    fn inherit<T: Component + Copy>(world: &mut World, new: Entity, from: Entity) -> Result {
        let found = Widgets::of(world)
            .lineage(from)
            .find_map(|it| world.get::<T>(it))
            .copied();
        found
            .filter(|_| !world.has::<T>(new))
            .map_or(Ok(()), |it| world.insert(new, it))
    }
    inherit::<Owner>(world, new, from)?;
    inherit::<ForPlayer>(world, new, from)?;
    inherit::<Layer>(world, new, from)
}

pub(super) fn close(world: &mut World, from: Entity) {
    let widgets = Widgets::of(world);
    let lineage = || {
        widgets
            .lineage(from)
            .take_while(|&it| widgets.docks.contains(it))
    };
    let top = lineage()
        .find(|&it| widgets.get(it).kind().is_modal())
        .or(lineage().last());
    if let Some(top) = top {
        // It is alive, having just been found.
        _ = world.insert(top, (Hidden, Closed));
    }
}
