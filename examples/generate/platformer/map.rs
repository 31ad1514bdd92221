//! The meadow, as a Tiled map. Tiled can edit the file, which running this again replaces.

use super::tiles::*;
use crate::random;

/// Stretches of the map from left to right, each standing on its bottom row.
///
/// `#` is ground, `/` a steep slope up and `\` down, `12` a gentle one up and `34` down. `=` is a
/// one-way plank, `^` spikes, `~` water, `X` rock, and `:` the back of a cave. `T` is a tree, `H` the
/// hero, `o` a coin, `+` a heart, `P` a checkpoint, `b` a beetle, `g` a ghost, `L` a lift that goes
/// across, `U` one that goes up, `t` a torch, and `D` the door.
/// What is inside the door's object.
const LEADS_ON: &str = r#"<properties><property name="leads_to" type="file" value="cliffs.json"/></properties><point/>"#;
const STRETCHES: [&str; 5] = [
    r"
    ##..............................
    ##..............................
    ##..............................
    ##..............................
    ##...............o.o.o..........
    ##............o.................
    ##..........o..12######34.......
    ##.T..H......12##########34..T..
    ################################
    ################################
    ################################",
    r"
    ..............o.o.........
    ......................T.P.
    ...........o......########
    .........=========########
    ......o...........########
    .....======.......########
    ...............b..########
    ##########################
    ##########################
    ##########################",
    r"
    ..o.............................
    #\.o............................
    ##\.o.......o..o..o.............
    ###\...........................P
    ########.L.............#########
    ########...............#########
    ########~~~~~~~~~~~~~~~#########
    ########~~~~~~~~~~~~~~~#########
    ########~~~~~~~~~~~~~~~#########",
    r"
    ..............g...................
    ......XXXXX...XXXXXXXX..XXX.......
    ....XXXXXXXXXXXXXXXXXXXXXXXXX.....
    ....XX:::::::::::::::::::::XX.....
    ....XX:::::::::+:::::::::::XX..g..
    ....XX:t::::::===::::::::t:XX.....
    ....:::::o::::::::::::o::::::.....
    ....::::o:o::::::::::o:o:::::.....
    ....::::::::::XXX::::::::::::.....
    .T..::::^^::::XXX::b:::::::::..P..
    ####XXXXXXXXXXXXXXXXXXXXXXXXX#####
    ##################################
    ##################################
    ##################################
    ##################################",
    r"
    ...............................##
    ...............................##
    ...............................##
    ...............................##
    ............o.o.......g........##
    ...................o.o..T...D..##
    ................/################
    ..........#######################
    .......o..#######################
    ..........#######################
    .......o..#######################
    ..........#######################
    ..........#######################
    ####..U...#######################
    ####......#######################
    ####~~~~~~#######################
    ####~~~~~~#######################
    ####~~~~~~#######################",
];
const HEIGHT: i32 = 22;
const FLIPPED: u32 = 1 << 31;
const TREE: u32 = COUNT + 1;
const THINGS: u32 = TREE + 1;

/// The rows, from the top.
struct Plan(Vec<Vec<char>>);

impl Plan {
    fn new() -> Self {
        let mut rows = vec![Vec::new(); HEIGHT as usize];
        for stretch in STRETCHES {
            let mut lines = Vec::from_iter(stretch.split_whitespace().map(str::to_owned));
            let sky = ".".repeat(lines[0].len());
            for row in rows.iter_mut().rev() {
                row.extend(lines.pop().as_ref().unwrap_or(&sky).chars());
            }
        }
        Self(rows)
    }

    fn width(&self) -> i32 {
        self.0[0].len() as i32
    }

    /// Past an edge, the map goes on as it ends.
    fn at(&self, x: i32, y: i32) -> char {
        self.0[y.clamp(0, HEIGHT - 1) as usize][x.clamp(0, self.width() - 1) as usize]
    }

