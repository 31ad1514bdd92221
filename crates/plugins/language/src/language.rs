//! The `Language` resource: which languages the game has, and which is the player's.

use std::sync::Arc;

use fluent_bundle::FluentResource;
use fluent_langneg::{NegotiationStrategy, negotiate_languages};
use quadrille_assets::Assets;
use quadrille_draw::{Translator, Wording};
use quadrille_ecs::value::{Value, from_value};
use quadrille_ecs::{Error, Map, Res, ResMut, Result, Set, World, resource};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::quoted;
use quadrille_markup::Args;
use quadrille_runtime::Game;
use quadrille_settings::SettingsGroup;
use unic_langid::LanguageIdentifier;

use crate::files::{Locale, find_locales};
use crate::translations::{Messages, Translations, is_right_to_left};

const USUAL_FOLDERS: [&str; 2] = ["locales", "assets/locales"];
/// The message in which a language names itself.
const NAME_KEY: &str = "language-name";

/// One of the game's languages.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LanguageInfo {
    /// Its folder's name, such as `pt-BR`.
    pub tag: String,
    /// Its `language-name` message, or else the tag.
    pub name: String,
}

/// The game's languages, and the player's. It is this machine's own, so no `Start` or `Tick` system may take it.
#[resource(name = "quadrille:language", transient)]
#[derive(Default)]
pub struct Language {
    folder: Option<AssetPath>,
    default: Option<LanguageIdentifier>,
    /// By `--language`, by the player, and by the system. The first that the game has is used.
    forced: Option<LanguageIdentifier>,
    chosen: Option<LanguageIdentifier>,
    system: Option<Vec<LanguageIdentifier>>,
    /// English texts that a game need not have.
    built_in: Vec<&'static str>,
    built_in_files: Vec<Arc<FluentResource>>,
    /// `None` until they have been looked for.
    pub(crate) locales: Option<Vec<Locale>>,
    available: Vec<LanguageInfo>,
    current: String,
    translations: Option<Arc<Translations>>,
    /// The assets' revision that those were made at, or `None` if the choice has changed since.
    revision: Option<u64>,
    pub(crate) problems: Set<String>,
}

fn parse(tag: &str) -> Result<LanguageIdentifier> {
    let help = "write one such as `en`, `ja` or `pt-BR`";
    (tag.parse()).map_err(|_| {
        Error::new(format!(
            "{} is not a language's tag\n  help: {help}",
            quoted(tag)
        ))
    })
}

impl Language {
    /// Says where the languages' folders are, if not in `locales` or `assets/locales`.
    pub fn set_folder(&mut self, folder: impl Into<AssetPath>) {
        (self.folder, self.locales, self.revision) = (Some(folder.into()), None, None);
    }

    /// Names the language that has every text, and that the others fall back on. Otherwise it is English, or else the first.
    pub fn set_default(&mut self, tag: &str) -> Result {
        (self.default, self.revision) = (Some(parse(tag)?), None);
        Ok(())
    }

    /// Adds a plug-in's own texts, in English and in Fluent's syntax. A game translates or rewords them by their keys.
    pub fn add_built_in(&mut self, text: &'static str) {
        self.built_in.push(text);
        self.revision = None;
    }

    /// The game's languages, in the order of their tags.
    pub fn available(&self) -> &[LanguageInfo] {
        &self.available
    }

    /// The tag of the one in use.
    pub fn current(&self) -> &str {
        &self.current
    }

    /// Changes to the game's nearest language, from the next picture on. The choice is kept in the profile.
    ///
    /// # Errors
    ///
    /// If the game has nothing near it.
    pub fn set(&mut self, tag: &str) -> Result {
        (self.chosen, self.forced, self.revision) = (Some(self.offered(tag)?), None, None);
        Ok(())
    }

    /// Whether it is written from right to left.
    pub fn is_right_to_left(&self) -> bool {
        self.translations
            .as_ref()
            .is_some_and(|it| it.is_right_to_left)
    }

