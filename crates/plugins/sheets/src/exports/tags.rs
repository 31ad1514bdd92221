//! Works out which frames of an Aseprite export each tag means.
//!
//! A tag keeps the frame numbers of the `.aseprite` file, even if the export has left frames out or
//! repeated them: it may be of one tag or a range, ignore empty frames, be split by tags or layers,
//! or join several files. Only the frames' names tell. By default those are
//! `{title} ({layer}) #{tag} {frame}.aseprite`, and `{frame}` counts from the first frame of the tag.

use quadrille_ecs::Map;

use super::clips::Tag;

const SEPARATORS: [char; 6] = [' ', '_', '-', '/', '.', '#'];
/// How many of an export's layers are searched for a tag's frames.
const MAX_SEARCHED: usize = 64;

/// What a frame's name says.
struct FrameName<'a> {
    /// What comes before the tag and the number: the file's title, and the layer.
    series: &'a str,
    /// The index of the tag that it names.
    tag: Option<usize>,
    number: Option<u32>,
    is_default_format: bool,
}

impl<'a> FrameName<'a> {
    fn parse(text: &'a str, tags: &[Tag], by_name: &Map<&str, usize>) -> Self {
        let extension = [".aseprite", ".ase"]
            .iter()
            .find_map(|it| text.strip_suffix(it));
        let text = extension.or(text.strip_suffix(".png")).unwrap_or(text);
        let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = text[stem.len()..].parse().ok();
        let is_default_format = extension.is_some() && (stem.ends_with(' ') || text.contains(" #"));
        // The longest tag that the text ends in, as a word of its own.
        let split = |text: &'a str| {
            let starts = text.match_indices(SEPARATORS).map(|(at, _)| at + 1);
            let starts = [0].into_iter().chain(starts.take(32));
            let mut starts = starts.filter(|&at| !is_default_format || text[..at].ends_with(" #"));
            starts.find_map(|at| {
                let (series, tag) = text.split_at(at);
                // An export of several files may put each one's title before its tags.
                let titled = |gap| by_name.get(&*format!("{}{gap}{tag}", title_of(series)));
                let found = by_name
                    .get(tag)
                    .or_else(|| SEPARATORS.into_iter().find_map(titled));
                Some((series, *found?))
            })
        };
        // A tag of one frame has no number, and may itself end in a digit.
        let (series, tag, number) = match (split(stem.trim_end_matches(SEPARATORS)), split(text)) {
            (_, Some((series, tag))) if is_default_format && tags[tag].length() == 1 => {
                (series, Some(tag), None)
            }
            (Some((series, tag)), _) => (series, Some(tag), number),
            (None, Some((series, tag))) => (series, Some(tag), None),
            (None, None) => (stem, None, number),
        };
        Self {
            series,
            tag,
            number,
            is_default_format,
        }
    }
}

/// The file's title, without the layer.
fn title_of(series: &str) -> &str {
    let title = series.split_once(" (").map_or(series, |it| it.0);
    title.trim_end_matches(SEPARATORS)
}

/// Which frames of the `.aseprite` file a sheet has, and where.
pub struct Export<'a> {
    tags: &'a [Tag],
    count: u32,
    /// For each layer or file, the place in the sheet of each frame of the original. It is empty if
    /// the tags count the sheet's own frames.
    series: Vec<Map<u32, u32>>,
    /// For each tag, the series that it belongs to, if that is known.
    homes: Vec<Option<usize>>,
    /// The places of the frames that are named for a tag, by that tag and the original's number.
    named: Map<(usize, u32), u32>,
    /// Whether nothing shows where in the original the sheet's frames begin.
    may_be_one_tag: bool,
    /// The first tag of the sheet's length, if the others show that the original is longer.
    exported: Option<&'a Tag>,
}

impl<'a> Export<'a> {
    /// `version` is that of the Aseprite that wrote the sheet.
    pub fn new(frames: &[&str], tags: &'a [Tag], version: &str) -> Self {
        let by_name = tags.iter().enumerate().rev();
        let by_name = Map::from_iter(by_name.map(|(index, tag)| (&*tag.name, index)));
        let mut names = Vec::from_iter(
            frames
                .iter()
                .map(|name| FrameName::parse(name, tags, &by_name)),
        );
        let count = frames.len() as u32;
        // A file may be called the same as one of its tags.
        if let Some(tag) = names[0].tag.filter(|&tag| tags[tag].length() < count)
            && (names.iter()).all(|it| it.tag == Some(tag) && it.series == names[0].series)
        {
            names.iter_mut().for_each(|name| name.tag = None);
        }
        let is_counted =
            |(name, index): (&FrameName, u32)| name.number.is_none_or(|it| it == index);
        let mut export = Self {
            tags,
            count,
            series: Vec::new(),
            homes: vec![None; tags.len()],
            named: Map::new(),
            may_be_one_tag: names.iter().all(|name| name.tag.is_none())
                && (names.iter().zip(0..)).all(is_counted),
            exported: None,
        };
        let is_one_series = names.iter().all(|name| name.series == names[0].series);
        if export.may_be_one_tag && is_one_series && tags.iter().any(|tag| tag.to >= count) {
            export.exported = tags.iter().find(|tag| tag.length() == count);
        }
        if !counts_the_sheets_frames(&names, tags, version) {
            export.place_frames(&names);
        }
        export
    }

