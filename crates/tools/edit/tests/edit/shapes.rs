//! Shapes of derived, recursive, buffered and hand-written types.

use std::fmt;
use std::num::NonZeroU8;

use glam::Vec2;
use quadrille_draw::Sprite;
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::ComponentType;
use quadrille_edit::{ShapeKind, TypeShape, value_text};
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

fn outline(shape: &TypeShape) -> String {
    let all =
        |shapes: &[TypeShape], between| Vec::from_iter(shapes.iter().map(outline)).join(between);
    match &shape.form {
        ShapeKind::Integer { min, max } => format!("{min}..={max}"),
        ShapeKind::Vector(axes) => format!("Vector({})", all(axes, ", ")),
        ShapeKind::Tuple(items) => format!("({})", all(items, ", ")),
        ShapeKind::OneOf(shapes) => all(shapes, " or "),
        ShapeKind::Option(inner) => format!("{}?", outline(inner)),
        ShapeKind::List(item) => format!("[{}]", outline(item)),
        ShapeKind::Map(key, value) => format!("[{} => {}]", outline(key), outline(value)),
        ShapeKind::Struct(fields) => {
            let fields = fields.iter().map(|it| {
                let mark = if it.required { ":" } else { " =" };
                format!(
                    "{}{mark} {}",
                    [std::slice::from_ref(&it.name), &it.aliases[..]]
                        .concat()
                        .join("/"),
                    outline(&it.shape)
                )
            });
            format!("{{{}}}", Vec::from_iter(fields).join(", "))
        }
        ShapeKind::Enum(variants) => {
            let data = |it: &TypeShape| format!(" {}", outline(it));
            let variants = variants
                .iter()
                .map(|it| it.name.clone() + &it.data.as_ref().map(data).unwrap_or_default());
            format!("<{}>", Vec::from_iter(variants).join(" | "))
        }
        simple => format!("{simple:?}"),
    }
}

#[track_caller]
fn check<T: Component>(form: &str, start: &str) {
    let shape = TypeShape::of_component(ComponentType::of::<T>());
    assert_eq!(outline(&shape), form);
    assert_eq!(
        value_text(&World::new(), shape.initial.as_ref().unwrap()),
        start
    );
}

#[test]
fn derived_types_are_known_to_the_last_field() {
    check::<Everything>(
        "{tint/hue: Color, odd: 0..=4294967295, at: Vector(Float, Float), file: Asset, count: 0..=255, \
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
fn type_inside_itself_ends_in_anything() {
    check::<Sum>("<Of (Any, Any) | Zero>", r#"{"Of": ["Zero", "Zero"]}"#);
    check::<Nest>("[Any]", "[]");
    let endless = TypeShape::of_component(ComponentType::of::<Endless>());
    assert!(outline(&endless).starts_with("Any?") && endless.initial.is_some());
}

#[test]
fn buffered_types_are_anything_and_still_have_a_start() {
    check::<Loose>("Any", r#""""#);
    check::<Tagged>("Any", r##"{"kind": "Ring", "radius": 0, "of": "#dead1"}"##);
    check::<Flat>("Any", r#"{"own": false, "text": ""}"#);
}

#[test]
fn short_forms_are_found() {
    check::<Caption>("Text or {text: Text}", r#"{"text": ""}"#);
    let ShapeKind::Struct(fields) = &TypeShape::of_component(ComponentType::of::<Sprite>()).form
    else {
        panic!("a sprite is a struct");
    };
    let main = fields.iter().find(|field| field.is_main).unwrap();
    assert_eq!(
        (&*main.name, &main.shape.form),
        ("image", &ShapeKind::Asset)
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
