//! Pairs the items of an old list with those of a new one, as a diff does with lines: by how alike
//! they are, and among equals by their neighbours. What neither decides is left unpaired.

use std::cmp::Reverse;

pub struct Pairing {
    /// The score of each pair, by old item and then by new. 0 where they cannot be the same one.
    similarity: Vec<Vec<u32>>,
    /// The partner of each old item.
    pub new_of: Vec<Option<usize>>,
    /// The partner of each new item.
    pub old_of: Vec<Option<usize>>,
}

impl Pairing {
    /// `has_place` tells whether an old item's position in its list is known, and so can be
    /// compared.
    pub fn new(
        (old, new): (usize, usize),
        similarity: impl Fn(usize, usize) -> u32,
        has_place: impl Fn(usize) -> bool,
    ) -> Self {
        let row = |old| Vec::from_iter((0..new).map(|new| similarity(old, new)));
        let mut pairing = Pairing {
            similarity: (0..old).map(row).collect(),
            new_of: vec![None; old],
            old_of: vec![None; new],
        };
        while pairing.pair_closest(1) {}
        if (0..old).any(|old| !pairing.closest_new(old).is_empty()) {
            pairing.pair_by_place(has_place);
            while pairing.pair_closest(1) || pairing.pair_closest(usize::MAX) {}
        }
        pairing
    }

    /// The unpaired new items that an unpaired old one is most like.
    pub fn closest_new(&self, old: usize) -> Vec<usize> {
        highest((0..self.old_of.len()).map(|new| self.open_similarity(old, new)))
    }

    /// The unpaired old items that an unpaired new one is most like.
    pub fn closest_old(&self, new: usize) -> Vec<usize> {
        highest((0..self.new_of.len()).map(|old| self.open_similarity(old, new)))
    }

    fn open_similarity(&self, old: usize, new: usize) -> u32 {
        match (self.new_of[old], self.old_of[new]) {
            (None, None) => self.similarity[old][new],
            _ => 0,
        }
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.new_of[old], self.old_of[new]) = (Some(new), Some(old));
    }

    /// Where as many old items as new, and at most `most`, are closest to each other, pairs them in
    /// order. Tells whether it paired any.
    fn pair_closest(&mut self, most: usize) -> bool {
        let news = Vec::from_iter((0..self.new_of.len()).map(|old| self.closest_new(old)));
        let olds = Vec::from_iter((0..self.old_of.len()).map(|new| self.closest_old(new)));
        let mut has_paired = false;
        for (first, group) in news.iter().enumerate() {
            let Some(rivals) = group.first().map(|&new| &olds[new]) else {
                continue;
            };
            if rivals.first() == Some(&first)
                && group.len() == rivals.len()
                && group.len() <= most
                && group.iter().all(|&new| olds[new] == *rivals)
                && rivals.iter().all(|&old| news[old] == *group)
            {
                (rivals.iter().zip(group)).for_each(|(&old, &new)| self.pair(old, new));
                has_paired = true;
            }
        }
        has_paired
    }

    /// Makes the pairs that are in every longest common subsequence of the two lists: those that hold
    /// if the fewest possible items have been added, removed or moved.
    fn pair_by_place(&mut self, has_place: impl Fn(usize) -> bool) {
        let (olds, news) = (self.new_of.len(), self.old_of.len());
        let mut fits = vec![vec![false; news]; olds];
        for (new, &partner) in self.old_of.iter().enumerate() {
            for old in self.closest_old(new).into_iter().chain(partner) {
                fits[old][new] = has_place(old);
            }
        }
        let before = subsequence_lengths((olds, news), |old, new| fits[old][new]);
        let after = subsequence_lengths((olds, news), |old, new| {
            fits[olds - 1 - old][news - 1 - new]
        });
        let longest = before[olds][news];
        let mut forced = Vec::new();
        for old in (0..olds).filter(|&old| self.new_of[old].is_none()) {
            let (before, after) = (&before[old], &after[olds - 1 - old]);
            let can_be_left_out = (0..=news).any(|new| before[new] + after[news - new] == longest);
            let mut partners = (0..news).filter(|&new| {
                fits[old][new] && before[new] + 1 + after[news - 1 - new] == longest
            });
            if let (false, Some(new), None) = (can_be_left_out, partners.next(), partners.next()) {
                forced.push((old, new));
            }
        }
        forced.sort_by_key(|&(old, new)| Reverse(self.similarity[old][new]));
        for (old, new) in forced {
            if self.closest_new(old).contains(&new) {
                self.pair(old, new);
            }
        }
    }
}

/// The places of the highest score, unless that is 0.
fn highest(scores: impl Iterator<Item = u32> + Clone) -> Vec<usize> {
    let top = scores.clone().max().filter(|&top| top > 0);
    let places = scores.enumerate().filter(|&(_, score)| Some(score) == top);
    places.map(|(place, _)| place).collect()
}

/// The length of the longest common subsequence of each two beginnings of the lists.
fn subsequence_lengths(
    (olds, news): (usize, usize),
    fits: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<u32>> {
    let mut lengths = vec![vec![0; news + 1]; olds + 1];
    for old in 0..olds {
        for new in 0..news {
            let with_both = lengths[old][new] + u32::from(fits(old, new));
            lengths[old + 1][new + 1] =
                with_both.max(lengths[old][new + 1].max(lengths[old + 1][new]));
        }
    }
    lengths
}
