//! Aseprite's own files: their pixels, clips and slices, and damaged ones.

use quadrille_draw::Atlas;
use quadrille_ecs::Result;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::aseprite_writer::*;
use crate::play;
use crate::sheets::clips_of;

type Pixel = [u8; 4];

const CLEAR: Pixel = [0; 4];
const RED: Pixel = [255, 0, 0, 255];
const GREEN: Pixel = [0, 255, 0, 255];
const BLUE: Pixel = [0, 0, 255, 255];

/// The pixels of each region, with their colours multiplied by their opacity.
fn regions(file: &[u8]) -> Vec<Vec<Pixel>> {
    let played = play(&[("level.json", &b"[]"[..]), ("a.ase", file)]).unwrap();
    let atlas = played.game.assets().wait::<Atlas>("a.ase").unwrap();
    let image = atlas.image().unwrap();
    let (pixels, stride) = (image.pixels(), usize::from(image.size()[0]));
    let cut = |[x, y, width, height]: [usize; 4]| {
        let rows = pixels
            .rgba
            .as_chunks()
            .0
            .chunks(stride)
            .skip(y)
            .take(height);
        Vec::from_iter(rows.flat_map(|row| row[x..x + width].to_vec()))
    };
    Vec::from_iter(
        atlas
            .regions()
            .iter()
            .map(|it| cut(it.rect.map(usize::from))),
    )
}

/// The one pixel of a file of one frame.
fn pixel(flags: u16, chunks: &[Vec<u8>]) -> Pixel {
    regions(&file([1, 1], 32, flags, &[chunks.to_vec()]))[0][0]
}

fn dot(cel: Cel, color: Pixel) -> Vec<u8> {
    cel.image([1, 1], &color)
}

#[test]
fn cels_are_placed_cut_off_and_linked() {
    let strip = [RED, GREEN, BLUE].concat();
    let at = |at| Cel { at, ..cel(0) };
    let frames = [
        vec![plain_layer(), at([-1, 1]).image([3, 1], &strip)],
        vec![at([1, -2]).raw([1, 3], &strip)],
        vec![at([-1, 1]).linked(0)],
        vec![],
        vec![at([2, 0]).image([3, 1], &strip)],
    ];
    let first = [CLEAR, CLEAR, GREEN, BLUE];
    let expected = [
        first,
        [CLEAR, BLUE, CLEAR, CLEAR],
        first,
        [CLEAR; 4],
        [CLEAR; 4],
    ];
    assert_eq!(regions(&file([2, 2], 32, 1, &frames)), expected);
}

#[test]
fn hidden_layers_and_groups_and_reference_layers_are_left_out() {
    let chunks = [
        plain_layer(),
        layer(0, 0, 0, 0, 255),
        layer(0, 1, 0, 0, 255),
        layer(VISIBLE, 1, 1, 0, 255),
        layer(VISIBLE, 0, 2, 0, 255),
        layer(VISIBLE | REFERENCE, 0, 0, 0, 255),
        dot(cel(0), RED),
        dot(cel(1), GREEN),
        dot(cel(4), GREEN),
        dot(cel(5), GREEN),
    ];
    assert_eq!(pixel(1, &chunks), RED);
}

#[test]
fn the_opacities_of_a_layer_and_its_cel_multiply() {
    let faint = Cel {
        opacity: 128,
        ..cel(1)
    };
    let chunks = [
        plain_layer(),
        layer(VISIBLE, 0, 0, 0, 128),
        dot(faint, BLUE),
        dot(cel(0), RED),
    ];
    assert_eq!(pixel(1, &chunks), [191, 0, 64, 255]);
    assert_eq!(pixel(1, &chunks[..3]), [0, 0, 64, 64]);
    // In an old file, a layer's opacity means nothing.
    assert_eq!(pixel(0, &chunks), [127, 0, 128, 255]);
}

#[test]
fn a_group_has_an_opacity_only_if_the_file_says_so() {
    let inner = || layer(VISIBLE, 0, 1, 0, 255);
    let chunks = [
        layer(VISIBLE, 1, 0, 0, 51),
        inner(),
        inner(),
        dot(cel(1), RED),
        dot(cel(2), BLUE),
    ];
    assert_eq!(pixel(1, &chunks), BLUE);
    assert_eq!(pixel(3, &chunks), [0, 0, 51, 51]);
}

#[test]
fn a_z_index_moves_a_cel_among_the_layers() {
    for (z_indices, expected) in [
        ([0, 0, 0], BLUE),
        ([2, 0, 0], RED),
        ([1, 0, 0], BLUE),
        ([0, 0, -1], GREEN),
    ] {
        let mut chunks = vec![plain_layer(); 3];
        for (layer, (z_index, color)) in (0..).zip(z_indices.into_iter().zip([RED, GREEN, BLUE])) {
            chunks.push(dot(
                Cel {
                    z_index,
                    ..cel(layer)
                },
                color,
            ));
        }
        assert_eq!(pixel(1, &chunks), expected, "{z_indices:?}");
    }
}

