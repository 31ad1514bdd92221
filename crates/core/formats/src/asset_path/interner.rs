//! Interns asset paths: gives each a number for the life of the process. Looking up a number's text
//! takes no lock.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{LazyLock, OnceLock, PoisonError, RwLock};

const MAX_LENGTH: usize = 1024;
const CHUNK: usize = 512;
const CHUNKS: usize = 512;

const RESERVED: [&str; 3] = [
    "",
    "<a path is longer than the limit of 1024 bytes>",
    "<the game has more than the limit of 262144 different paths>",
];
pub(super) const EMPTY: NonZeroU32 = number(0);
const TOO_LONG: NonZeroU32 = number(1);
const TOO_MANY: NonZeroU32 = number(2);

type Chunk = Box<[OnceLock<&'static str>]>;

static TEXTS: [OnceLock<Chunk>; CHUNKS] = [const { OnceLock::new() }; CHUNKS];
static NUMBERS: LazyLock<RwLock<HashMap<&str, NonZeroU32>>> =
    LazyLock::new(|| RwLock::new(RESERVED.into_iter().zip((0..).map(number)).collect()));

const fn number(index: usize) -> NonZeroU32 {
    NonZeroU32::MIN.saturating_add(index as u32)
}

/// The number of `text`. Past a limit, the error is the number of a reserved text that names the
/// limit.
pub(super) fn intern(text: &str) -> Result<NonZeroU32, NonZeroU32> {
    if text.len() > MAX_LENGTH {
        return Err(TOO_LONG);
    }
    let numbers = NUMBERS.read().unwrap_or_else(PoisonError::into_inner);
    if let Some(&known) = numbers.get(text) {
        return Ok(known);
    }
    drop(numbers);
    let mut numbers = NUMBERS.write().unwrap_or_else(PoisonError::into_inner);
    if let Some(&known) = numbers.get(text) {
        return Ok(known);
    }
    let index = numbers.len();
    let chunk = TEXTS.get(index / CHUNK).ok_or(TOO_MANY)?;
    let chunk = chunk.get_or_init(|| vec![OnceLock::new(); CHUNK].into());
    let text = chunk[index % CHUNK].get_or_init(|| Box::leak(text.into()));
    numbers.insert(text, number(index));
    Ok(number(index))
}

pub(super) fn text(number: NonZeroU32) -> &'static str {
    let index = number.get() as usize - 1;
    let interned = || TEXTS[index / CHUNK].get()?[index % CHUNK].get();
    (RESERVED.get(index).or_else(interned)).expect("only `intern` makes numbers")
}
