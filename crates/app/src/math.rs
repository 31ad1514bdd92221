//! Trigonometry, powers and logarithms that give the same bits on every platform.
//!
//! The methods of `f32` and `f64` with these names call the system's library, and those differ in
//! the last digit. Arithmetic, `sqrt`, `abs` and rounding are exact everywhere, so they are not here.

/// `f32` or `f64`.
pub trait Real: Copy + sealed::Functions {}

impl Real for f32 {}
impl Real for f64 {}

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident($($input:ident),*) = $libm:ident;)*) => {
        mod sealed {
            pub trait Functions: Sized {
                $(fn $name($($input: Self),*) -> Self;)*
            }
        }

        impl sealed::Functions for f32 {
            $(#[inline] fn $name($($input: Self),*) -> Self { libm::Libm::<f32>::$libm($($input),*) })*
        }

        impl sealed::Functions for f64 {
            $(#[inline] fn $name($($input: Self),*) -> Self { libm::Libm::<f64>::$libm($($input),*) })*
        }

        $(
            $(#[$doc])*
            #[inline]
            pub fn $name<T: Real>($($input: T),*) -> T {
                T::$name($($input),*)
            }
        )*
    };
}

functions! {
    /// The sine of an angle in radians.
    sin(angle) = sin;
    /// The cosine of an angle in radians.
    cos(angle) = cos;
    /// The tangent of an angle in radians.
    tan(angle) = tan;
    /// The angle from -π/2 to π/2 that has this sine.
    asin(sine) = asin;
    /// The angle from 0 to π that has this cosine.
    acos(cosine) = acos;
    /// The angle from -π/2 to π/2 that has this tangent.
    atan(tangent) = atan;
    /// The direction of the point (`x`, `y`), from -π to π.
    atan2(y, x) = atan2;
    /// The hyperbolic sine.
    sinh(x) = sinh;
    /// The hyperbolic cosine.
    cosh(x) = cosh;
    /// The hyperbolic tangent.
    tanh(x) = tanh;
    /// e to the power `x`.
    exp(x) = exp;
    /// 2 to the power `x`.
    exp2(x) = exp2;
    /// The natural logarithm.
    ln(x) = log;
    /// The logarithm to base 2.
    log2(x) = log2;
    /// The logarithm to base 10.
    log10(x) = log10;
    /// `base` to the power `exponent`.
    powf(base, exponent) = pow;
    /// The cube root.
    cbrt(x) = cbrt;
    /// The distance of (`x`, `y`) from the origin, with no overflow on the way.
    hypot(x, y) = hypot;
}

/// The sine and the cosine of an angle in radians.
#[inline]
pub fn sin_cos<T: Real>(angle: T) -> (T, T) {
    (sin(angle), cos(angle))
}
