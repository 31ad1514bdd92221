//! Matches the entities of an old version of a level, map or prefab to those of a new version.
//!
//! Siblings are paired by ever weaker evidence: one name; equal values; and a value that no other
//! sibling has, such as a position. What is left may have moved to another parent, and is paired by a
//! name or by values that nothing else has. The weakest evidence is to stand between the same neighbours.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use quadrille_ecs::value::checksum;
use quadrille_level::RefTarget;

use crate::blueprint::{Blueprint, BlueprintEntity, value_of};

/// How many unmatched siblings may be passed over in search of a similar one.
const LOOKAHEAD: usize = 16;

/// What sort of content is matched.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ContentKind {
    /// A designer chose each name, so names identify entities.
    Level,
    /// Like a level, and the top entities of the two versions always match.
    Prefab,
    /// Repeated names are numbered in order, so deleting `coin 2` renames all the later coins.
    Map,
}

/// One version, with the hashes by which its entities are compared.
struct Version<'b> {
    entities: &'b [BlueprintEntity],
    children_by_parent: HashMap<Option<usize>, Vec<usize>>,
    /// For each entity, a hash of each component. All references count as equal.
    values: Vec<Vec<u64>>,
    /// For each entity, a hash of all its components.
    own: Vec<u64>,
    /// The same with its descendants.
    deep: Vec<u64>,
    /// Each entity's place in the other version.
    partners: Vec<Option<usize>>,
}

impl<'b> Version<'b> {
    fn new(blueprint: &'b Blueprint, content_kind: ContentKind) -> Self {
        let entities = &blueprint.entities[..];
        let hashes = |entity: &BlueprintEntity| {
            Vec::from_iter(entity.components.iter().map(|(stored_type, value)| {
                let mut value = value.clone();
                value.for_each_entity(&mut |entity| *entity = RefTarget::Dead.entity());
                hash(&(stored_type.name(), value))
            }))
        };
        let values = Vec::from_iter(entities.iter().map(hashes));
        // A prefab may be renamed, but a map's object of another class is another thing.
        let class =
            |place: usize| (content_kind == ContentKind::Map).then(|| &entities[place].class);
        let own = Vec::from_iter((0..entities.len()).map(|it| hash(&(&values[it], class(it)))));
        let mut deep = own.clone();
        for (place, entity) in entities.iter().enumerate().rev() {
            if let Some(parent) = entity.parent {
                deep[parent] = hash(&(deep[parent], deep[place]));
            }
        }
        Version {
            children_by_parent: blueprint.children_by_parent(),
            partners: vec![None; entities.len()],
            entities,
            values,
            own,
            deep,
        }
    }

    fn name(&self, place: usize) -> Option<&'b str> {
        self.entities[place].name.as_deref()
    }

    fn has_children(&self, place: usize) -> bool {
        self.children_by_parent.contains_key(&Some(place))
    }

    fn unmatched(&self, places: &[usize]) -> Vec<usize> {
        Vec::from_iter((places.iter().copied()).filter(|&it| self.partners[it].is_none()))
    }

    fn has_matched_parent(&self, place: usize) -> bool {
        (self.entities[place].parent).is_none_or(|parent| self.partners[parent].is_some())
    }

    /// The runs of unmatched siblings, each keyed by the matched sibling before it.
    fn gaps(&self, siblings: impl Iterator<Item = usize>) -> HashMap<Option<usize>, Vec<usize>> {
        let (mut gaps, mut neighbor) = (HashMap::<_, Vec<_>>::new(), None);
        for place in siblings {
            match self.partners[place] {
                Some(_) => neighbor = Some(place),
                None => gaps.entry(neighbor).or_default().push(place),
            }
        }
        gaps
    }
}

fn hash(value: &impl serde::Serialize) -> u64 {
    checksum(value).unwrap_or_default()
}

/// Each key's entity, or `None` if several have it.
type Holders<K> = HashMap<K, Option<usize>>;

fn unique_holders<K: Hash + Eq>(keys: impl Iterator<Item = (K, usize)>) -> Holders<K> {
    let mut holders = HashMap::new();
    for (key, place) in keys {
        (holders.entry(key))
            .and_modify(|holder| *holder = None)
            .or_insert(Some(place));
    }
    holders
}

struct Matcher<'b> {
    old: Version<'b>,
    new: Version<'b>,
    content_kind: ContentKind,
    /// The pairs whose children have yet to be matched.
    waiting: Vec<(Option<usize>, Option<usize>)>,
    /// The old and the new sibling lists that have yet to be matched by their neighbours.
    pending_siblings: Vec<(Vec<usize>, Vec<usize>)>,
}

