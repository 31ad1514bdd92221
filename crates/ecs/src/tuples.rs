//! Repeats a macro for tuples of up to 12 members. Tuples nest, so that is no limit.

macro_rules! for_each_tuple {
    ($implement:ident) => {
        $crate::tuples::for_each_tuple!(
            $implement [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11
        );
    };
    ($implement:ident [$($T:ident $n:tt)*]) => {
        $implement!($($T $n),*);
    };
    ($implement:ident [$($T:ident $n:tt)*] $Next:ident $next:tt $($rest:tt)*) => {
        $implement!($($T $n),*);
        $crate::tuples::for_each_tuple!($implement [$($T $n)* $Next $next] $($rest)*);
    };
}

pub(crate) use for_each_tuple;
