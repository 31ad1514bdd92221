//! Translates each edit of the world into a revision of a level's file. An edit of an entity that
//! is in no level gives no revision.

use std::sync::Arc;

use glam::IVec2;
use quadrille_content::Origins;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, World};
use quadrille_formats::spelling::quoted;
use quadrille_level::fields::FieldPath;
use quadrille_revise::{LevelEntityRef, Revision, ValueEdit};
use quadrille_tiles::Tile;

use super::Levels;
use crate::target::{EditTarget, MAX_MERGED, merge_fields};
use crate::timeline::EditTracker;

/// A revision of one file, or why an edit of it cannot be written.
pub(crate) struct FileRevision {
    pub file: usize,
    pub(super) revision: Result<Arc<Revision>, String>,
}

impl FileRevision {
    fn writing(&mut self) -> Option<&mut ValueEdit> {
        let is_write = |it: &&mut Arc<Revision>| matches!(***it, Revision::Write(_));
        match Arc::make_mut(self.revision.as_mut().ok().filter(is_write)?) {
            Revision::Write(it) if it.value.is_some() && !it.fields.is_empty() => Some(it),
            _ => None,
        }
    }

    /// Adds revisions to a step. One that writes the same fields again replaces the earlier.
    pub fn append(step: &mut Vec<FileRevision>, revisions: Vec<FileRevision>) {
        let old = step.len();
        'revisions: for mut entry in revisions {
            let file = entry.file;
            if let Some(new) = entry.writing() {
                for earlier in step[..old].iter_mut().rev().take(MAX_MERGED) {
                    let (is_same_file, Some(earlier)) = (earlier.file == file, earlier.writing())
                    else {
                        break;
                    };
                    if is_same_file
                        && (&earlier.holder, earlier.stored_type) == (&new.holder, new.stored_type)
                    {
                        let count = new.fields.len();
                        let mut all = new.fields.clone();
                        merge_fields(&mut all, &earlier.fields);
                        if all.len() > count {
                            break;
                        }
                        std::mem::swap(earlier, new);
                        continue 'revisions;
                    }
                }
            }
            step.push(entry);
        }
    }
}

/// Adds the revisions for edits of `world` to those of a transaction.
pub(crate) struct RevisionRecorder<'a> {
    pub world: &'a World,
    pub tracker: &'a EditTracker<'a>,
    pub levels: &'a mut Levels,
    pub revisions: &'a mut Vec<FileRevision>,
}

