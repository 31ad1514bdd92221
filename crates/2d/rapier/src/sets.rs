//! Rapier's sets, and their encoding.

use std::sync::OnceLock;

use quadrille_ecs::Transient;
use rapier2d::prelude::{
    BroadPhaseBvh, ColliderSet, ImpulseJointSet, IslandManager, MultibodyJointSet, NarrowPhase,
    RigidBodySet, SoftBodySet,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::encoding::append;

/// About the bytes that a collider with its body takes, or a pair of colliders.
const BYTES_EACH: usize = 640;

/// All of rapier's state.
#[derive(Clone, Default)]
#[expect(missing_docs, reason = "each is what its type says")]
pub struct Sets {
    pub bodies: RigidBodySet,
    pub colliders: ColliderSet,
    pub narrow_phase: NarrowPhase,
    pub broad_phase: BroadPhaseBvh,
    pub islands: IslandManager,
    pub joints: ImpulseJointSet,
    pub multibodies: MultibodyJointSet,
    pub soft_bodies: SoftBodySet,
    /// The rest as bytes, in three pieces, if nothing has changed since they were made.
    pub(crate) encoded: Transient<[OnceLock<Vec<u8>>; 3]>,
}

impl Sets {
    /// The bytes that the sets would have after `skipped` more steps with nothing awake.
    pub(crate) fn encode(
        &self,
        skipped: u32,
        insert: impl FnOnce(&mut Vec<u8>) -> postcard::Result<()>,
    ) -> postcard::Result<Vec<u8>> {
        let pairs = self.narrow_phase.contact_graph().raw_graph().raw_edges();
        let mut out = Vec::with_capacity(BYTES_EACH * (self.colliders.len() + pairs.len()));
        // The pieces are worth keeping only while steps are skipped.
        let [first, second, third] = self
            .encoded
            .each_ref()
            .map(|it| (skipped > 0).then_some(it));
        let shapes = (&self.bodies, &self.colliders, &self.narrow_phase);
        append_once(&mut out, first, &shapes)?;
        insert(&mut out)?;
        append_once(&mut out, second, &self.broad_phase)?;
        add_to_step_count(&mut out, skipped)?;
        let rest = (
            &self.islands,
            &self.joints,
            &self.multibodies,
            &self.soft_bodies,
        );
        append_once(&mut out, third, &rest)?;
        Ok(out)
    }

    /// Reads what [`Solver::encode`](crate::Solver::encode) wrote. It returns the sets, the value
    /// that was inserted among them, and the bytes that follow.
    pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> postcard::Result<(Self, T, &[u8])> {
        let ((bodies, colliders, narrow_phase, inserted), rest) = postcard::take_from_bytes(bytes)?;
        let ((broad_phase, islands, joints, multibodies, soft_bodies), rest) =
            postcard::take_from_bytes(rest)?;
        let encoded = Transient::default();
        let sets = Self {
            bodies,
            colliders,
            narrow_phase,
            broad_phase,
            islands,
            joints,
            multibodies,
            soft_bodies,
            encoded,
        };
        Ok((sets, inserted, rest))
    }
}

/// Appends a value, from `kept` if that has its bytes, and else leaves them there.
fn append_once(
    out: &mut Vec<u8>,
    kept: Option<&OnceLock<Vec<u8>>>,
    value: &impl Serialize,
) -> postcard::Result<()> {
    let start = out.len();
    match kept.and_then(OnceLock::get) {
        Some(bytes) => out.extend_from_slice(bytes),
        None => append(out, value)?,
    }
    if let Some(kept) = kept {
        kept.get_or_init(|| out[start..].to_vec());
    }
    Ok(())
}

/// `out` ends with the broad phase, whose last fields are a `bool`, its count of steps, and two
/// more of one byte each. Each byte of the count but its last has the top bit set.
fn add_to_step_count(out: &mut Vec<u8>, steps: u32) -> postcard::Result<()> {
    let before_last = out[..out.len() - 3].iter().rev();
    let start = out.len() - 3 - before_last.take_while(|&&byte| byte >= 0x80).count();
    let (count, rest) = postcard::from_bytes::<(u32, [u8; 2])>(&out[start..])?;
    out.truncate(start);
    append(out, &(count.wrapping_add(steps), rest))
}
