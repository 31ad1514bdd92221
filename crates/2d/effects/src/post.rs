//! The effects that change a camera's picture, or the whole screen, once it is drawn.

use std::fmt;

use quadrille_ecs::schema::{Form, HasSchema, Schema};
use quadrille_ecs::{component, data, resource};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::{hint, quoted};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::material::Material;
use crate::values::ShaderValues;

/// What is done to a camera's picture, in order.
#[component(name = "quadrille:effects")]
#[derive(Default, PartialEq)]
pub struct CameraEffects(pub Vec<Effect>);

/// What is done to the screen once all cameras have drawn, in order. Screen space is drawn after
/// them all, or where the list has [`Effect::Ui`].
#[resource(name = "quadrille:effects")]
#[derive(Default, PartialEq)]
pub struct ScreenEffects(pub Vec<Effect>);

/// One pass over a picture. Lengths are in units of the screen.
///
/// In a level it is a name such as `"bloom"`, a name with a setting such as `{"vignette": 0.4}`, or a
/// material such as `{"shader": "ripple.wgsl"}`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// Makes what is bright or emissive glow.
    Bloom(Bloom),
    /// A Gaussian blur with this standard deviation.
    Blur(f32),
    /// Darkens the corners by this share.
    Vignette(f32),
    /// Looks each colour up in a table: an image of N squares of N×N pixels, side by side.
    Grade(AssetPath),
    /// Imitates a picture tube, with a strength from 0 to 1.
    Crt(f32),
    /// Fills squares of this side with one colour each.
    Pixelate(f32),
    /// Runs the game's own shader.
    Shader(Material),
    /// Draws screen space, so that the effects after this change it too.
    Ui,
}

/// The settings of [`Effect::Bloom`]. In a level, a number is the strength.
#[data]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Bloom=strength", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Bloom {
    /// How bright the glow is, 1 by default.
    pub strength: f32,
    /// The brightness above which things glow, 0.8 by default. At 1, only what is emissive does.
    pub threshold: f32,
    /// How far it spreads, 16 by default.
    pub radius: f32,
}

impl Bloom {
    /// A glow with these settings.
    pub const fn new(strength: f32, threshold: f32, radius: f32) -> Self {
        Self {
            strength,
            threshold,
            radius,
        }
    }
}

impl Default for Bloom {
    fn default() -> Self {
        Self::new(1.0, 0.8, 16.0)
    }
}

/// One pass over a picture.
#[data]
#[serde(rename_all = "snake_case")]
enum WrittenEffect {
    /// Makes what is bright or emissive glow.
    Bloom(Bloom),
    /// A Gaussian blur with this standard deviation.
    Blur(#[schema(initial = 4.0)] f32),
    /// Darkens the corners by this share.
    Vignette(#[schema(initial = 0.5)] f32),
    /// Looks each colour up in a table.
    Grade(#[schema(asset = "image")] AssetPath),
    /// Imitates a picture tube.
    Crt(#[schema(initial = 1.0)] f32),
    /// Fills squares of this side with one colour each.
    Pixelate(#[schema(initial = 4.0)] f32),
    /// Runs the game's own shader.
    Shader(Material),
    /// Draws screen space, so that the effects after this change it too.
    Ui,
}

/// An effect with its setting. It has one of the keys, and beside `shader` it may have `values` and `images`.
#[data]
#[derive(Default)]
#[serde(default, deny_unknown_fields)]
struct EffectKeys {
    bloom: Option<Bloom>,
    blur: Option<f32>,
    vignette: Option<f32>,
    grade: Option<AssetPath>,
    crt: Option<f32>,
    pixelate: Option<f32>,
    shader: Option<Material>,
    values: Option<ShaderValues>,
    images: Option<Vec<AssetPath>>,
}

impl Serialize for Effect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let written = match self.clone() {
            Self::Bloom(bloom) => WrittenEffect::Bloom(bloom),
            Self::Blur(deviation) => WrittenEffect::Blur(deviation),
            Self::Vignette(strength) => WrittenEffect::Vignette(strength),
            Self::Grade(table) => WrittenEffect::Grade(table),
            Self::Crt(strength) => WrittenEffect::Crt(strength),
            Self::Pixelate(side) => WrittenEffect::Pixelate(side),
            Self::Shader(material) => WrittenEffect::Shader(material),
            Self::Ui => WrittenEffect::Ui,
        };
        written.serialize(serializer)
    }
}

impl HasSchema for Effect {
    fn schema() -> Schema {
        Schema::new(Form::OneOf(&[
            WrittenEffect::schema,
            EffectKeys::schema,
            String::schema,
        ]))
    }
}

impl<'de> Deserialize<'de> for Effect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EffectVisitor)
    }
}

struct EffectVisitor;

impl<'de> Visitor<'de> for EffectVisitor {
    type Value = Effect;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an effect, such as \"bloom\" or {\"vignette\": 0.4}")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Effect, E> {
        let named = [
            ("bloom", Effect::Bloom(Bloom::default())),
            ("blur", Effect::Blur(4.0)),
            ("vignette", Effect::Vignette(0.5)),
            ("crt", Effect::Crt(1.0)),
            ("pixelate", Effect::Pixelate(4.0)),
            ("ui", Effect::Ui),
        ];
        if let Some((_, effect)) = named.iter().find(|it| it.0.eq_ignore_ascii_case(name)) {
            return Ok(effect.clone());
        }
        let help = match name {
            "grade" => "\n  help: it needs a table: {\"grade\": \"warm.png\"}".into(),
            _ if name.ends_with(".wgsl") => "\n  help: write {\"shader\": \"FILE.wgsl\"}".into(),
            _ => hint(name, named.iter().map(|it| it.0)),
        };
        Err(E::custom(format!("unknown effect {}{help}", quoted(name))))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Effect, A::Error> {
        let keys = EffectKeys::deserialize(de::value::MapAccessDeserializer::new(map))?;
        let (values, images) = (keys.values, keys.images);
        if keys.shader.is_none() && (values.is_some() || images.is_some()) {
            return Err(de::Error::custom("`values` and `images` need a `shader`"));
        }
        let material = |given: Material| Material {
            shader: given.shader,
            values: values.unwrap_or(given.values),
            images: images.unwrap_or(given.images),
        };
        let given = [
            keys.bloom.map(Effect::Bloom),
            keys.blur.map(Effect::Blur),
            keys.vignette.map(Effect::Vignette),
            keys.grade.map(Effect::Grade),
            keys.crt.map(Effect::Crt),
            keys.pixelate.map(Effect::Pixelate),
            keys.shader.map(material).map(Effect::Shader),
        ];
        let mut given = given.into_iter().flatten();
        given
            .next()
            .filter(|_| given.next().is_none())
            .ok_or_else(|| de::Error::custom("expected one effect in each object of the list"))
    }
}
