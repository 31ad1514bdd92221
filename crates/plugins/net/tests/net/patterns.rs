//! Patterns of cuts among players, and who should play on together after each.

/// The directions, as `(from, to)`, in which nothing is delivered.
pub type Pattern = Vec<(usize, usize)>;

/// Every pattern of one-way and two-way cuts: 64 among three players, and 4,096 among four.
pub fn patterns(players: usize) -> impl Iterator<Item = Pattern> {
    let pairs = (0..players).flat_map(|from| (0..players).map(move |to| (from, to)));
    let pairs = Vec::from_iter(pairs.filter(|(from, to)| from != to));
    (0..1 << pairs.len()).map(move |bits: u32| {
        let chosen = (0..pairs.len()).filter(|bit| bits >> bit & 1 == 1);
        Vec::from_iter(chosen.map(|bit| pairs[bit]))
    })
}

/// The groups that go on, by the manual's rule. A player in none of them is left alone.
pub fn expected_groups(players: usize, pattern: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let best_first = "0123 012 013 023 123 01 02 03 12 13 23";
    let (mut free, mut groups) = (Vec::from_iter(0..players), Vec::new());
    for group in best_first.split(' ') {
        let group = Vec::from_iter(group.bytes().map(|digit| usize::from(digit - b'0')));
        let is_cut = |(from, to): &(usize, usize)| group.contains(from) && group.contains(to);
        if group.iter().all(|it| free.contains(it)) && !pattern.iter().any(is_cut) {
            free.retain(|it| !group.contains(it));
            groups.push(group);
        }
    }
    groups
}
