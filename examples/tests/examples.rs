//! Runs the example programs as a user would, and checks their worlds and their pixels.

use std::io::Cursor;
use std::process::Command;

use serde_json::{Value, json};

const RED_SQUARE: &str = env!("CARGO_BIN_EXE_red_square");
const SWARM: &str = env!("CARGO_BIN_EXE_swarm");

fn output(program: &str, flags: &str) -> Vec<u8> {
    let output = Command::new(program)
        .arg("--headless")
        .args(flags.split(' '))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn entities(dump: &[u8]) -> Vec<Value> {
    let mut level: Value = serde_json::from_slice(dump).unwrap();
    serde_json::from_value(level["entities"].take()).unwrap()
}

fn vector(value: &Value) -> [f64; 2] {
    serde_json::from_value(value.clone()).unwrap()
}

#[test]
fn red_square_is_one_entity_with_a_position_a_size_and_a_colour() {
    let [square] = &entities(&output(RED_SQUARE, "--ticks 10 --dump -"))[..] else {
        panic!("not one entity")
    };
    assert_eq!(square.as_object().unwrap().len(), 3);
    assert_eq!(vector(&square["position"]), [350.0, 250.0]);
    assert_eq!(vector(&square["size"]), [100.0, 100.0]);
    assert_eq!(square["color"], json!([255, 0, 0, 255]));
}

#[test]
fn red_square_is_red_in_the_middle_of_the_window_and_black_elsewhere() {
    let file = Cursor::new(output(RED_SQUARE, "--screenshot -"));
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert_eq!((frame.width, frame.height), (800, 600));
    for (index, pixel) in bytes.chunks(4).enumerate() {
        let (x, y) = (index % 800, index / 800);
        let inside = (350..450).contains(&x) && (250..350).contains(&y);
        assert_eq!(
            pixel,
            [if inside { 255 } else { 0 }, 0, 0, 255],
            "at {x}, {y}"
        );
    }
}

#[test]
fn red_square_fits_in_eight_lines() {
    assert!(include_str!("../red_square.rs").lines().count() <= 8);
}

#[test]
fn swarm_bounces_inside_the_window_and_is_the_same_on_any_number_of_threads() {
    let dump = output(SWARM, "--ticks 120 --seed 7 --threads 1 --dump -");
    assert!(
        dump == output(SWARM, "--ticks 120 --seed 7 --threads 4 --dump -"),
        "the worlds differ"
    );

    let squares = entities(&dump);
    assert_eq!(squares.len(), 100_000);
    let mut at_a_wall = 0;
    for [x, y] in squares.iter().map(|square| vector(&square["position"])) {
        assert!(
            (0.0..=798.0).contains(&x) && (0.0..=598.0).contains(&y),
            "{x}, {y}"
        );
        at_a_wall += usize::from(x == 0.0 || x == 798.0 || y == 0.0 || y == 598.0);
    }
    // About 200 meet a wall in each tick. Squares that did not bounce off would pile up in thousands.
    assert!((50..1_000).contains(&at_a_wall), "{at_a_wall}");
}
