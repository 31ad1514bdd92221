//! Programs that must not compile, and what the compiler tells their authors.
//!
//! After a change of wording, `TRYBUILD=overwrite` writes the `.stderr` files anew.

#[test]
fn unsound_or_unsaveable_programs_are_refused() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/*.rs");
}
