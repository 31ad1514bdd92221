//! The functions that are the same on every platform.

use std::f64::consts::{E, FRAC_PI_3, FRAC_PI_4, FRAC_PI_6, PI};

use quadrille_app::math::*;
use quadrille_ecs::value::checksum;

#[test]
fn each_function_is_the_one_that_it_is_named_for() {
    let pairs = [
        (sin(FRAC_PI_6), 0.5),
        (cos(FRAC_PI_3), 0.5),
        (sin_cos(PI).1, -1.0),
        (tan(FRAC_PI_4), 1.0),
        (asin(0.5), FRAC_PI_6),
        (acos(0.5), FRAC_PI_3),
        (atan(1.0), FRAC_PI_4),
        (atan2(1.0, -1.0), 3.0 * FRAC_PI_4),
        (sinh(ln(2.0)), 0.75),
        (cosh(ln(2.0)), 1.25),
        (tanh(ln(2.0)), 0.6),
        (exp(1.0), E),
        (exp2(5.0), 32.0),
        (log2(32.0), 5.0),
        (log10(1000.0), 3.0),
        (powf(2.0, 10.0), 1024.0),
        (cbrt(27.0), 3.0),
        (hypot(3.0, 4.0), 5.0),
    ];
    for (place, (found, expected)) in pairs.into_iter().enumerate() {
        assert!((found - expected).abs() < 1e-12, "{place}: {found}");
    }
}

/// A platform or a release of `libm` that changes one bit would break every replay.
#[test]
fn the_bits_are_pinned() {
    fn all<T: Real>(x: T, y: T) -> [T; 18] {
        [
            sin(x),
            cos(x),
            tan(x),
            asin(y),
            acos(y),
            atan(x),
            atan2(y, x),
            sinh(y),
            cosh(y),
            tanh(x),
            exp(y),
            exp2(y),
            ln(x),
            log2(x),
            log10(x),
            powf(x, y),
            cbrt(x),
            hypot(x, y),
        ]
    }
    let values = (1..1000).map(|step| {
        let (x, y) = (f64::from(step) * 0.37, f64::from(step) / 500.0 - 1.0);
        (all(x, y), all(x as f32, y as f32))
    });
    assert_eq!(
        checksum(&Vec::from_iter(values)).unwrap(),
        5_292_905_552_601_870_868
    );
}
