//! A save of one release of a game, loaded by the next.
//!
//! Both releases are in this one program, so the first one's types are named `was_…` and the
//! second's `now_…`, and a save is passed off as the first's by renaming them.

mod constraints;
mod fields;
mod systems;
mod versions;

use quadrille_ecs::Save;
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::Value;

fn replace_text(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) => *text = text.replace(old, new).into(),
        Value::Seq(items) => items.iter_mut().for_each(|it| replace_text(it, old, new)),
        Value::Map(entries) => entries.iter_mut().for_each(|(key, value)| {
            replace_text(key, old, new);
            replace_text(value, old, new);
        }),
        _ => {}
    }
}

fn edited(save: &Save, edit: impl FnOnce(&mut Value)) -> Save {
    let mut tree = save.to_value().unwrap();
    edit(&mut tree);
    Save::from_bytes(&Save::from_value(&tree).unwrap().to_bytes()).unwrap()
}

fn renamed(save: &Save, old: &str, new: &str) -> Save {
    edited(save, |tree| replace_text(tree, old, new))
}

fn with_versions(save: &Save, versions: &[(&str, u32)]) -> Save {
    let listed = quadrille_ecs::value::to_value(versions).unwrap();
    edited(save, |tree| {
        tree.field_mut("types").unwrap().set_field("listed", listed)
    })
}

/// What a release whose types were all of version 1 would have saved.
fn old_save(world: &mut World) -> Save {
    with_versions(&renamed(&world.save().unwrap(), "was_", "now_"), &[])
}

fn in_format_1(save: &Save) -> Save {
    edited(save, |tree| {
        for key in ["types", "carried", "systems", "spawn_order"] {
            tree.remove_field(key);
        }
    })
}

/// The component that `old` becomes, and the warnings of the load.
fn patched<T: Component + Clone>(old: impl Component) -> Result<(T, Vec<String>)> {
    let mut before = World::new();
    let entity = before.spawn(old);
    let mut after = World::new();
    let warnings = after.load(&old_save(&mut before))?;
    Ok((after.get::<T>(entity).unwrap().clone(), warnings))
}
