//! Copies the fields that a `Bind` names into its widget.

use std::sync::Arc;

use quadrille_draw::{Hidden, Region, Text};
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::{Value, from_value};
use quadrille_level::value_text;
use quadrille_local::Simulation;
use quadrille_markup::{Arg, Args, Words};

use crate::fields::BoundPath;
use crate::shared::report_widget_problem;
use crate::working::LocalUi;
use quadrille_widgets::widgets::*;

/// Past this many different paths, those that have been read are forgotten.
const MOST_PATHS: usize = 4096;

/// Each path that has been read, since finding a type by its name is slow.
#[resource(name = "quadrille:bound_paths", transient)]
#[derive(Default)]
struct BoundPaths(Map<String, Result<Arc<BoundPath>, String>>);

pub(super) fn parsed(world: &mut World, widget: Entity, path: &str) -> Option<Arc<BoundPath>> {
    let known = world
        .resource_or_default::<BoundPaths>()
        .0
        .get(path)
        .cloned();
    let parsed = known.unwrap_or_else(|| {
        let types = world.find_resource::<Simulation>().map_or(&*world, |it| it);
        let parsed = BoundPath::parse(path, types)
            .map(Arc::new)
            .map_err(|it| it.to_string());
        let paths = &mut world.resource_or_default::<BoundPaths>().0;
        if paths.len() >= MOST_PATHS {
            paths.clear();
        }
        paths.entry(path.to_owned()).or_insert(parsed).clone()
    });
    parsed
        .map_err(|cause| report_widget_problem(world, widget, "bind", cause))
        .ok()
}

pub(super) fn show_fields(world: &mut World) {
    let binds = Vec::from_iter(
        world
            .query_ref::<(Entity, &Bind), ()>()
            .iter()
            .map(|it| (it.0, it.1.clone())),
    );
    for (widget, Bind(paths)) in binds {
        // What a player has just set stays until their order has had time to take effect.
        let is_busy = (world.find_resource::<LocalUi>()).is_some_and(|ui| {
            ui.touched.contains_key(&widget)
                || ui.editing.as_ref().is_some_and(|it| it.field == widget)
        });
        let is_skipped = is_busy || world.has::<List>(widget);
        for (name, path) in paths.iter().filter(|it| it.0 != "value" || !is_skipped) {
            if let Some(path) = parsed(world, widget, path) {
                let value = path.read(world, widget);
                show(world, widget, name, value.as_ref());
            }
        }
    }
}

fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Unsigned(number) => Some(number as f64),
        Value::Negative(number) => Some(number as f64),
        Value::Float(number) => Some(number).filter(|it| !it.is_nan()),
        _ => None,
    }
}

/// What is missing, nothing, 0 or empty counts as false.
fn is_true(value: Option<&Value>) -> bool {
    match value {
        None | Some(Value::Null | Value::Bool(false)) => false,
        Some(Value::String(text)) => !text.is_empty(),
        Some(Value::Seq(items)) => !items.is_empty(),
        Some(other) => number(other) != Some(0.0),
    }
}

fn arg_of(world: &World, value: &Value) -> Arg {
    let simulation = world.find_resource::<Simulation>().map_or(world, |it| it);
    match (number(value), value) {
        (Some(number), _) => Arg::Number(number),
        (_, Value::Null) => "".into(),
        (_, Value::String(text)) => (&**text).into(),
        (_, Value::Entity(entity)) => simulation.tree().name(*entity).unwrap_or_default().into(),
        (_, other) => match from_value::<Words>(other) {
            Ok(words) if !words.key.is_empty() => Arg::key(words.key),
            _ => value_text(simulation, other).into(),
        },
    }
}

/// Sets a field, if there is a value for it. Returns whether the entity has the component.
fn set<T: Component, F>(
    world: &mut World,
    entity: Entity,
    field: fn(&mut T) -> &mut F,
    value: Option<F>,
) -> bool {
    let component = world.get_mut::<T>(entity);
    let has_it = component.is_some();
    if let Some((component, value)) = component.zip(value) {
        *field(component) = value;
    }
    has_it
}

fn switch<T: Component + Default>(world: &mut World, entity: Entity, is_wanted: bool) {
    match (is_wanted, world.has::<T>(entity)) {
        (true, false) => _ = world.insert(entity, T::default()),
        (false, true) => _ = world.remove::<T>(entity),
        _ => {}
    }
}

fn show(world: &mut World, widget: Entity, name: &str, value: Option<&Value>) {
    let (amount, is_on) = (value.and_then(number), is_true(value));
    let (float, index) = (amount.map(|it| it as f32), amount.map(|it| it as usize));
    let is_field = match name {
        "shown" | "hidden" => return switch::<Hidden>(world, widget, is_on == (name == "hidden")),
        "enabled" | "disabled" => {
            return switch::<Disabled>(world, widget, is_on == (name == "disabled"));
        }
        "color" => {
            return value
                .and_then(|it| from_value::<Color>(it).ok())
                .into_iter()
                .for_each(|it| _ = world.insert(widget, it));
        }
        "max" => {
            set(world, widget, |it: &mut Bar| &mut it.max, float)
                || set(world, widget, |it: &mut Slider| &mut it.max, float)
        }
        "value" => {
            let text = value.and_then(Value::as_str).map(str::to_owned);
            let region = world
                .has::<UiImage>(widget)
                .then(|| from_value::<Region>(value?).ok())
                .flatten();
            set(
                world,
                widget,
                |it: &mut Bar| &mut it.value,
                float.or(Some(0.0)),
            ) || set(world, widget, |it: &mut Slider| &mut it.value, float)
                || set(world, widget, |it: &mut Toggle| &mut it.on, Some(is_on))
                || set(world, widget, |it: &mut Radio| &mut it.on, Some(is_on))
                || set(world, widget, |it: &mut DropDown| &mut it.selected, index)
                || set(world, widget, |it: &mut Tabs| &mut it.selected, index)
                || set(world, widget, |it: &mut TextField| &mut it.value, text)
                || set(world, widget, |it: &mut UiImage| &mut it.0.region, region)
        }
        _ => false,
    };
    if !is_field {
        let arg = value.map_or(Arg::from(""), |it| arg_of(world, it));
        set_arg(world, widget, name, arg);
    }
}

/// Gives an argument to whatever the entity says. With nothing else to say, it says its `value`.
fn set_arg(world: &mut World, entity: Entity, name: &str, arg: Arg) {
    let give = |text: &mut String, args: &mut Args| {
        if name == "value" && text.is_empty() {
            text.push_str("{value}");
        }
        args.set(name, arg.clone());
    };
    macro_rules! to_each {
        ($($Widget:ty)*) => {$(
            if let Some((text, args)) = world.get_mut::<$Widget>(entity).map(Worded::words_mut) {
                give(text, args);
            }
        )*};
    }
    to_each!(Label Button Slider Rebind Menu Dialog Toggle Radio DropDown TextField Tooltip);
    if let Some(Text { string, args, .. }) = world.get_mut(entity) {
        give(string, args);
    }
}
