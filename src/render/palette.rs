//! Chooses the few colours that a GIF frame may have. Patches come in flat colours that must not flicker
//! from frame to frame, so common colours are kept exactly, which a sampling quantiser would not do.

use std::collections::HashMap;
use std::hash::BuildHasherDefault;

use super::sprites::Scatter;
use crate::scene::Rgb;

pub(super) type ByColor<T> = HashMap<Rgb, T, BuildHasherDefault<Scatter>>;

/// A colour, and how many pixels have it.
type Count = (Rgb, u32);

/// At most `most` colours, and for each counted colour the place of the one that stands for it.
pub(super) fn choose(counts: ByColor<u32>, most: usize) -> (Vec<Rgb>, ByColor<u8>) {
    let mut counts: Vec<Count> = counts.into_iter().collect();
    counts.sort_unstable();
    let mut groups = vec![Group::new(&mut counts)];
    while groups.len() < most {
        let worst = (0..groups.len()).max_by(|&a, &b| groups[a].error.total_cmp(&groups[b].error));
        let Some(worst) = worst.filter(|&worst| groups[worst].error > 0.0) else { break };
        let halves = groups.swap_remove(worst).split();
        groups.extend(halves);
    }
    let mut places = ByColor::default();
    for (place, group) in groups.iter().enumerate() {
        places.extend(group.members.iter().map(|&(color, _)| (color, place as u8)));
    }
    (groups.iter().map(|group| group.mean.map(|part| part.round() as u8)).collect(), places)
}

/// Colours that one colour will stand for.
struct Group<'a> {
    members: &'a mut [Count],
    mean: [f64; 3],
    /// Which of red, green and blue varies most, and its summed squared error.
    widest: usize,
    error: f64,
}

impl<'a> Group<'a> {
    fn new(members: &'a mut [Count]) -> Group<'a> {
        let sum = |term: &dyn Fn(Rgb) -> f64| -> f64 {
            members.iter().map(|&(color, count)| term(color) * f64::from(count)).sum()
        };
        let pixels = sum(&|_| 1.0).max(1.0);
        let mean = [0, 1, 2].map(|part| sum(&|color| f64::from(color[part])) / pixels);
        let square = |number: f64| number * number;
        let errors = [0, 1, 2].map(|part| sum(&|color| square(f64::from(color[part]) - mean[part])));
        let widest = (0..3).max_by(|&a, &b| errors[a].total_cmp(&errors[b])).unwrap_or(0);
        Group { members, mean, widest, error: errors[widest] }
    }

    fn split(self) -> [Group<'a>; 2] {
        let Group { members, mean, widest, .. } = self;
        members.sort_by_key(|(color, _)| color[widest]);
        let cut = members.partition_point(|(color, _)| f64::from(color[widest]) <= mean[widest]);
        let (low, high) = members.split_at_mut(cut);
        [Group::new(low), Group::new(high)]
    }
}