    /// The text with this key, or else the key. A `Text` or a widget takes the key itself, and so follows a change.
    pub fn text(&self, key: &str, args: &Args) -> String {
        self.find(key, args).unwrap_or_else(|| key.to_owned())
    }

    /// The text with this key, if there is one.
    pub fn find(&self, key: &str, args: &Args) -> Option<String> {
        self.translations.as_ref()?.translate(key, args)
    }

    pub(crate) fn force(&mut self, tag: &str) -> Result {
        (self.forced, self.revision) = (Some(self.offered(tag)?), None);
        Ok(())
    }

    /// A game with no window is in its own language, and so is the same on every machine.
    pub(crate) fn follow_system(&mut self, has_host: bool) {
        if has_host && self.system.is_none() {
            let tags = sys_locale::get_locales().filter_map(|tag| tag.parse().ok());
            (self.system, self.revision) = (Some(tags.collect()), None);
        }
    }

    pub(crate) fn problems(&self) -> Vec<String> {
        self.problems.iter().cloned().collect()
    }

    fn offered(&self, tag: &str) -> Result<LanguageIdentifier> {
        let id = parse(tag)?;
        if self.locales.is_none() || !self.matching(std::slice::from_ref(&id)).is_empty() {
            return Ok(id);
        }
        let tags = Vec::from_iter(self.available.iter().map(|it| format!("`{}`", it.tag)));
        Err(Error::new(match tags.is_empty() {
            true => format!(
                "the game has no language {}, as it has no `locales` folder",
                quoted(tag)
            ),
            false => format!(
                "the game has no language {}\n  help: it has {}",
                quoted(tag),
                tags.join(", ")
            ),
        }))
    }

    /// The game's languages that suit any of these, the best first.
    fn matching(&self, wanted: &[LanguageIdentifier]) -> Vec<&Locale> {
        let locales = self.locales.as_deref().unwrap_or_default();
        let ids = Vec::from_iter(locales.iter().map(|it| &it.id));
        let found = negotiate_languages(wanted, &ids, None, NegotiationStrategy::Filtering);
        found
            .into_iter()
            .filter_map(|&id| locales.iter().find(|it| it.id == *id))
            .collect()
    }

    pub(crate) fn default_locale(&self) -> Option<&Locale> {
        let wanted = Vec::from_iter(self.default.clone().or("en".parse().ok()));
        (self.matching(&wanted).first().copied()).or(self.locales.as_ref()?.first())
    }

    /// The languages that a text is looked for in, when this one is wanted.
    pub(crate) fn chain_for(&self, wanted: &LanguageIdentifier) -> Vec<&Locale> {
        let mut chain = self.matching(std::slice::from_ref(wanted));
        chain.retain(|it| {
            it.id.script == wanted.script || it.id.script.is_none() || wanted.script.is_none()
        });
        chain
    }

    pub(crate) fn translations_of(&self, chain: &[&Locale], assets: &Assets) -> Translations {
        let chain = Vec::from_iter(chain.iter().copied().chain(self.default_locale()));
        let messages = chain
            .iter()
            .map(|it| Messages::new(&it.id, it.read(assets)));
        let built_in = Messages::new(
            &"en".parse().unwrap_or_default(),
            self.built_in_files.clone(),
        );
        let fonts = chain.first().map_or(Vec::new(), |it| it.fonts.clone());
        // The other languages' fonts are for their names in a menu. A bitmap font would stand in for all others.
        let others = self
            .locales
            .iter()
            .flatten()
            .flat_map(|it| &it.fonts)
            .copied();
        Translations {
            spare_fonts: others
                .filter(|it| !fonts.contains(it) && it.extension() != "fnt")
                .collect(),
            chain: messages.chain([built_in]).collect(),
            fonts,
            is_right_to_left: chain.first().is_some_and(|it| is_right_to_left(&it.id)),
        }
    }

