//! Holds rapier's sets so that a copy, which each snapshot takes, costs only what is awake.
//!
//! Rapier can only clone its sets whole. So a copy shares them, and the next change makes the clone.
//! From then on the changes are also noted in a *journal*, and later copies hold just the shared
//! sets and the journal, which they run again if they are ever restored. A journal is dropped once
//! running it would take about half as long as a clone.
//!
//! If so much is awake that no journal would last a step, a copy is a clone from the start. The
//! running simulation then keeps its own lists, which have room to grow.
//!
//! While everything sleeps, a step would change only a counter. Those steps are skipped and
//! counted, so that all copies go on sharing the sets, and their encoding too.
//!
//! Whatever clones or encodes the sets is generic or `#[inline]`. It is then compiled in
//! `quadrille-physics`, which a game optimises even in a development build.

use std::ops::Deref;
use std::sync::{Arc, OnceLock, Weak};

use quadrille_ecs::Transient;
use rapier2d::prelude::{
    CCDSolver, EventHandler, IntegrationParameters, PhysicsHooks, PhysicsPipeline, RigidBody,
    RigidBodyHandle, Vector,
};

use crate::sets::Sets;

/// Steps with nothing awake, after which rapier has no work left. It tidies its tree every eighth.
const STEPS_TO_SETTLE: u32 = 12;
/// The skipped steps are made up for before the next change, so there must not be many.
const MOST_SKIPPED: u32 = 4096;
/// The most steps in a journal, however little each does.
const MOST_STEPS: usize = 32;
/// What running a journal costs, where cloning a body with its collider costs 2.
const EDIT_COST: usize = 2;
const AWAKE_BODY_COST: usize = 4;

#[derive(Default)]
struct Workspace {
    pipeline: PhysicsPipeline,
    continuous: CCDSolver,
}

type Change = Arc<dyn Fn(&mut Sets, &mut Workspace) + Send + Sync>;

#[derive(Clone)]
struct Journal {
    start: Arc<Sets>,
    changes: Vec<Change>,
    cost: usize,
}

/// Rapier's world. It is read as its [`Sets`], which change only through its own methods.
#[derive(Default)]
pub struct Solver {
    /// In a copy that has a journal, this is empty until it is first read.
    sets: OnceLock<Arc<Sets>>,
    /// The sets that this is a copy of. They go at their next change, which `Arc::make_mut` sees to.
    original: Weak<Sets>,
    journal: Option<Journal>,
    /// The steps in a row that have had no edit, and left nothing awake.
    calm_steps: u32,
    skipped_steps: u32,
    workspace: Workspace,
}

impl Clone for Solver {
    #[inline]
    fn clone(&self) -> Self {
        let (sets, original) = match (&self.journal, self.sets.get()) {
            (Some(_), Some(sets)) => (OnceLock::new(), Arc::downgrade(sets)),
            (None, Some(sets)) if step_cost(sets) > sets.bodies.len() => {
                (Arc::new(Sets::clone(sets)).into(), Weak::new())
            }
            _ => (self.sets.clone(), self.original.clone()),
        };
        Self {
            sets,
            original,
            journal: self.journal.clone(),
            workspace: Workspace::default(),
            ..*self
        }
    }
}

impl From<Sets> for Solver {
    fn from(sets: Sets) -> Self {
        Self {
            sets: Arc::new(sets).into(),
            ..Self::default()
        }
    }
}

impl Deref for Solver {
    type Target = Sets;

    #[inline]
    fn deref(&self) -> &Sets {
        self.sets.get_or_init(|| self.shared())
    }
}

impl Solver {
    /// Unlike a read, this does not leave a copy in a snapshot holding the sets.
    #[inline]
    fn shared(&self) -> Arc<Sets> {
        let known = self.sets.get().cloned().or_else(|| self.original.upgrade());
        (known.or_else(|| self.journal.as_ref().map(Journal::run))).unwrap_or_default()
    }

    /// The sets in postcard's format. `insert` appends a value of its own after the narrow phase.
    pub fn encode(
        &self,
        insert: impl FnOnce(&mut Vec<u8>) -> postcard::Result<()>,
    ) -> postcard::Result<Vec<u8>> {
        self.shared().encode(self.skipped_steps, insert)
    }

    /// The bodies whose motion overflowed in the last step.
    pub fn overflowed(&self) -> &[RigidBodyHandle] {
        self.workspace.pipeline.quarantine().bodies()
    }

    /// Changes the sets. `change` may be called again later, on equal sets, and must do the same.
    pub fn edit<R>(&mut self, change: impl Fn(&mut Sets) -> R + Send + Sync + 'static) -> R {
        self.make_up_for_skipped_steps();
        self.calm_steps = 0;
        let result = change(self.own_sets().0);
        self.note(EDIT_COST, || move |sets, _| drop(change(sets)));
        result
    }

