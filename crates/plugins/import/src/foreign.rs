//! Decides whether a property is meant to set a built-in component, or is "foreign": it only shares
//! the component's name.
//!
//! A map that was made for another engine has its own `sprite`, `sound`, `text` or `button`. On
//! something that is no prefab, those stay in `Properties`, so the map looks as it does in its editor.

use std::cell::RefCell;
use std::rc::Rc;

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Map, Result, Set, World};
use quadrille_formats::asset_path::{self, AssetPath};
use quadrille_formats::spelling::quoted;
use quadrille_level::{KnownNames, ParsedValue, StoredType};

use crate::component_properties::{
    ComponentProperties, base_name, component_of, embedded_json, game_path, is_built_in,
};
use crate::context::ImportContext;
use crate::entity_desc::{EntityDesc, Property, PropertyValue};

/// Components that come from the map's structure, and never from a property.
const STRUCTURE: [&str; 3] = ["quadrille:name", "quadrille:parent", "quadrille:children"];
/// Components whose text values are keywords of this engine, so a match is no accident. They also
/// draw nothing.
const KEYWORDS: [&str; 3] = ["quadrille:blend", "quadrille:body", "quadrille:collider"];
/// The kinds of file that a built-in component can use.
const EXTENSIONS: &str = "png jpg jpeg bmp gif ase aseprite json xml wav ogg oga mp3 flac ttf otf \
                          ttc fnt wgsl tmx tmj world ldtk ldtkl";

/// How likely it is that a property is meant for the component of its name.
enum Verdict {
    /// Only someone who knows this engine writes it so: a field, JSON, a file or a reference.
    Deliberate,
    /// A number, a flag, a colour or a keyword that fits.
    Fits,
    /// Text that fits, as nearly any text fits `text`, `label` or `animation`.
    PlainText,
    Misfit(String),
}

/// What was learnt by deserializing a value as a component.
#[derive(Clone, Default)]
struct Fit {
    names_a_file: bool,
    /// Why one of its files does not seem to be meant for this engine.
    foreign_file: Option<String>,
    holds_an_entity: bool,
}

struct Classifier<'a> {
    world: &'a World,
    known_names: &'a KnownNames,
    context: &'a ImportContext<'a>,
    /// Stands in for whatever a property refers to, which is not spawned yet.
    stand_in: Value,
    /// Whether the maps name a prefab or a component of the game's own.
    is_for_this_game: bool,
    /// By the component and the value's JSON. Maps repeat their values a great deal.
    fits: Map<(&'static str, String), Result<Fit, String>>,
    /// The components that have been warned of.
    reported: Set<&'static str>,
}

/// Fills in [`EntityDesc::foreign`] throughout the maps that `holder` imports.
pub fn mark(
    maps: &mut [EntityDesc],
    world: &World,
    holder: Entity,
    known_names: &KnownNames,
    context: &ImportContext,
) -> Result {
    let mut classifier = Classifier {
        world,
        known_names,
        context,
        stand_in: Value::String(format!("/#{holder}").into()),
        is_for_this_game: names_the_games_own(maps, known_names),
        fits: Map::new(),
        reported: Set::new(),
    };
    classifier.mark_all(maps, "")
}

fn names_the_games_own(descs: &[EntityDesc], known_names: &KnownNames) -> bool {
    descs.iter().any(|desc| {
        let mut components =
            (desc.properties.iter()).filter_map(|it| component_of(it, known_names));
        known_names.prefab(&desc.class).is_some()
            || components.any(|component| !is_built_in(component))
            || names_the_games_own(&desc.children, known_names)
    })
}

