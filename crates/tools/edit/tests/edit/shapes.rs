//! The schemas and initial values of derived, recursive, buffered and hand-written types.

use std::fmt;
use std::num::NonZeroU8;

use glam::Vec2;
use quadrille_draw::Sprite;
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::schema::{Form, HasSchema, Schema};
use quadrille_edit::value_text;
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::StoredType;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::game::{Bag, Fixture, Mood};

#[component]
struct Everything {
    #[serde(alias = "hue")]
    tint: Color,
    odd: Odd,
    at: Vec2,
    file: AssetPath,
    count: NonZeroU8,
    pair: (i8, char),
    maybe: Option<Option<bool>>,
    #[serde(default = "seven")]
    lives: u16,
    by_owner: Map<Entity, [f64; 2]>,
}

fn seven() -> u16 {
    7
}

#[data]
#[serde(try_from = "u32")]
struct Odd(u32);

impl TryFrom<u32> for Odd {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        assert_ne!(number, 0, "a type may even panic");
        (number % 2 == 1).then_some(Odd(number)).ok_or("even")
    }
}

#[component]
enum Sum {
    Of(Box<Sum>, Box<Sum>),
    Zero,
}

#[component]
struct Nest(Vec<Nest>);

#[component]
struct Endless(Option<Box<Endless>>);

#[component]
#[serde(untagged)]
enum Loose {
    Name(String),
    Pair { left: u8 },
}

#[component]
#[serde(tag = "kind")]
enum Tagged {
    Ring { radius: f32, of: Entity },
}

#[component]
struct Flat {
    own: bool,
    #[serde(flatten)]
    rest: Long,
}

#[data]
struct Long {
    text: String,
}

#[component(manual_serde)]
#[derive(Serialize)]
struct Caption {
    text: String,
}

impl HasSchema for Caption {
    fn schema() -> Schema {
        Schema::new(Form::OneOf(&[String::schema, Long::schema]))
    }
}

impl<'de> Deserialize<'de> for Caption {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Fields {
            text: String,
        }
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = String;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a caption")
            }
            fn visit_str<E>(self, text: &str) -> Result<String, E> {
                Ok(text.into())
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<String, A::Error> {
                Fields::deserialize(MapAccessDeserializer::new(map)).map(|it| it.text)
            }
        }
        from.deserialize_any(Either).map(|text| Caption { text })
    }
}

/// `outer` names the enclosing types. A type inside itself is `Self`.
fn outline(schema: Schema, outer: &[&str]) -> String {
    if !schema.name.is_empty() && outer.contains(&schema.name) {
        return "Self".into();
    }
    let of = |inner: Schema| outline(inner, &[outer, &[schema.name]].concat());
    let items = |length| Vec::from_iter((0..length).map(|at| of(schema.item_at(at).unwrap())));
    match schema.form {
        Form::Integer { min, max } => format!("{min}..={max}"),
        Form::Vector(_, length) => format!("Vector({})", items(length).join(", ")),
        Form::Array(_, length) => format!("({})", items(length).join(", ")),
        Form::Tuple(fields) => format!("({})", items(fields.len()).join(", ")),
        Form::OneOf(all) => Vec::from_iter(all.iter().map(|it| of(it()))).join(" or "),
        Form::Option(inner) => format!("{}?", of(inner())),
        Form::List(item) => format!("[{}]", of(item())),
        Form::Map(key, value) => format!("[{} => {}]", of(key()), of(value())),
        Form::Struct { .. } => {
            let fields = schema.fields().into_iter().map(|it| {
                let mark = if it.is_required() { ":" } else { " =" };
                let names = [&[it.name], it.aliases].concat().join("/");
                format!("{names}{mark} {}", of(it.schema()))
            });
            format!("{{{}}}", Vec::from_iter(fields).join(", "))
        }
        Form::Enum(variants, _) => {
            let variants = variants.iter().map(|it| match it.data {
                Some(data) => format!("{} {}", it.name, of(data())),
                None => it.name.to_owned(),
            });
            format!("<{}>", Vec::from_iter(variants).join(" | "))
        }
        simple => format!("{simple:?}"),
    }
}

#[track_caller]
fn check<T: Component>(form: &str, start: &str) {
    let kind = ComponentType::of::<T>();
    assert_eq!(outline(kind.schema(), &[]), form);
    let initial = kind.schema().initial(None).unwrap();
    let initial = StoredType::Component(kind).normalize(&initial).unwrap();
    assert_eq!(value_text(&World::new(), &initial), start);
}

