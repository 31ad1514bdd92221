//! The component that draws an entity through one of the game's own shaders.

use quadrille_ecs::{Set, component, resource};
use quadrille_formats::asset_path::AssetPath;

use crate::values::{ShaderValue, ShaderValues};

/// Draws an entity and its descendants through a WGSL file's `fragment` and `vertex` functions.
///
/// In a level it is `"water.wgsl"`, or `{"shader": "water.wgsl", "values": {"speed": 2}, "images": ["foam.png"]}`.
#[component(name = "quadrille:material")]
#[derive(Default, PartialEq)]
#[serde(rename = "Material=shader", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Material {
    /// The WGSL file. With none, the entity is drawn plainly, whatever its parent's material.
    #[schema(asset = "shader")]
    pub shader: AssetPath,
    /// What the shader's `var<private>`s are set to. The rest keep the values that it gives them.
    pub values: ShaderValues,
    /// Up to four images, which the shader reads by their places here.
    #[schema(asset = "image")]
    pub images: Vec<AssetPath>,
}

impl Material {
    /// This shader, with its own values.
    pub fn new(shader: impl Into<AssetPath>) -> Self {
        Self {
            shader: shader.into(),
            ..Self::default()
        }
    }

    /// Sets a value.
    #[must_use]
    pub fn with_value(mut self, name: &str, value: impl Into<ShaderValue>) -> Self {
        self.values.set(name, value);
        self
    }

    /// Adds an image.
    #[must_use]
    pub fn with_image(mut self, image: impl Into<AssetPath>) -> Self {
        self.images.push(image.into());
        self
    }
}

/// The shaders that the game may come to draw with, which a renderer compiles ahead of time.
#[resource(name = "quadrille:expected_shaders", transient)]
#[derive(Default)]
pub struct ExpectedShaders(pub Set<AssetPath>);

impl ExpectedShaders {
    /// Adds a file, if it is a shader.
    pub fn add(&mut self, path: AssetPath) {
        if path.extension().eq_ignore_ascii_case("wgsl") {
            self.0.insert(path);
        }
    }
}
