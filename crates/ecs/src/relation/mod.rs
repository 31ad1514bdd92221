//! Relations: links with data from one entity to another, which never dangle.
#![allow(unsafe_code)]

mod sorted;

use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::query::Query;
use crate::schema::{Field, Form, HasSchema, Schema};
use crate::system::{Binder, Claims, CommandQueue, ParamItem, RawParam, SystemParam};
use crate::value::history::TypeHistory;
use crate::value::{Value, from_value, migration};
use crate::world::declare::{Data, Readable};
use crate::world::reflect::{
    AnyValue, ComponentType, Declaration, Description, Registration, computed_name,
};
use crate::world::snapshot::Snapshot;
use crate::world::{LinkHooks, ReverseColumn, World};
use quadrille_macros::data;
use serde::de::value::UnitDeserializer;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sorted::{Keyed, SortedList};
use std::collections::BTreeMap;
use std::marker::PhantomData;

/// The data on a link from a *source* entity to a *target*. Declare one with
/// [`#[relation]`](macro@crate::relation).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a relation",
    note = "put `#[relation]` on its declaration"
)]
pub trait Relation: Data {
    #[doc(hidden)]
    const DECLARATION: Declaration<Self>;
    #[doc(hidden)]
    const MANY: bool;
    #[doc(hidden)]
    const DESPAWN_WITH_TARGET: bool;
}

fn name<R: Relation>() -> &'static str {
    (R::DECLARATION.0.name)()
}

/// Held by each source of an `R`: its targets, in slot order. Fetch it, or filter on it.
#[data(manual_serde)]
pub struct Targets<R>(SortedList<Link<R>>);

impl<R: Relation> HasSchema for Targets<R> {
    fn schema() -> Schema {
        let link = || {
            let fields = const {
                let mut data = Field::new("data", R::DECLARATION.0.schema);
                data.has_default = size_of::<R>() == 0;
                &[Field::new("to", Entity::schema), data]
            };
            Schema::new(Form::Struct {
                fields,
                main: None,
                has_other_keys: false,
            })
        };
        Schema {
            doc: (R::DECLARATION.0.schema)().doc,
            ..Schema::new(Form::List(link))
        }
    }
}

impl<R: Relation> Serialize for Targets<R> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(output)
    }
}

impl<'de, R: Relation> Deserialize<'de> for Targets<R> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let links = SortedList::<Link<R>>::deserialize(input)?;
        if links.iter().len() > 1 && !R::MANY {
            let mut error = Error::new("several links of a relation that is not `many`");
            if migration::is_loading() {
                error = error.help("keep it `many`, and have a system unlink what should go");
            }
            return Err(de::Error::custom(error));
        }
        if (links.iter().zip(links.iter().skip(1))).any(|(a, b)| a.to == b.to) {
            return Err(de::Error::custom("two links to one target"));
        }
        Ok(Targets(links))
    }
}

#[data]
#[derive(serde::Serialize)]
#[serde(bound = "R: Relation", try_from = "WrittenLink<R>")]
struct Link<R> {
    to: Entity,
    #[serde(skip_serializing_if = "is_nothing")]
    data: R,
}

impl<R> Keyed for Link<R> {
    #[inline]
    fn key(&self) -> Entity {
        self.to
    }
}

#[derive(Deserialize)]
#[serde(bound = "R: Relation")]
struct WrittenLink<R> {
    to: Entity,
    #[serde(default = "absent", deserialize_with = "present")]
    data: Option<R>,
}

fn absent<R>() -> Option<R> {
    None
}

fn present<'de, R: Relation, D: Deserializer<'de>>(input: D) -> Result<Option<R>, D::Error> {
    R::deserialize(input).map(Some)
}

impl<R: Relation> TryFrom<WrittenLink<R>> for Link<R> {
    type Error = String;

    fn try_from(WrittenLink { to, data }: WrittenLink<R>) -> Result<Self, Self::Error> {
        let data = match data {
            Some(data) => data,
            // The relation may have gained its fields since the save.
            None if migration::is_loading() => {
                from_value(&Value::Null).map_err(|error| error.to_string())?
            }
            None => nothing().ok_or("missing field `data`")?,
        };
        Ok(Link { to, data })
    }
}

/// A relation with no fields needs no `data` in a file.
fn is_nothing<R: Relation>(_: &R) -> bool {
    size_of::<R>() == 0 && nothing::<R>().is_some()
}

fn nothing<R: Relation>() -> Option<R> {
    R::deserialize(UnitDeserializer::<serde::de::value::Error>::new()).ok()
}

impl<R> Targets<R> {
    /// Each target, with the link's data.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Entity, &R)> {
        self.0.iter().map(|link| (link.to, &link.data))
    }

    /// The data on the link to `target`.
    #[inline]
    pub fn get(&self, target: Entity) -> Option<&R> {
        Some(&self.0.get(target)?.data)
    }
}

