//! Parses an attribute's options, as in `#[component(transient, requires(Velocity))]`.

use proc_macro2::TokenStream;
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, Parser};
use syn::{Expr, Ident, LitInt, LitStr, Member, Path, Result, Token, Type, parenthesized};

/// Which attribute is being expanded.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Component,
    Resource,
    Event,
    Relation,
    State,
    Data,
}

impl Role {
    /// The options of this attribute, beyond `manual_serde` and those for old saves.
    fn options(self) -> &'static [&'static str] {
        match self {
            Role::Component => &[
                "name",
                "transient",
                "storage",
                "requires",
                "excludes",
                "group",
                "unique",
                "index",
            ],
            Role::Resource => &["name", "transient", "read_only"],
            Role::Event => &["name", "transient", "key", "merge", "limit", "shown_by"],
            Role::Relation => &["name", "many", "on_target_death"],
            Role::State => &["name"],
            Role::Data => &["name"],
        }
    }
}

#[derive(Default)]
pub struct Options {
    pub name: Option<LitStr>,
    pub transient: bool,
    pub read_only: bool,
    pub manual_serde: bool,
    pub storage: Option<Path>,
    pub requires: Vec<Type>,
    pub excludes: Vec<Type>,
    pub group: Option<LitStr>,
    pub unique: bool,
    pub index: bool,
    pub key: Vec<Member>,
    pub merge: Option<Expr>,
    pub limit: Option<Expr>,
    pub shown_by: Vec<Member>,
    pub many: bool,
    pub despawn_with_target: bool,
    pub version: Option<LitInt>,
    pub migrate: Option<Expr>,
    pub renamed_from: Vec<LitStr>,
}

impl Options {
    pub fn parse(role: Role, tokens: TokenStream) -> Result<Self> {
        let mut options = Options::default();
        syn::meta::parser(|meta| options.read(role, &meta)).parse2(tokens.clone())?;
        if options.key.is_empty() == options.merge.is_some() {
            let message = "`key` and `merge` go together: `key = target, merge = add_amounts`";
            return Err(syn::Error::new_spanned(tokens, message));
        }
        if options.migrate.is_some() && options.version.is_none() {
            let message = "`migrate` runs for saves of an older version, so give a `version` too";
            return Err(syn::Error::new_spanned(tokens, message));
        }
        if options.transient && options.has_history() {
            let message = "a `transient` type is never saved, so it has no version or old name";
            return Err(syn::Error::new_spanned(tokens, message));
        }
        if role == Role::Data && options.manual_serde && options.version.is_some() {
            let message = "a hand-written `Deserialize` cannot be migrated inside another type\n\
                 help: replace `manual_serde` with `#[serde(from = \"…\", into = \"…\")]`";
            return Err(syn::Error::new_spanned(tokens, message));
        }
        Ok(options)
    }

    pub fn has_history(&self) -> bool {
        self.version.is_some() || !self.renamed_from.is_empty()
    }

    fn read(&mut self, role: Role, meta: &ParseNestedMeta) -> Result<()> {
        let option = meta.path.require_ident()?.to_string();
        let history = &["version", "migrate", "renamed_from"];
        let known = [role.options(), history, &["manual_serde"]].concat();
        match known.iter().find(|known| **known == option).copied() {
            Some("name") => self.name = Some(name(meta)?),
            Some("transient") => self.transient = true,
            Some("read_only") => self.read_only = true,
            Some("manual_serde") => self.manual_serde = true,
            Some("storage") => self.storage = Some(meta.value()?.parse()?),
            Some("requires") => self.requires.extend(list(meta.input)?),
            Some("excludes") => self.excludes.extend(list(meta.input)?),
            Some("group") => self.group = Some(meta.value()?.parse()?),
            Some("unique") => self.unique = true,
            Some("index") => self.index = true,
            Some("key") => self.key = one_or_list(meta.value()?)?,
            Some("merge") => self.merge = Some(meta.value()?.parse()?),
            Some("shown_by") => self.shown_by = one_or_list(meta.value()?)?,
            Some("limit") => self.limit = Some(meta.value()?.parse()?),
            Some("version") => self.version = Some(meta.value()?.parse()?),
            Some("migrate") => self.migrate = Some(meta.value()?.parse()?),
            Some("renamed_from") => self.renamed_from.push(name(meta)?),
            Some("many") => self.many = true,
            Some("on_target_death") => {
                let choice: Ident = meta.value()?.parse()?;
                self.despawn_with_target = choice == "despawn";
                if !self.despawn_with_target && choice != "unlink" {
                    return Err(meta.error("expected `unlink` or `despawn`"));
                }
            }
            _ => {
                let known = known.join("`, `");
                return Err(meta.error(format!("unknown option `{option}`; known: `{known}`")));
            }
        }
        Ok(())
    }
}

/// Keys that mean something else on an entity in a level.
pub const RESERVED_NAMES: [&str; 3] = ["name", "is", "children"];

fn name(meta: &ParseNestedMeta) -> Result<LitStr> {
    let name: LitStr = meta.value()?.parse()?;
    let allowed = |letter: char| letter.is_alphanumeric() || "_:.-".contains(letter);
    if name.value().is_empty() || !name.value().chars().all(allowed) {
        return Err(meta.error("a name is made of letters, digits and `_:.-`"));
    }
    Ok(name)
}

fn list<T: Parse>(input: syn::parse::ParseStream) -> Result<Vec<T>> {
    let items;
    parenthesized!(items in input);
    Ok(Vec::from_iter(items.parse_terminated(T::parse, Token![,])?))
}

fn one_or_list<T: Parse>(input: syn::parse::ParseStream) -> Result<Vec<T>> {
    if input.peek(syn::token::Paren) {
        list(input)
    } else {
        Ok(vec![input.parse()?])
    }
}
