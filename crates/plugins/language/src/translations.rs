//! Looks texts up in a language, and in those that it falls back on.

use std::sync::Arc;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::resolver::errors::{ReferenceKind, ResolverError};
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};
use quadrille_assets::Assets;
use quadrille_draw::Translator;
use quadrille_formats::asset_path::AssetPath;
use quadrille_markup::{Arg, Args};
use unic_langid::{CharacterDirection, LanguageIdentifier};

use crate::files::{FluentFile, Locale};

/// One language's messages.
pub(crate) struct Messages {
    bundle: FluentBundle<Arc<FluentResource>>,
    pub files: Vec<Arc<FluentResource>>,
}

impl Locale {
    /// Those of its files that can be read. The assets report the others.
    pub fn read(&self, assets: &Assets) -> Vec<Arc<FluentResource>> {
        let files = self
            .files
            .iter()
            .filter_map(|&path| assets.wait::<FluentFile>(path).ok());
        files.map(|file| Arc::clone(&file.0)).collect()
    }
}

pub(crate) fn is_right_to_left(id: &LanguageIdentifier) -> bool {
    id.character_direction() == CharacterDirection::RTL
}

impl Messages {
    pub fn new(id: &LanguageIdentifier, files: Vec<Arc<FluentResource>>) -> Self {
        let mut bundle = FluentBundle::new_concurrent(vec![id.clone()]);
        // The marks keep a Latin name from turning the sentence round. Elsewhere they would only be characters that a font lacks.
        bundle.set_use_isolating(is_right_to_left(id));
        // It fails only if it is called twice.
        _ = bundle.add_function("NUMBER", |numbers, options| {
            let mut value = fluent_bundle::builtins::NUMBER(numbers, options);
            // More digits would overflow its plural rules.
            if let FluentValue::Number(number) = &mut value {
                number.options.minimum_fraction_digits =
                    number.options.minimum_fraction_digits.map(|it| it.min(9));
            }
            value
        });
        files
            .iter()
            .for_each(|file| bundle.add_resource_overriding(Arc::clone(file)));
        Self { bundle, files }
    }

    /// The `$variables` that a message takes, and the messages, `-terms` and functions that it names and that are not there.
    pub fn unresolved(&self, key: &str) -> Option<Vec<String>> {
        let mut errors = Vec::new();
        self.bundle
            .format_pattern(self.bundle.get_message(key)?.value()?, None, &mut errors);
        let names = errors.into_iter().filter_map(|error| match error {
            FluentError::ResolverError(ResolverError::Reference(kind)) => Some(match kind {
                ReferenceKind::Variable { id } => format!("${id}"),
                ReferenceKind::Term { id, .. } => format!("-{id}"),
                ReferenceKind::Message { id, .. } | ReferenceKind::Function { id } => id,
            }),
            _ => None,
        });
        Some(names.collect())
    }

    /// `key.name` is a message's attribute. An argument that is missing shows as its name in braces.
    pub fn format(&self, key: &str, args: &Args) -> Option<String> {
        let pattern = match key.split_once('.') {
            Some((key, attribute)) => self
                .bundle
                .get_message(key)?
                .get_attribute(attribute)?
                .value(),
            None => self.bundle.get_message(key)?.value()?,
        };
        let args = FluentArgs::from_iter(args.0.iter().map(|(name, value)| match value {
            // Fluent's plural rules panic on a number that they cannot split into digits.
            Arg::Number(number) if number.abs() < 1e15 => {
                (name.as_str(), FluentValue::from(Arg::rounded(*number)))
            }
            other => (name.as_str(), FluentValue::from(other.to_string())),
        }));
        Some(
            self.bundle
                .format_pattern(pattern, Some(&args), &mut Vec::new())
                .into_owned(),
        )
    }
}

/// What a player reads.
pub(crate) struct Translations {
    /// Their own language first.
    pub chain: Vec<Messages>,
    pub fonts: Vec<AssetPath>,
    pub spare_fonts: Vec<AssetPath>,
    pub is_right_to_left: bool,
}

impl Translator for Translations {
    fn translate(&self, key: &str, args: &Args) -> Option<String> {
        self.chain
            .iter()
            .find_map(|messages| messages.format(key, args))
    }

    fn fonts(&self) -> &[AssetPath] {
        &self.fonts
    }

    fn spare_fonts(&self) -> &[AssetPath] {
        &self.spare_fonts
    }

    fn is_right_to_left(&self) -> bool {
        self.is_right_to_left
    }
}
