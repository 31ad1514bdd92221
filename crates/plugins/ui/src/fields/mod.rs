//! Paths to the fields of components and resources, such as `/hero health.current`, and reading by them.

mod seeking;

use std::ops::Range;

use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::{ComponentType, ResourceType};
use quadrille_ecs::schema::{Form, Schema};
use quadrille_ecs::value::Value;
use quadrille_formats::spelling::{hint, quoted};
use quadrille_level::StoredType;
use quadrille_local::{Owner, Simulation};

use self::seeking::seek;
use quadrille_widgets::widgets::ListRow;

/// On a list's row: the item that it shows.
#[component(name = "quadrille:row_item", transient)]
pub(crate) struct RowItem(pub Value);

/// The row of a list that a widget is, or is in.
pub(crate) fn row_of(world: &World, widget: Entity) -> Option<Entity> {
    [widget]
        .into_iter()
        .chain(world.tree().ancestors(widget))
        .find(|&it| world.has::<ListRow>(it))
}

#[derive(Clone)]
enum FieldSource {
    Resource(ResourceType),
    /// With the path of its entity.
    Component(String, ComponentType),
    /// The item of the list's row that the widget is in.
    Row,
}

#[derive(Clone)]
pub(crate) struct BoundPath {
    source: FieldSource,
    steps: Vec<String>,
    /// Whether it is in the widget's own world, and not in the simulation.
    is_local: bool,
}

impl BoundPath {
    /// The world gives only its types.
    pub fn parse(path: &str, world: &World) -> Result<Self> {
        let (is_local, path) = path
            .strip_prefix("local:")
            .map_or((false, path), |rest| (true, rest));
        let (entity, field) = path
            .trim()
            .rsplit_once(' ')
            .map_or((None, path.trim()), |it| (Some(it.0.trim()), it.1));
        let mut steps = field
            .split(['.', '[', ']'])
            .filter(|it| !it.is_empty())
            .map(str::to_owned);
        let (name, steps) = (steps.next().unwrap_or_default(), Vec::from_iter(steps));
        let (source, schema) = match entity {
            None if name == "row" => {
                return Ok(Self {
                    source: FieldSource::Row,
                    steps,
                    is_local,
                });
            }
            None => StoredType::resource_named(world, &name)
                .map(|ty| (FieldSource::Resource(ty), ty.schema()))?,
            Some(entity) => StoredType::component_named(world, &name)
                .map(|ty| (FieldSource::Component(entity.into(), ty), ty.schema()))?,
        };
        steps
            .iter()
            .try_fold(Some(schema), |schema, step| match schema {
                Some(
                    schema @ Schema {
                        form: Form::Struct { .. },
                        ..
                    },
                ) if schema.has_only_fields() => {
                    let names = schema.fields().into_iter().map(|it| it.name);
                    let unknown = || {
                        format!(
                            "unknown field {} in `{name}`{}",
                            quoted(step),
                            hint(step, names)
                        )
                    };
                    schema
                        .field(step)
                        .map(|it| Some(it.schema()))
                        .ok_or_else(unknown)
                }
                _ => Ok(None),
            })?;
        Ok(Self {
            source,
            steps,
            is_local,
        })
    }

    /// The value for a widget, or `None` while there is none.
    pub fn read(&self, world: &World, widget: Entity) -> Option<Value> {
        match self.steps.split_last() {
            Some((last, steps)) if last == "length" => {
                (self.find(world, widget, &self.steps, None).map(|it| it.0)).or_else(|| {
                    Some(Value::Unsigned(
                        self.find(world, widget, steps, Some(0..0))?.1 as u128,
                    ))
                })
            }
            _ => self.find(world, widget, &self.steps, None).map(|it| it.0),
        }
    }

    /// Some items of a list or a map, and how many it has. A map's have a `key` and a `value`.
    pub fn read_items(
        &self,
        world: &World,
        widget: Entity,
        wanted: Range<usize>,
    ) -> (Vec<Value>, usize) {
        match self.find(world, widget, &self.steps, Some(wanted)) {
            Some((Value::Seq(items), count)) => (items, count),
            _ => (Vec::new(), 0),
        }
    }

    fn find(
        &self,
        own: &World,
        widget: Entity,
        steps: &[String],
        window: Option<Range<usize>>,
    ) -> Option<(Value, usize)> {
        let simulation = own.find_resource::<Simulation>().filter(|_| !self.is_local);
        let world = simulation.map_or(own, |it| it);
        match &self.source {
            FieldSource::Row => seek(&own.get::<RowItem>(row_of(own, widget)?)?.0, steps, window),
            FieldSource::Resource(ty) => seek(&world.resource_value(*ty)?, steps, window),
            FieldSource::Component(path, ty) => {
                let mut lineage = [widget].into_iter().chain(own.tree().ancestors(widget));
                let start = match simulation {
                    Some(_) => lineage.find_map(|it| own.get::<Owner>(it)).map(|it| it.0),
                    None => Some(widget),
                };
                let entity = match start {
                    Some(start) => world.tree().lookup_from(start, path),
                    None => world.tree().lookup(path),
                };
                let value = world.value_of(entity?, *ty)?;
                if ty.is_tag() {
                    Some((Value::Bool(true), 0))
                } else {
                    seek(&value, steps, window)
                }
            }
        }
    }
}
