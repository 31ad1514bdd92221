//! Tells which entities in two texts of a level are the same ones.
//!
//! Among siblings, those of one name are. Of the rest, those that are written alike are, in order,
//! and then those that come next in turn and have something in common.

use std::collections::{HashMap, VecDeque};

use quadrille_ecs::{Result, World};

use super::Level;
use super::outline::Outline;
use super::prefabs::Prefabs;

/// How many unmatched siblings may be passed over in search of a similar one.
const LOOKAHEAD: usize = 16;

/// For each entity of `new`, in the order written, its place in `old` if it has one.
pub fn correspondence(
    old: (&Level, &Prefabs),
    new: (&Level, &Prefabs),
    world: &World,
) -> Result<Vec<Option<usize>>> {
    let old = Outline::of(old.0, world, old.1, &[])?;
    Ok(match_up(&old, &Outline::of(new.0, world, new.1, &[])?))
}

pub(super) fn match_up(old: &Outline, new: &Outline) -> Vec<Option<usize>> {
    let (old_families, new_families) = (old.families(), new.families());
    let mut matches = vec![None; new.len()];
    let mut waiting = vec![(None, None)];
    while let Some((old_parent, new_parent)) = waiting.pop() {
        let both = (old_families.get(&old_parent)).zip(new_families.get(&new_parent));
        let Some((olds, news)) = both else {
            continue;
        };
        let (mut olds, mut news) = (olds.clone(), news.clone());
        let mut pairs = pair_equal(&mut olds, &mut news, |it| old.name(it), |it| new.name(it));
        pairs.extend(pair_equal(
            &mut olds,
            &mut news,
            |it| Some(entries(old, it)),
            |it| Some(entries(new, it)),
        ));
        let mut olds = &olds[..];
        for index in news {
            let is_like = |&other: &usize| are_similar((old, other), (new, index));
            if let Some(place) = olds.iter().take(LOOKAHEAD).position(is_like) {
                pairs.push((olds[place], index));
                olds = &olds[place + 1..];
            }
        }
        for (old, new) in pairs {
            matches[new] = Some(old);
            waiting.push((Some(old), Some(new)));
        }
    }
    matches
}

/// Takes those of equal keys out of both lists, in order.
fn pair_equal<K: std::hash::Hash + Eq>(
    olds: &mut Vec<usize>,
    news: &mut Vec<usize>,
    old_key: impl Fn(usize) -> Option<K>,
    new_key: impl Fn(usize) -> Option<K>,
) -> Vec<(usize, usize)> {
    let mut by_key = HashMap::<K, VecDeque<usize>>::new();
    for &old in olds.iter() {
        if let Some(key) = old_key(old) {
            by_key.entry(key).or_default().push_back(old);
        }
    }
    let mut pairs = Vec::new();
    news.retain(|&new| {
        let old = new_key(new).and_then(|key| by_key.get_mut(&key)?.pop_front());
        pairs.extend(old.map(|old| (old, new)));
        old.is_none()
    });
    let mut taken = Vec::from_iter(pairs.iter().map(|pair| pair.0));
    taken.sort_unstable();
    olds.retain(|old| taken.binary_search(old).is_err());
    pairs
}

/// What the entity's own object says, its name and children aside.
fn entries(outline: &Outline, index: usize) -> Vec<(String, String)> {
    let own = outline.plan.objects(index).last();
    let written = own.into_iter().flat_map(|own| own.entries());
    let mut entries = Vec::from_iter(written.filter_map(|(key, value)| {
        let key = key.text().to_lowercase();
        (key != "name" && key != "children").then(|| (key, value.compact()))
    }));
    entries.sort_unstable();
    entries
}

/// Two with different names must be equal to be one that was renamed, so they are never similar.
fn are_similar(old: (&Outline, usize), new: (&Outline, usize)) -> bool {
    if old.0.name(old.1).is_some() && new.0.name(new.1).is_some() {
        return false;
    }
    let (old, new) = (entries(old.0, old.1), entries(new.0, new.1));
    let has_same_keys = old.iter().map(|it| &it.0).eq(new.iter().map(|it| &it.0));
    has_same_keys || old.iter().any(|entry| new.contains(entry))
}
