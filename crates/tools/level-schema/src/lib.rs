//! A JSON Schema of a game's levels, made from the schemas of its types.
//!
//! A prefab, and an entity that uses prefabs, may leave out fields. So each component is defined
//! twice: as `whole`, with its required fields, and as `part`, with none required.
//!
//! ```
//! let schema = quadrille_level_schema::level_schema(&quadrille_ecs::World::new());
//! assert!(schema.contains("draft-07"));
//! ```

use quadrille_ecs::World;
use quadrille_ecs::schema::{Form, Schema, Tagging, Variant};
use quadrille_level::StoredType;
use quadrille_level::type_names::split_namespace;
use serde_json::{Map, Value as Json, json};

const AXES: [&str; 4] = ["x", "y", "z", "w"];
const SECTIONS: [&str; 5] = ["$schema", "version", "resources", "prefabs", "entities"];

/// The JSON Schema (draft 7) of the levels that this world can spawn, ending with a newline.
///
/// Every level that loads passes it, unless a number is outside its `range` hint. One that passes may
/// still be refused for what only loading shows, such as a path that leads nowhere.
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
        definitions.insert(group.into(), entity(world, &components, group));
    }
    for &(_, stored_type) in &resources {
        definitions.insert(
            definition("resource", stored_type),
            value(stored_type.schema(), false, &[]),
        );
    }
    let entities = json!({ "type": "array", "items": reference("entity") });
    let mut schema = json!({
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
                    "resources": by_name(world, &resources, "resource", Vec::new()),
                    "prefabs": { "type": "object", "additionalProperties": reference("part") },
                    "entities": entities,
                },
                "additionalProperties": false,
            },
        },
        "definitions": definitions,
    });
    // Whether `serde_json` sorts keys itself depends on the game's other crates.
    schema.sort_all_objects();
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
fn by_name(
    world: &World,
    types: &[(&str, StoredType)],
    group: &str,
    other: Vec<(&str, Json)>,
) -> Json {
    let (mut exact, mut patterns) = (Map::new(), Map::new());
    // Each type's namespace, the rest of its name, and that in any spelling.
    let names = Vec::from_iter(types.iter().map(|it| {
        let name = it.1.name();
        let (namespace, short) = split_namespace(name).unwrap_or(("", name));
        (namespace, short, any_case(short, "_*"))
    }));
    for (&(spelling, stored_type), (namespace, short, loose)) in types.iter().zip(&names) {
        let schema = reference(&definition(group, stored_type));
        let prefix = match any_case(&format!("{namespace}:"), "_*") {
            _ if namespace.is_empty() => String::new(),
            prefix if stored_type.is_named(world, short) => format!("({prefix})?"),
            prefix => prefix,
        };
        let namesakes = names
            .iter()
            .filter(|it| it.0 == *namespace && it.2 == *loose);
        if namesakes.count() == 1 {
            patterns.insert(format!("^{prefix}_*{loose}$"), schema.clone());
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

fn entity(world: &World, components: &[(&str, StoredType)], group: &str) -> Json {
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
    by_name(world, components, group, keys)
}

fn component(stored_type: StoredType, is_part: bool) -> Json {
    let schema = stored_type.schema();
    let own = value(schema, is_part, &[]);
    let own = match stored_type.is_tag() {
        true => json!({ "anyOf": [{ "type": ["boolean", "null"] }, own] }),
        false => optional(own),
    };
    described(own, schema.doc)
}

fn described(mut json: Json, description: &str) -> Json {
    if description.is_empty() {
        return json;
    }
    // Draft 7 ignores the keys beside a reference.
    if json.get("$ref").is_some() {
        json = json!({ "allOf": [json] });
    }
    json["description"] = description.into();
    json
}

fn optional(schema: Json) -> Json {
    let some = json!({ "type": "object", "required": ["$some"], "maxProperties": 1 });
    json!({ "if": { "anyOf": [{ "type": "null" }, some] }, "else": schema })
}

/// Only structs and vectors merge with a prefab's value, so the contents of anything else must be
/// complete. `outer` names the types that the value is inside.
fn value(schema: Schema, is_part: bool, outer: &[&str]) -> Json {
    if !schema.name.is_empty() && outer.contains(&schema.name) {
        return json!({});
    }
    let outer = &[outer, &[schema.name]].concat();
    let whole = |item| value(schema.item(item), false, outer);
    let items = |length| (0..length).filter_map(|index| schema.item_at(index));
    let mut json = match schema.form {
        Form::Unit => json!({ "enum": [true, null] }),
        Form::Bool => json!({ "type": "boolean" }),
        Form::Integer { min, max } => json!({
            "type": "integer",
            "minimum": i64::try_from(min).map_or(json!(min as f64), Json::from),
            "maximum": u64::try_from(max).map_or(json!(max as f64), Json::from),
        }),
        Form::Float if schema.hints.range.is_some() => json!({ "allOf": [reference("number")] }),
        Form::Float => reference("number"),
        Form::Text => json!({ "type": "string" }),
        Form::Char => json!({ "type": "string", "minLength": 1, "maxLength": 1 }),
        Form::Color => reference("color"),
        Form::Asset => json!({ "type": "string", "description": "The path of a file" }),
        Form::Entity => json!({ "type": "string", "description": "The path of an entity" }),
        Form::Vector(axis, length) => {
            let names = &AXES[..length.min(4)];
            let fields = Map::from_iter(names.iter().map(|name| (name.to_string(), whole(axis))));
            let required = if is_part { &[][..] } else { names };
            json!({ "anyOf": [tuple(items(length), outer), object(fields, required)] })
        }
        Form::Option(inner) => optional(value(schema.item(inner), is_part, outer)),
        Form::List(item) => json!({ "type": "array", "items": whole(item) }),
        Form::Array(item, length) => {
            json!({ "type": "array", "items": whole(item), "minItems": length, "maxItems": length })
        }
        Form::Tuple(fields) => tuple(items(fields.len()), outer),
        Form::Map(key, item) => json!({
            "type": ["object", "array"],
            "additionalProperties": whole(item),
            "items": tuple([key(), schema.item(item)], outer),
        }),
        Form::Struct { main, .. } => of_struct(schema, main, is_part, outer),
        Form::Enum(variants, Tagging::External) => of_enum(variants, outer),
        Form::Enum(variants, Tagging::Internal(tag) | Tagging::Adjacent(tag, _)) => {
            let names = variants
                .iter()
                .flat_map(|it| spellings(it.name, it.aliases));
            json!({ "properties": { tag: { "enum": Vec::from_iter(names) } } })
        }
        Form::OneOf(all) => {
            let all = all.iter().map(|&it| value(schema.item(it), is_part, outer));
            json!({ "anyOf": Vec::from_iter(all) })
        }
        _ => json!({}),
    };
    if let (Form::Integer { .. } | Form::Float, Some(range)) = (schema.form, schema.hints.range) {
        for (key, end) in [("minimum", range.0), ("maximum", range.1)] {
            if end.is_finite() {
                json[key] = end.into();
            }
        }
    }
    described(json, schema.doc)
}

fn spellings(name: &'static str, aliases: &'static [&str]) -> impl Iterator<Item = String> {
    [name]
        .into_iter()
        .chain(aliases.iter().copied())
        .map(str::to_owned)
}

fn tuple(items: impl IntoIterator<Item = Schema>, outer: &[&str]) -> Json {
    let items = Vec::from_iter(items.into_iter().map(|item| value(item, false, outer)));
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

fn of_struct(schema: Schema, main: Option<&str>, is_part: bool, outer: &[&str]) -> Json {
    let (fields, mut properties) = (schema.fields(), Map::new());
    for field in &fields {
        let json = match value(field.schema(), is_part, outer) {
            // Over a prefab, `null` gives a field its default back.
            json if is_part => {
                described(json!({ "if": { "type": "null" }, "else": json }), field.doc)
            }
            json => json,
        };
        properties.extend(spellings(field.name, field.aliases).map(|name| (name, json.clone())));
    }
    let required = fields
        .iter()
        .filter(|it| it.is_required() && it.aliases.is_empty() && !is_part);
    let mut long = object(properties, &Vec::from_iter(required.map(|it| it.name)));
    long["additionalProperties"] = (!schema.has_only_fields()).into();
    let names = Vec::from_iter(fields.iter().map(|field| field.name));
    let short = match main.and_then(|main| schema.field(main)) {
        Some(main) => value(main.schema(), is_part, outer),
        None if fields.is_empty() => json!({ "const": true }),
        None if names.len() >= 2 && AXES.starts_with(&names) => {
            tuple(fields.iter().map(|field| field.schema()), outer)
        }
        None => return long,
    };
    json!({ "if": { "type": "object" }, "then": long, "else": short })
}

fn of_enum(variants: &[Variant], outer: &[&str]) -> Json {
    let (mut bare, mut data) = (Vec::new(), Map::new());
    for variant in variants {
        let names = || spellings(variant.name, variant.aliases);
        let json = match variant.data {
            Some(data) => value(data(), false, outer),
            None => {
                bare.extend(names());
                json!({ "type": "null" })
            }
        };
        data.extend(names().map(|name| (name, described(json.clone(), variant.doc))));
    }
    let mut with_data = object(data, &[]);
    (with_data["minProperties"], with_data["maxProperties"]) = (json!(1), json!(1));
    match bare.is_empty() {
        true => with_data,
        false => json!({ "if": { "type": "object" }, "then": with_data, "else": { "enum": bare } }),
    }
}