/// For each entity of `new`, its place in `old` if it has one.
pub(crate) fn match_entities(
    old: &Blueprint,
    new: &Blueprint,
    content_kind: ContentKind,
) -> Vec<Option<usize>> {
    let mut matcher = Matcher {
        old: Version::new(old, content_kind),
        new: Version::new(new, content_kind),
        waiting: vec![(None, None)],
        pending_siblings: Vec::new(),
        content_kind,
    };
    if content_kind == ContentKind::Prefab && !old.entities.is_empty() && !new.entities.is_empty() {
        matcher.pair(0, 0);
    }
    matcher.match_children();
    // A match in one round may supply the parent that another match needs.
    for _ in 0..2 {
        matcher.pair_moved(|side, it| (!side.values[it].is_empty()).then(|| side.deep[it]));
        if content_kind != ContentKind::Map {
            matcher.pair_moved(Version::name);
        }
        matcher.pair_regrouped();
        while let Some((olds, news)) = matcher.pending_siblings.pop() {
            matcher.pair_in_gaps(olds.iter().copied(), news.iter().copied());
            matcher.pair_in_gaps(olds.into_iter().rev(), news.into_iter().rev());
            matcher.match_children();
        }
    }
    matcher.new.partners
}

impl<'b> Matcher<'b> {
    fn pair(&mut self, old: usize, new: usize) {
        (self.old.partners[old], self.new.partners[new]) = (Some(new), Some(old));
        self.waiting.push((Some(old), Some(new)));
    }

    fn match_children(&mut self) {
        while let Some((old_parent, new_parent)) = self.waiting.pop() {
            let olds = self.old.children_by_parent.get(&old_parent).cloned();
            let Some((olds, news)) =
                olds.zip(self.new.children_by_parent.get(&new_parent).cloned())
            else {
                continue;
            };
            if self.content_kind != ContentKind::Map {
                self.pair_equal(&olds, &news, Version::name);
            }
            self.pair_equal(&olds, &news, |side, it| Some(side.deep[it]));
            // Two named groups must not match merely because neither has components.
            self.pair_equal(&olds, &news, |side, it| {
                let is_group = side.values[it].is_empty() && side.name(it).is_some();
                (!is_group).then(|| side.own[it])
            });
            self.pair_by_rare_values(&olds, &news);
            self.pair_equal(&olds, &news, Version::name);
            self.pending_siblings.push((olds, news));
        }
    }