    fn place_frames(&mut self, names: &[FrameName]) {
        let (mut known, mut titles) = (Map::new(), Vec::<(&str, usize)>::new());
        let mut counts = Map::new();
        for (name, place) in names.iter().zip(0..) {
            let key = name.series.trim_end_matches(SEPARATORS);
            let series = *known.entry(key).or_insert(self.series.len());
            if series == self.series.len() {
                self.series.push(Map::new());
                if titles
                    .last()
                    .is_none_or(|last| last.0 != title_of(name.series))
                {
                    titles.push((title_of(name.series), series));
                }
            }
            // A custom name may count from 1, or from the start of the file, so its order is used.
            let earlier: &mut u32 = counts.entry((series, name.tag)).or_default();
            let is_numbered = name.is_default_format || name.tag.is_none();
            let number = name.number.filter(|_| is_numbered).unwrap_or(*earlier);
            *earlier += 1;
            let first = name.tag.map_or(0, |tag| self.tags[tag].from);
            let original = first.saturating_add(number);
            self.series[series].entry(original).or_insert(place);
            if let Some(tag) = name.tag
                && *self.homes[tag].get_or_insert(series) == series
            {
                self.named.entry((tag, original)).or_insert(place);
            }
        }
        let files = files_of(self.tags);
        if titles.len() > 1 && files.last() == Some(&(titles.len() - 1)) {
            for (home, file) in self.homes.iter_mut().zip(files) {
                home.get_or_insert(titles[file].1);
            }
        }
    }

    /// Whether the sheet is taken for an export of this tag alone, though no name says so.
    pub fn is_guessed(&self, index: usize) -> bool {
        self.exported.is_some() && self.tags[index].length() == self.count
    }

    /// The places in the sheet of the frames that the tag at `index` has there, in order.
    pub fn frames_of(&self, index: usize) -> Vec<u32> {
        let tag = &self.tags[index];
        // An export of one tag whose frames are not named for it is told only by its length.
        if self.may_be_one_tag && tag.length() == self.count {
            return (0..self.count).collect();
        }
        if let Some(exported) = self.exported {
            let is_inside = exported.from <= tag.from && tag.to <= exported.to;
            let frames = (tag.from..=tag.to).take_while(|_| is_inside);
            return frames.map(|frame| frame - exported.from).collect();
        }
        if self.series.is_empty() {
            return (tag.from..=tag.to).collect();
        }
        let range = tag.from..=tag.to;
        let has_some = |series: &&Map<u32, u32>| series.range(range.clone()).next().is_some();
        let home = self.homes[index].map(|series| &self.series[series]);
        let home = home.or_else(|| self.series.iter().take(MAX_SEARCHED).find(has_some));
        let frames = home.into_iter().flat_map(|it| it.range(range.clone()));
        let own = |(&original, place)| *self.named.get(&(index, original)).unwrap_or(place);
        frames.map(own).collect()
    }
}

/// Which of several joined files each tag is from. A file's tags are sorted, with the outer first.
fn files_of(tags: &[Tag]) -> Vec<usize> {
    let mut files = vec![0; tags.len()];
    for (index, [before, tag]) in (1..).zip(tags.array_windows()) {
        let starts_again = tag.from < before.from || tag.from == before.from && tag.to >= before.to;
        files[index] = files[index - 1] + usize::from(starts_again);
    }
    files
}

/// Whether the tags' numbers are places in the sheet, as they are when nothing was left out.
fn counts_the_sheets_frames(names: &[FrameName], tags: &[Tag], version: &str) -> bool {
    let count = names.len() as u32;
    if tags.iter().any(|tag| tag.to >= count) {
        return false;
    }
    if names.iter().any(|name| name.tag.is_some()) {
        let is_in_place = |(name, place): (&FrameName, u32)| {
            (name.tag).is_none_or(|tag| (tags[tag].from..=tags[tag].to).contains(&place))
        };
        return names.iter().zip(0..).all(is_in_place);
    }
    if names.iter().any(|name| name.series != names[0].series) {
        return !(names.iter()).all(|name| name.is_default_format && !name.series.contains(" #"));
    }
    let numbers: Option<Vec<u32>> = names.iter().map(|name| name.number).collect();
    let Some(numbers) = numbers.filter(|all| all.is_sorted_by(|a, b| a < b)) else {
        return true;
    };
    let has_gaps = numbers[numbers.len() - 1] - numbers[0] != count - 1;
    let counts_from_one = numbers[0] == 1 && tags.iter().any(|tag| tag.to == count - 1);
    renumbers_tags(version) || !has_gaps && (counts_from_one || !names[0].is_default_format)
}

/// Aseprite from 1.2.14 to 1.2.33, and the betas of that time, moved tags past ignored frames.
fn renumbers_tags(version: &str) -> bool {
    let number_after = |prefix| {
        let rest: &str = version.strip_prefix(prefix)?;
        rest.split(['.', '-']).next()?.parse::<u32>().ok()
    };
    matches!(number_after("1.2."), Some(14..=33)) || matches!(number_after("1.3-beta"), Some(..=14))
}
