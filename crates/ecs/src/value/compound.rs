//! What the two serializers share: macros that spell out serde's many methods and traits.

/// Methods of a `Serializer` that each return `$ok`, and have one expression for a body. In that,
/// `$this` is the serializer.
macro_rules! methods {
    ($this:ident -> $ok:ty: $($method:ident($($value:tt: $type:ty),*) => $body:expr;)*) => {$(
        #[inline]
        fn $method(self, $($value: $type),*) -> Result<$ok> {
            let $this = self;
            $body
        }
    )*};
}

/// Implements serde's seven traits for compound values, by a type's `item`, `key`, `field`,
/// `end_seq` and `end_map`.
macro_rules! compound {
    ($parts:ty, $ok:ty) => {
        compound!($parts, $ok, SerializeSeq, end_seq, serialize_element => item());
        compound!($parts, $ok, SerializeTuple, end_seq, serialize_element => item());
        compound!($parts, $ok, SerializeTupleStruct, end_seq, serialize_field => item());
        compound!($parts, $ok, SerializeTupleVariant, end_seq, serialize_field => item());
        compound!($parts, $ok, SerializeMap, end_map, serialize_key => key(), serialize_value => item());
        compound!($parts, $ok, SerializeStruct, end_map, serialize_field => field(name));
        compound!($parts, $ok, SerializeStructVariant, end_map, serialize_field => field(name));
    };
    ($parts:ty, $ok:ty, $trait:ident, $end:ident, $($method:ident => $by:ident($($name:ident)?)),+) => {
        impl serde::ser::$trait for $parts {
            type Ok = $ok;
            type Error = ValueError;

            $(#[inline(always)]
            fn $method<T: serde::Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                self.$by($($name,)? value)
            })+

            #[inline]
            fn end(self) -> Result<$ok> {
                self.$end()
            }
        }
    };
}

pub(super) use {compound, methods};
