//! The names that a type may have in older saves.

use crate::value::history::TypeVersion;
use crate::world::reflect::{DataType, declared_lineages, declared_types};
use std::collections::{BTreeMap, BTreeSet};

impl TypeVersion {
    /// How the type may have been spelt in Rust, which is how a generic argument is saved.
    fn old_idents(&self) -> impl Iterator<Item = String> {
        let names = self.renamed_from.iter().copied().chain([self.name]);
        // A Rust name has no namespace. The engine's own names are not made from Rust names.
        let names = names.map(|name| match name.split_once(':') {
            Some((namespace, name)) if namespace != "quadrille" => name,
            _ => name,
        });
        names.flat_map(|name| [upper_camel_case(name), name.to_owned()])
    }
}

/// The name in Rust that a type has now, by each that it may have had and that no other has.
pub fn renamed_idents() -> BTreeMap<String, &'static str> {
    let taken = BTreeSet::from_iter(declared_types().map(DataType::ident));
    let renamed = declared_lineages().flat_map(|it| it.old_idents().map(|old| (old, it.ident())));
    renamed.filter(|(old, _)| !taken.contains(old)).collect()
}

fn upper_camel_case(name: &str) -> String {
    let letters = name.split('_').flat_map(|word| {
        let mut letters = word.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        first.chain(letters)
    });
    letters.collect()
}

/// Splits a type's name into words and what stands between them.
fn pieces(name: &str) -> impl Iterator<Item = &str> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    name.split_inclusive(is_gap).flat_map(move |piece| {
        let (word, gap) = piece.split_at(piece.trim_end_matches(is_gap).len());
        [word, gap]
    })
}

impl DataType {
    pub fn version(&self) -> u32 {
        self.history.lineage.version
    }

    /// The names that older saves may have for the type: `old_pool<Wallet>`, `pool<Wallet>` and
    /// `old_pool<Purse>` for a `pool<Purse>`, if both were renamed.
    pub fn old_names(&self) -> Vec<String> {
        let (name, history) = ((self.name)(), &self.history);
        let (base, arguments) = name.split_at(name.find('<').unwrap_or(name.len()));
        let old = history.lineage.renamed_from.iter();
        let old = old.map(|old| format!("{}{old}", history.prefix));
        let mut names = Vec::from_iter([base.to_owned()].into_iter().chain(old));
        for piece in pieces(arguments) {
            let renamed = declared_lineages().filter(|lineage| lineage.ident() == piece);
            let mut spellings = Vec::from_iter(renamed.flat_map(TypeVersion::old_idents));
            spellings.sort_unstable();
            spellings.dedup();
            spellings.retain(|spelling| spelling != piece);
            spellings.insert(0, piece.to_owned());
            let longer = |start: &String| {
                Vec::from_iter(spellings.iter().map(|next| format!("{start}{next}")))
            };
            names = names.iter().flat_map(longer).collect();
        }
        names.retain(|old| old != name);
        names
    }
}
