//! Ties systems and their conditions to a world, and describes them for the world's records.

use super::Schedule;
use super::node::Node;
use super::record::SystemRecord;
use super::state_keys::Declared;
use crate::state::Edge;
use crate::system::{Binder, Body, Claims, SharedSystem, Survey};
use crate::{Error, Result, World};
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
                let surveyed = node.survey(&mut scratch);
                surveyed.map_err(|error| error.context(format!("system `{}`", node.key)))?;
            }
            let mut nodes = Vec::from_iter(&self.nodes);
            nodes.sort_unstable_by_key(|node| node.added);
            let declared = Vec::from_iter(nodes.iter().flat_map(|node| &node.declared));
            world.assign_keys(name, &declared)?;
        }
        Ok(world.records[name].clone())
    }
}

impl Node {
    /// Whether the record is of this very node.
    pub fn is_on(&self, record: &SystemRecord) -> bool {
        record.origin.is_some_and(|(id, _)| id == self.id)
    }

    /// Finds out what state the system keeps, by binding it to a world that is then thrown away.
    pub fn survey(&mut self, scratch: &mut World) -> Result {
        let mut describe =
            |system: Option<&mut Box<dyn SharedSystem>>, name: &str, function: &str| {
                let survey = match system {
                    Some(system) => bind(&mut **system, scratch, name.to_owned(), Binding::Survey)?,
                    None => Survey::default(),
                };
                let record = SystemRecord {
                    key: name.to_owned(),
                    name: name.to_owned(),
                    function: function.to_owned(),
                    parameters: survey.parameters,
                    parts: survey.parts,
                    ..SystemRecord::default()
                };
                let (locals, conditions) = (survey.locals, Vec::new());
                Ok::<_, Error>(Declared {
                    record,
                    locals,
                    conditions,
                })
            };
        let gates = self.gates.iter_mut().zip(1..);
        let gates = gates.map(|(gate, n)| {
            describe(Some(&mut gate.condition), &format!("if{n}"), &gate.function)
        });
        let conditions = gates.collect::<Result<Vec<_>>>()?;
        let body = match &mut self.body {
            Body::Shared(system) => Some(system),
            Body::Exclusive(_) => None,
        };
        let mut declared = describe(body, &self.key, self.path)?;
        let triggers = self.state_triggers().map(|on| match on.edge {
            Edge::Enter => format!("entering {}", on.label),
            Edge::Exit => format!("leaving {}", on.label),
        });
        declared.record = SystemRecord {
            named: self.pinned_key.is_some(),
            triggers: triggers.collect(),
            conditions: conditions.iter().map(|it| it.record.clone()).collect(),
            origin: Some((self.id, self.function)),
            ..declared.record
        };
        self.declared = Some(Declared {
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
        for (place, gate) in self.gates.iter_mut().enumerate() {
            let record = record.map(|it| &it.conditions[place]);
            let key = record.map_or_else(|| format!("if{}", place + 1), |it| it.key.clone());
            bind(
                &mut *gate.condition,
                world,
                format!("{path}/{key}"),
                Binding::Real { saved, record },
            )?;
        }
        if let Body::Shared(system) = &mut self.body {
            bind(&mut **system, world, path, Binding::Real { saved, record })?;
        }
        Ok(())
    }
}

enum Binding<'r> {
    Survey,
    Real {
        saved: bool,
        record: Option<&'r SystemRecord>,
    },
}

/// Returns the survey, which is empty unless one was asked for.
fn bind(
    system: &mut dyn SharedSystem,
    world: &mut World,
    path: String,
    binding: Binding,
) -> Result<Survey> {
    let mut claims = Claims::new(&[]);
    system.declare(&mut claims);
    let saved = !matches!(binding, Binding::Real { saved: false, .. });
    let mut binder = Binder::new(world, path, &claims, saved);
    match binding {
        Binding::Survey => binder.survey = Some(Survey::default()),
        Binding::Real { record, .. } => binder.recorded = record.map_or(&[], |it| &it.parts),
    }
    system.bind(&mut binder)?;
    Ok(binder.survey.unwrap_or_default())
}
