//! Makes edits, and notes for each how to take it back and what to write in a level.

use quadrille_app::Game;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_files::editing::{Field, Typed, differences, graft, part};
use quadrille_files::spelling::quoted;

use super::Edit;
use super::change::{Change, Presence};
use super::timeline::Ledger;
use crate::level::{Filed, Levels, Scribe};
use crate::target::{find_field, step_into};
use crate::{Target, short_name};

/// One transaction. After an error its owner puts the world back.
pub(crate) struct Act<'a, 'l> {
    pub(super) game: &'a mut Game,
    pub(super) ledger: &'a mut Ledger<'l>,
    pub(super) scribe: Scribe<'a>,
    pub(super) changes: Vec<Change>,
    label: Option<String>,
    /// The types that only one entity can hold, once they are needed.
    uniques: Option<Vec<ComponentType>>,
}

/// Entities with the components that they had before the rules had their say.
pub(super) type Watched = Vec<(Entity, Vec<(ComponentType, Value)>)>;

impl<'a, 'l> Act<'a, 'l> {
    pub(super) fn new(
        game: &'a mut Game,
        ledger: &'a mut Ledger<'l>,
        levels: &'a mut Levels,
    ) -> Self {
        Act {
            game,
            ledger,
            scribe: Scribe::new(levels),
            changes: Vec::new(),
            label: None,
            uniques: None,
        }
    }

    pub(super) fn finish(self) -> (String, Vec<Change>, Vec<Filed>) {
        (
            self.label.unwrap_or_default(),
            self.changes,
            self.scribe.finish(),
        )
    }

    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// Says what the step is, unless that has been said.
    pub fn call(&mut self, label: impl FnOnce(&World) -> String) {
        self.label.get_or_insert_with(|| label(self.game.world()));
    }

    pub fn apply(&mut self, edit: Edit) -> Result<Option<Entity>> {
        if let Some(dead) = edit.subjects().find(|&it| !self.world().contains(it)) {
            return Err(Error::new(format!("entity {dead} is not alive")));
        }
        self.call(|world| edit.label(world));
        match edit {
            Edit::Set(target, value) => self.write(target, &value, Vec::new(), None)?,
            Edit::Replace(target, value) => self.write(target, &value, vec![Vec::new()], None)?,
            Edit::SetText(target, field, text) => self.write_text(target, &field, &text)?,
            Edit::Add(target) => self.add(target)?,
            Edit::Remove(entity, kind) => self.remove(entity, &[kind])?,
            Edit::Spawn { parent, prefab } => return self.spawn(parent, prefab).map(Some),
            Edit::Clone(entity) => return self.copy(entity).map(Some),
            Edit::Rename(entity, name) => self.rename(entity, name)?,
            Edit::Reparent(entity, parent) => self.reparent(entity, parent)?,
            Edit::Despawn(entity) => self.despawn(entity)?,
        }
        Ok(None)
    }

    fn refusal(&self, verb: &str, target: Target) -> impl Fn(Error) -> Error + use<> {
        let what = format!("cannot {verb} {}", target.describe(self.world()));
        move |error| error.context(&what)
    }

    fn add(&mut self, target: Target) -> Result {
        let (world, refuse) = (self.game.world(), self.refusal("add", target));
        if target.value(world).is_some() {
            return Err(refuse(Error::new("it is there already")));
        }
        let shape = target.shape();
        let start = match (&shape.form, target.datum().component()) {
            // With no link, a relation is no component.
            (crate::Form::List(link), Some(kind)) if kind.is_relation() => link
                .start_for(target.holder())
                .map(|link| Value::Seq(vec![link])),
            _ => shape.start_for(target.holder()),
        };
        let unknown = || Error::new("its type has no plain value to start with\n  help: give one");
        self.write(
            target,
            &start.ok_or_else(|| refuse(unknown()))?,
            Vec::new(),
            None,
        )
    }

    fn write_text(&mut self, target: Target, field: &str, text: &str) -> Result {
        let (world, refuse) = (self.game.world(), self.refusal("set", target));
        let (typed, current) = (Typed::parse(text).map_err(&refuse)?, target.value(world));
        if let Target::Component(entity, kind) = target
            && field.is_empty()
            && typed.removes(target.datum())
        {
            return match current {
                Some(_) => self.remove(entity, &[kind]),
                None => Ok(()),
            };
        }
        let field = match &current {
            Some(current) => find_field(world, current, field).map_err(&refuse)?,
            None if field.is_empty() => Vec::new(),
            None => return Err(refuse(Error::new("it is not there\n  help: add it first"))),
        };
        let place = (target.datum(), target.holder());
        let value = typed
            .read(world, place, current.as_ref(), &field)
            .map_err(&refuse)?;
        let spelling = part(&value, &field)
            .filter(|part| typed.as_text().is_some() && matches!(part, Value::Seq(_)))
            .map(|part| (part.clone(), typed.json()));
        // A field that is given the value that it has come to have is edited all the same.
        let named = match typed.entries().filter(|_| field.is_empty()) {
            Some(entries) => {
                let steps = entries
                    .iter()
                    .filter_map(|it| step_into(world, &value, &it.0).ok());
                steps.map(|step| vec![step]).collect()
            }
            None if field.is_empty() && matches!(&value, Value::Map(it) if it.len() > 1) => {
                Vec::new()
            }
            None => vec![field],
        };
        self.write(target, &value, named, spelling)
    }

