//! A random world, and the check that a run's writes to it are seen everywhere.

use super::values::{Body, LimitReached, Shunned, Subject, Wanted, Writer};
use quadrille_ecs::prelude::*;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

const PAGE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// One entity.
    Single,
    /// A few entities in each of three pages, which a system keeps a list of.
    Sparse,
    /// A sparse page, and then one that is full, has some holes, or has many.
    Mixed,
}

pub struct Row {
    entity: Entity,
    pub is_holder: bool,
    pub is_wanted: bool,
    pub is_shunned: bool,
}

#[resource(transient)]
struct Reported(Vec<Entity>);

pub struct Trial<S> {
    pub world: World,
    rows: Vec<Row>,
    layout: Layout,
    /// Reports the subjects that have changed. A column with a watcher is written in other ways.
    watcher: Option<Schedule>,
    seed: u64,
    subject: PhantomData<S>,
}

/// Runs until the [`Writer`] reaches its limit, if it does.
pub fn up_to_limit(run: Box<dyn FnOnce() + '_>) {
    if let Err(payload) = catch_unwind(AssertUnwindSafe(run))
        && !payload.is::<LimitReached>()
    {
        resume_unwind(payload);
    }
}

impl<S: Subject> Trial<S> {
    pub fn new(seed: u64, layout: Layout, is_watched: bool) -> Self {
        let mut trial = Self {
            world: World::new(),
            rows: Vec::new(),
            layout,
            watcher: None,
            seed,
            subject: PhantomData,
        };
        let (threads, vector_path) = ([1, 3][trial.below(2)], trial.below(4) > 0);
        trial.world.set_threads(threads);
        trial.world.set_vector_path(vector_path);
        // This test is to find a missing dirty flag by itself.
        trial.world.set_write_checks(false);
        trial.populate();
        trial.watcher = is_watched.then(|| {
            let report = |changed: Query<Entity, Changed<S>>, mut reported: ResMut<Reported>| {
                reported.0 = changed.iter().collect();
            };
            let mut watcher = Schedule::new();
            trial.world.insert_resource(Reported(Vec::new()));
            watcher.add(report.named("report")).unwrap();
            watcher.run(&mut trial.world).unwrap();
            watcher
        });
        trial
    }

    fn below(&mut self, end: usize) -> usize {
        self.seed = xxh3_64(&self.seed.to_le_bytes());
        (self.seed % end as u64) as usize
    }

    pub fn toss(&mut self) -> bool {
        self.below(2) == 0
    }

    fn populate(&mut self) {
        // Of each page, how many slots in 256 have an entity.
        let densities = match self.layout {
            Layout::Single => vec![0],
            Layout::Sparse => vec![2, 2, 2],
            Layout::Mixed => vec![6, [256, 256, 200, 70][self.below(4)]],
        };
        let bodies = (0..densities.len() * PAGE).map(|_| Body(0));
        let all = Vec::from_iter(self.world.spawn_batch(bodies));
        let mut dead = Vec::new();
        for (page, density) in all.chunks(PAGE).zip(densities) {
            let (holder_pattern, is_filtered) = (self.below(3), self.toss());
            // One entity of each page matches every query, so that no run is idle.
            let sure = 1 + self.below(PAGE - 1);
            for (row, &entity) in page.iter().enumerate() {
                // Iterators go by words of 64 rows, so a sparse page has neighbours too.
                let is_neighbour = density > 0 && row + 1 == sure;
                if row != sure && !is_neighbour && self.below(PAGE) >= density {
                    dead.push(entity);
                    continue;
                }
                let holds = [true, row > 0 && density > 6, self.toss()][holder_pattern];
                let varies = row != sure && is_filtered;
                let row = Row {
                    entity,
                    is_holder: holds || row == sure,
                    is_wanted: !varies || self.below(6) > 0,
                    is_shunned: varies && self.below(6) == 0,
                };
                self.add(row);
            }
        }
        self.world.despawn_batch(&dead).unwrap();
    }

