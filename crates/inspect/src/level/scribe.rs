//! Says what each edit of the world means for a level's file. An edit of an entity that no level
//! has means nothing.

use quadrille_app::Game;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, World};
use quadrille_files::Origins;
use quadrille_files::editing::{Field, Member, Revision, Writing};
use quadrille_files::spelling::quoted;

use super::Levels;
use crate::Target;
use crate::edit::{Ledger, MAX_MERGED, unite, values_of};

/// A revision of one file, or why an edit of it cannot be written.
pub(crate) struct Filed {
    pub(super) file: usize,
    pub(super) revision: Result<Revision, String>,
}

impl Filed {
    fn writing(&mut self) -> Option<&mut Writing> {
        match &mut self.revision {
            Ok(Revision::Write(it)) if it.value.is_some() && !it.fields.is_empty() => Some(it),
            _ => None,
        }
    }

    /// Adds revisions to a step. One that writes the same fields again replaces the earlier.
    pub fn append(step: &mut Vec<Filed>, revisions: Vec<Filed>) {
        let old = step.len();
        'revisions: for mut filed in revisions {
            let file = filed.file;
            if let Some(new) = filed.writing() {
                for earlier in step[..old].iter_mut().rev().take(MAX_MERGED) {
                    let (is_same_file, Some(earlier)) = (earlier.file == file, earlier.writing())
                    else {
                        break;
                    };
                    if is_same_file && (&earlier.holder, earlier.datum) == (&new.holder, new.datum)
                    {
                        let count = new.fields.len();
                        let mut all = new.fields.clone();
                        unite(&mut all, &earlier.fields);
                        if all.len() > count {
                            break;
                        }
                        std::mem::swap(earlier, new);
                        continue 'revisions;
                    }
                }
            }
            step.push(filed);
        }
    }
}

pub(crate) struct Scribe<'a> {
    levels: &'a mut Levels,
    revisions: Vec<Filed>,
}

impl<'a> Scribe<'a> {
    pub fn new(levels: &'a mut Levels) -> Self {
        let revisions = Vec::new();
        Scribe { levels, revisions }
    }

    pub fn finish(self) -> Vec<Filed> {
        self.revisions
    }

    fn push(&mut self, file: usize, revision: Revision) {
        let revision = Ok(revision);
        self.revisions.push(Filed { file, revision });
    }

    fn member(&self, world: &World, ledger: &Ledger, entity: Entity) -> Option<(usize, Member)> {
        self.levels
            .member(world, entity, ledger.known_handle(entity))
    }

    /// The file of what is below the entity, or with `None` at the top, and what it is there.
    fn home(
        &mut self,
        world: &World,
        ledger: &Ledger,
        entity: Option<Entity>,
    ) -> Option<(usize, Option<Member>)> {
        match entity {
            Some(entity) => self
                .member(world, ledger, entity)
                .map(|it| (it.0, Some(it.1))),
            None => Some((self.levels.main(world), None)),
        }
    }

    /// How the file can refer to the entity.
    fn referent(&self, world: &World, ledger: &Ledger, file: usize, entity: Entity) -> Member {
        if let Some((_, member)) = self.member(world, ledger, entity).filter(|it| it.0 == file) {
            return member;
        }
        if !world.contains(entity) {
            return Member::Dead;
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
            true => Member::Outside(path),
            false => Member::Foreign(path),
        }
    }

    pub fn revise(
        &mut self,
        game: &Game,
        ledger: &Ledger,
        entity: Entity,
        revision: impl FnOnce(Member) -> Revision,
    ) {
        if let Some((file, member)) = self.member(game.world(), ledger, entity) {
            self.push(file, revision(member));
        }
    }