#[test]
fn each_blend_mode_gives_its_colour() {
    let expected: [[u8; 3]; 19] = [
        [60, 150, 220],
        [47, 59, 35],
        [213, 191, 225],
        [171, 118, 69],
        [60, 100, 40],
        [200, 150, 220],
        [255, 243, 255],
        [21, 0, 6],
        [94, 127, 196],
        [177, 111, 84],
        [140, 50, 180],
        [166, 132, 191],
        [53, 143, 213],
        [200, 100, 40],
        [53, 143, 213],
        [207, 107, 47],
        [255, 250, 255],
        [140, 0, 0],
        [255, 170, 46],
    ];
    for (mode, [r, g, b]) in (0..).zip(expected) {
        let (below, above) = (
            dot(cel(0), [200, 100, 40, 255]),
            dot(cel(1), [60, 150, 220, 255]),
        );
        let chunks = [plain_layer(), layer(VISIBLE, 0, 0, mode, 255), above, below];
        assert_eq!(pixel(1, &chunks), [r, g, b, 255], "mode {mode}");
        assert_eq!(
            pixel(1, &chunks[..3]),
            [60, 150, 220, 255],
            "mode {mode} over nothing"
        );
    }
}

#[test]
fn indexed_and_grey_pixels_get_their_colours() {
    let pixels = |layer| cel(layer).image([3, 1], &[0, 1, 2]);
    let frames = [
        vec![
            palette(0, &[RED, GREEN, [0, 0, 255, 51]]),
            old_palette(&[[9; 3]; 3]),
            plain_layer(),
            pixels(0),
        ],
        vec![palette(2, &[GREEN]), cel(0).linked(0)],
    ];
    assert_eq!(
        regions(&file([3, 1], 8, 1, &frames)),
        [[RED, CLEAR, [0, 0, 51, 51]], [RED, CLEAR, GREEN]]
    );

    let colors = old_palette(&[[255, 0, 0], [0, 255, 0], [0, 0, 255]]);
    let frames = [vec![
        colors,
        layer(VISIBLE | BACKGROUND, 0, 0, 0, 0),
        pixels(0),
    ]];
    assert_eq!(regions(&file([3, 1], 8, 1, &frames)), [[RED, GREEN, BLUE]]);

    let frames = [vec![
        plain_layer(),
        cel(0).image([2, 1], &[90, 255, 255, 51]),
    ]];
    assert_eq!(
        regions(&file([2, 1], 16, 1, &frames)),
        [[[90, 90, 90, 255], [51; 4]]]
    );
}

#[test]
fn a_tilemap_layer_draws_its_tiles_with_their_flips() {
    let grey = |value: u8| [value, 255];
    let tiles = tileset(2, [2, 2], [9, 9, 9, 9, 1, 2, 3, 4].map(grey).as_flattened());
    let cells = [
        1,
        0,
        1 | 1 << 31,
        1 | 1 << 30,
        1 | 1 << 29,
        1 | 1 << 29 | 1 << 31,
        7,
    ];
    let frames = [vec![
        tiles,
        layer(VISIBLE, 2, 0, 0, 255),
        cel(0).tiles([7, 1], &cells),
    ]];
    let shown = regions(&file([14, 2], 16, 1, &frames)).remove(0);
    let shown = String::from_iter(shown.iter().map(|pixel| pixel[0].to_string()));
    assert_eq!(
        [&shown[..14], &shown[14..]],
        ["12002134133100", "34004312244200"]
    );
}

/// Two frames with a tilemap, a composed group, a linked cel, tags and slices.
fn sample() -> Vec<u8> {
    let first = vec![
        palette(0, &[RED, GREEN, BLUE]),
        tileset(2, [1, 1], &[1, 2]),
        layer(VISIBLE, 1, 0, 0, 255),
        layer(VISIBLE, 0, 1, 1, 255),
        layer(VISIBLE, 2, 0, 0, 255),
        cel(1).image([2, 2], &[0, 0, 1, 0]),
        tags(&[
            ("idle", [0, 0], 0, 0),
            ("back", [0, 9], 1, 2),
            ("sway", [0, 1], 2, 0),
        ]),
        slice("foot", &[[0, 0, 1, 2, 1]]),
        slice("late", &[[0, 0, 0, 0, 0], [1, -1, 0, 2, 3]]),
    ];
    let second = vec![
        old_palette(&[[1; 3]]),
        cel(1).linked(0),
        cel(2).tiles([1, 1], &[1]),
    ];
    file([2, 2], 8, 3, &[first, second])
}

