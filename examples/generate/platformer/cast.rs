//! The hero, who is a fox, and what there is to meet and to pick up.

use serde_json::json;

use super::grid::{Grid, INK};
use crate::Result;

const HEAD: &str = "
    .O......O...
    .OO....OOo..
    .Opo...Opo..
    .oooooooooo.
    Oooooooooooo
    Ooooookooook
    Ooooookooook
    wwoooooowwwwk
    .wwwwwwwwwww.
    ..swwwwwwww..";
const BODY: &str = "Rrrrrrrr .Bbbbbr. .Bbbbbb. .Bbbbyb. .Bbbbbb. .BBBBBB.";
const TAILS: [&str; 2] = [
    "ww.... wwo... wooo.. .Oooo. ..OOoo ....OO",
    "...... ...... wwoo.. wwoooo .wOOoo ...OO.",
];

/// An arm's drawing, and where its top left is.
type Arm = (i32, i32, &'static str);
const HANGS: Arm = (10, 15, "oo oo oo ww");
const AHEAD: Arm = (11, 15, "oo... .ooww ...ww");
const BEHIND: Arm = (7, 15, "...oo wwoo. ww...");
const WAVES: [Arm; 3] = [
    (
        15,
        7,
        "....ww ....ww ....oo ....oo ....oo ....oo ...oo. .ooo.. oo....",
    ),
    (
        15,
        8,
        "......ww ......ww .....oo. ....oo.. ....oo.. ...oo... .ooo.... oo......",
    ),
    (15, 11, "......ww .....oww ...ooo.. .ooo.... oo......"),
];

/// `bob` sinks the body, and each foot is moved across and raised.
fn pose(bob: i32, feet: [(i32, i32); 2], arm: Arm, tail: usize) -> Grid {
    let [(back, back_up), (front, front_up)] = feet;
    Grid::empty(24, 24)
        .draw(3, 13 + bob, TAILS[tail])
        .draw(9 + back, 20 - back_up, "OO. OO. RRR")
        .draw(12 + front, 20 - front_up, "oo. oo. rrr")
        .draw(8, 13 + bob, BODY)
        .draw(9, 19, "BBBBBB")
        .draw(6, 3 + bob, HEAD)
        .draw(arm.0, arm.1 + bob, arm.2)
        .outlined(INK)
}

pub fn hero() -> Grid {
    let still = [(0, 0); 2];
    let mut frames = vec![
        pose(0, still, HANGS, 0),
        pose(1, still, HANGS, 0),
        pose(0, [(-2, 1), (2, 0)], BEHIND, 1),
        pose(1, [(1, 1), (-1, 0)], HANGS, 1),
        pose(0, [(4, 0), (-4, 1)], AHEAD, 0),
        pose(1, [(1, 0), (-1, 1)], HANGS, 1),
        pose(-1, [(-1, 0), (2, 2)], AHEAD, 1),
        pose(0, [(-2, 1), (2, 1)], WAVES[2], 0),
        pose(1, [(1, 2), (3, 2)], AHEAD, 0).draw(11, 9, "ko...ko ok...ok"),
    ];
    frames.extend(WAVES.map(|arm| pose(0, still, arm, 0).draw(14, 12, "kk")));
    Grid::sheet(&frames, frames.len() as i32)
}

/// The hero's frames and tags, in the form that Aseprite exports.
pub fn hero_tags() -> Result<String> {
    let tags = [
        ("idle", 0..=1, 500),
        ("run", 2..=5, 90),
        ("jump", 6..=6, 100),
        ("fall", 7..=7, 100),
        ("hurt", 8..=8, 100),
        ("wave", 9..=11, 110),
    ];
    let (mut frames, mut lines) = (Vec::new(), Vec::new());
    for (name, range, duration) in tags {
        let direction = if name == "wave" {
            "pingpong"
        } else {
            "forward"
        };
        let (from, to) = (range.start(), range.end());
        let tag = json!({ "name": name, "from": from, "to": to, "direction": direction });
        lines.push(serde_json::to_string(&tag)?);
        for index in range {
            let (file, place) = (
                format!("hero {index}"),
                json!({ "x": 24 * index, "y": 0, "w": 24, "h": 24 }),
            );
            let frame = json!({ "filename": file, "frame": place, "duration": duration });
            frames.push(serde_json::to_string(&frame)?);
        }
    }
    let (frames, tags) = (frames.join(",\n  "), lines.join(",\n  "));
    Ok(format!(
        "{{\"frames\": [\n  {frames}\n], \"meta\": {{\"image\": \"hero.png\", \"frameTags\": [\n  {tags}\n]}}}}\n"
    ))
}

const COINS: [&str; 4] = [
    "..yyyy.. .ywwyyY. ywyyyyyY ywyYyyyY yyyYyyyY yyyYyyyY yyyYyyyY yyyyyyYY .yyyyYY. ..YYYY..",
    "...yy... ..ywyY.. .ywyyyY. .ywYyyY. .yyYyyY. .yyYyyY. .yyYyyY. .yyyyYY. ..yyYY.. ...YY...",
    "...wY... ...wY... ...wY... ...wY... ...yY... ...yY... ...yY... ...yY... ...yY... ...YY...",
    "...yy... ..Yywy.. .Yyyywy. .YyyYwy. .YyyYyy. .YyyYyy. .YyyYyy. .YYyyyy. ..YYyy.. ...YY...",
];
const HEART: &str =
    ".rrr.rrr. rwprrrrrR rprrrrrrR rrrrrrrrR .rrrrrrR. ..rrrrR.. ...rrR... ....R....";
const BEETLE: &str = "
    ...........y.y
    ...vvvvv...yy.
    ..vppvvvv..y..
    .vpvvvVvvVBBB.
    .vvvvvvvvVBwwB
    vvVVvvvvvVBwkB
    vvVVvvVvvVBBBB
    VvvvvvvvVVBBB.
    .VVVVVVVV.....";
const GHOST: &str = "
    ...wwwwww...
    ..wwwwwwww..
    .swwwwwwwww.
    .swwwkkwwkkw
    sswwwkkwwkkw
    sswwwkkwwkkw
    sswwpwwwwwwp
    sswwwwwkkwww
    sswwwwwkkwww
    ssswwwwwwww.
    .sssswwwwww.";

/// Four frames of a coin, a full heart and an empty one, and two frames each of a beetle and a ghost.
pub fn things() -> Grid {
    let cell = |x, y, drawing| Grid::empty(16, 16).draw(x, y, drawing);
    let mut cells = Vec::from(COINS.map(|coin| cell(4, 3, coin)));
    let heart = cell(3, 4, HEART);
    cells.extend([
        heart.clone(),
        heart.over(|x, y| heart.at(x, y).map(|_| 0x5a4a6a)),
    ]);
    cells.extend(["B..B..B..B", ".B..B..B.B"].map(|legs| cell(1, 5, BEETLE).draw(2, 14, legs)));
    let hems = [".sss.sss.ww. .s...s...w..", "sss.sss.www. s...s...w..."];
    cells.extend(hems.map(|hem| cell(2, 1, GHOST).draw(2, 12, hem)));
    Grid::sheet(&Vec::from_iter(cells.iter().map(|it| it.outlined(INK))), 10)
}

/// A checkpoint's flag: furled, and then three frames of it flying.
pub fn flag() -> Grid {
    let pole = Grid::new(24, 32, |x, y| {
        (y > 2 && (11..13).contains(&x)).then(|| [0xe8dcc8, 0xa8957e][x as usize - 11])
    });
    let pole = pole
        .draw(10, 1, ".yy. ywyY .YY.")
        .draw(9, 30, ".ssss. ssssss");
    let flying = |frame: i32| {
        pole.over(|x, y| {
            let ripple = ((x - 13) as f32 * 0.7 - frame as f32 * 2.1).sin();
            let from_middle = (y as f32 - 9.0 - ripple * (x - 13) as f32 * 0.16).abs();
            let is_cloth = (13..23).contains(&x) && from_middle < (24 - x) as f32 * 0.42;
            is_cloth.then_some(if ripple > -0.3 { 0xe8384f } else { 0xa32345 })
        })
    };
    let frames = [
        pole.draw(13, 20, "ss. sss sss sss ss. s.."),
        flying(0),
        flying(1),
        flying(2),
    ];
    Grid::sheet(&frames.map(|frame| frame.outlined(INK)), 4)
}
