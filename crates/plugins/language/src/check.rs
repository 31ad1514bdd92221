//! What `--check` says of languages: the keys that are missing, and the characters that no font has.

use std::sync::Arc;

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use quadrille_draw::{Text, TextMeasure, Translator, Wording};
use quadrille_ecs::{Map, Result, Set};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::{hint, quoted};
use quadrille_markup::Args;
use quadrille_runtime::Game;

use crate::files::Locale;
use crate::language::{Language, follow};
use crate::translations::Messages;

/// How many keys or characters one problem lists.
const MOST_LISTED: usize = 20;

/// A place that names a translation.
pub struct KeyUse {
    /// The translation's key.
    pub key: String,
    /// The font that it is shown in.
    pub font: AssetPath,
    /// Where that is, such as "`label` on `/title`".
    pub place: String,
}

/// The characters of each message in a language, by its key. A term has a key too, with its `-`.
fn messages(locale: &Locale, game: &Game) -> Map<String, String> {
    let mut found = Map::<String, String>::new();
    for file in locale.read(game.assets()) {
        for entry in file.entries() {
            let (key, value, attributes) = match entry {
                Entry::Message(it) => (it.id.name.to_owned(), it.value.as_ref(), &it.attributes),
                Entry::Term(it) => (format!("-{}", it.id.name), Some(&it.value), &it.attributes),
                _ => continue,
            };
            for attribute in attributes {
                add_text(
                    &attribute.value,
                    found
                        .entry(format!("{key}.{}", attribute.id.name))
                        .or_default(),
                );
            }
            value.inspect(|value| add_text(value, found.entry(key).or_default()));
        }
    }
    found
}

fn add_text(pattern: &Pattern<&str>, text: &mut String) {
    for element in &pattern.elements {
        match element {
            PatternElement::TextElement { value } => text.push_str(value),
            PatternElement::Placeable {
                expression: Expression::Select { variants, .. },
            } => {
                variants
                    .iter()
                    .for_each(|variant| add_text(&variant.value, text));
            }
            PatternElement::Placeable {
                expression: Expression::Inline(InlineExpression::StringLiteral { value }),
            } => {
                text.push_str(value);
            }
            PatternElement::Placeable { .. } => {}
        }
    }
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let list = Vec::from_iter(items.take(MOST_LISTED)).join(", ");
    if more == 0 {
        list
    } else {
        format!("{list} and {more} more")
    }
}

/// Keys that are given twice, references to nothing, and variables that the default language's message does not have.
fn faults_of(locale: &Locale, language: &Language, game: &Game) -> Vec<String> {
    let (assets, mut faults, mut keys) = (game.assets(), Vec::new(), Set::new());
    let own = Messages::new(&locale.id, locale.read(assets));
    let default = language
        .default_locale()
        .map(|it| Messages::new(&it.id, it.read(assets)));
    for entry in own.files.iter().flat_map(|file| file.entries()) {
        let Entry::Message(message) = entry else {
            continue;
        };
        let key = message.id.name;
        let mut found = Vec::from_iter((!keys.insert(key)).then(|| "it is there twice".to_owned()));
        let usual = default.as_ref().and_then(|it| it.unresolved(key));
        for name in own.unresolved(key).into_iter().flatten() {
            match (name.starts_with('$'), &usual) {
                (false, _) => found.push(format!("there is no {}", quoted(&name))),
                // Only the default variant of a choice has been followed.
                (true, Some(usual))
                    if !usual.contains(&name) && !has_choice(default.as_ref(), key) =>
                {
                    found.push(format!("the default language's has no {}", quoted(&name)))
                }
                _ => {}
            }
        }
        faults.extend(
            found
                .into_iter()
                .map(|it| format!("{}: {}: {it}", locale.folder, quoted(key))),
        );
    }
    faults
}

fn has_choice(messages: Option<&Messages>, key: &str) -> bool {
    let entries = messages
        .into_iter()
        .flat_map(|it| &it.files)
        .flat_map(|file| file.entries());
    let patterns = entries.filter_map(|it| {
        if let Entry::Message(it) = it {
            it.value.as_ref().filter(|_| it.id.name == key)
        } else {
            None
        }
    });
    patterns.flat_map(|it| &it.elements).any(|it| {
        matches!(
            it,
            PatternElement::Placeable {
                expression: Expression::Select { .. }
            }
        )
    })
}

