//! Making prefabs, editing one alone, and giving one the values of a copy. Each is a rewrite of the files.

use std::path::{Path, PathBuf};

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{Value, from_value};
use quadrille_ecs::{Entity, Error, Map, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::quoted;
use quadrille_level::fields::{FieldPath, copy_fields};
use quadrille_level::{Level, Prefabs, StoredType, add_prefabs};
use quadrille_revise::{
    LevelEntityRef, Revision, ValueEdit, relocated, revise, split_off_prefab, with_prefab,
};
use quadrille_runtime::Game;

use super::Editing;
use crate::level::Levels;
use crate::prefab::{Class, PlainCopy, PrefabValues, class_of, prefabs_in};
use crate::timeline;

/// Prefabs.
impl Editing {
    pub(super) fn class_of(&self, game: &Game, entity: Entity) -> Option<Class> {
        (self.levels.classes).of(game.world(), entity, timeline::handle_of(game, entity))
    }

    /// The prefab that an entity is a copy of. Of several, it is the last.
    pub fn prefab_of(&self, game: &Game, entity: Entity) -> Option<String> {
        prefabs_in(&self.class_of(game, entity)?).pop()
    }

    /// What an entity is given by its prefab, or by that of the copy that it is a part of.
    pub fn prefab_values(&self, game: &Game, entity: Entity) -> Option<PrefabValues> {
        let mut tops = [entity]
            .into_iter()
            .chain(game.world().tree().ancestors(entity));
        tops.find_map(|top| PrefabValues::of(game.world(), &self.class_of(game, top)?, top, entity))
    }

    /// The prefab that is being edited alone.
    pub fn edited_prefab(&self) -> Option<&str> {
        self.levels.open_prefab()
    }

    /// The files besides the main level that the game has its prefabs from.
    pub fn prefab_files(&self, game: &Game) -> Vec<PathBuf> {
        let (mut files, main) = (Levels::prefab_files(game.world()), self.level_path(game));
        files.retain(|it| Some(it) != main.as_ref());
        files
    }

    /// Shows a prefab alone in edit mode. Its copies change when it is closed.
    pub fn open_prefab(&mut self, game: &mut Game, name: &str) -> Result {
        let label = format!("open the prefab {name}");
        self.rewrite(game, &label, true, |files, game, _| {
            files.open_prefab(game.world(), name)
        })
    }

    /// Goes back from a prefab to the level.
    pub fn close_prefab(&mut self, game: &mut Game) -> Result {
        let label = format!(
            "close the prefab {}",
            self.edited_prefab().ok_or("no prefab is open")?
        );
        self.rewrite(game, &label, true, |files, _, _| files.close_prefab())
    }

    /// Makes a prefab of an entity and its descendants, and makes the entity a copy of that. It is written in
    /// one of the [`prefab_files`](Self::prefab_files), or with `None` in the entity's own level.
    pub fn make_prefab(
        &mut self,
        game: &mut Game,
        entity: Entity,
        name: &str,
        file: Option<&Path>,
    ) -> Result {
        self.refuse_in_prefab()?;
        if name.trim().is_empty() || Prefabs::of(game.world()).text(name).is_some() {
            return Err(Error::new("a prefab needs a name that no other has"));
        }
        let (own, member) = self.member_of(game, entity).ok_or(
            "it is not written in the level\n  help: copy it, and paste it at the top of the level",
        )?;
        self.rewrite(
            game,
            &format!("make the prefab {name}"),
            false,
            |files, game, old| {
                let (place, prefabs) = (
                    old[own]
                        .place_of(&member)
                        .ok_or("the level no longer has it")?,
                    Prefabs::of(game.world()),
                );
                let [level, alone] =
                    split_off_prefab(&files.texts[own], &prefabs, game.world(), place, name)?;
                let owner = file.map_or(Ok(own), |path| files.file_at(game, Some(path)))?;
                let folder = files.texts[owner].folder();
                let alone = relocated(&alone, &prefabs, game.world(), |path: AssetPath| {
                    path.relative_to(folder)
                })?;
                files.texts[own] = level;
                files.texts[owner] = with_prefab(&files.texts[owner], name, Some(&alone))?;
                Ok(())
            },
        )
    }

    /// Gives an entity's prefab these fields of its component as they are now, or has it lack the component
    /// as the entity does. The entity's own override of them goes.
    pub fn apply_to_prefab(
        &mut self,
        game: &mut Game,
        entity: Entity,
        kind: ComponentType,
        fields: Vec<FieldPath>,
    ) -> Result {
        self.refuse_in_prefab()?;
        let given = self
            .prefab_values(game, entity)
            .ok_or("it is not a copy of a prefab")?;
        let (world, stored_type, name) = (
            game.world(),
            StoredType::Component(kind),
            given.prefab.clone(),
        );
        let copy = PlainCopy::of(&class_of(&name), world);
        let place = copy.as_ref().and_then(|copy| {
            let own = copy.counterpart(world, given.top, entity)?;
            copy.entities.iter().position(|&it| it == own)
        });
        let place = place
            .ok_or_else(|| format!("the prefab {} does not give it by itself", quoted(&name)))?;
        let (mut value, mut links) = (stored_type.get(world, Some(entity)), Vec::new());
        let link = |to: Entity| {
            let own = copy.as_ref().and_then(|copy| {
                copy.entities
                    .iter()
                    .position(|&it| Some(it) == copy.counterpart(world, given.top, to))
            });
            match (own, world.tree().path(to)) {
                (Some(place), _) => LevelEntityRef::Written(place as u32),
                (None, path) if world.contains(to) && !path.contains("/#") => {
                    LevelEntityRef::Outside(path)
                }
                _ => LevelEntityRef::Dead,
            }
        };
        value
            .iter_mut()
            .for_each(|it| it.for_each_entity(&mut |to| links.push((*to, link(*to)))));
        let write = |place: usize, value: Option<Value>| {
            let (holder, fields, links) = (
                Some(LevelEntityRef::Written(place as u32)),
                fields.clone(),
                links.clone(),
            );
            Revision::Write(ValueEdit {
                holder,
                stored_type,
                value,
                fields,
                links,
                spelling: None,
            })
        };
        // With references, the copy's own text is left as it is.
        let member = self.member_of(game, entity).filter(|_| links.is_empty());
        self.rewrite(
            game,
            &format!("change the prefab {name}"),
            false,
            |files, game, old| {
                let (world, prefabs) = (game.world(), Prefabs::of(game.world()));
                let own =
                    member.and_then(|(file, member)| Some((file, old[file].place_of(&member)?)));
                let revised = |level: &Level, prefabs: &Prefabs, revision| {
                    revise(level, prefabs, &[&revision], world).map(|it| it.level)
                };
                if let Some((file, place)) = own {
                    let plain = match (&value, given.value(kind)) {
                        (Some(value), Some(given)) => {
                            Some(copy_fields(value, given, &fields, stored_type))
                        }
                        (_, given) => given.cloned(),
                    };
                    files.texts[file] = revised(&files.texts[file], &prefabs, write(place, plain))?;
                }
                let (owner, alone) = files.prefab(world, &name)?;
                let alone = revised(&alone, &prefabs, write(place, value.clone()))?;
                files.texts[owner] = with_prefab(&files.texts[owner], &name, Some(&alone))?;
                if let Some((file, place)) = own {
                    let prefabs = add_prefabs(&files.texts[owner], world, &prefabs)?;
                    files.texts[file] =
                        revised(&files.texts[file], &prefabs, write(place, value.clone()))?;
                }
                Ok(())
            },
        )
    }

    /// Writes a new value of the resource `prefabs`, which has each one's text, into their files.
    pub(super) fn set_prefab_texts(&mut self, game: &mut Game, texts: &Value) -> Result {
        self.refuse_in_prefab()?;
        let (texts, old) = (
            from_value::<Map<String, String>>(texts)?,
            Prefabs::of(game.world()),
        );
        self.rewrite(game, "set the prefabs", false, |files, game, _| {
            for name in old.names().filter(|&it| !texts.contains_key(it)) {
                let owner = files.prefab(game.world(), name)?.0;
                files.texts[owner] = with_prefab(&files.texts[owner], name, None)?;
            }
            for (name, text) in texts.iter().filter(|it| old.text(it.0) != Some(it.1)) {
                let owner = files
                    .prefab(game.world(), name)
                    .map_or_else(|_| files.file_at(game, None), |it| Ok(it.0))?;
                let alone = Level::parse(name, format!("[{text}]"))?;
                files.texts[owner] = with_prefab(&files.texts[owner], name, Some(&alone))?;
            }
            Ok(())
        })
    }

    fn member_of(&mut self, game: &Game, entity: Entity) -> Option<(usize, LevelEntityRef)> {
        self.handle_reloads(game);
        self.levels
            .member(game.world(), entity, timeline::handle_of(game, entity))
    }

    fn refuse_in_prefab(&self) -> Result {
        self.edited_prefab().map_or(Ok(()), |name| {
            Err(Error::new(format!(
                "the prefab {} is open\n  help: go back to the level first",
                quoted(name)
            )))
        })
    }
}