    /// A global id: one more than the tile's, under its flip.
    fn ground(&self, x: i32, y: i32) -> Option<u32> {
        let slope = |symbol: char, first: u32| {
            let index = r"/12\43".find(symbol)? as u32;
            Some(first + index % 3 + FLIPPED * (index / 3))
        };
        let open = |x, y, side| {
            if r"#X/\1234".contains(self.at(x, y)) {
                0
            } else {
                side
            }
        };
        let sides = open(x, y - 1, OPEN_ABOVE) + open(x, y + 1, OPEN_BELOW);
        let sides = sides + open(x - 1, y, OPEN_LEFT) + open(x + 1, y, OPEN_RIGHT);
        let plain = if sides == 0 {
            EARTH + (random(x, y).powi(4) * 4.0) as u32
        } else {
            sides
        };
        let id = match self.at(x, y) {
            '#' => slope(self.at(x, y - 1), UNDER_SLOPES).unwrap_or(plain),
            '=' => PLANK,
            '^' => SPIKES,
            'X' => ROCK,
            other => slope(other, SLOPES)?,
        };
        Some(id + 1)
    }

    fn behind(&self, x: i32, y: i32) -> Option<u32> {
        let is_indoors = |x| self.at(x, y) == ':';
        match self.at(x, y) {
            'T' => Some(TREE),
            ':' => Some(FAR_ROCK + 1),
            '.' | 'X' => None,
            _ if (x - 2..=x + 2).any(is_indoors) => Some(FAR_ROCK + 1),
            _ => None,
        }
    }

    fn in_front(&self, x: i32, y: i32) -> Option<u32> {
        match (self.at(x, y - 1), self.at(x, y), self.at(x, y + 1)) {
            ('~', '~', _) => Some(WATER + 1),
            (_, '~', _) => Some(WAVES + 1),
            (_, '.' | 'T', '#') => Some((random(x, 9) * 7.0) as u32)
                .filter(|&it| it < 5)
                .map(|it| PLANTS + it + 1),
            _ => None,
        }
    }

    fn layer(&self, name: &str, more: &str, tile: fn(&Self, i32, i32) -> Option<u32>) -> String {
        let row = |y| {
            Vec::from_iter((0..self.width()).map(|x| tile(self, x, y).unwrap_or(0).to_string()))
                .join(",")
        };
        let (rows, width) = (
            Vec::from_iter((0..HEIGHT).map(row)).join(",\n"),
            self.width(),
        );
        format!(
            " <layer name=\"{name}\" width=\"{width}\" height=\"{HEIGHT}\"{more}>\n  <data encoding=\"csv\">\n{rows}\n</data>\n </layer>\n"
        )
    }

