//! Tells the properties that set a built-in component from those that only share its name.
//!
//! A map that was made for another engine has its own `sprite`, `sound`, `text` or `button`. On
//! something that is no prefab, those stay in `Properties`, so the map looks as it does in its editor.

use std::cell::RefCell;
use std::rc::Rc;

use quadrille_app::AssetPath;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Map, Result, Set, World};
use quadrille_files::Vocabulary;
use quadrille_files::editing::{self, Typed};
use quadrille_files::spelling::quoted;

use crate::reading::Reading;
use crate::settings::{Setting, component_of, head, is_built_in, rooted, unpacked};
use crate::thing::{Datum, Property, Thing};

/// The map itself gives these.
const STRUCTURE: [&str; 3] = ["quadrille:name", "quadrille:parent", "quadrille:children"];
/// Text that fits one of these is one of a few words of the engine's own, and shows nothing.
const KEYWORDS: [&str; 3] = ["quadrille:blend", "quadrille:body", "quadrille:collider"];
/// The kinds of file that a built-in component can use.
const EXTENSIONS: &str = "png jpg jpeg bmp gif ase aseprite json xml wav ogg oga mp3 flac ttf otf \
                          ttc tmx tmj world ldtk ldtkl";

enum Verdict {
    /// Only someone who knows this engine writes it so: a field, JSON, a file or a reference.
    Deliberate,
    /// A number, a flag, a colour or a keyword that fits.
    Fits,
    /// Text that fits, as nearly any text fits `text`, `label` or `animation`.
    PlainText,
    Misfit(String),
}

/// What a component made of a value.
#[derive(Clone, Default)]
struct Fit {
    names_a_file: bool,
    /// Why one of its files does not seem to be meant for this engine.
    foreign_file: Option<String>,
    holds_an_entity: bool,
}

struct Judge<'a> {
    world: &'a World,
    vocabulary: &'a Vocabulary,
    reading: &'a Reading<'a>,
    /// Stands in for whatever a property refers to, which is not spawned yet.
    stand_in: Value,
    /// Whether the maps name a prefab or a component of the game's own.
    is_for_this_game: bool,
    /// By the component and the value's JSON. Maps repeat their values a great deal.
    fits: Map<(&'static str, String), Result<Fit, String>>,
    /// The components that have been warned of.
    reported: Set<&'static str>,
}

/// Fills in [`Thing::foreign`] throughout the maps that `holder` imports.
pub fn mark(
    maps: &mut [Thing],
    world: &World,
    holder: Entity,
    vocabulary: &Vocabulary,
    reading: &Reading,
) -> Result {
    let mut judge = Judge {
        world,
        vocabulary,
        reading,
        stand_in: Value::String(format!("/#{holder}").into()),
        is_for_this_game: names_the_games_own(maps, vocabulary),
        fits: Map::new(),
        reported: Set::new(),
    };
    judge.mark_all(maps, "")
}

fn names_the_games_own(things: &[Thing], vocabulary: &Vocabulary) -> bool {
    things.iter().any(|thing| {
        let mut components =
            (thing.properties.iter()).filter_map(|it| component_of(it, vocabulary));
        vocabulary.prefab(&thing.class).is_some()
            || components.any(|component| !is_built_in(component))
            || names_the_games_own(&thing.children, vocabulary)
    })
}