impl Classifier<'_> {
    fn mark_all(&mut self, descs: &mut [EntityDesc], above: &str) -> Result {
        for desc in descs {
            let path = format!("{above}{}", desc.name);
            if self.known_names.prefab(&desc.class).is_none() {
                desc.foreign = self.foreign_components(desc, &path)?;
            }
            let kept = desc.properties.iter().filter(|it| self.is_kept(it));
            desc.foreign
                .extend(kept.filter_map(|it| component_of(it, self.known_names)));
            if !desc.children.is_empty() {
                self.mark_all(&mut desc.children, &format!("{path}/"))?;
            }
        }
        Ok(())
    }

    fn is_kept(&self, property: &Property) -> bool {
        self.context
            .import
            .keep
            .iter()
            .any(|name| name == base_name(property))
    }

    fn foreign_components(&mut self, desc: &EntityDesc, path: &str) -> Result<Vec<&'static str>> {
        let (mut foreign, mut verdicts) = (Vec::new(), Vec::new());
        for group in ComponentProperties::all_of(desc, self.known_names) {
            if STRUCTURE.contains(&group.component) {
                foreign.push(group.component);
            } else if is_built_in(group.component) && !self.is_kept(group.last()) {
                verdicts.push((self.classify(&group)?, group));
            }
        }
        let trusts_text = self.is_for_this_game
            || (verdicts.iter()).any(|it| matches!(it.0, Verdict::Deliberate));
        for (verdict, group) in verdicts {
            let (component, property) = (group.component, group.last());
            let name = base_name(property);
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
                self.context.warnings.add(&property.place, cause);
            }
        }
        Ok(foreign)
    }

    fn classify(&mut self, group: &ComponentProperties) -> Result<Verdict> {
        let mut fit = self.fit(group, false)?;
        let is_as_stored = fit.is_err() && group.has_another_form();
        if is_as_stored {
            fit = self.fit(group, true)?;
        }
        let fit = match fit {
            Ok(fit) => fit,
            Err(cause) => return Ok(Verdict::Misfit(cause)),
        };
        let property = group.last();
        if is_built_in(&property.name) {
            return Ok(Verdict::Deliberate);
        }
        if let Some(cause) = fit.foreign_file {
            return Ok(Verdict::Misfit(cause));
        }
        let property_value = match &property.value {
            _ if property.name.contains('.') => return Ok(Verdict::Deliberate),
            PropertyValue::Decoded(..) if is_as_stored => return Ok(Verdict::Fits),
            PropertyValue::Decoded(meaning, _) => meaning,
            property_value => property_value,
        };
        Ok(match property_value {
            PropertyValue::File(_) if !fit.names_a_file => {
                Verdict::Misfit("expected no file".into())
            }
            PropertyValue::Reference(_) if !fit.holds_an_entity => {
                Verdict::Misfit("expected no reference".into())
            }
            _ if fit.names_a_file || embedded_json(property_value).is_some() => Verdict::Deliberate,
            PropertyValue::Plain(Value::String(_)) if !KEYWORDS.contains(&group.component) => {
                Verdict::PlainText
            }
            PropertyValue::Plain(_) | PropertyValue::Color(_) => Verdict::Fits,
            _ => Verdict::Deliberate,
        })
    }

    /// Tries the properties as a value of their component. The inner error says why they do not
    /// fit.
    fn fit(&mut self, group: &ComponentProperties, as_stored: bool) -> Result<Result<Fit, String>> {
        let value = group.value(as_stored, &|_, _| self.stand_in.clone())?;
        let key = (group.component, serde_json::to_string(&value)?);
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
        let kind = StoredType::component_named(self.world, component)?;
        let (kind, typed) = (StoredType::Component(kind), ParsedValue::parse(json)?);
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
        let folder = self.context.import.file.folder();
        let mut value = asset_path::written_as(note, || asset_path::read_in(folder, read))?;

        let files = files.take();
        let mut fit = Fit {
            names_a_file: !files.is_empty(),
            foreign_file: (files.into_iter()).find_map(|file| self.why_foreign(file, json)),
            holds_an_entity: false,
        };
        value.for_each_entity(&mut |_| fit.holds_an_entity = true);
        Ok(fit)
    }

    /// Why a file that `json` names does not seem to be meant for this engine.
    fn why_foreign(&self, file: AssetPath, json: &str) -> Option<String> {
        let is_its = |known: &str| known.eq_ignore_ascii_case(file.extension());
        if !EXTENSIONS.split(' ').any(is_its) {
            let file = quoted(file.file_name());
            return Some(format!(
                "{file} is not a kind of file that the engine reads"
            ));
        }
        // A file that was picked in the editor is meant even if it is gone, and fails the check.
        let is_picked = serde_json::to_string(&game_path(file)).is_ok_and(|it| json.contains(&it));
        // So is one in a map that was made for this game, whose server may have no art.
        (!is_picked && !self.is_for_this_game && !self.context.files.exists(file))
            .then(|| format!("there is no file {}", quoted(file.as_str())))
    }
}
