//! Binds systems and their conditions to a world, which gives their parameters their state, and
//! describes them for the world's records.

use super::Schedule;
use super::node::{StateTrigger, SystemNode};
use super::state_keys::DeclaredSystem;
use crate::error::{Error, Result};
use crate::system::{Binder, Claims, SharedSystem, StateLayout, SystemBody};
use crate::world::World;
use crate::world::system_state::SystemRecord;
use std::sync::Arc;

impl Schedule {
    /// The world's records of these systems, in the order of adding. They are made if it has none,
    /// or has those of another schedule called `name`.
    pub(super) fn record(
        &mut self,
        name: &str,
        world: &mut World,
    ) -> Result<Arc<Vec<SystemRecord>>> {
        let is_own = |records: &Arc<Vec<SystemRecord>>| {
            records.len() == self.nodes.len()
                && (self.nodes.iter()).all(|node| node.is_on(&records[node.added]))
        };
        if !world.records.get(name).is_some_and(is_own) {
            let mut scratch = World::new();
            for node in self.nodes.iter_mut().filter(|node| node.declared.is_none()) {
                let inspected = node.inspect_state(&mut scratch);
                inspected.map_err(|error| error.context(format!("system `{}`", node.key)))?;
            }
            let mut nodes = Vec::from_iter(&self.nodes);
            nodes.sort_unstable_by_key(|node| node.added);
            let declared = Vec::from_iter(nodes.iter().flat_map(|node| &node.declared));
            world.assign_keys(name, &declared)?;
        }
        Ok(world.records[name].clone())
    }
}

impl SystemNode {
    /// Whether the record is of this very node.
    pub fn is_on(&self, record: &SystemRecord) -> bool {
        record.origin.is_some_and(|(id, _)| id == self.id)
    }

    /// Finds out what state the system keeps, by binding it to a world that is then thrown away.
    pub fn inspect_state(&mut self, scratch: &mut World) -> Result {
        let mut describe =
            |system: Option<&mut Box<dyn SharedSystem>>, name: &str, function: &str| {
                let layout = match system {
                    Some(system) => bind(&mut **system, scratch, name.to_owned(), Binding::DryRun)?,
                    None => StateLayout::default(),
                };
                let record = SystemRecord {
                    key: name.to_owned(),
                    name: name.to_owned(),
                    function: function.to_owned(),
                    parameters: layout.parameters,
                    parts: layout.parts,
                    ..SystemRecord::default()
                };
                let (locals, conditions) = (layout.locals, Vec::new());
                Ok::<_, Error>(DeclaredSystem {
                    record,
                    locals,
                    conditions,
                })
            };
        let run_conditions = self.run_conditions.iter_mut().zip(1..);
        let run_conditions = run_conditions.map(|(run_if, n)| {
            describe(
                Some(&mut run_if.condition),
                &format!("if{n}"),
                &run_if.function,
            )
        });
        let conditions = run_conditions.collect::<Result<Vec<_>>>()?;
        let body = match &mut self.body {
            SystemBody::Shared(system) => Some(system),
            SystemBody::Exclusive(_) => None,
        };
        let mut declared = describe(body, &self.key, self.path)?;
        let triggers = self.state_triggers().map(StateTrigger::describe);
        declared.record = SystemRecord {
            named: self.pinned_key.is_some(),
            triggers: triggers.collect(),
            conditions: conditions.iter().map(|it| it.record.clone()).collect(),
            origin: Some((self.id, self.function)),
            ..declared.record
        };
        self.declared = Some(DeclaredSystem {
            conditions,
            ..declared
        });
        Ok(())
    }

    /// With a record, the state is kept under the keys there.
    pub fn bind(
        &mut self,
        world: &mut World,
        schedule: &str,
        saved: bool,
        record: Option<&SystemRecord>,
    ) -> Result {
        // Keys differ and have no `/`, so these paths are unique.
        let path = format!("{schedule}/{}", record.map_or(&self.key, |it| &it.key));
        for (place, run_if) in self.run_conditions.iter_mut().enumerate() {
            let record = record.map(|it| &it.conditions[place]);
            let key = record.map_or_else(|| format!("if{}", place + 1), |it| it.key.clone());
            bind(
                &mut *run_if.condition,
                world,
                format!("{path}/{key}"),
                Binding::Real { saved, record },
            )?;
        }
        if let SystemBody::Shared(system) = &mut self.body {
            bind(&mut **system, world, path, Binding::Real { saved, record })?;
        }
        Ok(())
    }
}

enum Binding<'r> {
    DryRun,
    Real {
        saved: bool,
        record: Option<&'r SystemRecord>,
    },
}

/// Returns the layout of the system's state, which is empty except in a dry run.
fn bind(
    system: &mut dyn SharedSystem,
    world: &mut World,
    path: String,
    binding: Binding,
) -> Result<StateLayout> {
    let mut claims = Claims::new(&[]);
    system.declare(&mut claims);
    let saved = !matches!(binding, Binding::Real { saved: false, .. });
    let mut binder = Binder::new(world, path, &claims, saved);
    match binding {
        Binding::DryRun => binder.layout = Some(StateLayout::default()),
        Binding::Real { record, .. } => binder.recorded = record.map_or(&[], |it| &it.parts),
    }
    system.bind(&mut binder)?;
    Ok(binder.layout.unwrap_or_default())
}
