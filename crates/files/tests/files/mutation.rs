//! Damaged levels: each is loaded or refused with a place, and none panics.

use quadrille_ecs::prelude::*;
use quadrille_files::{Level, dump};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use crate::game::*;

const WORDS: &str = r##"null true false 0 -1 1e39 0.5 [] {} [[1,2]] {"x":1} {"$some":null} "" "." ".." "/" "/ship"
    "#0" "#dead0" "#dead1" "npc" "guard" "is" "name" "children" "size" "target" "endless" "NaN" "\ud800" "é" \ " , : // /*"##;

/// `QUADRILLE_MUTATIONS` asks for a longer run.
pub fn rounds(usual: usize) -> usize {
    std::env::var("QUADRILLE_MUTATIONS").map_or(usual, |text| text.parse().unwrap())
}

pub struct Mutator {
    random: Pcg32,
    words: Vec<&'static str>,
}

impl Mutator {
    pub fn new(words: &'static str) -> Self {
        Mutator {
            random: Pcg32::new(2026, 1),
            words: words.split_whitespace().collect(),
        }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    pub fn change_bytes(&mut self, bytes: &mut Vec<u8>) {
        let (at, from) = (self.below(bytes.len()), self.below(bytes.len()));
        let end = bytes.len().min(from + 1 + self.below(40));
        match self.below(4) {
            0 => bytes[at] = self.below(256) as u8,
            1 => drop(bytes.splice(at..at, bytes[from..end].to_vec())),
            2 if from > 0 => drop(bytes.drain(from..end)),
            _ => bytes.truncate(at + 1),
        }
    }

    /// Swaps one word for another, which often leaves valid JSON and so reaches further.
    pub fn change_word(&mut self, bytes: &mut Vec<u8>) {
        let at = self.below(bytes.len());
        let is_gap = |byte: &u8| b" \n,:[]{}".contains(byte);
        let start = bytes[..at]
            .iter()
            .rposition(is_gap)
            .map_or(0, |gap| gap + 1);
        let end = bytes[at..]
            .iter()
            .position(is_gap)
            .map_or(bytes.len(), |gap| at + gap);
        let word = self.below(self.words.len());
        bytes.splice(start..end, self.words[word].bytes());
    }
}

#[test]
fn a_damaged_level_loads_or_is_refused_with_its_place() {
    let rounds = rounds(10_000);
    let mut mutator = Mutator::new(WORDS);
    let mut loaded = 0;
    for round in 0..rounds {
        let mut bytes = FULL.as_bytes().to_vec();
        for _ in 0..=mutator.below(2) {
            match round % 3 {
                0 => mutator.change_bytes(&mut bytes),
                _ => mutator.change_word(&mut bytes),
            }
        }
        let mut world = World::new();
        match Level::parse("cave.json", &bytes).and_then(|level| level.spawn(&mut world)) {
            Ok(spawned) => {
                assert_eq!(load(&dump(&world).unwrap()).1.len(), spawned.len());
                loaded += 1;
            }
            Err(error) => {
                let error = error.to_string();
                let place = error
                    .split(':')
                    .skip(1)
                    .take(2)
                    .filter(|part| part.parse::<u32>().is_ok());
                assert_eq!(place.count(), 2, "{error}");
                assert_eq!(
                    (world.len(), world.resource_values().len()),
                    (0, 0),
                    "{error}"
                );
            }
        }
    }
    assert!(
        loaded > rounds / 100 && loaded < rounds / 2,
        "{loaded} loaded"
    );
}
