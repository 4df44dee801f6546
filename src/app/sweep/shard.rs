//! One of N equal shares of a sweep's runs.

use std::fmt;
use std::str::FromStr;

/// Share `number` of `of`, counted from 1. Runs are dealt like cards, so that each share gets its
/// part of the slow settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shard {
    pub number: u64,
    pub of: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, of: 1 };

    /// The one of `of` shards that holds a run.
    pub fn holding(run: u64, of: u64) -> Shard {
        Shard { number: (run - 1) % of + 1, of }
    }

    pub fn holds(self, run: u64) -> bool {
        Shard::holding(run, self.of) == self
    }

    /// Whether the two are known to have no run in common.
    pub fn is_apart_from(self, other: Shard) -> bool {
        self.of == other.of && self.number != other.number
    }

    /// How many of a sweep's `runs` it holds.
    pub fn size(self, runs: u64) -> u64 {
        runs.checked_sub(self.number).map_or(0, |later| later / self.of + 1)
    }

    /// Its runs, in order.
    pub fn runs(self, runs: u64) -> impl Iterator<Item = u64> + Send {
        (0..self.size(runs)).map(move |turn| self.number + turn * self.of)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        text.split_once('/')
            .and_then(|(number, of)| Some(Shard { number: number.parse().ok()?, of: of.parse().ok()? }))
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .ok_or_else(|| "write I/N with I from 1 to N, as in 2/8".to_owned())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
