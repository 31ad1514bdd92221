//! What the threads of a parallel query can write to.

/// Where [`par_for_each_with`](crate::Query::par_for_each_with) sends what its threads produce:
/// `&mut Commands`, `&mut EventWriter<E>`, or a tuple of them.
pub trait Outputs: Append {
    /// What one thread writes to: a [`CommandQueue`](crate::CommandQueue), an
    /// [`EventBuffer`](crate::EventBuffer), or a tuple of them.
    type Part: Default + Send;
}

/// The part of [`Outputs`] that is not exported.
pub trait Append {
    fn append(&mut self, part: <Self as Outputs>::Part)
    where
        Self: Outputs;
}

macro_rules! tuple_outputs {
    ($($O:ident $n:tt),*) => {
        impl<$($O: Outputs),*> Outputs for ($($O,)*) {
            type Part = ($($O::Part,)*);
        }

        #[allow(unused_variables)]
        impl<$($O: Outputs),*> Append for ($($O,)*) {
            fn append(&mut self, part: <Self as Outputs>::Part) {
                $(self.$n.append(part.$n);)*
            }
        }
    };
}

crate::tuples::for_each_tuple!(tuple_outputs);
