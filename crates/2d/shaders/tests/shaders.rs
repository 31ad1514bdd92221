//! What is said of a game's shader, with no GPU.

use quadrille_shaders::compile;

const GOOD: &str = "fn fragment(in: Fragment) -> vec4f { return in.color; }\n";

#[test]
fn each_mistake_is_told_at_its_place_in_the_games_own_file() {
    let body = |text: &str| format!("fn fragment(in: Fragment) -> vec4f {{\n{text}\n}}");
    let cases = [
        (body("  return in.color"), ":3:1: ", "expected `;`"),
        (body("  /* é */ return colour;"), ":2:18: ", "colour"),
        (body("  return in.uv;"), ":2:", "return"),
        (body("  return in.color * in.uv;"), ":2:10: ", "Multiply"),
        (
            format!("{GOOD}fn sample() {{}}"),
            ":2:4: ",
            "the engine declares that name",
        ),
        (format!("{GOOD}fn open() {{"), ":2:12: ", "left open"),
        (
            format!("{GOOD}@group(0) @binding(5) var<uniform> u: vec4f;"),
            ":2:",
            "var<private>",
        ),
        (format!("{GOOD}override speed: f32;"), ":2:", "var<private>"),
        (
            format!("{GOOD}@fragment fn main() {{}}"),
            ": ",
            "the engine has the entry points",
        ),
        (
            "fn fragment(uv: vec2f) -> vec4f { return vec4(1.0); }".into(),
            ":1:1: ",
            "fn fragment(in: Fragment) -> vec4f",
        ),
        (body(""), ":1:1: ", "without a `return`"),
        (
            format!("{GOOD}var<private> length = 1.0;"),
            ":2:14: ",
            "one of WGSL's own names",
        ),
        (String::new(), ": ", "it draws nothing"),
        (
            body("  return vec4(f32(countOneBits(u32(in.time))));"),
            ":2:19: ",
            "WebGL2",
        ),
        (
            body(&format!("return in.color{};", " + 1.0".repeat(50_000))),
            ":2:",
            "limit of 48",
        ),
        (
            body(&format!("return {}in.color;", "- ".repeat(50_000))),
            ":2:",
            "limit of 48",
        ),
        (
            body(&format!("return {}in.color;", "(".repeat(50_000))),
            ":2:",
            "limit of 48",
        ),
        (
            body(&format!("return in.color{};", ".rgba".repeat(50_000))),
            ":2:",
            "limit of 48",
        ),
        (
            body(&format!(
                "{} return in.color;",
                "if in.time > 0.0 {} else ".repeat(20_000) + "{}"
            )),
            ":2:",
            "limit of 48",
        ),
    ];
    for (text, place, cause) in cases {
        let error = compile("a.wgsl", &text).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("a.wgsl{place}")) && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn the_deepest_expression_that_is_allowed_compiles_on_an_ordinary_thread() {
    let chain = format!("in.color{}", " + in.color".repeat(44));
    let nested = format!("{}in.color{}", "abs(".repeat(44), ")".repeat(44));
    for expression in [chain, nested] {
        let text = GOOD.replace("in.color", &expression);
        std::thread::spawn(move || compile("a.wgsl", &text).unwrap())
            .join()
            .unwrap();
    }
}

#[test]
fn values_have_the_defaults_that_the_file_gives() {
    let text = "const HALF = 0.5;
        /* ******************************************************************************************************
           A long comment - with dashes - and (brackets, that counts for nothing. */
        var<private> a = HALF * 3.0;
        var<private> count = 3;
        var<private> b = vec4f(vec2(HALF), vec2f());
        var<private> c: vec2f;
        var<private> d = vec3(1.0, -2.0, 3.0);";
    let shader = compile("a.wgsl", &(text.to_owned() + GOOD)).unwrap();
    let values = shader.values.iter().map(|slot| {
        let numbers = shader.defaults[slot.words.clone()]
            .iter()
            .map(|&it| f32::from_bits(it));
        format!("{} {:?}", slot.name, Vec::from_iter(numbers))
    });
    assert_eq!(
        Vec::from_iter(values),
        [
            "a [1.5]",
            "b [0.5, 0.5, 0.0, 0.0]",
            "c [0.0, 0.0]",
            "d [1.0, -2.0, 3.0]"
        ]
    );
    assert!(!shader.reads_behind && !shader.moves_vertices);
    assert!(
        compile("a.wgsl", &GOOD.replace("in.color", "behind(in.screen)"))
            .unwrap()
            .reads_behind
    );
}

#[test]
fn operators_that_a_browser_would_not_mix_are_given_brackets() {
    let text = GOOD.replace("in.color", "vec4(f32(u32(in.time) * 7u >> 13u))");
    let source = &compile("a.wgsl", &text).unwrap().source;
    assert!(source.contains("* 7u) >> 13u)"), "{source}");
}
