//! Reads a theme's file, again whenever it changes, and keeps its styles ready to use.

use std::sync::Arc;

use quadrille_assets::{Asset, Assets};
use quadrille_ecs::reflect::ResourceType;
use quadrille_ecs::value::from_value;
use quadrille_ecs::{Map, Result};
use quadrille_formats::asset_path::{self, AssetPath};
use quadrille_formats::json::JsonTree;
use quadrille_formats::spelling::{hint, quoted};
use quadrille_formats::text::{check_size, decode_text};
use quadrille_level::StoredType;
use quadrille_level::syntax::PathResolver;

use super::rules::{StyleRule, UiStyles};
use crate::widgets::WidgetKind;

const MAX_BYTES: u64 = 4 << 20;
/// Of objects in one another, and of styles that start from one another.
const DEEPEST: usize = 16;

/// A theme's file, which has been found good. Its paths mean something only with the folder that it is in.
pub struct ThemeFile(JsonTree);

struct NoEntities;

impl PathResolver for NoEntities {
    fn find(&self, _: &str) -> Option<u64> {
        None
    }
}

impl ThemeFile {
    /// How such a file's name ends.
    pub const EXTENSIONS: &[&str] = &["theme"];

    /// Reads and checks one.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        check_size(name, bytes.len() as u64, MAX_BYTES)?;
        let file = Self(JsonTree::parse(
            name.to_owned(),
            decode_text(name, bytes)?,
            DEEPEST,
        )?);
        file.0.root().check_all_keys()?;
        let styles = file.styles(AssetPath::NONE)?;
        for (name, rule) in file.0.root().entries() {
            flattened(&name.text(), &styles)
                .map_err(|cause| rule.get("is").unwrap_or(name).fault(cause))?;
        }
        Ok(file)
    }

    fn styles(&self, folder: AssetPath) -> Result<UiStyles> {
        let read = || {
            StoredType::Resource(ResourceType::of::<UiStyles>()).read(&[self.0.root()], &NoEntities)
        };
        Ok(from_value(&asset_path::read_in(folder, read)?)?)
    }
}

/// A style with all that it starts from.
fn flattened(name: &str, styles: &UiStyles) -> Result<StyleRule, String> {
    let mut rule = StyleRule {
        is: Some(name.to_owned()),
        ..StyleRule::default()
    };
    for _ in 0..=DEEPEST {
        let Some(base) = &rule.is else {
            return Ok(rule);
        };
        if !styles.0.contains_key(base) && WidgetKind::STYLE_NAMES.contains(&&**base) {
            return Ok(rule);
        }
        let unknown = || {
            format!(
                "unknown style {}{}",
                quoted(base),
                hint(base, styles.0.keys().map(String::as_str))
            )
        };
        rule = rule.over(styles.0.get(base).ok_or_else(unknown)?);
    }
    Err(format!(
        "style {} starts from itself, or from more than {DEEPEST} others",
        quoted(name)
    ))
}

/// The styles of the theme's file and of the `styles` resource.
#[derive(Default)]
pub struct StyleBook {
    file: Option<Arc<ThemeFile>>,
    /// The `styles` resource, as it was last seen.
    written: UiStyles,
    /// By name, each with all that it starts from.
    pub rules: Map<String, StyleRule>,
    /// What is wrong with any.
    pub problem: Option<String>,
}

impl StyleBook {
    /// Takes in any change of the file or of the resource. The resource's styles replace the file's.
    pub fn follow(&mut self, assets: &Assets, path: AssetPath, written: Option<&UiStyles>) {
        let file = match (!path.is_empty()).then(|| assets.get::<ThemeFile>(path)) {
            Some(Asset::Loading) => assets.wait(path).ok(),
            other => other.and_then(Asset::ready),
        };
        let is_same_file = file.as_ref().map(Arc::as_ptr) == self.file.as_ref().map(Arc::as_ptr);
        if is_same_file && written.map_or(self.written.0.is_empty(), |it| *it == self.written) {
            return;
        }
        (self.file, self.written, self.problem) =
            (file, written.cloned().unwrap_or_default(), None);
        let in_file = self.file.as_ref().map(|file| {
            file.styles(path.folder())
                .inspect_err(|it| self.problem = Some(it.to_string()))
        });
        let mut styles = in_file.and_then(Result::ok).unwrap_or_default();
        styles.0.extend(self.written.0.clone());
        self.rules.clear();
        for name in styles.0.keys() {
            match flattened(name, &styles) {
                Ok(rule) => _ = self.rules.insert(name.clone(), rule),
                Err(cause) => self.problem = Some(format!("resource `styles`: {cause}")),
            }
        }
    }

    /// The rules for a kind of widget and for a name, in the order in which they apply.
    pub fn rules_for(&self, kind: &str, name: &str) -> [Option<&StyleRule>; 2] {
        [self.rules.get(kind), self.rules.get(name)]
    }
}