    /// Reads what has changed, and returns the player's texts.
    pub(crate) fn update(&mut self, assets: &Assets) -> Option<Arc<dyn Translator>> {
        if self.revision != Some(assets.revision()) {
            self.read(assets);
            self.revision = Some(assets.revision());
        }
        self.translations.clone().map(|it| it as _)
    }

    fn read(&mut self, assets: &Assets) {
        for text in std::mem::take(&mut self.built_in) {
            let file = FluentResource::try_new(text.to_owned()).unwrap_or_else(|(file, errors)| {
                self.problems
                    .insert(format!("a plug-in's texts: {}", errors[0]));
                file
            });
            self.built_in_files.push(Arc::new(file));
        }
        if self.locales.is_none() {
            let folders = self
                .folder
                .map_or(USUAL_FOLDERS.map(AssetPath::new).to_vec(), |it| vec![it]);
            let (locales, errors): (Vec<_>, Vec<_>) = folders
                .into_iter()
                .map(|it| find_locales(assets, it))
                .unzip();
            let locales = self.locales.insert(
                locales
                    .into_iter()
                    .find(|it| !it.is_empty())
                    .unwrap_or_default(),
            );
            let none = (self.folder.filter(|_| locales.is_empty()))
                .map(|it| format!("{it}: it has no `TAG/NAME.ftl`"));
            for problem in errors
                .into_iter()
                .flatten()
                .map(|it| it.to_string())
                .chain(none)
            {
                tracing::warn!("{problem}");
                self.problems.insert(problem);
            }
        }
        let describe = |locale: &Locale| {
            let name =
                Messages::new(&locale.id, locale.read(assets)).format(NAME_KEY, &Args::default());
            let tag = locale.folder.file_name().to_owned();
            LanguageInfo {
                name: name.unwrap_or_else(|| tag.clone()),
                tag,
            }
        };
        self.available = self.locales.iter().flatten().map(describe).collect();
        let wanted = self
            .forced
            .iter()
            .chain(&self.chosen)
            .chain(self.system.iter().flatten());
        let chain = wanted
            .map(|id| self.chain_for(id))
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        let first = chain.first().copied().or(self.default_locale());
        let (tag, new) = (
            first.map_or("en", |it| it.folder.file_name()),
            self.translations_of(&chain, assets),
        );
        // Any file's arrival leads here, and an equal copy would have every text laid out again.
        let addresses = |it: &Translations| {
            Vec::from_iter(it.chain.iter().flat_map(|it| &it.files).map(Arc::as_ptr))
        };
        if self
            .translations
            .as_ref()
            .is_none_or(|old| addresses(old) != addresses(&new))
        {
            (self.current, self.translations) = (tag.to_owned(), Some(Arc::new(new)));
        }
    }
}

pub(crate) fn publish(
    mut language: ResMut<Language>,
    mut wording: ResMut<Wording>,
    assets: Res<Assets>,
) {
    wording.translator = language.update(&assets);
}

impl SettingsGroup for Language {
    const KEY: &'static str = "quadrille:language";

    fn values(world: &World) -> Map<String, Value> {
        let chosen = world
            .find_resource::<Self>()
            .and_then(|it| it.chosen.as_ref());
        Map::from_iter(chosen.map(|id| ("tag".into(), Value::String(id.to_string().into()))))
    }

    fn restore(game: &mut Game, _: &str, value: &Value) -> Result {
        let language = game.transients_mut().resource_mut::<Self>()?;
        (language.chosen, language.revision) = (Some(parse(&from_value::<String>(value)?)?), None);
        Ok(())
    }
}

/// Brings the language and the texts' wording up to date.
pub(crate) fn follow(world: &mut World) -> Result {
    let assets = world.resource::<Assets>()?.clone();
    let translator = world.resource_mut::<Language>()?.update(&assets);
    world.resource_mut::<Wording>()?.translator = translator;
    Ok(())
}
