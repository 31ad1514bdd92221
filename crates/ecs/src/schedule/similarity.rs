//! Scores how similar a system in a world's records is to one in the current schedule, so that
//! saved state can follow a system that was edited or moved.
//!
//! Names of functions and types are compared as lists of words, since compilers differ in how they
//! spell them, and a type that has `renamed_from` counts under its present name.

use crate::world::reflect::short_type_name;
use crate::world::system_state::{SystemRecord, unnumbered};
use std::collections::{BTreeMap, BTreeSet};

/// Higher than any score that comes from comparing two signatures.
pub const CERTAIN: u32 = 1 << 16;

/// The score of a function that has since been given a key with `named`. It is above that of a
/// function of the same name in another module, and below that of the same function with no key.
pub const NAMED: u32 = 500;

/// Splits names into words.
pub struct NameSplitter {
    /// The present name in Rust of each old one.
    renamed: BTreeMap<String, &'static str>,
}

impl NameSplitter {
    pub fn new() -> Self {
        let renamed = crate::world::save::renamed_idents();
        NameSplitter { renamed }
    }

    /// Without modules, lifetimes and the default allocator.
    pub fn words(&self, name: &str) -> Vec<String> {
        let short = short_type_name(name);
        let words = short.split(|letter: char| !letter.is_alphanumeric() && !"_'".contains(letter));
        let words = words.filter(|word| !["", "Global"].contains(word) && !word.starts_with('\''));
        let present = |word| self.renamed.get(word).copied().unwrap_or(word).to_owned();
        words.map(present).collect()
    }

    pub fn describe<'r>(&self, record: &'r SystemRecord) -> Signature<'r> {
        let (mut depth, mut last) = (0u32, ' ');
        let (mut outside, mut inside) = (String::new(), String::new());
        for letter in record.function.chars() {
            depth += u32::from(letter == '<');
            let text = if depth == 0 {
                &mut outside
            } else {
                &mut inside
            };
            text.push(letter);
            depth = depth.saturating_sub(u32::from(letter == '>' && last != '-'));
            last = letter;
        }
        let steps = outside.split("::").filter(|step| !step.is_empty());
        let steps = steps.map(|step| unnumbered(step.trim_matches(['{', '}'])).to_owned());
        let parameters = Vec::from_iter(record.parameters.iter().map(|ty| self.words(ty)));
        let stateful = BTreeSet::from_iter(record.parts.iter().map(|part| part.1));
        let with_state = |has_state| {
            let places = parameters.iter().enumerate();
            let chosen = places.filter(|(place, _)| stateful.contains(place) == has_state);
            Vec::from_iter(chosen.map(|(_, words)| words.clone()))
        };
        let conditions = (record.conditions.iter()).map(|it| self.words(&it.function));
        let triggers = record.triggers.iter().map(|it| self.words(it));
        Signature {
            record,
            path: steps.collect(),
            arguments: self.words(&inside),
            stateful: with_state(true),
            stateless: with_state(false),
            mentioned: parameters.iter().flatten().cloned().collect(),
            parameters,
            triggers: conditions.chain(triggers).collect(),
            part_kinds: record.part_kinds(),
        }
    }
}

/// A system's record with its names split into words, ready to compare.
pub struct Signature<'r> {
    pub record: &'r SystemRecord,
    /// The crate, the modules and the function.
    path: Vec<String>,
    /// The generic arguments of the function, or of the one that a closure is in.
    arguments: Vec<String>,
    pub parameters: Vec<Vec<String>>,
    stateful: Vec<Vec<String>>,
    stateless: Vec<Vec<String>>,
    /// Every word of the parameters.
    mentioned: BTreeSet<String>,
    /// Its conditions and triggers.
    triggers: Vec<Vec<String>>,
    pub part_kinds: Vec<String>,
}

fn is_nested<T: Ord>(a: &BTreeSet<T>, b: &BTreeSet<T>) -> bool {
    a.is_subset(b) || b.is_subset(a)
}

