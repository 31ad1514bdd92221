//! The schema's parts.

use quadrille_edit::level_schema;
use serde_json::{Value, json};

use crate::game::Fixture;

fn schema() -> Value {
    serde_json::from_str(&level_schema(Fixture::open("[]").game.world())).unwrap()
}

#[test]
fn own_types_are_whole_alone_and_partial_over_a_prefab() {
    let schema = schema();
    let (whole, part) = (
        &schema["definitions"]["whole.shield"]["else"],
        &schema["definitions"]["part.shield"]["else"],
    );
    assert_eq!(
        (&whole["required"], &part["required"]),
        (&json!(["cur", "max"]), &json!([]))
    );
    assert_eq!(whole["additionalProperties"], false);
    let mood = &schema["definitions"]["whole.mood"]["else"];
    assert_eq!(mood["else"]["enum"], json!(["calm"]));
    assert_eq!(
        mood["then"]["properties"]["angry"]["properties"]["heat"]["maximum"],
        255
    );
    let keys = &schema["definitions"]["whole"]["properties"];
    assert!(
        keys["position"].is_object() && keys["rules"].is_null() && keys["teleported"].is_null()
    );
}

#[test]
fn every_reference_leads_somewhere() {
    let schema = schema();
    let (mut waiting, mut count) = (vec![&schema], 0);
    while let Some(value) = waiting.pop() {
        if let Some(reference) = value["$ref"].as_str() {
            assert!(schema.pointer(&reference[1..]).is_some(), "{reference}");
            count += 1;
        }
        waiting.extend(value.as_array().into_iter().flatten());
        waiting.extend(value.as_object().into_iter().flat_map(|it| it.values()));
    }
    assert!(count > 100);
}

#[test]
fn level_may_name_its_schema() {
    let mut fixture =
        Fixture::open(r#"{ "$schema": "level.schema.json", "entities": [{ "name": "a" }] }"#);
    assert_eq!(fixture.run("ls"), "/a");
}
