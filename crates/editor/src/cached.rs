//! Answers that are dear to work out, refreshed less often the dearer they are.

use quadrille_ecs::value::Value;

/// An answer made of up to this many entities or values is refreshed in every frame, one of twice
/// as many in every second frame, and so on.
pub const WEIGHT_A_FRAME: usize = 1000;

pub struct Cached<T> {
    answer: Option<T>,
    revision: u64,
    frames_left: usize,
}

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self {
            answer: None,
            revision: 0,
            frames_left: 0,
        }
    }
}

impl<T> Cached<T> {
    /// Call it once a frame. `work` gives the answer and its weight. A new `revision` refreshes it at once.
    pub fn get(&mut self, revision: u64, work: impl FnOnce() -> (T, usize)) -> &T {
        if self.frames_left == 0 || self.revision != revision {
            self.forget();
        }
        self.frames_left = self.frames_left.saturating_sub(1);
        self.answer.get_or_insert_with(|| {
            let (answer, weight) = work();
            (self.revision, self.frames_left) = (revision, weight / WEIGHT_A_FRAME);
            answer
        })
    }

    pub fn forget(&mut self) {
        self.answer = None;
    }

    /// Whether the next frame can use the same answer.
    pub fn is_worth_keeping(&self) -> bool {
        self.frames_left > 0
    }
}

/// About how many values a value is made of.
pub fn weight(value: &Value) -> usize {
    1 + match value {
        Value::Some(inner) => weight(inner),
        Value::Seq(items) => items.iter().map(weight).sum(),
        Value::Map(entries) => entries
            .iter()
            .map(|(key, it)| weight(key) + weight(it))
            .sum(),
        Value::Bytes(bytes) => bytes.len() / 16,
        Value::String(text) => text.len() / 16,
        _ => 0,
    }
}