#[test]
fn slices_are_regions_after_the_frames_and_tags_are_clips() {
    assert_eq!(regions(&sample())[2..], [[CLEAR, RED], [BLUE, CLEAR]]);
    let level = br#"{ "sprite": "a.aseprite", "clips": "a.aseprite", "animation": "sway" }"#;
    let played = play(&[("level.json", &level[..]), ("a.aseprite", &sample())]).unwrap();
    let atlas = played.game.assets().wait::<Atlas>("a.aseprite").unwrap();
    assert_eq!(
        ["a 1.aseprite", "foot", "late"].map(|name| atlas.find(name)),
        [1, 2, 3].map(Some)
    );
    assert_eq!(
        (atlas.regions()[3].offset, atlas.regions()[3].size),
        ([1, 0], [2, 3])
    );

    let clips = clips_of(&played, "a.aseprite");
    let clip = |name: &str| {
        serde_json::from_value::<quadrille_animation::Clip>(clips[name].clone()).unwrap()
    };
    let timed = |steps: &[(u32, f32)]| quadrille_animation::Clip::timed(steps.to_vec());
    assert_eq!(clip("idle"), timed(&[(0, 0.1)]));
    assert_eq!(
        clip("back"),
        timed(&[(1, 0.2), (0, 0.1)]).playing(quadrille_animation::Playback::Times(2))
    );
    assert_eq!(clip("sway"), timed(&[(0, 0.1), (1, 0.2)]).ping_pong());
}

/// Checks files as `quadrille check` does, which catches no panic.
fn checker() -> impl FnMut(&[u8]) -> Result<String> {
    let mut game = quadrille_testing::game("check");
    game.add_plugin(quadrille_import::ImportPlugin).unwrap();
    move |bytes| {
        game.with_files(|_, files| files.check("a.ase".into(), "a.ase", &bytes.into()).unwrap())
    }
}

#[test]
fn a_bad_or_huge_file_is_refused_with_its_place_and_cause() {
    let one = |chunks: &[Vec<u8>]| file([1, 1], 32, 1, &[chunks.to_vec()]);
    let nested = Vec::from_iter((0..66).map(|depth| layer(VISIBLE, 1, depth, 0, 255)));
    // Each frame would read the whole of one cel's data again.
    let mut padded = vec![vec![cel(0).linked(0)]; 5000];
    padded[0] = vec![plain_layer(), cel(0).raw([1, 1], &vec![0; 1 << 18])];
    let cases = [
        (b"ASEF".to_vec(), "a.ase: this is not an Aseprite file"),
        (
            sample()[..200].to_vec(),
            "a.ase: at byte 132: the file is cut short",
        ),
        (
            file([1, 1], 24, 1, &[vec![]]),
            "at byte 12: a pixel cannot have 24 bits",
        ),
        (file([1, 1], 32, 1, &[]), "has no frames"),
        (file([0, 1], 32, 1, &[vec![]]), "the image is 0×1"),
        (
            file([4096, 4096], 32, 1, &vec![vec![]; 5]),
            "5 frames of 4096×4096 do not fit",
        ),
        (one(&[dot(cel(0), RED)]), "a layer that is not there"),
        (
            one(&[plain_layer(), cel(0).linked(0)]),
            "linked to no earlier frame",
        ),
        (
            one(&[plain_layer(), cel(0).image([2, 1], &RED)]),
            "too few pixels",
        ),
        (
            one(&[plain_layer(), cel(0).image([65_535; 2], &RED)]),
            "more than the limit of 268435456 pixels",
        ),
        (
            one(&[tileset(u32::MAX, [65_535; 2], &[])]),
            "more than the limit of 268435456 pixels",
        ),
        (
            one(&[layer(VISIBLE, 2, 0, 0, 255), cel(0).tiles([1, 1], &[1])]),
            "has no tileset",
        ),
        (
            one(&[layer(VISIBLE, 0, 0, 19, 255)]),
            "a blend mode that is not known",
        ),
        (
            one(&[plain_layer(), layer(VISIBLE, 0, 1, 0, 255)]),
            "a group that is not there",
        ),
        (
            file([1, 1], 32, 1, &padded),
            "more than the limit of 268435456 pixels",
        ),
        (one(&nested), "more than the limit of 64 groups"),
    ];
    let mut check = checker();
    assert_eq!(
        check(&sample()).unwrap(),
        "an Aseprite file of 2 frames, 3 clips and 2 slices"
    );
    for (bytes, cause) in cases {
        let error = check(&bytes).unwrap_err().to_string();
        assert!(
            error.contains("a.ase: ") && error.contains(cause),
            "{cause}\n{error}"
        );
    }
}

#[test]
fn mutated_aseprite_files_load_or_are_refused() {
    let count = std::env::var("QUADRILLE_MUTATIONS").map_or(5000, |count| count.parse().unwrap());
    let (mut rng, mut check, mut loaded, sample) = (Pcg32::new(2, 1), checker(), 0, sample());
    let mut below = |limit: usize| rng.next_u32() as usize % limit;
    for _ in 0..count {
        let mut bytes = sample.clone();
        for _ in 0..1 + below(3) {
            let at = below(bytes.len());
            bytes[at] = [0, 1, 2, 3, 8, 16, 32, 127, 128, 255, below(256) as u8][below(11)];
        }
        // The canvas stays small, as a large one is only slow.
        (bytes[9], bytes[11]) = (0, 0);
        if below(20) == 0 {
            bytes.truncate(below(bytes.len()));
        }
        match check(&bytes) {
            Ok(_) => loaded += 1,
            Err(error) => assert!(error.to_string().contains("a.ase: "), "{error}"),
        }
    }
    assert!(loaded > count / 10 && loaded < count, "{loaded}");
}
