//! A JSON Schema of a game's levels, made from the shapes of its types.
//!
//! A prefab, and an entity that uses prefabs, may leave out fields. So each component is defined
//! twice: as `whole`, with its required fields, and as `part`, with none required.

use quadrille_ecs::World;
use quadrille_level::StoredType;
use serde_json::{Map, Value as Json, json};

use crate::shape::{ShapeKind, StructField, TypeShape, Variant};
use crate::short_name;
use crate::target::ITEM_NAMES;

const SECTIONS: [&str; 5] = ["$schema", "version", "resources", "prefabs", "entities"];

/// The JSON Schema (draft 7) of the levels that this world can spawn, ending with a newline.
///
/// Every level that loads passes it. One that passes may still be refused for what only loading
/// shows, such as a path that leads nowhere.
pub fn level_schema(world: &World) -> String {
    let components = StoredType::components(world).into_iter();
    let components = Vec::from_iter(components.map(|it| (it.0, StoredType::Component(it.1))));
    let resources = StoredType::resources(world).into_iter();
    let resources = Vec::from_iter(resources.map(|it| (it.0, StoredType::Resource(it.1))));

    let mut definitions = common_definitions();
    for (group, is_part) in [("whole", false), ("part", true)] {
        for &(_, stored_type) in &components {
            definitions.insert(
                definition(group, stored_type),
                component(stored_type, is_part),
            );
        }
        definitions.insert(group.into(), entity(&components, group));
    }
    for &(_, stored_type) in &resources {
        definitions.insert(
            definition("resource", stored_type),
            value(&TypeShape::of(stored_type), false),
        );
    }
    let entities = json!({ "type": "array", "items": reference("entity") });
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Quadrille level",
        "allowComments": true,
        "allowTrailingCommas": true,
        "if": { "type": "array" },
        "then": entities,
        "else": {
            "if": { "minProperties": 1, "propertyNames": { "not": { "enum": SECTIONS } } },
            "then": reference("entity"),
            "else": {
                "type": "object",
                "properties": {
                    "$schema": { "type": "string" },
                    "version": { "const": 1 },
                    "resources": by_name(&resources, "resource", Vec::new()),
                    "prefabs": { "type": "object", "additionalProperties": reference("part") },
                    "entities": entities,
                },
                "additionalProperties": false,
            },
        },
        "definitions": definitions,
    });
    format!("{schema:#}\n")
}

fn common_definitions() -> Map<String, Json> {
    let channel = json!({ "type": "integer", "minimum": 0, "maximum": 255 });
    let names = csscolorparser::NAMED_COLORS
        .keys()
        .map(|name| name.as_str());
    let mut names = Vec::from_iter(names.chain(["transparent"]));
    names.sort_unstable();
    names.dedup();
    let any_case = Vec::from_iter(names.iter().map(|name| any_case(name, ""))).join("|");
    let hex = "#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})";
    let definitions = [
        (
            "entity",
            json!({
                "if": { "propertyNames": { "not": { "pattern": "^[iI][sS]$" } } },
                "then": reference("whole"),
                "else": reference("part"),
            }),
        ),
        (
            "number",
            json!({ "anyOf": [{ "type": "number" }, { "enum": ["Infinity", "-Infinity", "NaN"] }] }),
        ),
        (
            "color",
            json!({
                "description": "A CSS name, \"#rrggbb\", [r, g, b] or [r, g, b, a]",
                "anyOf": [
                    { "enum": names },
                    { "type": "string", "pattern": format!("^\\s*({hex}|{any_case})\\s*$") },
                    { "type": "array", "items": channel, "minItems": 3, "maxItems": 4 },
                ],
            }),
        ),
    ];
    Map::from_iter(definitions.map(|(name, schema)| (name.to_owned(), schema)))
}

/// A name that needs no escaping in a reference.
fn definition(group: &str, stored_type: StoredType) -> String {
    let escaped = |letter: char| match letter {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => letter.to_string(),
        ':' => ".".into(),
        _ => format!("-{:x}-", u32::from(letter)),
    };
    format!(
        "{group}.{}",
        String::from_iter(stored_type.name().chars().map(escaped))
    )
}