impl Judge<'_> {
    fn mark_all(&mut self, things: &mut [Thing], above: &str) -> Result {
        for thing in things {
            let path = format!("{above}{}", thing.name);
            if self.vocabulary.prefab(&thing.class).is_none() {
                thing.foreign = self.foreign_components(thing, &path)?;
            }
            let kept = thing.properties.iter().filter(|it| self.is_kept(it));
            thing
                .foreign
                .extend(kept.filter_map(|it| component_of(it, self.vocabulary)));
            if !thing.children.is_empty() {
                self.mark_all(&mut thing.children, &format!("{path}/"))?;
            }
        }
        Ok(())
    }

    fn is_kept(&self, property: &Property) -> bool {
        self.reading
            .import
            .keep
            .iter()
            .any(|name| name == head(property))
    }

    fn foreign_components(&mut self, thing: &Thing, path: &str) -> Result<Vec<&'static str>> {
        let (mut foreign, mut verdicts) = (Vec::new(), Vec::new());
        for setting in Setting::all_of(thing, self.vocabulary) {
            if STRUCTURE.contains(&setting.component) {
                foreign.push(setting.component);
            } else if is_built_in(setting.component) && !self.is_kept(setting.last()) {
                verdicts.push((self.judge(&setting)?, setting));
            }
        }
        let trusts_text = self.is_for_this_game
            || (verdicts.iter()).any(|it| matches!(it.0, Verdict::Deliberate));
        for (verdict, setting) in verdicts {
            let (component, property) = (setting.component, setting.last());
            let name = head(property);
            let cause = match verdict {
                Verdict::Misfit(cause) => format!(
                    "{cause} in `{name}` on `{path}`\n  \
                     note: such properties are kept as `properties`, except on prefabs"
                ),
                Verdict::PlainText if !trusts_text => format!(
                    "the text in `{name}` on `{path}` is kept as one of its `properties`\n  \
                     help: to set the component, call the property `{component}`"
                ),
                _ => continue,
            };
            foreign.push(component);
            if self.reported.insert(component) {
                self.reading.warnings.add(&property.place, cause);
            }
        }
        Ok(foreign)
    }

    fn judge(&mut self, setting: &Setting) -> Result<Verdict> {
        let mut fit = self.fit(setting, false)?;
        let is_as_stored = fit.is_err() && setting.has_another_form();
        if is_as_stored {
            fit = self.fit(setting, true)?;
        }
        let fit = match fit {
            Ok(fit) => fit,
            Err(cause) => return Ok(Verdict::Misfit(cause)),
        };
        let property = setting.last();
        if is_built_in(&property.name) {
            return Ok(Verdict::Deliberate);
        }
        if let Some(cause) = fit.foreign_file {
            return Ok(Verdict::Misfit(cause));
        }
        let datum = match &property.value {
            _ if property.name.contains('.') => return Ok(Verdict::Deliberate),
            Datum::Decoded(..) if is_as_stored => return Ok(Verdict::Fits),
            Datum::Decoded(meaning, _) => meaning,
            datum => datum,
        };
        Ok(match datum {
            Datum::File(_) if !fit.names_a_file => Verdict::Misfit("expected no file".into()),
            Datum::Reference(_) if !fit.holds_an_entity => {
                Verdict::Misfit("expected no reference".into())
            }
            _ if fit.names_a_file || unpacked(datum).is_some() => Verdict::Deliberate,
            Datum::Plain(Value::String(_)) if !KEYWORDS.contains(&setting.component) => {
                Verdict::PlainText
            }
            Datum::Plain(_) | Datum::Color(_) => Verdict::Fits,
            _ => Verdict::Deliberate,
        })
    }

    /// What the component makes of the setting, or why it cannot use it.
    fn fit(&mut self, setting: &Setting, as_stored: bool) -> Result<Result<Fit, String>> {
        let value = setting.value(as_stored, &|_, _| self.stand_in.clone())?;
        let key = (setting.component, serde_json::to_string(&value)?);
        if !self.fits.contains_key(&key) {
            let fit = self.read(key.0, &key.1).map_err(|error| {
                let cause = error.to_string();
                cause.lines().next().unwrap_or_default().to_owned()
            });
            self.fits.insert(key.clone(), fit);
        }
        Ok(self.fits[&key].clone())
    }

    fn read(&self, component: &str, json: &str) -> Result<Fit> {
        let kind = editing::Datum::component_named(self.world, component)?;
        let (kind, typed) = (editing::Datum::Component(kind), Typed::parse(json)?);
        if typed.removes(kind) {
            return Ok(Fit::default());
        }
        // Only the type knows which strings are paths. Reading ends by serializing, which shows them.
        let files = Rc::new(RefCell::new(Vec::new()));
        let noted = Rc::clone(&files);
        let note = move |file: AssetPath| {
            noted.borrow_mut().push(file);
            file.to_string()
        };
        let read = || typed.read(self.world, (kind, None), None, &[]);
        let folder = self.reading.import.file.folder();
        let mut value = AssetPath::written_as(note, || AssetPath::read_in(folder, read))?;

        let files = files.take();
        let mut fit = Fit {
            names_a_file: !files.is_empty(),
            foreign_file: (files.into_iter()).find_map(|file| self.why_foreign(file, json)),
            holds_an_entity: false,
        };
        value.for_each_entity(&mut |_| fit.holds_an_entity = true);
        Ok(fit)
    }

    /// Why a file that a setting's `json` names does not seem to be meant for this engine.
    fn why_foreign(&self, file: AssetPath, json: &str) -> Option<String> {
        let is_its = |known: &str| known.eq_ignore_ascii_case(file.extension());
        if !EXTENSIONS.split(' ').any(is_its) {
            let file = quoted(file.file_name());
            return Some(format!(
                "{file} is not a kind of file that the engine reads"
            ));
        }
        // A file that was picked in the editor is meant even if it is gone, and fails the check.
        let is_picked = serde_json::to_string(&rooted(file)).is_ok_and(|it| json.contains(&it));
        // So is one in a map that was made for this game, whose server may have no art.
        (!is_picked && !self.is_for_this_game && !self.reading.files.exists(file))
            .then(|| format!("there is no file {}", quoted(file.as_str())))
    }
}