    /// With no `fields`, the value is written only if the level has none.
    pub fn write(
        &mut self,
        game: &Game,
        ledger: &Ledger,
        target: Target,
        mut value: Option<Value>,
        fields: Vec<Field>,
        spelling: Option<(Value, String)>,
    ) {
        let Some((file, holder)) = self.home(game.world(), ledger, target.holder()) else {
            return;
        };
        let mut entities = Vec::new();
        value
            .iter_mut()
            .for_each(|it| it.for_each_entity(&mut |entity| entities.push(*entity)));
        entities.sort_unstable();
        entities.dedup();
        let link = |entity| (entity, self.referent(game.world(), ledger, file, entity));
        let writing = Writing {
            holder,
            datum: target.datum(),
            value,
            fields,
            links: entities.into_iter().map(link).collect(),
            spelling,
        };
        self.push(file, Revision::Write(writing));
    }

    fn adopt(&mut self, ledger: &Ledger, file: usize, entity: Entity) -> u64 {
        let handle = ledger
            .known_handle(entity)
            .expect("a new entity is given a handle");
        (self.levels.handled).insert(handle, (file, Member::Made(handle.into())));
        handle.into()
    }

    fn name(&mut self, game: &Game, ledger: &Ledger, entity: Entity) {
        let name = game.world().tree().name(entity).map(str::to_owned);
        self.revise(game, ledger, entity, |member| {
            Revision::Rename(member, name)
        });
    }

    /// `made` is a new entity and its descendants.
    pub fn spawn(&mut self, game: &Game, ledger: &Ledger, made: &[Entity], prefab: Option<String>) {
        let (world, top) = (game.world(), made[0]);
        if let Some((file, parent)) = self.home(world, ledger, world.tree().parent(top)) {
            let made = made
                .iter()
                .map(|&it| self.adopt(ledger, file, it))
                .collect();
            self.push(
                file,
                Revision::Spawn {
                    made,
                    prefab,
                    parent,
                },
            );
            self.name(game, ledger, top);
        }
    }

    /// A copy of a level's entity starts from what the level says of that. Any other is written as it is.
    pub fn copy(&mut self, game: &Game, ledger: &Ledger, original: Entity, made: &[Entity]) {
        let (world, tree) = (game.world(), game.world().tree());
        let Some((file, _)) = self.member(world, ledger, original) else {
            made.iter()
                .for_each(|&entity| self.spawn(game, ledger, &[entity], None));
            for &entity in made {
                for (kind, value) in values_of(world, entity) {
                    let (target, whole) = (Target::Component(entity, kind), vec![Vec::new()]);
                    self.write(game, ledger, target, Some(value), whole, None);
                }
            }
            return;
        };
        let parent = tree
            .parent(original)
            .map(|it| self.member(world, ledger, it));
        let parent = parent.flatten().filter(|it| it.0 == file).map(|it| it.1);
        let mut pairs = Vec::new();
        for (original, &copy) in [original]
            .into_iter()
            .chain(tree.descendants(original))
            .zip(made)
        {
            if let Some((_, member)) = self
                .member(world, ledger, original)
                .filter(|it| it.0 == file)
            {
                pairs.push((member, self.adopt(ledger, file, copy)));
            }
        }
        self.push(
            file,
            Revision::Clone {
                made: pairs,
                parent,
            },
        );
        self.name(game, ledger, made[0]);
    }

    /// For an entity that is about to be despawned, and has a handle.
    pub fn despawn(&mut self, game: &Game, ledger: &Ledger, entity: Entity) {
        if let Some((file, member)) = self.member(game.world(), ledger, entity) {
            let handle = ledger.known_handle(entity);
            (self.levels.handled).extend(handle.map(|it| (it, (file, member.clone()))));
            self.push(file, Revision::Despawn(member));
        }
    }

    /// For an entity that has just been given its parent.
    pub fn reparent(&mut self, game: &Game, ledger: &Ledger, entity: Entity) {
        let (world, tree) = (game.world(), game.world().tree());
        let Some((file, member)) = self.member(world, ledger, entity) else {
            return;
        };
        let parent = tree
            .parent(entity)
            .map(|it| self.member(world, ledger, it).filter(|it| it.0 == file));
        let revision = match parent {
            Some(None) => Err(format!(
                "{} stays where it was, as its new parent is not in the level",
                quoted(&tree.path(entity))
            )),
            _ => Ok(Revision::Reparent(member, parent.flatten().map(|it| it.1))),
        };
        self.revisions.push(Filed { file, revision });
    }
}
