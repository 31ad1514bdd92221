//! Other tools' maps and atlases, as the `quadrille` command pictures them.

#[path = "../../../../plugins/import/tests/import/aseprite_writer.rs"]
mod aseprite_writer;
#[cfg(feature = "physics")]
mod colliders;
mod corpus;
mod generated;
mod shown;

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Folder;

/// Pixels from the top left.
#[derive(PartialEq)]
struct Bitmap {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    fn from_fn(width: usize, height: usize, pixel: impl Fn(usize, usize) -> [u8; 4]) -> Self {
        let pixels = (0..width * height).map(|at| pixel(at % width, at / width));
        let pixels = pixels.collect();
        Self { width, pixels }
    }

    fn decode(png: &[u8]) -> Self {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(frame.color_type, png::ColorType::Rgba);
        let (width, pixels) = (frame.width as usize, bytes.as_chunks().0.to_vec());
        Self { width, pixels }
    }

    fn png(&self) -> Vec<u8> {
        let (mut png, (width, height)) = (Vec::new(), self.size());
        let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header().unwrap();
        writer.write_image_data(self.pixels.as_flattened()).unwrap();
        writer.finish().unwrap();
        png
    }

    fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }
}

impl Folder {
    /// The PNG of all of a level.
    #[track_caller]
    fn fitted(&self, level: &Path, ticks: u32) -> Vec<u8> {
        let flags = format!("run --headless --fit --screenshot ours.png --ticks {ticks}");
        let output = self.command(&flags).arg(level).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{errors}");
        self.read("ours.png")
    }

    /// Runs one of Tiled's programs here.
    fn tiled(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command.env("QT_QPA_PLATFORM", "offscreen");
        for name in ["HOME", "XDG_RUNTIME_DIR"] {
            command.env(name, self.0.path());
        }
        command
    }

    /// The share of the pixels of `map` that are within two levels of Tiled's picture of `twin`, over
    /// `background`. Both pictures are left under `target/tmp/maps`.
    fn agreement(
        &self,
        name: &str,
        [map, twin]: [&Path; 2],
        background: [u8; 3],
        ticks: u32,
    ) -> f64 {
        let mut rasterizer = self.tiled("tmxrasterizer");
        let milliseconds = (ticks * 1000 / 60).to_string();
        rasterizer.args(["--no-smoothing", "--advance-animations", &milliseconds]);
        let output = rasterizer.arg(twin).arg("tiled.png").output();
        let output = output.expect("`tmxrasterizer` is in Debian's package `tiled`");
        assert!(output.status.success(), "{name}: {output:?}");

        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("maps");
        std::fs::create_dir_all(&kept).unwrap();
        let pictures = [
            ("ours", self.fitted(map, ticks)),
            ("tiled", self.read("tiled.png")),
        ];
        let [ours, theirs] = pictures.map(|(whose, png)| {
            let file = format!("{}.{whose}.png", name.replace('/', "_"));
            std::fs::write(kept.join(file), &png).unwrap();
            Bitmap::decode(&png)
        });
        let share = match ours.size() == theirs.size() {
            true => {
                alike(&ours.pixels, &theirs.pixels, background) as f64 / ours.pixels.len() as f64
            }
            false => 0.0,
        };
        println!(
            "{:7.3}% {name} {:?} {:?}",
            100.0 * share,
            ours.size(),
            theirs.size()
        );
        share
    }
}

fn alike(ours: &[[u8; 4]], theirs: &[[u8; 4]], background: [u8; 3]) -> usize {
    let is_alike = |(ours, theirs): &(&[u8; 4], &[u8; 4])| {
        (0..3).all(|channel| {
            let [top, alpha, below] =
                [theirs[channel], theirs[3], background[channel]].map(u32::from);
            let mixed = (top * alpha + below * (255 - alpha) + 127) / 255;
            mixed.abs_diff(ours[channel].into()) <= 2
        })
    };
    // Most of a large map is empty, and an unoptimised test is slow to mix every pixel.
    let [red, green, blue] = background;
    let (bare, clear) = ([[red, green, blue, 255]; 64], [[0; 4]; 64]);
    let runs = ours.chunks(64).zip(theirs.chunks(64));
    runs.map(|(ours, theirs)| match ours == bare && theirs == clear {
        true => 64,
        false => ours.iter().zip(theirs).filter(is_alike).count(),
    })
    .sum()
}

/// The folder of real files.
fn corpus() -> PathBuf {
    let folder = std::env::var_os("QUADRILLE_CORPUS").expect("QUADRILLE_CORPUS is set");
    (Path::new(&folder).canonicalize()).expect("QUADRILLE_CORPUS names a folder")
}
