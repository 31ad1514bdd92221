//! What a rule returns, and the error that its failures add up to.

use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::query::QueryData;
use crate::world::World;

/// `()`, or a `Result<(), E>`.
pub trait RuleOutput: 'static {
    /// What an error needs to say where it happened.
    type Subject;
    /// The query data `D`, and with it the subject.
    type Data<D: QueryData>: QueryData;

    fn split<'a, D: QueryData>(
        item: <Self::Data<D> as QueryData>::Item<'a>,
    ) -> (D::Item<'a>, Self::Subject);

    fn note(self, subject: Self::Subject, failures: &mut Failures);
}

impl RuleOutput for () {
    type Subject = ();
    type Data<D: QueryData> = D;

    #[inline(always)]
    fn split<'a, D: QueryData>(item: <Self::Data<D> as QueryData>::Item<'a>) -> (D::Item<'a>, ()) {
        (item, ())
    }

    #[inline(always)]
    fn note(self, (): (), _: &mut Failures) {}
}

impl<E: Into<Error> + 'static> RuleOutput for Result<(), E> {
    type Subject = Entity;
    type Data<D: QueryData> = (D, Entity);

    #[inline(always)]
    fn split<'a, D: QueryData>(
        item: <Self::Data<D> as QueryData>::Item<'a>,
    ) -> (D::Item<'a>, Entity) {
        item
    }

    #[inline(always)]
    fn note(self, entity: Entity, failures: &mut Failures) {
        if let Err(error) = self {
            failures.first.get_or_insert_with(|| (entity, error.into()));
            failures.count += 1;
        }
    }
}

/// The entities on which a rule failed.
#[derive(Default)]
pub struct Failures {
    first: Option<(Entity, Error)>,
    count: usize,
}

impl Failures {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn append(&mut self, later: Failures) {
        self.first = self.first.take().or(later.first);
        self.count += later.count;
    }

    pub fn into_result(self, world: &World) -> Result {
        let Some((entity, error)) = self.first else {
            return Ok(());
        };
        let entity = world.tree().label(entity);
        Err(error.context(match self.count - 1 {
            0 => format!("entity {entity}"),
            more => format!("entity {entity}, and {more} more"),
        }))
    }
}
