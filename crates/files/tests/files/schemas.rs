//! What the loader knows only from a type's schema, and what it does for a type that has none.

use quadrille_ecs::prelude::*;
use quadrille_files::Level;
use serde::{Deserialize, Serialize};

fn load(text: &str) -> Result<World, Error> {
    let mut world = World::new();
    Level::parse("level.json", text)?.spawn(&mut world)?;
    Ok(world)
}

fn on_a<T: Component + Clone>(world: &World) -> T {
    T::clone(world.get::<T>(world.tree().lookup("/a").unwrap()).unwrap())
}

#[component]
struct Engine {
    #[serde(alias = "power")]
    thrust: u8,
    #[serde(default)]
    fuel: u8,
}

#[test]
fn layers_merge_a_field_under_its_alias_and_its_name() -> Result<(), Error> {
    for (below, above) in [("power", "thrust"), ("thrust", "power")] {
        let world = load(&format!(
            r#"{{ "prefabs": {{ "old": {{ "engine": {{ "{below}": 1, "fuel": 5 }} }},
                               "new": {{ "is": "old", "engine": {{ "{above}": 2 }} }} }},
                  "entities": [{{ "name": "a", "is": "new" }}] }}"#
        ))?;
        let engine = on_a::<Engine>(&world);
        assert_eq!((engine.thrust, engine.fuel), (2, 5));
    }
    Ok(())
}

#[test]
fn one_layer_cannot_give_a_field_under_both_names() {
    let level = r#"{ "prefabs": { "old": { "engine": { "fuel": 5 } } },
        "entities": [{ "is": "old", "engine": { "power": 1, "thrust": 2 } }] }"#;
    let error = load(level).err().unwrap().to_string();
    assert!(error.contains("duplicate field `thrust`"), "{error}");
}

#[component]
#[serde(tag = "kind")]
enum Signpost {
    Arrow { to: Entity, text: String },
}

#[test]
fn tagged_enum_holds_a_reference_beside_a_string_that_looks_like_one() -> Result<(), Error> {
    let world = load(
        r#"{ "name": "a", "signpost": { "kind": "Arrow", "to": "b", "text": "/a" },
             "children": [{ "name": "b" }] }"#,
    )?;
    let Signpost::Arrow { to, text } = on_a(&world);
    assert_eq!((Some(to), &*text), (world.tree().lookup("/a/b"), "/a"));
    Ok(())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Plain {
    Chase { whom: Entity },
}

#[component]
struct Errand(Plain);

#[test]
fn buffered_type_with_no_schema_is_still_read_and_checked() -> Result<(), Error> {
    let level = |rest| format!(r#"{{ "name": "a", "errand": {{ "kind": "Chase", {rest} }} }}"#);
    let world = load(&level(r#""whom": "/a""#))?;
    let Errand(Plain::Chase { whom }) = on_a(&world);
    assert_eq!(Some(whom), world.tree().lookup("/a"));
    for (rest, cause) in [
        (r#""whom": "/b""#, "no entity at `/b`"),
        (r#""whom": "/a", "why": 1"#, "unknown field `why`"),
    ] {
        let error = load(&level(rest)).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
    Ok(())
}
