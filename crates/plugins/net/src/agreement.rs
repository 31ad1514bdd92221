//! Decides who plays on together when some players cannot hear each other.
//!
//! The players are the nodes of a graph, with a link between each two. A link that fails in either
//! direction is *cut* for good, and a machine counts a player as gone once the link to that player
//! is cut. Every status carries all the cuts that its sender knows of, and the receiver adds them to
//! its own. So machines that are still connected, even by way of others, come to know the same cuts
//! whatever the order in which packets arrive.
//!
//! A round needs a link between each two of its players. If connected machines lack one, somebody
//! has to be left out:
//!
//! 1. Each machine picks the same *group*: the largest in which no link is cut, and of those the one
//!    with the lowest player numbers.
//! 2. A member is *ready* once every other member has reported exactly the cuts that it knows.
//! 3. A member that sees all the members ready cuts the links between the group and the rest, who
//!    then choose among themselves in the same way.
//!
//! Step 2 shows that every link in the group has carried a packet, each way, since the newest cut
//! was declared. So a group with a link that has failed and not yet timed out is never chosen, and a
//! machine that is going deaf cannot have a healthy one left out.
//!
//! Cuts are only ever added and there are six links at most, so this always comes to an end.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

/// A bit for each player.
type Players = u8;

/// The most players in a match.
pub const MAX_PLAYERS: usize = 4;

fn members(players: Players) -> impl Iterator<Item = usize> {
    (0..MAX_PLAYERS).filter(move |&player| has(players, player))
}

fn has(players: Players, player: usize) -> bool {
    players >> player & 1 == 1
}

/// Why the link to another player is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Their packets do not reach this machine.
    Silent,
    /// This machine's packets do not reach them.
    Deaf,
    /// The link worked, but one of its ends is in a group that goes on without the other.
    LeftOut,
    /// They said goodbye.
    Left,
}

/// The links that are known to be cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cuts {
    /// For each player, those whom it cannot hear.
    unheard: [Players; MAX_PLAYERS],
    /// For each player, those whom its group goes on without.
    left_out: [Players; MAX_PLAYERS],
    /// Those who said goodbye, which cuts all their links.
    left: Players,
}

impl Cuts {
    fn add(&mut self, other: &Self) {
        for player in 0..MAX_PLAYERS {
            self.unheard[player] |= other.unheard[player];
            self.left_out[player] |= other.left_out[player];
        }
        self.left |= other.left;
    }

    fn cause(&self, own: usize, other: usize) -> Option<Cause> {
        let is_left_out = |one, other| has(self.left_out[one], other);
        if has(self.left, other) {
            Some(Cause::Left)
        } else if has(self.unheard[own], other) {
            Some(Cause::Silent)
        } else if has(self.unheard[other], own) {
            Some(Cause::Deaf)
        } else if is_left_out(own, other) || is_left_out(other, own) || has(self.left, own) {
            Some(Cause::LeftOut)
        } else {
            None
        }
    }
}

/// What a machine tells the others of its part in the agreement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    cuts: Cuts,
    /// Whether every member of the group that these cuts give has reported the same ones.
    pub is_ready: bool,
}

/// One player's part in the agreement. It has no clock and sends nothing.
pub struct Agreement {
    own: usize,
    players: usize,
    cuts: Cuts,
    /// The newest from each other player.
    reports: [Report; MAX_PLAYERS],
}

impl Agreement {
    pub fn new(own: usize, players: usize) -> Self {
        Self {
            own,
            players,
            cuts: Cuts::default(),
            reports: Default::default(),
        }
    }

    pub fn cuts(&self) -> Cuts {
        self.cuts
    }

    /// Why that player is gone, if they are.
    pub fn cause(&self, player: usize) -> Option<Cause> {
        self.cuts.cause(self.own, player)
    }

    /// Merges in a player's newest report, unless that player is gone.
    pub fn hear(&mut self, player: usize, report: Report) {
        if self.cause(player).is_none() {
            self.reports[player] = report;
            self.cuts.add(&report.cuts);
        }
    }

    /// Cuts the link to a player, for something that this machine has seen itself.
    pub fn cut(&mut self, player: usize, cause: Cause) {
        match cause {
            Cause::Silent => self.cuts.unheard[self.own] |= 1 << player,
            Cause::Deaf => self.cuts.unheard[player] |= 1 << self.own,
            Cause::LeftOut => self.cuts.left_out[self.own] |= 1 << player,
            Cause::Left => self.cuts.left |= 1 << player,
        }
    }

    pub fn report(&self) -> Report {
        Report {
            cuts: self.cuts,
            is_ready: self.group_in_which(|_| true).is_some(),
        }
    }

    /// Leaves out the players outside this machine's group, if all of its members are ready.
    pub fn decide(&mut self) {
        if let Some(group) = self.group_in_which(|report| report.is_ready) {
            let outside = self.connected() & !group;
            members(group).for_each(|member| self.cuts.left_out[member] |= outside);
        }
    }

    /// The best group, if it leaves somebody out, this machine is in it, and each other member's
    /// report has this machine's cuts and passes the test.
    fn group_in_which(&self, test: impl Fn(&Report) -> bool) -> Option<Players> {
        if self.cuts == Cuts::default() {
            return None;
        }
        let connected = self.connected();
        let is_group = |set: Players| members(set).all(|it| set & !self.linked_to(it) == 0);
        let group = (1..=connected)
            .filter(|&set| set & !connected == 0 && is_group(set))
            .min_by_key(|set| Reverse((set.count_ones(), set.reverse_bits())))?;
        let agrees = |member: usize| {
            let report = &self.reports[member];
            member == self.own || report.cuts == self.cuts && test(report)
        };
        (group != connected && has(group, self.own) && members(group).all(agrees)).then_some(group)
    }

    /// A player, and those to whom it has a link.
    fn linked_to(&self, player: usize) -> Players {
        (0..self.players)
            .filter(|&other| other == player || self.cuts.cause(player, other).is_none())
            .fold(0, |set, other| set | 1 << other)
    }

    /// The players that links lead to from this machine. Only their cuts are sure to be known here.
    fn connected(&self) -> Players {
        (1..self.players).fold(1 << self.own, |set, _| {
            members(set).fold(set, |set, member| set | self.linked_to(member))
        })
    }
}
