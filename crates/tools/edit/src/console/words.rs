//! Splits a line into words, and finds the entities and types that they name.

use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_formats::spelling::{help, quoted};
use quadrille_level::{ParsedValue, StoredType};

use crate::target::EditTarget;

/// The words of a line that have not been read yet.
#[derive(Clone)]
pub(super) struct CommandWords<'l> {
    rest: &'l str,
    /// The command, for messages.
    pub usage: &'static str,
}

/// The characters of `text` that are outside double quotes, with their byte offsets, and whether
/// the last quote is closed.
pub(super) fn unquoted(text: &str) -> (Vec<(usize, char)>, bool) {
    let (mut is_quoted, mut is_escaped, mut outside) = (false, false, Vec::new());
    for (at, letter) in text.char_indices() {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = is_quoted,
            '"' => is_quoted = !is_quoted,
            _ if !is_quoted => outside.push((at, letter)),
            _ => {}
        }
    }
    (outside, !is_quoted)
}

impl<'l> CommandWords<'l> {
    /// A word that starts with `//`, or is just `#`, starts a comment.
    pub fn of(line: &'l str) -> Self {
        let starts_comment = |&(at, _): &(usize, char)| {
            let after_mark = line[at..].strip_prefix('#');
            line[..at]
                .chars()
                .next_back()
                .is_none_or(char::is_whitespace)
                && (line[at..].starts_with("//")
                    || after_mark
                        .is_some_and(|it| it.chars().next().is_none_or(char::is_whitespace)))
        };
        let comment = unquoted(line).0.into_iter().find(starts_comment);
        CommandWords {
            rest: line[..comment.map_or(line.len(), |it| it.0)].trim(),
            usage: "",
        }
    }

    pub fn rest(&self) -> &'l str {
        self.rest
    }

    /// Takes the next word. A word with spaces in it goes in double quotes.
    pub fn next(&mut self) -> Result<Option<String>> {
        let space = match self.rest.starts_with('"') {
            true => unquoted(self.rest).0.first().map(|it| it.0),
            false => self.rest.find(char::is_whitespace),
        };
        let (word, rest) = self.rest.split_at(space.unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        match word.chars().next() {
            Some('"') => Ok(ParsedValue::parse(word)?.as_text()),
            first => Ok(first.map(|_| word.to_owned())),
        }
    }

    pub fn usage_error(&self, cause: &str) -> Error {
        Error::new(format!("{cause}\n  help: {}", super::usage(self.usage)))
    }

    pub fn expect(&mut self, what: &str) -> Result<String> {
        let word = self.next()?;
        word.ok_or_else(|| self.usage_error(&format!("the line ends before {what}")))
    }

    pub fn end(&self) -> Result {
        match self.rest {
            "" => Ok(()),
            rest => Err(self.usage_error(&format!("{} is too much", quoted(rest)))),
        }
    }

    /// The entities that the next word names, of which there is at least one.
    pub fn entities(&mut self, world: &World) -> Result<Vec<Entity>> {
        entities(world, &self.expect("a path")?)
    }

    /// The next words as `PATH COMPONENT[.FIELD]` or `RESOURCE[.FIELD]`.
    pub fn selection(&mut self, world: &World) -> Result<Selection> {
        let first = self.expect("a path or a resource")?;
        if let Some((kind, field)) = self.resource(world, &first)? {
            let targets = vec![EditTarget::Resource(kind)];
            return Ok(Selection {
                targets,
                field,
                is_glob: false,
            });
        }
        let (entities, second) = (entities(world, &first)?, self.expect("a component")?);
        let (name, field) = split_field(&second);
        let kind = StoredType::component_named(world, name)?;
        Ok(Selection {
            targets: entities
                .into_iter()
                .map(|it| EditTarget::Component(it, kind))
                .collect(),
            field: field.to_owned(),
            is_glob: is_glob(&first),
        })
    }

    /// The resource and field that `word` names. A bare word is an entity's name only if no
    /// resource has it, or if a component follows.
    pub fn resource(
        &self,
        world: &World,
        word: &str,
    ) -> Result<Option<(quadrille_ecs::reflect::ResourceType, String)>> {
        if is_path(word) {
            return Ok(None);
        }
        let (name, field) = split_field(word);
        let following = self.clone().next().ok().flatten().unwrap_or_default();
        let names_component =
            || StoredType::component_named(world, split_field(&following).0).is_ok();
        match StoredType::resource_named(world, name) {
            Ok(_) if names_component() && entities(world, word).is_ok() => Ok(None),
            Ok(kind) => Ok(Some((kind, field.to_owned()))),
            Err(_) if entities(world, word).is_ok() || names_component() => Ok(None),
            Err(_) if StoredType::component_named(world, name).is_ok() => Err(self.usage_error(
                &format!("{} is a component, so a path goes before it", quoted(name)),
            )),
            Err(unknown) => Err(unknown),
        }
    }
}

/// One field of a resource, or of a component on one or more entities.
pub(super) struct Selection {
    pub targets: Vec<EditTarget>,
    pub field: String,
    /// Whether the entities came from a glob, in which case those that do not apply are skipped.
    pub is_glob: bool,
}

pub(super) fn split_field(word: &str) -> (&str, &str) {
    word.split_at(word.find(['.', '[']).unwrap_or(word.len()))
}

pub(super) fn is_glob(word: &str) -> bool {
    word.contains(['*', '?'])
}

pub(super) fn is_path(word: &str) -> bool {
    word.starts_with('#') || word.contains('/') || is_glob(word)
}

/// The entities that `word` names. A path that does not start with `/` may start at any depth, and
/// `#12v1` is an id.
pub(super) fn matches(world: &World, word: &str) -> Vec<Entity> {
    match (
        word.strip_prefix('#').map(str::parse),
        word.starts_with('/'),
    ) {
        (Some(Ok(entity)), _) => Vec::from_iter(world.contains(entity).then_some(entity)),
        (_, true) => world.tree().glob(word),
        _ if word.is_empty() => Vec::new(),
        _ => world.tree().glob(&format!("/**/{word}")),
    }
}

pub(super) fn entities(world: &World, word: &str) -> Result<Vec<Entity>> {
    let (found, tree) = (matches(world, word), world.tree());
    match found[..] {
        [] if is_glob(word) => Err(Error::new(format!("nothing matches {}", quoted(word)))),
        [] => {
            let last = word
                .trim_end_matches('/')
                .rsplit('/')
                .next()
                .unwrap_or(word);
            let named = || world.entities().filter_map(|it| Some((it, tree.name(it)?)));
            let help = match named().find(|it| it.1 == last) {
                Some((entity, _)) => {
                    format!("\n  help: did you mean {}?", quoted(&tree.path(entity)))
                }
                None => help(
                    last,
                    named().map(|it| it.1),
                    "`ls` and `find` list what there is",
                ),
            };
            Err(Error::new(format!("no entity at {}{help}", quoted(word))))
        }
        [a, b, ..] if !is_glob(word) => {
            let [word, a, b] = [word, &tree.path(a), &tree.path(b)].map(quoted);
            Err(Error::new(format!(
                "{word} could be {a} or {b}\n  help: write the whole path"
            )))
        }
        _ => Ok(found),
    }
}