impl RevisionRecorder<'_> {
    fn push(&mut self, file: usize, revision: Revision) {
        let revision = Ok(revision.into());
        self.revisions.push(FileRevision { file, revision });
    }

    pub fn member(&self, entity: Entity) -> Option<(usize, LevelEntityRef)> {
        self.levels
            .member(self.world, entity, self.tracker.known_handle(entity))
    }

    fn member_in(&self, file: usize, entity: Entity) -> Option<LevelEntityRef> {
        let (own, member) = self.member(entity)?;
        (own == file).then_some(member)
    }

    /// The file that an entity's components and children go in, and its member there. For `None`,
    /// which stands for resources and roots, it is the main file.
    fn locate(&mut self, entity: Option<Entity>) -> Option<(usize, Option<LevelEntityRef>)> {
        match entity {
            Some(entity) => self.member(entity).map(|it| (it.0, Some(it.1))),
            None => Some((self.levels.main(self.world), None)),
        }
    }

    /// How the file can refer to the entity.
    fn reference_to(&self, file: usize, entity: Entity) -> LevelEntityRef {
        if let Some(member) = self.member_in(file, entity) {
            return member;
        }
        let world = self.world;
        if !world.contains(entity) {
            return LevelEntityRef::Dead;
        }
        let (tree, file) = (world.tree(), &self.levels.files[file]);
        let (path, top) = (
            tree.path(entity),
            tree.ancestors(entity).last().unwrap_or(entity),
        );
        let mut origins = Origins::of(world)
            .iter()
            .filter(|it| file.has_had_name(it.level().name()));
        match origins.any(|origin| origin.neighbors().contains(&top)) && !path.contains("/#") {
            true => LevelEntityRef::Outside(path),
            false => LevelEntityRef::Foreign(path),
        }
    }

    /// With no `fields`, the value is written only if the level has none.
    pub fn write(
        &mut self,
        target: EditTarget,
        mut value: Option<Value>,
        fields: Vec<FieldPath>,
        spelling: Option<(Value, String)>,
    ) {
        let Some((file, holder)) = self.locate(target.holder()) else {
            return;
        };
        let mut entities = Vec::new();
        value
            .iter_mut()
            .for_each(|it| it.for_each_entity(&mut |entity| entities.push(*entity)));
        entities.sort_unstable();
        entities.dedup();
        let link = |entity| (entity, self.reference_to(file, entity));
        let writing = ValueEdit {
            holder,
            stored_type: target.stored_type(),
            value,
            fields,
            links: entities.into_iter().map(link).collect(),
            spelling,
        };
        self.push(file, Revision::Write(writing));
    }

    fn register(&mut self, file: usize, entity: Entity) -> u64 {
        let handle = self
            .tracker
            .known_handle(entity)
            .expect("a new entity is given a handle");
        (self.levels.members_by_handle).insert(handle, (file, LevelEntityRef::Made(handle.into())));
        handle.into()
    }

    /// For an entity that has just been given its name, or lost it.
    pub fn rename(&mut self, entity: Entity) {
        if let Some((file, member)) = self.member(entity) {
            let name = self.world.tree().name(entity).map(str::to_owned);
            self.push(file, Revision::Rename(member, name));
        }
    }

    /// `made` is a new entity and its descendants.
    pub fn spawn(&mut self, made: &[Entity], prefab: Option<String>) {
        let (world, top) = (self.world, made[0]);
        if let Some((file, parent)) = self.locate(world.tree().parent(top)) {
            let made = made.iter().map(|&it| self.register(file, it)).collect();
            self.push(
                file,
                Revision::Spawn {
                    made,
                    prefab,
                    parent,
                },
            );
            self.rename(top);
        }
    }

    pub fn paint(&mut self, entity: Entity, cells: Vec<(IVec2, Option<Tile>)>) {
        if let Some((file, member)) = self.member(entity) {
            self.push(file, Revision::Paint(member, cells));
        }
    }

    /// A copy of a level's entity is written as a clone of that entity's text.
    pub fn copy(&mut self, original: Entity, made: &[Entity]) {
        let tree = self.world.tree();
        let Some((file, _)) = self.member(original) else {
            return;
        };
        let parent = tree
            .parent(original)
            .and_then(|it| self.member_in(file, it));
        let mut pairs = Vec::new();
        for (original, &copy) in [original]
            .into_iter()
            .chain(tree.descendants(original))
            .zip(made)
        {
            if let Some(member) = self.member_in(file, original) {
                pairs.push((member, self.register(file, copy)));
            }
        }
        self.push(
            file,
            Revision::Clone {
                made: pairs,
                parent,
            },
        );
        self.rename(made[0]);
    }

    /// For an entity that is about to be despawned, and has a handle.
    pub fn despawn(&mut self, entity: Entity) {
        if let Some((file, member)) = self.member(entity) {
            let handle = self.tracker.known_handle(entity);
            (self.levels.members_by_handle).extend(handle.map(|it| (it, (file, member.clone()))));
            self.push(file, Revision::Despawn(member));
        }
    }

    /// For an entity that has just been given its parent.
    pub fn reparent(&mut self, entity: Entity) {
        let tree = self.world.tree();
        let Some((file, member)) = self.member(entity) else {
            return;
        };
        let parent = tree.parent(entity).map(|it| self.member_in(file, it));
        let revision = match parent {
            Some(None) => Err(format!(
                "{} stays where it was, as its new parent is not in the level",
                quoted(&tree.path(entity))
            )),
            _ => Ok(Revision::Reparent(member, parent.flatten()).into()),
        };
        self.revisions.push(FileRevision { file, revision });
    }
}
