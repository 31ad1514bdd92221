//! Errors here are only ever printed, so any kind will do.

pub type Result<T = (), E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;