    /// The fields that count as edited are those that differ, and those that are `named`.
    fn write(
        &mut self,
        target: Target,
        value: &Value,
        named: Vec<Field>,
        spelling: Option<(Value, String)>,
    ) -> Result {
        let (datum, holder, refuse) =
            (target.datum(), target.holder(), self.refusal("set", target));
        let after = datum.normalize(value).map_err(&refuse)?;
        let before = target.value(self.world());
        if let Target::Component(entity, kind) = target
            && kind.is_relation()
            && after == Value::Seq(Vec::new())
        {
            return before.map_or(Ok(()), |_| self.remove(entity, &[kind]));
        }
        let Some(before) = before else {
            let watched = self.watch(holder);
            datum
                .put(self.game.world_mut(), holder, &after)
                .map_err(&refuse)?;
            self.note_presence(watched, Some(target));
            let whole = vec![Vec::new()];
            self.scribe
                .write(self.game, self.ledger, target, Some(after), whole, spelling);
            return Ok(());
        };
        let mut fields = differences(&before, &after);
        if before != after {
            datum
                .put(self.game.world_mut(), holder, &after)
                .map_err(&refuse)?;
        }
        fields.retain(|field| !named.iter().any(|named| field.starts_with(named)));
        fields.extend(named);
        if fields.is_empty() {
            return Ok(());
        }
        // A level that lacks the resource gets the rest of it as the game began, not as it is now.
        let first = match target {
            Target::Resource(kind) => self.game.first_value(kind),
            Target::Component(..) => None,
        };
        let written = match first {
            Some(first) => graft(&first, &after, &fields, |it| datum.normalize(it).ok()),
            None => after.clone(),
        };
        self.scribe.write(
            self.game,
            self.ledger,
            target,
            Some(written),
            fields.clone(),
            spelling,
        );
        self.changes.push(Change::Fields {
            holder: holder.map(|entity| self.ledger.handle(entity)),
            datum,
            values: [before, after].map(|value| self.ledger.store(value)),
            fields,
        });
        Ok(())
    }

    pub fn remove(&mut self, entity: Entity, kinds: &[ComponentType]) -> Result {
        if let Some(kind) = kinds
            .iter()
            .find(|&&it| self.world().value_of(entity, it).is_none())
        {
            let (path, name) = (self.world().tree().path(entity), short_name(kind.name()));
            return Err(Error::new(format!(
                "{} has no {}",
                quoted(&path),
                quoted(name)
            )));
        }
        let watched = self.watch(Some(entity));
        self.game.world_mut().remove_any(entity, kinds)?;
        self.note_presence(watched, None);
        Ok(())
    }

    /// The entity, and those that a `unique` component could be taken from.
    pub(super) fn watch(&mut self, entity: Option<Entity>) -> Watched {
        let world = self.game.world();
        let uniques = self.uniques.get_or_insert_with(|| {
            Vec::from_iter(
                world
                    .component_types()
                    .into_iter()
                    .filter(|it| it.is_unique()),
            )
        });
        let holders = uniques
            .iter()
            .filter_map(|&it| world.matching(&[it], &[]).iter_from(0).next());
        let mut entities = Vec::from_iter(holders.chain(entity));
        entities.sort_unstable();
        entities.dedup();
        Vec::from_iter(
            entities
                .into_iter()
                .map(|entity| (entity, values_of(world, entity))),
        )
    }

    /// Notes what has come to the watched entities and gone from them, and a resource that is `added`.
    pub(super) fn note_presence(&mut self, watched: Watched, added: Option<Target>) {
        let mut list = Vec::new();
        if let Some(target @ Target::Resource(_)) = added {
            list.extend(
                target
                    .value(self.world())
                    .map(|value| (target, value, true)),
            );
        }
        for (entity, before) in watched {
            let after = values_of(self.world(), entity);
            for (from, to, has_come) in [(&before, &after, false), (&after, &before, true)] {
                for (kind, value) in from.iter().filter(|it| !to.iter().any(|to| to.0 == it.0)) {
                    list.push((Target::Component(entity, *kind), value.clone(), has_come));
                }
            }
        }
        for &(target, ..) in list.iter().filter(|it| !it.2) {
            self.scribe
                .write(self.game, self.ledger, target, None, Vec::new(), None);
            // The level may have had these only because what has gone required them.
            if let Target::Component(entity, kind) = target {
                for target in kind
                    .requirements()
                    .into_iter()
                    .map(|it| Target::Component(entity, it))
                {
                    if let Some(value) = target.value(self.world()) {
                        self.scribe.write(
                            self.game,
                            self.ledger,
                            target,
                            Some(value),
                            Vec::new(),
                            None,
                        );
                    }
                }
            }
        }
        let list = list.into_iter().map(|(target, value, has_come)| Presence {
            holder: target.holder().map(|entity| self.ledger.handle(entity)),
            datum: target.datum(),
            value: self.ledger.store(value),
            has_come,
        });
        let list = Vec::from_iter(list);
        self.changes.push(Change::Presence(list));
    }
}

pub(crate) fn values_of(world: &World, entity: Entity) -> Vec<(ComponentType, Value)> {
    let kinds = world.values_of(entity).into_iter().map(|it| it.0);
    Vec::from_iter(kinds.filter_map(|it| Some((it, Target::Component(entity, it).value(world)?))))
}