    /// Pairs those of equal keys, in order.
    fn pair_equal<K: Hash + Eq>(
        &mut self,
        olds: &[usize],
        news: &[usize],
        key: impl Fn(&Version<'b>, usize) -> Option<K>,
    ) {
        let mut by_key = HashMap::<K, VecDeque<usize>>::new();
        for old in self.old.unmatched(olds) {
            if let Some(key) = key(&self.old, old) {
                by_key.entry(key).or_default().push_back(old);
            }
        }
        for new in self.new.unmatched(news) {
            let key = key(&self.new, new);
            if let Some(old) = key.and_then(|key| by_key.get_mut(&key)?.pop_front()) {
                self.pair(old, new);
            }
        }
    }

    /// Pairs those that share a value which none of their siblings has.
    fn pair_by_rare_values(&mut self, olds: &[usize], news: &[usize]) {
        let holders = |side: &Version, places: &[usize]| {
            let values = |&place: &usize| side.values[place].iter().map(move |&it| (it, place));
            unique_holders(places.iter().flat_map(values))
        };
        let (old_holders, new_holders) = (holders(&self.old, olds), holders(&self.new, news));
        for new in self.new.unmatched(news) {
            let rare = self.new.values[new].iter();
            let rare = rare.filter(|value| new_holders[*value].is_some());
            let candidates = rare.filter_map(|value| *old_holders.get(value)?);
            let free = candidates.filter(|&old| self.old.partners[old].is_none());
            let scored = free.filter_map(|old| Some((self.similarity(old, new)?, Reverse(old))));
            if let Some((_, Reverse(old))) = scored.max() {
                self.pair(old, new);
            }
        }
    }

    /// Pairs similar ones that follow the same matched sibling, in order.
    fn pair_in_gaps(
        &mut self,
        olds: impl Iterator<Item = usize>,
        news: impl Iterator<Item = usize>,
    ) {
        let old_gaps = self.old.gaps(olds);
        let mut new_gaps = Vec::from_iter(self.new.gaps(news));
        new_gaps.sort_unstable();
        for (neighbor, news) in new_gaps {
            let Some(olds) = old_gaps.get(&neighbor.and_then(|it| self.new.partners[it])) else {
                continue;
            };
            // Each of the shorter run chooses among the longer.
            let is_growing = olds.len() < news.len();
            let old_and_new = |own, other| {
                if is_growing {
                    (own, other)
                } else {
                    (other, own)
                }
            };
            let (short, mut long) = match is_growing {
                true => (&olds[..], &news[..]),
                false => (&news[..], &olds[..]),
            };
            for (done, &own) in short.iter().enumerate() {
                let spare = long.len().saturating_sub(short.len() - done);
                let score = |(skipped, &other): (usize, &usize)| {
                    let (old, new) = old_and_new(own, other);
                    Some((
                        skipped <= spare,
                        self.similarity(old, new)?,
                        Reverse(skipped),
                    ))
                };
                let nearby = long.iter().take(LOOKAHEAD).enumerate();
                if let Some((_, _, Reverse(skipped))) = nearby.filter_map(score).max() {
                    let (old, new) = old_and_new(own, long[skipped]);
                    self.pair(old, new);
                    long = &long[skipped + 1..];
                }
            }
        }
    }

    /// Pairs those that have changed parents, and are the only ones left with their key.
    fn pair_moved<K: Hash + Eq>(&mut self, key: impl Fn(&Version<'b>, usize) -> Option<K>) {
        let holders = |side: &Version<'b>| {
            let left = (0..side.entities.len()).filter(|&it| side.partners[it].is_none());
            unique_holders(left.filter_map(|it| Some((key(side, it)?, it))))
        };
        self.pair_across_parents(holders(&self.old), holders(&self.new));
    }

    /// Pairs those that have changed parents, and share a value that nothing else has.
    fn pair_regrouped(&mut self) {
        let holders = |side: &Version| {
            let values = side.values.iter().enumerate();
            unique_holders(values.flat_map(|(place, own)| own.iter().map(move |&it| (it, place))))
        };
        self.pair_across_parents(holders(&self.old), holders(&self.new));
    }

    /// Pairs the old and the new holder of each key that has only one of each.
    fn pair_across_parents<K: Hash + Eq>(&mut self, olds: Holders<K>, news: Holders<K>) {
        let pairs = news
            .iter()
            .filter_map(|(key, new)| new.zip(*olds.get(key)?));
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        for (new, old) in pairs {
            let is_free = self.old.partners[old].or(self.new.partners[new]).is_none();
            // A child of a new entity must not match a same-named child of a removed one.
            let has_home = self.old.has_matched_parent(old) || self.new.has_matched_parent(new);
            if is_free && has_home && self.similarity(old, new).is_some() {
                self.pair(old, new);
                self.match_children();
            }
        }
    }

    /// How many values the two have in common, if one could be a later version of the other.
    fn similarity(&self, old: usize, new: usize) -> Option<usize> {
        let (before, after) = (&self.old.entities[old], &self.new.entities[new]);
        let values = self.new.values[new].iter();
        let shared = values
            .filter(|it| self.old.values[old].contains(it))
            .count();
        let has_all_of = |a: &BlueprintEntity, b: &BlueprintEntity| {
            (b.components.iter())
                .all(|(stored_type, _)| value_of(&a.components, *stored_type).is_some())
        };
        let [fewest, most] =
            [usize::min, usize::max].map(|it| it(before.components.len(), after.components.len()));
        let has_grown_or_shrunk = has_all_of(before, after) || has_all_of(after, before);
        let is_alike = match (&before.name, &after.name) {
            (Some(a), Some(b)) if self.content_kind != ContentKind::Map && a != b => false,
            _ if !before.class.is_empty() && !after.class.is_empty() => before.class == after.class,
            _ if 2 * shared > most => true,
            (Some(_), Some(_)) => has_grown_or_shrunk,
            // Without names, a position alone is too little evidence to match, say, a group with a
            // coin.
            (None, None) if self.old.has_children(old) == self.new.has_children(new) => {
                has_grown_or_shrunk && (shared > 0 || 2 * fewest > most || most == 0)
            }
            _ => has_grown_or_shrunk && shared > 0 && 2 * fewest > most,
        };
        is_alike.then_some(shared)
    }
}
