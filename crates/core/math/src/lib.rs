//! Trigonometry, powers, logarithms, `min`, `max` and `clamp` that give the same bits on every
//! platform.
//!
//! Most methods of `f32` and `f64` with these names call the system's library, and those differ in
//! the last digit. Their `min`, `max` and `clamp` may give either of 0.0 and -0.0, which a checksum
//! tells apart. Arithmetic, `sqrt`, `abs` and rounding are exact everywhere, and so are the methods of
//! `Vec2`, so they are not here.
//!
//! ```
//! # use quadrille_math as math;
//! assert_eq!(math::sin(1.0_f32).to_bits(), 0x3f57_6aa4);
//! ```

/// `f32` or `f64`.
pub trait Real: Copy + sealed::Functions {}

impl Real for f32 {}
impl Real for f64 {}

macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident($($input:ident),*) = $libm:ident;)*) => {
        mod sealed {
            pub trait Functions: Sized + PartialOrd + std::fmt::Debug {
                fn is_nan(x: Self) -> bool;
                fn is_sign_negative(x: Self) -> bool;
                $(fn $name($($input: Self),*) -> Self;)*
            }
        }

        impl sealed::Functions for f32 {
            #[inline] fn is_nan(x: Self) -> bool { x.is_nan() }
            #[inline] fn is_sign_negative(x: Self) -> bool { x.is_sign_negative() }
            $(#[inline] fn $name($($input: Self),*) -> Self { libm::Libm::<f32>::$libm($($input),*) })*
        }

        impl sealed::Functions for f64 {
            #[inline] fn is_nan(x: Self) -> bool { x.is_nan() }
            #[inline] fn is_sign_negative(x: Self) -> bool { x.is_sign_negative() }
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

// These use `|` and `&`, which do not branch, so that a loop of them vectorises.

/// The lower of two numbers. It takes -0.0 to be below 0.0, and if one is NaN it gives the other.
///
/// ```
/// # use quadrille_math as math;
/// assert_eq!(math::min(2.0, f32::NAN), 2.0);
/// assert!(math::min(0.0_f32, -0.0).is_sign_negative());
/// ```
#[inline]
pub fn min<T: Real>(a: T, b: T) -> T {
    let is_a = (a < b) | T::is_nan(b) | ((a == b) & T::is_sign_negative(a));
    if is_a { a } else { b }
}

/// The higher of two numbers. It takes 0.0 to be above -0.0, and if one is NaN it gives the other.
#[inline]
pub fn max<T: Real>(a: T, b: T) -> T {
    let is_a = (a > b) | T::is_nan(b) | ((a == b) & T::is_sign_negative(b));
    if is_a { a } else { b }
}

/// `low` if `x` is less, `high` if `x` is greater, and else `x`, which may be NaN or either zero.
///
/// # Panics
/// If `low` is greater than `high`, or either is NaN.
#[inline]
#[track_caller]
pub fn clamp<T: Real>(x: T, low: T, high: T) -> T {
    assert!(
        low <= high,
        "cannot clamp to the range from {low:?} to {high:?}"
    );
    let x = if x < low { low } else { x };
    if x > high { high } else { x }
}
