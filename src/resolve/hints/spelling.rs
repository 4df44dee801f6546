//! Guessing which word was meant. A poor guess is worse than none.

const KEYBOARD: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

/// The candidate that is the fewest slips of the hand away, if that is few enough to be a slip.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters: Vec<char> = name.chars().collect();
    let most = (letters.len() / 4).clamp(1, 3);
    let slips = |candidate: &'a str| {
        let is_word = candidate.starts_with(|first: char| first.is_alphabetic() || first == ':');
        if !is_word || letters.len() >= 200 || candidate.chars().count().abs_diff(letters.len()) > most {
            return None;
        }
        let slips = strsim::osa_distance(name, candidate);
        let is_few = slips <= most && slips < letters.len();
        (is_few && is_likely(&letters, &candidate.chars().collect::<Vec<_>>(), slips))
            .then_some((slips, candidate))
    };
    candidates.into_iter().filter_map(slips).min_by_key(|(slips, _)| *slips).map(|(_, candidate)| candidate)
}

/// Nearly every short word is one letter from another, so those need a slip that hands do make.
fn is_likely(typed: &[char], meant: &[char], slips: usize) -> bool {
    let Some(place) = typed.iter().zip(meant).position(|(a, b)| a != b) else { return true };
    let is_swap = typed.get(place + 1) == Some(&meant[place]) && meant.get(place + 1) == Some(&typed[place]);
    match place {
        _ if is_swap => true,
        0 => slips == 1 && typed.len() >= 7,
        _ if typed.len() == meant.len() && typed.len() <= 4 => are_neighbours(typed[place], meant[place]),
        _ => true,
    }
}

fn are_neighbours(a: char, b: char) -> bool {
    let is_pair = |keys: &[u8]| [[a, b], [b, a]].contains(&[keys[0].into(), keys[1].into()]);
    KEYBOARD.iter().any(|row| row.as_bytes().windows(2).any(is_pair))
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn slips_are_mended_and_other_words_left_alone() {
        let words =
            ["max", "orange", "sky", "setshape", "sin", "fd", "forward", "repeat", "color", "count-turtles"];
        for (typed, meant) in [
            ("fs", "fd"),
            ("df", "fd"),
            ("fdd", "fd"),
            ("foward", "forward"),
            ("repaet", "repeat"),
            ("colour", "color"),
            ("ount-turtles", "count-turtles"),
            ("cuont-turtels", "count-turtles"),
        ] {
            assert_eq!(nearest(typed, words), Some(meant), "{typed}");
        }
        for typed in ["map", "range", "say", "cat-shape", "fin", "reward", "report", ""] {
            assert_eq!(nearest(typed, words), None, "{typed}");
        }
    }
}
