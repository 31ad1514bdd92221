//! The schemas of the standard library's types, of glam's, and of [`Entity`].

use std::any::TypeId;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Field, Form, HasSchema, Schema, SchemaFn};
use crate::entity::Entity;

/// Implements the trait for types with no parameters, and lists them in `$list`.
macro_rules! plain {
    ($list:ident: $($($ty:ty),+ => $form:expr;)*) => {
        $($(impl HasSchema for $ty {
            fn schema() -> Schema {
                Schema::new($form)
            }
        })+)*
        const $list: &[(TypeId, SchemaFn)] = &[$($((TypeId::of::<$ty>(), <$ty>::schema),)+)*];
    };
}

macro_rules! integers {
    ($($signed:ty, $unsigned:ty;)*) => {
        plain! { INTEGERS: $(
            $signed => Form::Integer { min: <$signed>::MIN as i128, max: <$signed>::MAX as u128 };
            $unsigned => Form::Integer { min: 0, max: <$unsigned>::MAX as u128 };
            NonZero<$unsigned> => Form::Integer { min: 1, max: <$unsigned>::MAX as u128 };
        )* }
    };
}

integers! { i8, u8; i16, u16; i32, u32; i64, u64; i128, u128; isize, usize; }

plain! { OTHERS:
    () => Form::Unit;
    bool => Form::Bool;
    f32, f64 => Form::Float;
    char => Form::Char;
    str, String, PathBuf => Form::Text;
    Entity => Form::Entity;
    Duration => record(const { &[Field::new("secs", u64::schema), Field::new("nanos", u32::schema)] });
}

#[cfg(feature = "glam")]
plain! { VECTORS:
    glam::Vec2, glam::DVec2 => Form::Vector(f32::schema, 2);
    glam::Vec3, glam::Vec3A, glam::DVec3 => Form::Vector(f32::schema, 3);
    glam::Vec4, glam::DVec4, glam::Quat, glam::DQuat => Form::Vector(f32::schema, 4);
    glam::IVec2 => Form::Vector(i32::schema, 2);
    glam::IVec3 => Form::Vector(i32::schema, 3);
    glam::IVec4 => Form::Vector(i32::schema, 4);
    glam::UVec2 => Form::Vector(u32::schema, 2);
    glam::UVec3 => Form::Vector(u32::schema, 3);
    glam::UVec4 => Form::Vector(u32::schema, 4);
    glam::Mat2 => Form::Array(f32::schema, 4);
    glam::Affine2 => Form::Array(f32::schema, 6);
}

#[cfg(not(feature = "glam"))]
plain! { VECTORS: }

/// The schema of one of the types above.
pub(super) fn by_id(id: TypeId) -> Option<SchemaFn> {
    let mut all = INTEGERS.iter().chain(OTHERS).chain(VECTORS);
    all.find(|known| known.0 == id).map(|known| known.1)
}

const fn record(fields: &'static [Field]) -> Form {
    Form::Struct {
        fields,
        main: None,
        has_other_keys: false,
    }
}

macro_rules! generic {
    ($([$($parameters:tt)*] $ty:ty => $form:expr;)*) => {$(
        impl<$($parameters)*> HasSchema for $ty {
            fn schema() -> Schema {
                Schema::new($form)
            }
        }
    )*};
}

generic! {
    [T: ?Sized] PhantomData<T> => Form::Unit;
    [T: HasSchema] Option<T> => Form::Option(T::schema);
    [T: HasSchema] [T] => Form::List(T::schema);
    [T: HasSchema] Vec<T> => Form::List(T::schema);
    [T: HasSchema] VecDeque<T> => Form::List(T::schema);
    [T: HasSchema] LinkedList<T> => Form::List(T::schema);
    [T: HasSchema] BinaryHeap<T> => Form::List(T::schema);
    [T: HasSchema] BTreeSet<T> => Form::List(T::schema);
    [T: HasSchema, S] HashSet<T, S> => Form::List(T::schema);
    [A: smallvec::Array<Item: HasSchema>] smallvec::SmallVec<A> => Form::List(A::Item::schema);
    [T: HasSchema, const N: usize] [T; N] => Form::Array(T::schema, N);
    [K: HasSchema, V: HasSchema] BTreeMap<K, V> => Form::Map(K::schema, V::schema);
    [K: HasSchema, V: HasSchema, S] HashMap<K, V, S> => Form::Map(K::schema, V::schema);
    [T: HasSchema] Range<T> =>
        record(const { &[Field::new("start", T::schema), Field::new("end", T::schema)] });
    [T: HasSchema] RangeInclusive<T> => Range::<T>::schema().form;
}

macro_rules! wrappers {
    ($([$($bounds:tt)*] $ty:ty;)*) => {$(
        impl<T: HasSchema $($bounds)*> HasSchema for $ty {
            fn schema() -> Schema {
                T::schema()
            }
        }
    )*};
}

wrappers! {
    [+ ?Sized] Box<T>;
    [+ ?Sized] Arc<T>;
    [+ ?Sized + ToOwned] Cow<'_, T>;
    [] Wrapping<T>;
    [] Saturating<T>;
}

macro_rules! tuples {
    ($(($($item:ident)*))*) => {
        generic! {$(
            [$($item: HasSchema),*] ($($item,)*) =>
                Form::Tuple(const { &[$(Field::new("", $item::schema)),*] });
        )*}
    };
}

tuples! { (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F) }
