//! The history of confirmed ticks, kept for as long as another machine may ask about it: each
//! tick's input, and checksums with the snapshots that they are of. Ticks count from the match's
//! start.

use std::collections::VecDeque;

use quadrille_runtime::GameSnapshot;

use crate::packet::{FULL_PACKET, Packet, TickInput};

/// A checksum is taken at this interval in ticks, and at the last tick.
const CHECKSUM_INTERVAL: u64 = 10;
const MAX_SNAPSHOTS: usize = 64;
const CHECKSUMS_PER_PACKET: usize = 16;
const PACKETS_PER_BURST: usize = 8;

#[derive(Default)]
pub struct ConfirmedHistory {
    /// How many ticks are confirmed.
    pub len: u64,
    /// The inputs of the most recent confirmed ticks.
    inputs: VecDeque<TickInput>,
    /// Pairs of a tick count and the checksum there, in order.
    sums: VecDeque<(u64, u64)>,
    /// The tick of the newest checksum.
    pub last_sum: u64,
    snapshots: VecDeque<(u64, GameSnapshot)>,
}

impl ConfirmedHistory {
    pub fn push(&mut self, input: TickInput, after: GameSnapshot, is_last: bool) {
        self.len += 1;
        self.inputs.push_back(input);
        if is_last || self.len.is_multiple_of(CHECKSUM_INTERVAL) {
            self.last_sum = self.len;
            self.sums.push_back((self.len, after.checksum()));
            self.snapshots.push_back((self.len, after));
            if self.snapshots.len() > MAX_SNAPSHOTS {
                self.snapshots.pop_front();
            }
        }
    }

    pub fn sum(&self, tick: u64) -> Option<u64> {
        let place = self.sums.binary_search_by_key(&tick, |sum| sum.0).ok()?;
        Some(self.sums[place].1)
    }

    /// The first checksums after one tick, up to and including another.
    pub fn checksums_between(&self, after: u64, last: u64) -> Vec<(u64, u64)> {
        let first = self.sums.partition_point(|sum| sum.0 <= after);
        let sums = self.sums.range(first..).take_while(|sum| sum.0 <= last);
        Vec::from_iter(sums.take(CHECKSUMS_PER_PACKET).copied())
    }

    pub fn snapshot(&self, tick: u64) -> Option<&GameSnapshot> {
        Some(&self.snapshots.iter().find(|kept| kept.0 == tick)?.1)
    }

    /// The next ticks for a machine that has `known` of them.
    pub fn packets_after(&self, known: u64) -> Vec<Packet> {
        let skipped = known.checked_sub(self.len - self.inputs.len() as u64);
        let Some(skipped) = skipped.filter(|_| known < self.len) else {
            return Vec::new();
        };
        let (mut inputs, mut next) = (self.inputs.range(skipped as usize..).peekable(), known);
        let packets = std::iter::from_fn(|| {
            let mut ticks = vec![inputs.next()?.clone()];
            let mut size = ticks[0].size();
            while let Some(input) = inputs.next_if(|input| size + input.size() <= FULL_PACKET) {
                size += input.size();
                ticks.push(input.clone());
            }
            let first = next;
            next += ticks.len() as u64;
            Some(Packet::Ticks { first, ticks })
        });
        packets.take(PACKETS_PER_BURST).collect()
    }

    /// Drops what is no longer needed. Every peer has `known` ticks and has received the checksums
    /// up to tick `heard`, and those up to tick `checked` have been compared.
    pub fn trim(&mut self, known: u64, heard: u64, checked: u64) {
        let needed = self.len.saturating_sub(known).min(self.inputs.len() as u64);
        self.inputs.drain(..self.inputs.len() - needed as usize);
        while self
            .sums
            .pop_front_if(|sum| sum.0 <= heard.min(checked))
            .is_some()
        {}
        while self
            .snapshots
            .pop_front_if(|kept| kept.0 <= checked)
            .is_some()
        {}
    }
}
