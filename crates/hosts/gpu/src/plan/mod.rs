//! Works out the steps that paint a draw list, with no graphics device: what is drawn into which
//! texture, and in what order.

mod effects;
mod passes;
mod steps;

pub(crate) use passes::plan;
pub(crate) use steps::{Call, Plan, Step, TextureKey, UniformBlock};
