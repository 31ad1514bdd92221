//! Caches values that are expensive to compute. The more one costs, the less often it is
//! recomputed.

use quadrille_ecs::value::Value;

/// A value's weight is the number of entities or values that it is computed from. Below this weight
/// it is recomputed in every frame, below twice this in every second frame, and so on.
pub const WEIGHT_PER_FRAME: usize = 1000;

/// A value that is worked out again every so many frames.
pub struct Cached<T> {
    value: Option<T>,
    revision: u64,
    frames_left: usize,
}

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self {
            value: None,
            revision: 0,
            frames_left: 0,
        }
    }
}

impl<T> Cached<T> {
    /// Call it once a frame. `compute` returns the value and its weight. A new `revision`
    /// recomputes it at once.
    pub fn get(&mut self, revision: u64, compute: impl FnOnce() -> (T, usize)) -> &T {
        if self.frames_left == 0 || self.revision != revision {
            self.invalidate();
        }
        self.frames_left = self.frames_left.saturating_sub(1);
        self.value.get_or_insert_with(|| {
            let (value, weight) = compute();
            (self.revision, self.frames_left) = (revision, weight / WEIGHT_PER_FRAME);
            value
        })
    }

    /// Has the next call work it out again.
    pub fn invalidate(&mut self) {
        self.value = None;
    }

    /// Whether the next frame can use the same value.
    pub fn is_worth_keeping(&self) -> bool {
        self.frames_left > 0
    }
}

/// Roughly how many values `value` is made of.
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