/// Held by each target of an `R`: its sources, in slot order. Fetch it, or filter on it.
#[data]
#[serde(transparent)]
pub struct Sources<R>(SortedList<Entity>, #[serde(skip)] PhantomData<fn() -> R>);

impl<R> Sources<R> {
    /// The sources.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.0.iter().copied()
    }
}

impl<R: Relation> Readable for Targets<R> {
    const DECLARATION: Declaration<Self> = Declaration::saved(name::<R>)
        .with_schema(Self::schema)
        .with_history(TypeHistory {
            migrate: |from, links| {
                links.items_mut().iter_mut().try_for_each(|link| {
                    let mut data = link.remove_field("data").unwrap_or(Value::Null);
                    (R::DECLARATION.0.history.migrate)(from, &mut data)?;
                    link.set_field("data", data);
                    Ok(())
                })
            },
            ..R::DECLARATION.0.history
        });
    const DESCRIPTION: &'static Description<Self> = &Description::with_links(Some(LinkHooks {
        detach: |world, source, _| {
            if let Some(Targets(links)) = world.take_managed::<Self>(source) {
                (links.iter()).for_each(|link| world.forget_source::<R>(source, link.to));
            }
        },
        attach: Some(|world, source, links: AnyValue| {
            let links = links
                .downcast::<Self>()
                .expect("links come with their own type");
            // Each link that can be made is, whatever becomes of the others.
            let made = links
                .0
                .into_items()
                .map(|link| world.link(source, link.data, link.to));
            Vec::from_iter(made).into_iter().collect()
        }),
        reverse: Some(ReverseColumn {
            ty: ComponentType::of::<Sources<R>>,
            rebuild: rebuild::<R>,
            despawns_source: R::DESPAWN_WITH_TARGET,
        }),
        is_derived: false,
    }));
}

/// Rebuilds `Sources<R>` in a loaded snapshot, and tells whether every link had a living target.
/// Other links are dropped: a target can have died while the relation's type was unknown, or have
/// been deleted by hand.
fn rebuild<R: Relation>(snapshot: &mut Snapshot) -> bool {
    let mut targets = Vec::from_iter(
        snapshot
            .holders::<Targets<R>>()
            .map(|(source, links)| (source, links.clone())),
    );
    let (mut sources, mut whole) = (BTreeMap::<Entity, Vec<Entity>>::new(), true);
    for (source, Targets(links)) in &mut targets {
        whole &= links.iter().all(|link| snapshot.contains(link.to));
        let alive = links.iter().filter(|link| snapshot.contains(link.to));
        *links = SortedList::from_sorted(alive.cloned());
        links
            .iter()
            .for_each(|link| sources.entry(link.to).or_default().push(*source));
    }
    snapshot.set_column(
        targets
            .into_iter()
            .filter(|(_, links)| links.0.first().is_some()),
    );
    snapshot.set_column(sources.into_iter().map(|(target, sources)| {
        (
            target,
            Sources::<R>(SortedList::from_sorted(sources), PhantomData),
        )
    }));
    whole
}

impl<R: Relation> Readable for Sources<R> {
    const DECLARATION: Declaration<Self> =
        Declaration::saved(|| computed_name::<Self>(|| format!("{}/sources", name::<R>())));
    const DESCRIPTION: &'static Description<Self> = &Description::with_links(Some(LinkHooks {
        attach: None,
        reverse: None,
        is_derived: true,
        detach: |world, target, to_despawn| {
            let Some(Sources(sources, _)) = world.take_managed::<Self>(target) else {
                return;
            };
            let sources = sources.iter().copied();
            if R::DESPAWN_WITH_TARGET {
                to_despawn.extend(sources);
            } else {
                // Dropped after the loop, so that a panic there leaves no link behind.
                drop(Vec::from_iter(
                    sources.map(|source| world.forget_target::<R>(source, target)),
                ));
            }
        },
    }));
}

/// Reads the links of a relation from either end, in a system or from [`World::relations`]. It
/// conflicts with nothing.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// #[relation]
/// struct Wields { hand: u8 }
///
/// let mut world = World::new();
/// let (orc, axe) = (world.spawn(()), world.spawn(()));
/// world.link(orc, Wields { hand: 1 }, axe)?;
/// assert_eq!(world.relations::<Wields>().target(orc), Some(axe));
/// world.despawn(axe)?;
/// assert_eq!(world.relations::<Wields>().target(orc), None);
/// # Ok::<(), Error>(())
/// ```
pub struct Relations<'w, R: Relation> {
    targets: Query<'w, &'static Targets<R>>,
    sources: Query<'w, &'static Sources<R>>,
}

