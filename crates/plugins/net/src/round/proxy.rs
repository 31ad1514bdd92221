//! A proxy between GGRS and one remote player, which validates and retransmits messages.
//!
//! Of incoming messages it lets through only what an honest peer could send next, as GGRS panics on
//! much else. Outgoing input is cut into packets that fit, and resent until it is acknowledged.
//! GGRS waits 200 ms to resend, and never resends an acknowledgement, so losing one can stall it
//! for good.

use std::collections::VecDeque;
use std::time::Duration;

use crate::ggrs_message::{Delta, Message, MessageBody, join, split};
use crate::packet::FULL_PACKET;

const REPEAT_AFTER: Duration = Duration::from_millis(40);
const PACKETS_PER_BURST: usize = 4;
/// A reply to an older ping is dropped, as GGRS multiplies its age in an `i32`.
const MAX_PINGS: usize = 50;
const OLDEST_PING_MS: u128 = 10_000;

#[derive(Default)]
pub struct GgrsProxy {
    players: usize,
    magic: u16,
    /// The last frame that GGRS has from the peer, and that the peer has from GGRS.
    pub received: i32,
    acked: i32,
    /// The frames after `acked`.
    unacked: Vec<Delta>,
    has_unsent: bool,
    sent_at: Duration,
    /// Recent pings, with when each was sent.
    pings: VecDeque<(u128, Duration)>,
    /// The number in the request to synchronise that has no reply yet.
    unanswered: Option<u32>,
    /// Outgoing messages that are sent once, as they are.
    others: Vec<MessageBody>,
}

impl GgrsProxy {
    /// GGRS sends nothing for the frames before `first`.
    pub fn new(players: usize, first: i32) -> Self {
        Self {
            players,
            received: first - 1,
            acked: first - 1,
            ..Self::default()
        }
    }

    /// Filters an incoming message to what GGRS may see of it. The peer cannot have input past the
    /// frame `furthest`.
    pub fn admit(&mut self, message: Message, furthest: i32, now: Duration) -> Vec<Message> {
        let Message { magic, body } = message;
        let bodies = match body {
            MessageBody::Input {
                first, ack, deltas, ..
            } => {
                let input = self.admit_input(first, &deltas, furthest);
                [self.admit_ack(ack), input]
            }
            MessageBody::InputAck(ack) => [self.admit_ack(ack), None],
            MessageBody::QualityReply { pong } => {
                let is_recent = |sent: Duration| (now - sent).as_millis() < OLDEST_PING_MS;
                let is_ours = self
                    .pings
                    .iter()
                    .any(|&(ping, sent)| ping == pong && is_recent(sent));
                [is_ours.then_some(body), None]
            }
            MessageBody::SyncReply(number) => {
                let is_answer = self.unanswered.take_if(|asked| *asked == number).is_some();
                [is_answer.then_some(body), None]
            }
            MessageBody::SyncRequest(_) | MessageBody::QualityReport { .. } => [Some(body), None],
            MessageBody::ChecksumReport { .. } | MessageBody::KeepAlive => [None, None],
        };
        Vec::from_iter(
            bodies
                .into_iter()
                .flatten()
                .map(|body| Message { magic, body }),
        )
    }

    fn admit_ack(&mut self, ack: i32) -> Option<MessageBody> {
        let count = usize::try_from(ack.checked_sub(self.acked)?).ok();
        self.unacked
            .drain(..count.filter(|count| (1..=self.unacked.len()).contains(count))?);
        self.acked = ack;
        Some(MessageBody::InputAck(ack))
    }

    /// Only the frames that follow straight on from those that GGRS has.
    fn admit_input(&self, first: i32, deltas: &[u8], furthest: i32) -> Option<MessageBody> {
        let next = self.received + 1;
        let known = usize::try_from(next.checked_sub(first)?).ok()?;
        let deltas = split(deltas)?;
        let news = deltas.get(known..).filter(|news| !news.is_empty())?;
        (self.received + news.len() as i32 <= furthest).then(|| MessageBody::Input {
            // Who has left is agreed outside GGRS, which would take back confirmed frames for it.
            players: vec![(false, ggrs::NULL_FRAME); self.players],
            disconnects: false,
            first: next,
            ack: self.acked,
            deltas: join(news),
        })
    }

    /// Queues a message that GGRS sends.
    pub fn queue_outgoing(&mut self, Message { magic, body }: Message, now: Duration) {
        self.magic = magic;
        match body {
            MessageBody::Input { first, deltas, .. } => {
                let count = self.unacked.len() as i32;
                let known = usize::try_from(self.acked + count + 1 - first).unwrap_or(usize::MAX);
                let deltas = split(&deltas).unwrap_or_default();
                self.has_unsent |= deltas.len() > known;
                self.unacked.extend(deltas.into_iter().skip(known));
            }
            MessageBody::InputAck(frame) => self.received = self.received.max(frame),
            MessageBody::SyncRequest(number) if self.unanswered.is_none() => {
                (self.unanswered, self.has_unsent) = (Some(number), true);
            }
            MessageBody::SyncRequest(_) | MessageBody::KeepAlive => {}
            MessageBody::QualityReport { ping, .. } => {
                self.pings.push_front((ping, now));
                self.pings.truncate(MAX_PINGS);
                self.others.push(body);
            }
            _ => self.others.push(body),
        }
    }

    /// What is due to be sent.
    pub fn take_outgoing(&mut self, now: Duration) -> Vec<Message> {
        let mut bodies = std::mem::take(&mut self.others);
        if std::mem::take(&mut self.has_unsent) || now - self.sent_at >= REPEAT_AFTER {
            self.sent_at = now;
            bodies.extend(self.unanswered.map(MessageBody::SyncRequest));
            bodies.extend(
                self.unacked
                    .is_empty()
                    .then_some(MessageBody::InputAck(self.received)),
            );
            bodies.extend(self.inputs().take(PACKETS_PER_BURST));
        }
        let magic = self.magic;
        Vec::from_iter(bodies.into_iter().map(|body| Message { magic, body }))
    }

    fn inputs(&self) -> impl Iterator<Item = MessageBody> {
        let (mut rest, mut next) = (&self.unacked[..], self.acked + 1);
        std::iter::from_fn(move || {
            let mut count = Some(rest.len()).filter(|&count| count > 0)?;
            let mut deltas = join(rest);
            while deltas.len() > FULL_PACKET && count > 1 {
                count = (count * FULL_PACKET / deltas.len()).max(1);
                deltas = join(&rest[..count]);
            }
            let first = next;
            (rest, next) = (&rest[count..], next + count as i32);
            Some(MessageBody::Input {
                players: Vec::new(),
                disconnects: false,
                first,
                ack: self.received,
                deltas,
            })
        })
    }
}