fn reference(definition: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

/// A pattern for `name` in any letter case, with `filler` after each letter.
fn any_case(name: &str, filler: &str) -> String {
    let letter = |letter: char| match letter {
        '_' if !filler.is_empty() => String::new(),
        _ if letter.is_alphabetic() => {
            format!(
                "[{}{}]{filler}",
                letter.to_lowercase(),
                letter.to_uppercase()
            )
        }
        _ if "\\^$.|?*+()[]{}".contains(letter) => format!("\\{letter}{filler}"),
        _ => format!("{letter}{filler}"),
    };
    String::from_iter(name.chars().map(letter))
}

/// An object of these types, and of the `other` keys, by any spelling that a level takes.
fn by_name(types: &[(&str, StoredType)], group: &str, other: Vec<(&str, Json)>) -> Json {
    let (mut exact, mut patterns) = (Map::new(), Map::new());
    let loose = |name: &str| any_case(short_name(name), "_*");
    for &(spelling, stored_type) in types {
        let schema = reference(&definition(group, stored_type));
        let is_built_in =
            |stored_type: StoredType| short_name(stored_type.name()) != stored_type.name();
        let namesakes = types
            .iter()
            .filter(|it| it.1 != stored_type && loose(it.0) == loose(spelling));
        let namesakes = Vec::from_iter(namesakes.map(|it| is_built_in(it.1)));
        let prefix = match (is_built_in(stored_type), namesakes.is_empty()) {
            (true, true) => format!("({})?", any_case("quadrille:", "")),
            (true, false) => any_case("quadrille:", ""),
            (false, _) => String::new(),
        };
        if !namesakes.contains(&is_built_in(stored_type)) {
            patterns.insert(format!("^{prefix}_*{}$", loose(spelling)), schema.clone());
        }
        exact.insert(spelling.into(), schema);
    }
    for (key, schema) in other {
        patterns.insert(format!("^{}$", any_case(key, "")), schema.clone());
        exact.insert(key.into(), schema);
    }
    json!({
        "type": "object",
        "properties": exact,
        "patternProperties": patterns,
        "additionalProperties": false,
    })
}

fn entity(components: &[(&str, StoredType)], group: &str) -> Json {
    let child = reference(if group == "part" { "part" } else { "entity" });
    let keys = vec![
        (
            "name",
            json!({
                "description": "Unique among its siblings",
                "type": ["string", "null"],
                "pattern": "^[^#/*?][^/*?]*$",
                "not": { "enum": [".", ".."] },
            }),
        ),
        (
            "is",
            json!({
                "description": "The name of a prefab, or an array of them",
                "type": ["string", "array"],
                "items": { "type": "string" },
            }),
        ),
        (
            "children",
            json!({ "type": ["array", "null"], "items": child }),
        ),
    ];
    by_name(components, group, keys)
}

fn component(stored_type: StoredType, is_part: bool) -> Json {
    let own = value(&TypeShape::of(stored_type), is_part);
    match stored_type.is_tag() {
        true => json!({ "anyOf": [{ "type": ["boolean", "null"] }, own] }),
        false => optional(own),
    }
}

fn optional(schema: Json) -> Json {
    let some = json!({ "type": "object", "required": ["$some"], "maxProperties": 1 });
    json!({ "if": { "anyOf": [{ "type": "null" }, some] }, "else": schema })
}

/// Only structs and vectors merge with a prefab's value, so the contents of anything else must be
/// complete.
fn value(shape: &TypeShape, is_part: bool) -> Json {
    let whole = |shape: &TypeShape| value(shape, false);
    match &shape.form {
        ShapeKind::Any => json!({}),
        ShapeKind::Unit => json!({ "enum": [true, null] }),
        ShapeKind::Bool => json!({ "type": "boolean" }),
        &ShapeKind::Integer { min, max } => json!({
            "type": "integer",
            "minimum": i64::try_from(min).map_or(json!(min as f64), Json::from),
            "maximum": u64::try_from(max).map_or(json!(max as f64), Json::from),
        }),
        ShapeKind::Float => reference("number"),
        ShapeKind::Text => json!({ "type": "string" }),
        ShapeKind::Char => json!({ "type": "string", "minLength": 1, "maxLength": 1 }),
        ShapeKind::Color => reference("color"),
        ShapeKind::Asset => json!({ "type": "string", "description": "The path of a file" }),
        ShapeKind::Entity => json!({ "type": "string", "description": "The path of an entity" }),
        ShapeKind::Vector(axes) => {
            let names = &ITEM_NAMES[0][..axes.len()];
            let fields = names.iter().zip(axes);
            let fields = Map::from_iter(fields.map(|(name, axis)| (name.to_string(), whole(axis))));
            let required = if is_part { &[][..] } else { names };
            json!({ "anyOf": [tuple(axes), object(fields, required)] })
        }
        ShapeKind::Option(inner) => optional(value(inner, is_part)),
        ShapeKind::List(item) => json!({ "type": "array", "items": whole(item) }),
        ShapeKind::Tuple(items) => tuple(items),
        ShapeKind::Map(key, item) => json!({
            "type": ["object", "array"],
            "additionalProperties": whole(item),
            "items": tuple([&**key, &**item]),
        }),
        ShapeKind::Struct(fields) => of_struct(fields, is_part),
        ShapeKind::Enum(variants) => of_enum(variants),
        ShapeKind::OneOf(shapes) => {
            json!({ "anyOf": Vec::from_iter(shapes.iter().map(|it| value(it, is_part))) })
        }
    }
}

fn tuple<'s>(items: impl IntoIterator<Item = &'s TypeShape>) -> Json {
    let items = Vec::from_iter(items.into_iter().map(|item| value(item, false)));
    match items.len() {
        0 => json!({ "type": "array", "maxItems": 0 }),
        length => {
            json!({ "type": "array", "items": items, "minItems": length, "maxItems": length })
        }
    }
}

