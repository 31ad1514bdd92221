//! Repeats a macro for tuples of up to 12 members. Tuples nest, so that is no limit.

/// Calls `$implement!` with a type parameter and an index for each member, and `with markers` a
/// second type parameter between them.
macro_rules! for_each_tuple {
    ($implement:ident) => {
        $crate::tuples::for_each_tuple!(
            $implement [] (A 0) (B 1) (C 2) (D 3) (E 4) (F 5) (G 6) (H 7) (I 8) (J 9) (K 10) (L 11)
        );
    };
    ($implement:ident with markers) => {
        $crate::tuples::for_each_tuple!(
            $implement [] (A Am 0) (B Bm 1) (C Cm 2) (D Dm 3) (E Em 4) (F Fm 5) (G Gm 6) (H Hm 7)
            (I Im 8) (J Jm 9) (K Km 10) (L Lm 11)
        );
    };
    ($implement:ident [$(($($member:tt)*))*] $($next:tt $($rest:tt)*)?) => {
        $implement!($($($member)*),*);
        $crate::tuples::for_each_tuple!(@next $implement [$(($($member)*))*] $($next $($rest)*)?);
    };
    (@next $implement:ident [$($done:tt)*]) => {};
    (@next $implement:ident [$($done:tt)*] $next:tt $($rest:tt)*) => {
        $crate::tuples::for_each_tuple!($implement [$($done)* $next] $($rest)*);
    };
}

pub(crate) use for_each_tuple;