/// Whether a parameter says what a system is about, unlike those that any system may have.
fn is_distinctive(parameter: &[String]) -> bool {
    let is_common = |word: &String| ["Commands", "Res", "Time", "Input"].contains(&word.as_str());
    !parameter.iter().all(is_common)
}

/// In each method, `self` is the old system.
impl Signature<'_> {
    /// Whether the new one could take over any of the state.
    pub fn shares_state_with(&self, new: &Signature) -> bool {
        self.part_kinds
            .iter()
            .any(|kind| new.part_kinds.contains(kind))
    }

    /// Whether the new one could be the old by its name: `spawn<Orc>` is never `spawn<Elf>`.
    pub fn is_namesake_of(&self, new: &Signature) -> bool {
        let [a, b] = [self, new].map(|it| BTreeSet::from_iter(&it.arguments));
        let may_be_same_instance = self.arguments == new.arguments || a != b && is_nested(&a, &b);
        !new.record.named
            && unnumbered(&self.record.name) == unnumbered(&new.record.name)
            && may_be_same_instance
    }

    /// Whether the new one is the very function, and has been given a name since.
    pub fn has_been_named(&self, new: &Signature) -> bool {
        !self.record.named
            && new.record.named
            && self.record.function == new.record.function
            && new.path.last().is_some_and(|it| it != "closure")
    }

    /// Whether the two are of one crate, or differ in nothing else.
    pub fn may_be_of_one_program_with(&self, new: &Signature) -> bool {
        self.path.first() == new.path.first()
            || self.path.get(1..) == new.path.get(1..) && self.parameters == new.parameters
    }

    /// Whether the two keep some state in parameters of the same type.
    pub fn has_a_part_of(&self, new: &Signature) -> bool {
        self.stateful.iter().any(|ty| new.stateful.contains(ty))
    }

    /// The score of two systems of one name. It is 0 unless a plain edit turns the old one into the
    /// new.
    pub fn similarity(&self, new: &Signature) -> u32 {
        let is_in_place = self.path == new.path;
        // The closures of one function have one path, so it does not identify them.
        let is_same_function = is_in_place && new.path.last().is_some_and(|it| it != "closure");
        let has_same_parameters = self.parameters == new.parameters;
        let has_grown_or_shrunk = is_nested(&self.mentioned, &new.mentioned);
        let has_retyped_state = is_in_place && self.stateless == new.stateless;
        // In another module, a namesake with other parameters is more likely another system.
        let is_related = self.path.get(1..) == new.path.get(1..)
            || (self.stateless.iter()).any(|it| is_distinctive(it) && new.stateless.contains(it));
        let is_edited =
            self.shares_state_with(new) && (has_grown_or_shrunk && is_related || has_retyped_state);
        let [old_function, new_function] = [self, new].map(|it| it.record.origin.map(|it| it.1));
        if !(is_same_function || has_same_parameters || is_edited) {
            return 0;
        }
        let ends = self.path.iter().rev().zip(new.path.iter().rev());
        let common_end = ends.take_while(|(old, new)| old == new).count().min(7) as u32;
        // Each kind of evidence outweighs all those after it.
        let evidence = [
            (1024, old_function.is_some() && old_function == new_function),
            (512, self.record.function == new.record.function),
            (256, self.arguments == new.arguments),
            (128, is_in_place),
            (16 * common_end, true),
            (8, has_same_parameters),
            (4, self.triggers == new.triggers),
            (2, has_grown_or_shrunk),
            (1, true),
        ];
        evidence.iter().filter(|it| it.1).map(|it| it.0).sum()
    }

    /// For state that was saved with no record of its system: whether the new one has just the same
    /// kinds of parts. A reader of a transient type is never saved, so one that is missing says
    /// nothing.
    pub fn has_the_parts_of(&self, new: &Signature) -> bool {
        let is_distinctive = |kind: &&String| !kind.contains(':') || self.part_kinds.contains(kind);
        new.part_kinds
            .iter()
            .filter(is_distinctive)
            .eq(&self.part_kinds)
    }
}