    /// [`edit`](Self::edit), for one body.
    pub fn edit_body(
        &mut self,
        handle: RigidBodyHandle,
        change: impl Fn(&mut RigidBody) + Send + Sync + 'static,
    ) {
        self.edit(move |sets| change(&mut sets.bodies[handle]));
    }

    /// Takes a step. Equal `hooks` must give equal answers, as they may be asked again.
    pub fn step(
        &mut self,
        gravity: Vector,
        parameters: IntegrationParameters,
        hooks: &(impl PhysicsHooks + Clone + Send + Sync + 'static),
        events: &dyn EventHandler,
    ) {
        if self.calm_steps >= STEPS_TO_SETTLE && self.skipped_steps < MOST_SKIPPED {
            self.skipped_steps += 1;
            return;
        }
        self.make_up_for_skipped_steps();
        let (sets, workspace) = self.own_sets();
        workspace.step(sets, gravity, &parameters, hooks, events);
        let (awake, cost) = (sets.islands.num_active_bodies(), step_cost(sets));
        // The step takes over the changes before it, so that a copy of the journal is short.
        let earlier = (self.journal.as_mut()).map(|it| std::mem::take(&mut it.changes));
        self.note(cost.max(1), || {
            let hooks = hooks.clone();
            move |sets, workspace| {
                (earlier.iter().flatten()).for_each(|change| change(sets, workspace));
                workspace.step(sets, gravity, &parameters, &hooks, &());
            }
        });
        self.calm_steps = match awake {
            0 => STEPS_TO_SETTLE.min(self.calm_steps + u32::from(parameters.dt > 0.0)),
            _ => 0,
        };
        if self.calm_steps >= STEPS_TO_SETTLE {
            self.journal = None;
        }
    }

    fn make_up_for_skipped_steps(&mut self) {
        let (steps, calm_steps) = (std::mem::take(&mut self.skipped_steps), self.calm_steps);
        if steps > 0 {
            self.edit(move |sets| {
                let (parameters, events) = (IntegrationParameters::default(), &mut Vec::new());
                let (colliders, bodies) = (&sets.colliders, &sets.bodies);
                for _ in 0..steps {
                    (sets.broad_phase).update(&parameters, colliders, bodies, &[], &[], events);
                }
            });
            self.calm_steps = calm_steps;
        }
    }

    /// Clones the sets if a copy shares them, and then begins a journal.
    #[inline]
    fn own_sets(&mut self) -> (&mut Sets, &mut Workspace) {
        let _: &Sets = self;
        let sets = self.sets.get_mut().expect("they have just been read");
        if Arc::strong_count(sets) > 1 {
            tracing::trace!("cloned rapier's sets");
            self.journal = Some(Journal {
                start: sets.clone(),
                changes: Vec::new(),
                cost: 0,
            });
        }
        let sets = Arc::make_mut(sets);
        sets.encoded = Transient::default();
        (sets, &mut self.workspace)
    }

    fn note<F>(&mut self, cost: usize, change: impl FnOnce() -> F)
    where
        F: Fn(&mut Sets, &mut Workspace) + Send + Sync + 'static,
    {
        (self.journal).take_if(|it| it.cost + cost > it.start.bodies.len());
        if let Some(journal) = &mut self.journal {
            journal.cost += cost;
            journal.changes.push(Arc::new(change()));
        }
    }
}

fn step_cost(sets: &Sets) -> usize {
    let least = sets.bodies.len().div_ceil(MOST_STEPS);
    least.max(AWAKE_BODY_COST * sets.islands.num_active_bodies())
}

impl Journal {
    #[inline]
    fn run(&self) -> Arc<Sets> {
        tracing::trace!("ran a journal");
        let (mut sets, mut workspace) = (Sets::clone(&self.start), Workspace::default());
        (self.changes.iter()).for_each(|change| change(&mut sets, &mut workspace));
        Arc::new(sets)
    }
}

impl Workspace {
    fn step(
        &mut self,
        sets: &mut Sets,
        gravity: Vector,
        parameters: &IntegrationParameters,
        hooks: &dyn PhysicsHooks,
        events: &dyn EventHandler,
    ) {
        self.pipeline.step(
            gravity,
            parameters,
            &mut sets.islands,
            &mut sets.broad_phase,
            &mut sets.narrow_phase,
            &mut sets.bodies,
            &mut sets.colliders,
            &mut sets.joints,
            &mut sets.multibodies,
            &mut sets.soft_bodies,
            &mut self.continuous,
            hooks,
            events,
        );
    }
}
