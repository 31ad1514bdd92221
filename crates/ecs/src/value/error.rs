//! Why a value cannot be written or read.

use std::fmt::{self, Display};

use super::MAX_DEPTH;

pub(super) type Result<T> = std::result::Result<T, ValueError>;

/// Why a value cannot be written or read, and where in it.
// Boxed so that a `Result` of a number is returned in registers.
#[derive(Debug)]
pub struct ValueError(Box<Details>);

#[derive(Debug)]
struct Details {
    cause: String,
    /// The fields and indexes that lead to it.
    path: String,
}

impl ValueError {
    #[cold]
    pub(super) fn new(cause: impl Display) -> Self {
        ValueError(Box::new(Details {
            cause: cause.to_string(),
            path: String::new(),
        }))
    }

    /// Notes one step of the way out.
    #[cold]
    pub(super) fn inside(mut self, step: impl Display) -> Self {
        self.0.path.insert_str(0, &step.to_string());
        self
    }
}

/// The depth inside something that is at `depth`.
#[inline]
pub(super) fn deeper(depth: usize) -> Result<usize> {
    if depth >= MAX_DEPTH {
        return Err(too_deep());
    }
    Ok(depth + 1)
}

/// serde would narrow an `f64` that is too large to infinity, and say nothing.
pub(super) fn check_f32(number: f64) -> Result<()> {
    match number.is_finite() && (number as f32).is_infinite() {
        true => Err(ValueError::new(format_args!(
            "{number:e} is too large for an f32"
        ))),
        false => Ok(()),
    }
}

#[cold]
fn too_deep() -> ValueError {
    ValueError::new(format_args!(
        "a value is nested deeper than the limit of {MAX_DEPTH}"
    ))
}

impl Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.path.trim_start_matches('.') {
            "" => f.write_str(&self.0.cause),
            path => write!(f, "{} in `{path}`", self.0.cause),
        }
    }
}

impl std::error::Error for ValueError {}

impl serde::ser::Error for ValueError {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}

impl serde::de::Error for ValueError {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}
