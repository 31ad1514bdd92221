//! The agreement on its own, with no games, so that it can be run in very many orders.

#[path = "../../src/agreement.rs"]
mod subject;

use subject::{Agreement, Cause, Report};

use crate::patterns::{Pattern, expected_groups, patterns};
use crate::rig::roll;

/// Reports take turns at random with timeouts, and are lost, delayed and reordered.
struct Table {
    players: Vec<Agreement>,
    cuts: Pattern,
    /// A serial number, from whom, to whom, and the report.
    flying: Vec<(u64, usize, usize, Report)>,
    newest: [[u64; 4]; 4],
    serial: u64,
    luck: u64,
}

impl Table {
    fn new(players: usize, cuts: Pattern, luck: u64) -> Self {
        Self {
            players: Vec::from_iter((0..players).map(|own| Agreement::new(own, players))),
            cuts,
            flying: Vec::new(),
            newest: Default::default(),
            serial: 0,
            luck,
        }
    }

    /// Something happens between two players. A timeout is much rarer than a packet, so that the
    /// agreement has time to go wrong between the first cut to be noticed and the last.
    fn step(&mut self) {
        let count = self.players.len() as u64;
        let from = roll(&mut self.luck, count);
        let to = (from + 1 + roll(&mut self.luck, count - 1)) % count;
        let (from, to) = (from as usize, to as usize);
        // A machine soon stops talking to one that is gone, which may therefore never be told.
        if self.cuts.contains(&(from, to)) || self.players[from].cause(to).is_some() {
            if roll(&mut self.luck, 8) == 0 && self.players[to].cause(from).is_none() {
                self.players[to].cut(from, Cause::Silent);
                self.players[to].decide();
            }
        } else if roll(&mut self.luck, 5) > 0 {
            self.serial += 1;
            (self.flying).push((self.serial, from, to, self.players[from].report()));
        }
        let place = roll(&mut self.luck, 6) as usize;
        if place < self.flying.len() {
            let (serial, from, to, report) = self.flying.swap_remove(place);
            if serial > self.newest[from][to] {
                self.newest[from][to] = serial;
                self.players[to].hear(from, report);
                self.players[to].decide();
            }
        }
    }

    fn company_of(&self, own: usize) -> Vec<usize> {
        let is_there = |&other: &usize| self.players[own].cause(other).is_none();
        Vec::from_iter((0..self.players.len()).filter(is_there))
    }

    /// Runs until rounds could begin: each player counts on the same others as they do, and hears them.
    fn settle(&mut self) -> Vec<Vec<usize>> {
        for _ in 0..1000 {
            (0..20).for_each(|_| self.step());
            let mut groups = Vec::from_iter((0..self.players.len()).map(|it| self.company_of(it)));
            let is_shared = |group: &Vec<usize>| group.iter().all(|&it| groups[it] == *group);
            let is_cut = |&(from, to): &(usize, usize)| groups[to].contains(&from);
            if groups.iter().all(is_shared) && !self.cuts.iter().any(is_cut) {
                groups.retain(|group| group.len() > 1);
                groups.sort();
                groups.dedup();
                return groups;
            }
        }
        panic!("no agreement after {:?}", self.cuts);
    }
}

#[test]
fn every_pattern_of_cuts_gives_the_best_groups_in_whatever_order_they_are_noticed() {
    for (players, orders, count) in [(3, 20, 64), (4, 1, 4096)] {
        assert_eq!(patterns(players).count(), count);
        for (number, pattern) in patterns(players).enumerate() {
            for order in 0..orders {
                let seed = number as u64 * orders + order;
                let groups = Table::new(players, pattern.clone(), seed).settle();
                let expected = expected_groups(players, &pattern);
                assert_eq!(groups, expected, "{pattern:?}, seed {seed}");
            }
        }
    }
}

#[test]
fn cut_at_any_step_of_the_agreement_on_another_leaves_a_group_that_plays() {
    let single = || patterns(4).filter(|pattern| pattern.len() == 1);
    for (first, second) in single().flat_map(|a| single().map(move |b| (a.clone(), b))) {
        for steps in (0..240).step_by(20) {
            let mut table = Table::new(4, first.clone(), steps);
            (0..steps).for_each(|_| table.step());
            table.cuts.extend(&second);
            assert!(!table.settle().is_empty(), "{first:?}, {second:?}, {steps}");
        }
    }
}

#[test]
fn player_who_is_gone_is_not_believed() {
    let [mut first, mut deaf] = [0, 2].map(|own| Agreement::new(own, 3));
    first.cut(2, Cause::Deaf);
    let before = first.cuts();
    deaf.cut(1, Cause::Left);
    first.hear(2, deaf.report());
    assert_eq!((first.cuts(), first.cause(1)), (before, None));
}