fn object(properties: Map<String, Json>, required: &[&str]) -> Json {
    json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

fn of_struct(fields: &[StructField], is_part: bool) -> Json {
    let mut properties = Map::new();
    for field in fields {
        let schema = match value(&field.shape, is_part) {
            // Over a prefab, `null` gives a field its default back.
            schema if is_part => json!({ "if": { "type": "null" }, "else": schema }),
            schema => schema,
        };
        let names = [&field.name].into_iter().chain(&field.aliases);
        properties.extend(names.map(|name| (name.clone(), schema.clone())));
    }
    let required = fields
        .iter()
        .filter(|it| it.required && it.aliases.is_empty() && !is_part);
    let long = object(properties, &Vec::from_iter(required.map(|it| &*it.name)));
    let names = Vec::from_iter(fields.iter().map(|field| &*field.name));
    let short = match fields.iter().find(|field| field.is_main) {
        Some(main) => value(&main.shape, is_part),
        None if fields.is_empty() => json!({ "const": true }),
        None if names.len() >= 2 && ITEM_NAMES[0].starts_with(&names) => {
            tuple(fields.iter().map(|field| &field.shape))
        }
        None => return long,
    };
    json!({ "if": { "type": "object" }, "then": long, "else": short })
}

fn of_enum(variants: &[Variant]) -> Json {
    let bare = variants
        .iter()
        .filter(|it| it.data.is_none())
        .map(|it| &it.name);
    let data = variants.iter().map(|Variant { name, data, .. }| {
        let data = data
            .as_ref()
            .map_or(json!({ "type": "null" }), |it| value(it, false));
        (name.clone(), data)
    });
    let mut with_data = object(Map::from_iter(data), &[]);
    (with_data["minProperties"], with_data["maxProperties"]) = (json!(1), json!(1));
    match Vec::from_iter(bare) {
        bare if bare.is_empty() => with_data,
        bare => json!({ "if": { "type": "object" }, "then": with_data, "else": { "enum": bare } }),
    }
}