/// Compares each language with the default one, and then checks the keys of the worlds' `Text`s.
pub(crate) fn check_languages(game: &mut Game) -> Result {
    follow(game.transients_mut())?;
    let language = game.world().resource::<Language>()?;
    let wanted = language
        .default_locale()
        .map(|it| messages(it, game))
        .unwrap_or_default();
    let mut problems = Vec::new();
    for locale in language.locales.iter().flatten() {
        problems.extend(faults_of(locale, language, game));
        // A regional variant need have only what differs.
        let had = Set::from_iter(
            language
                .chain_for(&locale.id)
                .into_iter()
                .flat_map(|it| messages(it, game).into_keys()),
        );
        let lacking = Vec::from_iter(
            wanted
                .keys()
                .filter(|key| !key.starts_with('-') && !had.contains(*key)),
        );
        // A broken file has been reported, and would only seem to lack all of its keys.
        if !lacking.is_empty() && locale.read(game.assets()).len() == locale.files.len() {
            problems.push(format!(
                "{}: it lacks {}",
                locale.folder,
                listed(lacking.into_iter().map(|it| quoted(it)))
            ));
        }
    }
    game.transients_mut()
        .resource_mut::<Language>()?
        .problems
        .extend(problems);
    let mut uses = Vec::new();
    for world in [game.world(), game.local_world()] {
        for (entity, text) in world.query_ref::<(quadrille_ecs::Entity, &Text), ()>() {
            let place = || format!("`text` on `{}`", world.tree().path(entity));
            uses.extend((!text.key.is_empty()).then(|| KeyUse {
                key: text.key.clone(),
                font: text.font,
                place: place(),
            }));
        }
    }
    check_keys(game, &uses)
}

/// Adds to the game's problems each of these keys that its default language lacks, and each character of any language that
/// their fonts cannot show. A plug-in whose components have keys calls it from its check.
pub fn check_keys(game: &mut Game, uses: &[KeyUse]) -> Result {
    follow(game.transients_mut())?;
    let (language, assets) = (game.world().resource::<Language>()?, game.assets().clone());
    let (default, mut problems) = (language.translations_of(&[], &assets), Vec::new());
    let known = language
        .default_locale()
        .map(|it| messages(it, game))
        .unwrap_or_default();
    // A broken file has been reported, and all of its keys would seem to be missing.
    let is_whole = language
        .default_locale()
        .is_none_or(|it| it.read(&assets).len() == it.files.len());
    // A key with an argument in it is known only as the game runs.
    for KeyUse { key, place, .. } in uses.iter().filter(|it| is_whole && !it.key.contains('{')) {
        if default.translate(key, &Args::default()).is_none() {
            let hint = hint(key, known.keys().map(String::as_str));
            problems.push(format!(
                "{place}: no language has the key {}{hint}",
                quoted(key)
            ));
        }
    }
    let fonts = Set::from_iter(uses.iter().map(|it| it.font));
    let locales = language.locales.iter().flatten().map(|locale| {
        let characters = Set::from_iter(messages(locale, game).values().flat_map(|it| it.chars()));
        (
            locale.folder,
            language.translations_of(&language.chain_for(&locale.id), &assets),
            characters,
        )
    });
    for (folder, translations, characters) in Vec::from_iter(locales) {
        let world = game.transients_mut();
        world.resource_mut::<Wording>()?.translator = Some(Arc::new(translations));
        TextMeasure::refresh(world);
        let measure = world.resource::<TextMeasure>()?;
        let is_missing = |character: &char| {
            let mut texts = fonts
                .iter()
                .map(|&font| Text::new(*character).with_font(font));
            !character.is_control() && texts.any(|text| measure.missing(&text).is_some())
        };
        let missing = Vec::from_iter(
            characters
                .into_iter()
                .filter(is_missing)
                .map(|it| format!("{it:?}")),
        );
        if !missing.is_empty() {
            let help = "put a font that has them in that folder";
            problems.push(format!(
                "{folder}: no font has {}\n  help: {help}",
                listed(missing.into_iter())
            ));
        }
    }
    game.transients_mut()
        .resource_mut::<Language>()?
        .problems
        .extend(problems);
    follow(game.transients_mut())
}
