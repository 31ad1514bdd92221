//! One player's input as a few bytes, to send to another machine.
//!
//! The first byte says which of the three sets of keys and the four vectors follow, and whether the
//! player has left. Then come the actions and the messages, each after their number. The
//! touches take whatever is left.

use glam::Vec2;
use quadrille_ecs::value::{Decoder, encode};
use quadrille_ecs::{Error, Result};

use crate::action::ControlState;
use crate::bindings::{MAX_ACTIONS, MAX_NAME_BYTES};
use crate::key::KeySet;
use crate::message::{BYTES_A_TICK, Message, keep_within_limit};
use crate::player::{PlayerInput, is_zero};
use crate::touch::{self, Touch, TouchPhase};

/// A byte for the id and the phase, and two vectors.
const TOUCH_BYTES: usize = 1 + 2 * 8;

// The fullest input has room for either the touches or the messages. Messages wait if both are there.
const _: () = {
    let actions = 1 + 3 * MAX_ACTIONS + MAX_NAME_BYTES;
    let room = PlayerInput::MAX_BYTES - (1 + 3 * KeySet::BYTES + 4 * 8 + actions + 1);
    assert!(BYTES_A_TICK <= room);
    assert!(Touch::LIMIT * TOUCH_BYTES <= room);
};

impl PlayerInput {
    /// The most that [`to_bytes`](Self::to_bytes) gives for input that a game has gathered.
    pub const MAX_BYTES: usize = 1024;

    /// Equal input gives equal bytes. They are for the same release of the engine, and not for files.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![u8::from(self.has_left) << 7];
        for (bit, keys) in [self.held, self.pressed, self.released].iter().enumerate() {
            if !keys.is_empty() {
                bytes[0] |= 1 << bit;
                bytes.extend(keys.0);
            }
        }
        let wheel = Some(self.wheel).filter(|wheel| !is_zero(wheel));
        for (bit, vector) in (3..).zip([self.pointer, self.screen_pointer, self.view, wheel]) {
            if let Some(vector) = vector {
                bytes[0] |= 1 << bit;
                push_vector(&mut bytes, vector);
            }
        }
        bytes.push(self.actions.len() as u8);
        for (name, state) in &self.actions {
            push_counted(&mut bytes, name.as_bytes());
            let [held, pressed, released] =
                [state.held, state.pressed, state.released].map(u8::from);
            bytes.extend([state.value, held | pressed << 1 | released << 2]);
        }
        bytes.push(self.messages.len() as u8);
        for Message(name, value) in &self.messages {
            push_counted(&mut bytes, name.as_bytes());
            push_counted(&mut bytes, &encode(value).unwrap_or_default());
        }
        for touch in &self.touches {
            bytes.push((touch.id as u8) << 2 | touch.phase as u8);
            push_vector(&mut bytes, touch.position);
            push_vector(&mut bytes, touch.screen_position);
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave, and refuses anything else. Messages past a
    /// tick's limit are dropped.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let input = (bytes.len() <= Self::MAX_BYTES).then(|| Reader(bytes).input());
        // Encoding it again rejects non-canonical encodings.
        let mut input = (input.flatten().filter(|input| input.to_bytes() == bytes))
            .ok_or_else(|| Error::new("the bytes are not a player's input"))?;
        keep_within_limit(&mut input.messages);
        Ok(input)
    }
}

fn push_vector(bytes: &mut Vec<u8>, vector: Vec2) {
    bytes.extend(vector.to_array().map(f32::to_le_bytes).as_flattened());
}

fn push_counted(bytes: &mut Vec<u8>, part: &[u8]) {
    bytes.push(part.len() as u8);
    bytes.extend(part);
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn input(&mut self) -> Option<PlayerInput> {
        let (mut input, mut wheel) = (PlayerInput::default(), None);
        let [parts] = self.array()?;
        input.has_left = parts >> 7 == 1;
        let sets = [&mut input.held, &mut input.pressed, &mut input.released];
        for (bit, keys) in (0..).zip(sets) {
            if parts >> bit & 1 == 1 {
                *keys = Vec::from(KeySet(self.array()?)).into();
            }
        }
        let (pointer, screen) = (&mut input.pointer, &mut input.screen_pointer);
        for (bit, vector) in (3..).zip([pointer, screen, &mut input.view, &mut wheel]) {
            if parts >> bit & 1 == 1 {
                *vector = Some(self.vector()?).filter(|read| read.is_finite());
            }
        }
        input.wheel = wheel.unwrap_or_default();
        for _ in 0..self.array::<1>()?[0] {
            let (name, [value, edges]) = (self.name()?, self.array()?);
            let [held, pressed, released] = [1, 2, 4].map(|bit| edges & bit != 0);
            let state = ControlState {
                value,
                held,
                pressed,
                released,
            };
            input.actions.insert(name.into(), state);
        }
        for _ in 0..self.array::<1>()?[0] {
            let (name, value) = (self.name()?, Decoder::new(self.counted()?).decode().ok()?);
            input.messages.push(Message(name.into(), value));
        }
        while !self.0.is_empty() {
            let [id_and_phase] = self.array()?.map(usize::from);
            input.touches.push(Touch {
                id: id_and_phase >> 2,
                phase: TouchPhase::ALL[id_and_phase & 3],
                position: self.vector()?,
                screen_position: self.vector()?,
            });
        }
        touch::are_valid(&input.touches).then_some(input)
    }

    fn vector(&mut self) -> Option<Vec2> {
        Some(
            [self.array()?, self.array()?]
                .map(f32::from_le_bytes)
                .into(),
        )
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn counted(&mut self) -> Option<&'a [u8]> {
        let [length] = self.array()?;
        self.0.split_off(..usize::from(length))
    }

    fn name(&mut self) -> Option<String> {
        String::from_utf8(self.counted()?.to_vec()).ok()
    }
}