#[test]
fn derived_types_are_known_to_the_last_field() {
    check::<Everything>(
        "{tint/hue: Color, odd: 0..=4294967295, at: Vector(Float, Float), file: Asset, count: 1..=255, \
         pair: (-128..=127, Char), maybe = Bool??, lives = 0..=65535, by_owner: [Entity => (Float, Float)]}",
        r#"{"tint": [255, 255, 255, 255], "odd": 1, "at": [0, 0], "file": "", "count": 1, "pair": [0, "a"], "maybe": null, "lives": 7, "by_owner": {}}"#,
    );
    check::<Mood>(
        "<calm | angry {at: Entity, heat: 0..=255} | asleep Float>",
        r#""calm""#,
    );
    check::<Bag>(
        "{items = [Text], counts = [Text => 0..=4294967295], owners = [Entity], label = Text?}",
        r#"{"items": [], "counts": {}, "owners": []}"#,
    );
}

#[test]
fn type_inside_itself_has_a_start() {
    check::<Sum>("<Of (Self, Self) | Zero>", r#"{"Of": ["Zero", "Zero"]}"#);
    check::<Nest>("[Self]", "[]");
    check::<Endless>("Self?", "null");
}

#[test]
fn buffered_types_are_known_and_have_a_start() {
    check::<Loose>("<Name Text | Pair {left: 0..=255}>", r#""""#);
    check::<Tagged>(
        "<Ring {radius: Float, of: Entity}>",
        r##"{"kind": "Ring", "radius": 0, "of": "#dead1"}"##,
    );
    check::<Flat>("{own: Bool, text: Text}", r#"{"own": false, "text": ""}"#);
}

#[test]
fn short_forms_are_found() {
    check::<Caption>("Text or {text: Text}", r#"{"text": ""}"#);
    let sprite = ComponentType::of::<Sprite>().schema();
    assert!(matches!(
        sprite.form,
        Form::Struct {
            main: Some("image"),
            ..
        }
    ));
    let image = sprite.field("image").unwrap().schema();
    assert!(matches!(image.form, Form::Asset) && image.hints.asset == Some("image"));
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Plain {
    depth: u8,
}

#[component(name = "weather:fog")]
struct Fog {
    /// How much it hides.
    #[schema(range = 0.0..=1.0)]
    density: f32,
    plain: Plain,
}

#[test]
fn type_with_no_schema_starts_as_its_default_and_is_set_by_its_value() {
    let mut fixture = Fixture::open(r#"[{ "name": "a" }]"#);
    fixture.run("add /a weather:fog\nset /a weather:fog.plain.depth 3");
    assert_eq!(fixture.run("get /a weather:fog.plain"), r#"{"depth": 3}"#);
    let complete = |line| quadrille_edit::complete(fixture.game.world(), line).words;
    assert_eq!(
        complete("get /a weather:fog.plain."),
        ["weather:fog.plain.depth"]
    );
    assert_eq!(complete("get /a fo"), ["weather:fog"]);
}

#[test]
fn json_schema_has_descriptions_ranges_and_the_short_names_of_plugins() {
    let text = quadrille_edit::level_schema(&World::new());
    let definitions = &serde_json::from_str::<serde_json::Value>(&text).unwrap()["definitions"];
    let density = &definitions["whole.weather.fog"]["else"]["properties"]["density"];
    assert_eq!(density["description"], "How much it hides.");
    assert!(density["minimum"] == 0.0 && density["maximum"] == 1.0);
    let patterns = definitions["whole"]["patternProperties"]
        .as_object()
        .unwrap();
    assert!(
        patterns
            .keys()
            .any(|it| it.ends_with(":_*)?_*[fF]_*[oO]_*[gG]_*$"))
    );
}

#[test]
fn every_type_can_be_added_saved_and_loaded() {
    let names = StoredType::components(Fixture::open("[]").game.world());
    assert!(names.len() > 40);
    for (name, _) in names {
        let mut fixture = Fixture::open(r#"[{ "name": "a" }]"#);
        let value = fixture.run(&format!("add /a {name}\nsave\nget /a"));
        assert_eq!(Fixture::open(fixture.text()).run("get /a"), value);
    }
}
