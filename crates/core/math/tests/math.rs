//! The functions that are the same on every platform.

use std::f64::consts::{E, FRAC_PI_3, FRAC_PI_4, FRAC_PI_6, PI};

use quadrille_ecs::value::checksum;
use quadrille_math::*;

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

#[test]
fn min_and_max_order_the_zeros_and_pass_over_nan() {
    let rising = [
        f64::NEG_INFINITY,
        -1.5,
        -0.0,
        0.0,
        1e-40,
        2.0,
        f64::INFINITY,
    ];
    let check = |a: f64, b: f64, low: f64, high: f64| {
        for (a, b) in [(a, b), (b, a)] {
            let found = [min(a, b), max(a, b)];
            assert_eq!(found.map(f64::to_bits), [low, high].map(f64::to_bits));
            let found = [min(a as f32, b as f32), max(a as f32, b as f32)];
            assert_eq!(
                found.map(f32::to_bits),
                [low, high].map(|x| (x as f32).to_bits())
            );
        }
    };
    for (place, &low) in rising.iter().enumerate() {
        (rising[place..].iter()).for_each(|&high| check(low, high, low, high));
        check(low, f64::NAN, low, low);
        check(low, -f64::NAN, low, low);
    }
    assert!(min(f32::NAN, f32::NAN).is_nan() && max(f32::NAN, f32::NAN).is_nan());
}

#[test]
fn clamp_leaves_a_number_in_range_as_it_is() {
    let found = [-3.0, -0.0, 0.0, 0.5, 3.0].map(|x: f32| clamp(x, 0.0, 1.0).to_bits());
    assert_eq!(found, [0.0, -0.0, 0.0, 0.5, 1.0].map(f32::to_bits));
    assert!(clamp(f64::NAN, 0.0, 1.0).is_nan());
}

#[test]
#[should_panic = "cannot clamp to the range from 2.0 to 1.0"]
fn clamp_refuses_an_empty_range() {
    clamp(0.0_f32, 2.0, 1.0);
}

/// glam compares, and so gives the second of two zeros. A release that called `f32::min` might not.
#[test]
fn a_vectors_min_and_max_give_a_set_zero() {
    let bits = |vector: glam::Vec2| vector.to_array().map(f32::to_bits);
    let (first, second) = std::hint::black_box((glam::vec2(0.0, -0.0), glam::vec2(-0.0, 0.0)));
    for found in [
        first.min(second),
        first.max(second),
        first.clamp(second, second),
    ] {
        assert_eq!(bits(found), bits(second));
    }
}