impl<R: Relation> Relations<'_, R> {
    /// The target of `source`; with `many`, its first.
    #[inline]
    pub fn target(&self, source: Entity) -> Option<Entity> {
        Some(self.targets.get(source)?.0.first()?.to)
    }

    /// The targets of `source`, in slot order, with each link's data.
    #[inline]
    pub fn targets(&self, source: Entity) -> impl Iterator<Item = (Entity, &R)> {
        self.targets.get(source).into_iter().flat_map(Targets::iter)
    }

    /// The entities that link to `target`, in slot order.
    #[inline]
    pub fn sources(&self, target: Entity) -> impl ExactSizeIterator<Item = Entity> {
        let sources = self.sources.get(target).map(|sources| sources.0.iter());
        sources.unwrap_or_default().copied()
    }

    /// The data on the link from `source` to `target`, if there is one.
    #[inline]
    pub fn get(&self, source: Entity, target: Entity) -> Option<&R> {
        self.targets.get(source)?.get(target)
    }
}

impl World {
    /// The links of one relation.
    #[inline]
    pub fn relations<R: Relation>(&self) -> Relations<'_, R> {
        let (targets, sources) = (self.query_ref(), self.query_ref());
        Relations { targets, sources }
    }

    /// Links `source` to `target`, or replaces the data on that link. Unless the relation is
    /// `many`, the source's other link goes. It is an error if either is not alive.
    pub fn link<R: Relation>(&mut self, source: Entity, data: R, target: Entity) -> Result {
        if let Some(dead) = [source, target]
            .into_iter()
            .find(|&end| !self.contains(end))
        {
            let (relation, tree) = (R::DECLARATION.0.label(), self.tree());
            let (source, target) = (tree.label(source), tree.label(target));
            return Err(Error::new(format!(
                "cannot link entity {source} to {target} by `{relation}`: {dead} is not alive"
            )));
        }
        self.columns.register::<Targets<R>>()?;
        self.columns.register::<Sources<R>>()?;
        let link = Link { to: target, data };
        let replaced = match self.managed_mut::<Targets<R>>(source) {
            None => {
                self.put_managed(source, Targets(SortedList::of(link)));
                None
            }
            Some(links) if R::MANY => links.0.insert(link),
            Some(links) => {
                let old = std::mem::replace(&mut links.0, SortedList::of(link));
                old.into_items().next()
            }
        };
        match replaced.as_ref().map(|link| link.to) {
            Some(old) if old == target => return Ok(()),
            Some(old) => self.forget_source::<R>(source, old),
            None => {}
        }
        match self.managed_mut::<Sources<R>>(target) {
            Some(Sources(sources, _)) => _ = sources.insert(source),
            None => self.put_managed(target, Sources::<R>(SortedList::of(source), PhantomData)),
        }
        Ok(())
    }

    /// Removes the link from `source` to `target`, and returns its data.
    pub fn unlink<R: Relation>(&mut self, source: Entity, target: Entity) -> Option<R> {
        let data = self.forget_target(source, target)?;
        self.forget_source::<R>(source, target);
        Some(data)
    }

    fn forget_target<R: Relation>(&mut self, source: Entity, target: Entity) -> Option<R> {
        let links = self.get::<Targets<R>>(source)?;
        links.get(target)?;
        let link = match links.0.has_one() {
            true => self.take_managed::<Targets<R>>(source)?.0.remove(target),
            false => self.managed_mut::<Targets<R>>(source)?.0.remove(target),
        };
        Some(link?.data)
    }

    fn forget_source<R: Relation>(&mut self, source: Entity, target: Entity) {
        let Some(Sources(sources, _)) = self.managed_mut::<Sources<R>>(target) else {
            return;
        };
        if sources.remove(source).is_some() && sources.first().is_none() {
            self.take_managed::<Sources<R>>(target);
        }
    }
}

// Links change only through `&mut World`, so reading them needs no claim.
impl<R: Relation> SystemParam for Relations<'_, R> {
    type Item<'w> = Relations<'w, R>;
}

impl<R: Relation> RawParam for Relations<'_, R> {
    type State = ();

    fn declare(_: &mut Claims) {}

    fn bind(_: &mut Binder) -> Result {
        Ok(())
    }

    #[inline]
    unsafe fn fetch<'w>(_: &'w mut Self::State, world: &'w World) -> Result<ParamItem<'w, Self>> {
        Ok(world.relations())
    }
}

impl CommandQueue {
    /// Queues [`World::link`].
    pub fn link(&mut self, source: Entity, relation: impl Relation, target: Entity) {
        self.attempt(move |world| world.link(source, relation, target));
    }

    /// Queues [`World::unlink`].
    pub fn unlink<R: Relation>(&mut self, source: Entity, target: Entity) {
        self.run(move |world| _ = world.unlink::<R>(source, target));
    }
}

impl Registration {
    pub const fn relation<R: Relation>() -> Self {
        Self::Component(ComponentType::of::<Targets<R>>())
    }
}