    fn add(&mut self, row: Row) {
        let (world, number) = (&mut self.world, self.rows.len() as u32);
        if row.is_holder {
            world.insert(row.entity, S::new(number)).unwrap();
        }
        if row.is_wanted {
            world.insert(row.entity, Wanted).unwrap();
        }
        if row.is_shunned {
            world.insert(row.entity, Shunned).unwrap();
        }
        self.rows.push(row);
    }

    pub fn entities(&self, wanted: &dyn Fn(&Row) -> bool) -> Vec<Entity> {
        let rows = self.rows.iter().filter(|row| wanted(row));
        rows.map(|row| row.entity).collect()
    }

    /// A full copy: how often each entity's subject has been written.
    fn copy<'a>(&self, get: &dyn Fn(Entity) -> Option<&'a S>) -> Vec<Option<u32>> {
        Vec::from_iter(self.rows.iter().map(|row| get(row.entity).map(S::writes)))
    }

    fn copy_of_world(&self) -> Vec<Option<u32>> {
        self.copy(&|entity| self.world.get(entity))
    }

    /// Has `run` write twice, the second time with a panic on the way, and undoes each.
    /// It must write to just the holders that are `reached`, if that is given.
    pub fn check(
        &mut self,
        name: &str,
        reached: Option<&dyn Fn(&Row) -> bool>,
        run: &mut dyn FnMut(&mut World, &Arc<Writer>),
    ) {
        let name = format!(
            "{name}, {:?}, watched: {}",
            self.layout,
            self.watcher.is_some()
        );
        let untouched = Vec::from_iter(self.rows.iter().map(|row| row.is_holder.then_some(0)));
        let (before, mut limit) = (self.world.snapshot(), usize::MAX);
        for is_cut_short in [false, true] {
            let writer = Arc::new(Writer {
                written: Default::default(),
                limit,
            });
            up_to_limit(Box::new(|| run(&mut self.world, &writer)));
            let (written, mut model) = (writer.written.lock().unwrap(), untouched.clone());
            written
                .iter()
                .for_each(|&number| *model[number].as_mut().unwrap() += 1);
            assert_eq!(self.copy_of_world(), model, "the world after {name}");

            let rows = self.rows.iter().zip(&model);
            let changed = Vec::from_iter(rows.filter(|it| it.1 > &Some(0)).map(|it| it.0.entity));
            let reached = reached.filter(|_| !is_cut_short);
            if let Some(reached) = reached {
                let wanted = self.entities(&|row| row.is_holder && reached(row));
                assert_eq!(changed, wanted, "the values reached by {name}");
            }
            self.check_watchers(&name, &changed, reached.is_some());
            // The other restore has no snapshot before it, and goes by dirty flags alone.
            if !is_cut_short {
                self.check_copies(&name, &model);
            }
            self.world.restore(&before);
            assert_eq!(self.copy_of_world(), untouched, "a restore after {name}");
            limit = 1 + self.below(written.len().max(1));
        }
    }

    fn check_copies(&mut self, name: &str, model: &[Option<u32>]) {
        let snapshot = self.world.snapshot();
        let frozen = self.copy(&|entity| snapshot.get(entity));
        assert_eq!(frozen, model, "a snapshot after {name}");
        let mut loaded = World::new();
        loaded.load(&self.world.save().unwrap()).unwrap();
        let saved = self.copy(&|entity| loaded.get(entity));
        assert_eq!(saved, model, "a save after {name}");
    }

    /// A value that was fetched and not written counts as changed too, so `is_exact` may not hold.
    fn check_watchers(&mut self, name: &str, changed: &[Entity], is_exact: bool) {
        let Some(watcher) = &mut self.watcher else {
            return;
        };
        watcher.run(&mut self.world).unwrap();
        let mut reported = self.world.resource::<Reported>().unwrap().0.clone();
        reported.retain(|entity| is_exact || changed.binary_search(entity).is_ok());
        assert_eq!(reported, changed, "`Changed` after {name}");
        if self.layout != Layout::Mixed {
            for &entity in changed {
                let value = self.world.get::<S>(entity).unwrap().clone();
                let found = Vec::from_iter(self.world.index().find(&value));
                assert_eq!(found, [entity], "the index after {name}");
            }
        }
    }
}
