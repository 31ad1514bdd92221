//! What the CPU that runs the program can do.

/// Whether this CPU has the *vector path*: all the features that the AVX2, or "wide", loops are
/// compiled for.
pub fn cpu_has_vector_path() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt")
    }
    #[cfg(not(target_arch = "x86_64"))]
    false
}