    /// Later ones are drawn over earlier ones, so the hero is last.
    fn objects(&self) -> Vec<String> {
        let cells = || (0..self.width()).flat_map(|x| (0..HEIGHT).map(move |y| (x, y)));
        let marked = |mark| cells().filter(move |&(x, y)| self.at(x, y) == mark);
        let places = Vec::from_iter("PDLUo+bgH".chars().flat_map(marked));
        let chases = |how| {
            let target = format!(
                r#"name="{how}.target" type="object" value="{}""#,
                places.len()
            );
            format!("<properties><property {target}/></properties>")
        };
        let object = |(&(x, y), id): (&(i32, i32), u32)| {
            let (middle, bottom) = (16 * x + 8, 16 * y + 16);
            let point = |class| format!(r#"type="{class}" x="{middle}" y="{bottom}""#);
            let tile = |id| {
                format!(
                    r#"gid="{}" x="{middle}" y="{bottom}" width="16" height="16""#,
                    THINGS + id
                )
            };
            let lift = format!(r#"type="lift" x="{middle}" y="{}""#, bottom - 16);
            let (attributes, inside) = match self.at(x, y) {
                'H' => (
                    format!(r#"name="hero" {}"#, point("hero")),
                    "<point/>".to_owned(),
                ),
                'P' => (point("checkpoint"), "<point/>".to_owned()),
                'D' => (point("door"), LEADS_ON.to_owned()),
                'o' => (tile(0), String::new()),
                '+' => (tile(4), String::new()),
                'b' => (tile(6), chases("navigate")),
                'g' => (tile(8), chases("seek")),
                'L' => (lift, r#"<polyline points="0,0 192,0"/>"#.to_owned()),
                _ => (lift, r#"<polyline points="0,0 24,-96"/>"#.to_owned()),
            };
            format!(r#"  <object id="{id}" {attributes}>{inside}</object>"#)
        };
        let mut objects = Vec::from_iter(places.iter().zip(1..).map(object));
        let mut add = |class: &str, [x, y, width, height]: [i32; 4]| {
            let id = objects.len() + 1;
            let [x, y, width, height] = [x, y, width, height].map(|cells| 16 * cells);
            objects.push(format!(
                r#"  <object id="{id}" type="{class}" x="{x}" y="{y}" width="{width}" height="{height}"/>"#
            ));
        };
        marked('t').for_each(|(x, y)| add("torch", [x, y, 1, 1]));
        for (x, y) in marked('~').filter(|&(x, y)| {
            ![(x - 1, y), (x, y - 1)]
                .iter()
                .any(|it| self.at(it.0, it.1) == '~')
        }) {
            let width = (x..).take_while(|&x| self.at(x, y) == '~').count();
            add("pool", [x, y, width as i32, HEIGHT - y]);
        }
        let (xs, ys): (Vec<_>, Vec<_>) = marked(':').unzip();
        let [(left, right), (top, bottom)] = [xs, ys].map(|all| {
            all.iter().fold((i32::MAX, 0), |(low, high), &it| {
                (low.min(it), high.max(it + 1))
            })
        });
        add("cave", [left, top, right - left, bottom - top]);
        objects
    }
}

pub fn tmx() -> String {
    let plan = Plan::new();
    let (width, bottom) = (plan.width(), 16 * HEIGHT);
    let daylight = r#"<properties><property name="quadrille:emissive" type="float" value="0.7"/></properties>"#;
    let backdrop = |(name, height, pace): (&str, i32, f32)| {
        let place = format!(
            r#"offsetx="0" offsety="{}" parallaxx="{pace}" parallaxy="{pace}""#,
            bottom - height
        );
        format!(
            r#" <imagelayer name="{name}" {place} repeatx="1">{daylight}<image source="images/{name}.png"/></imagelayer>"#
        )
    };
    let backdrops = [
        ("sky", 270, 0.0),
        ("mountains", 190, 0.125),
        ("hills", 150, 0.25),
    ]
    .map(backdrop)
    .join("\n");
    let behind = plan.layer("behind", "", Plan::behind);
    let casts = r#"<properties><property name="quadrille:casts_shadow" type="bool" value="true"/></properties>"#;
    let ground =
        (plan.layer("ground", "", Plan::ground)).replace("<data", &format!("{casts}\n  <data"));
    let in_front = plan.layer("in front", r#" opacity="0.9""#, Plan::in_front);
    let (objects, eye) = (plan.objects(), bottom - 135);
    let (next, objects) = (objects.len() + 1, objects.join("\n"));
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" renderorder="right-down" width="{width}" height="{HEIGHT}" tilewidth="16" tileheight="16" parallaxoriginx="240" parallaxoriginy="{eye}" nextobjectid="{next}">
 <properties><property name="course" type="bool" value="true"/></properties>
 <tileset firstgid="1" source="tiles.tsx"/>
 <tileset firstgid="{TREE}" name="trees" tilewidth="48" tileheight="64" tilecount="1" columns="0">
  <tileoffset x="-16" y="0"/>
  <tile id="0"><image source="images/tree.png" width="48" height="64"/></tile>
 </tileset>
 <tileset firstgid="{THINGS}" name="things" tilewidth="16" tileheight="16" tilecount="10" columns="10" objectalignment="bottom">
  <image source="images/things.png" width="160" height="16"/>
  <tile id="0" type="coin"/>
  <tile id="4" type="heart"/>
  <tile id="6" type="beetle"/>
  <tile id="8" type="ghost"/>
 </tileset>
{backdrops}
{behind}{ground} <objectgroup name="things">
{objects}
 </objectgroup>
{in_front}</map>
"#
    )
}
