//! The console and the schema take the names of plug-ins' types as levels do.

use quadrille_ecs::component;
use quadrille_edit::{complete, level_schema};
use serde_json::Value;

use crate::game::Fixture;

#[component(name = "sky:gust")]
struct Gust {
    speed: u8,
}

#[component(name = "sky:mist")]
struct SkyMist(u8);

#[component(name = "sea:mist")]
struct SeaMist(u8);

#[test]
fn console_completes_and_takes_a_plug_ins_short_name() {
    let mut fixture = Fixture::open(r#"{ "name": "kite", "gust": { "speed": 3 } }"#);
    for (line, word) in [
        ("get /kite gu", "sky:gust"),
        ("find !gu", "!sky:gust"),
        ("get /kite gust.s", "gust.speed"),
    ] {
        assert_eq!(complete(fixture.game.world(), line).words, [word], "{line}");
    }
    assert_eq!(fixture.run("get /kite gust.speed"), "3");
}

#[test]
fn schema_takes_a_short_name_unless_it_is_ambiguous() {
    let schema = level_schema(Fixture::open("[]").game.world());
    let schema: Value = serde_json::from_str(&schema).unwrap();
    let patterns = schema["definitions"]["whole"]["patternProperties"]
        .as_object()
        .unwrap();
    let needs_namespace = |definition: &str| {
        let reference = format!("#/definitions/whole.{definition}");
        let (pattern, _) = patterns
            .iter()
            .find(|it| it.1["$ref"] == reference)
            .unwrap();
        !pattern.contains(")?")
    };
    let needs = ["sky.gust", "sky.mist", "sea.mist"].map(needs_namespace);
    assert_eq!(needs, [false, true, true]);
}
