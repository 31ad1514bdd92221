//! Files that are broken, cut short or far too large.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::tiled::{layer, packed, tmj};
use crate::{ldtk, play, refusal, sheets, tmx};

#[test]
fn a_broken_map_is_refused_with_its_place_and_cause() {
    let data = |attributes: &str, text: &str| {
        tmx("", &layer(&format!("<data {attributes}>{text}</data>")))
    };
    let bomb = packed(&vec![0; 1 << 18], "zlib");
    let good = tmx("", "");
    let huge = r#"<layer width="9000" height="9000"><data/></layer>"#;
    let own_shape = r#"<tile id="0"><objectgroup><object template="a.tx"/></objectgroup></tile>"#;
    let cases = [
        (
            data("encoding='csv'", "1,2"),
            "3:43: 3×2 cells need 6 tiles, but there are 2",
        ),
        (
            data("encoding='csv'", "1,x"),
            "3:43: `x` is not the id of a tile",
        ),
        (data("encoding='base65'", ""), "did you mean `base64`?"),
        (data("encoding='base64'", "!"), "the tiles are not base64"),
        (
            data("encoding='base64' compression='gzip'", "AAAA"),
            "cannot be decompressed",
        ),
        (
            data("encoding='base64' compression='zlib'", &bomb),
            "but there are more",
        ),
        (
            tmx("", huge),
            "3:1: the import has more than the limit of 67108864 cells",
        ),
        (
            tmx("", &"<group>".repeat(100_000)),
            "elements nest more than 64 deep",
        ),
        (
            tmx("", "<tileset firstgid='9' source='gone.tsx'/>"),
            "3:1: gone.tsx: ",
        ),
        (tmx(own_shape, ""), "refer to each other in a circle"),
        (
            tmx(
                "",
                "<properties><property name='import' value='a.tmx'/></properties>",
            ),
            "import itself",
        ),
        (
            good.replace("width=\"3\"", "width=\"NaN\""),
            "1:31: expected a whole number",
        ),
        (
            good.replacen("tilewidth=\"16\"", "tilewidth=\"0\"", 1),
            "must be above zero",
        ),
        (
            good.replace("orthogonal", "round"),
            "unknown `orientation` `round`",
        ),
        (good.replace("</map>", ""), "4:1: the file is cut short"),
        (good.replace("</map>", "</mop>"), "4:1: bad XML"),
        (
            format!("<!DOCTYPE map [<!ENTITY a 'b'>]>{good}"),
            "a doctype with declarations",
        ),
        (tmj(r#""data": [1, -2]"#), "3:92: expected a whole number"),
        (String::new(), "1:1: "),
    ];
    let template = "<template><tileset firstgid='1' source='a.tsx'/><object/></template>";
    let tileset = format!("<tileset tilewidth='1' tileheight='1'>{own_shape}</tileset>");
    for (map, cause) in cases {
        let error = refusal(&[("a.tmx", &*map), ("a.tx", template), ("a.tsx", &tileset)]);
        assert!(
            error.starts_with("a.t") && error.contains(cause),
            "{cause}\n{error}"
        );
    }
}

/// Swaps some of a text's numbers and words for awkward ones, or cuts a piece out.
fn mutated(text: &str, rng: &mut Pcg32) -> String {
    let awkward = "0 -1 1 2 0.5 65535 99999999 -99999999 4294967295 1e9 1e-30 null [] {} \"\" true";
    let awkward = Vec::from_iter(awkward.split(' '));
    let mut words = Vec::from_iter(
        text.split_inclusive(|c: char| !c.is_alphanumeric())
            .map(String::from),
    );
    let mut below = |limit: usize| rng.next_u32() as usize % limit;
    for _ in 0..1 + below(3) {
        let numbers =
            Vec::from_iter((0..words.len()).filter(|&at| words[at].starts_with(char::is_numeric)));
        let at = if below(8) == 0 {
            below(words.len())
        } else {
            numbers[below(numbers.len())]
        };
        let end = words[at].pop().filter(|_| below(30) > 0);
        words[at] = String::from_iter(awkward[below(awkward.len())].chars().chain(end));
    }
    words.concat()
}

#[test]
fn mutated_files_load_and_draw_or_are_refused() {
    let tiles = r#"<tileoffset x="1" y="2"/><tile id="1"><animation><frame tileid="0" duration="5"/></animation>
<objectgroup><object x="1" y="1" width="4" height="8"><capsule/></object></objectgroup></tile>"#;
    let layers = r#"<layer offsetx="3"><data encoding="csv"><chunk x="-2" y="4" width="2" height="1">1,2</chunk></data></layer>
<objectgroup><object id="1" gid="2" x="1" y="2" width="3" height="4" rotation="5"/><object><polygon points="0,0 1,5 7,2"/></object></objectgroup>"#;
    let map = |kind| tmx(tiles, layers).replace(r#""orthogonal""#, kind);
    let tag = r#"{ "name": "a", "from": 0, "to": 2, "repeat": 3, "direction": "pingpong" }"#;
    let samples = [
        (
            "a.tmx",
            map(r#""hexagonal" hexsidelength="6" infinite="1""#),
        ),
        ("a.tmx", map(r#""oblique" skewx="3" skewy="2""#)),
        ("a.tmx", map(r#""isometric""#)),
        ("a.tmx", tmj(r#""data": [1, 2, 3, 4, 5, 6]"#)),
        ("world/Cave.ldtkl", ldtk::CAVE.to_owned()),
        ("world.ldtk", ldtk::PROJECT.to_owned()),
        ("a.json", sheets::sheet(true, tag)),
    ];
    let count = std::env::var("QUADRILLE_MUTATIONS").map_or(350, |count| count.parse().unwrap());
    let (mut rng, mut loaded) = (Pcg32::new(1, 1), 0);
    for (name, sample) in samples.iter().cycle().take(count) {
        let level = match *name {
            "a.json" => r#"{ "sprite": "a.json", "clips": "a.json" }"#.to_owned(),
            _ => format!(r#"{{ "import": {{ "file": "{name}", "markers": true }} }}"#),
        };
        let mutant = mutated(sample, &mut rng);
        let others = [
            ("world.ldtk", ldtk::PROJECT),
            ("world/Cave.ldtkl", ldtk::CAVE),
        ];
        match play(&[
            ("level.json", &*level),
            others[0],
            others[1],
            (name, &mutant),
        ]) {
            Ok(mut played) => {
                played.game.tick().unwrap();
                played.game.draw_still().unwrap();
                loaded += 1;
            }
            Err(error) => assert!(error.to_string().starts_with(['a', 'w']), "{error}"),
        }
    }
    assert!(loaded > count / 10 && loaded < count, "{loaded}");
}
