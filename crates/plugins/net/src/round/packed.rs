//! One player's input in the form that GGRS needs: `Copy`, and short on the wire.

use quadrille_input::PlayerInput;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The default, with no bytes, is a player who does nothing.
#[derive(Clone, Copy)]
pub struct Packed {
    len: usize,
    bytes: [u8; PlayerInput::MAX_BYTES],
}

impl Packed {
    pub fn of(input: &PlayerInput) -> Self {
        let (mut packed, bytes) = (Self::default(), input.to_bytes());
        let is_idle = bytes.iter().all(|&byte| byte == 0);
        if let Some(room) = packed.bytes.get_mut(..bytes.len()).filter(|_| !is_idle) {
            room.copy_from_slice(&bytes);
            packed.len = bytes.len();
        }
        packed
    }

    /// The sender plays what this gives too, so every machine has the same input whatever the bytes.
    pub fn unpack(&self) -> PlayerInput {
        PlayerInput::from_bytes(self.bytes()).unwrap_or_default()
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl Default for Packed {
    fn default() -> Self {
        let bytes = [0; _];
        Self { len: 0, bytes }
    }
}

impl PartialEq for Packed {
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
    }
}

impl ggrs::InputPredictor<Packed> for Packed {
    fn predict(previous: Packed) -> Packed {
        Packed::of(&previous.unpack().predict_next())
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.bytes())
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut packed, bytes) = (Self::default(), <&[u8]>::deserialize(deserializer)?);
        let room = packed.bytes.get_mut(..bytes.len());
        room.ok_or_else(|| D::Error::custom("the input is too long"))?
            .copy_from_slice(bytes);
        packed.len = bytes.len();
        Ok(packed)
    }
}
