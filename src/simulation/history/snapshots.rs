//! Copies of a run to replay from: when one is worth its cost, and which goes when they are too many.

use crate::limits::HISTORY_SNAPSHOTS;
use crate::simulation::Simulation;

/// Seconds of work between snapshots, and so of replay on the way to a recent moment.
const SPACING: f64 = 0.03;

/// In place of that, for a host whose clock stands still.
const SPACING_IN_EVENTS: u64 = 4096;

/// What copying a byte into fresh memory takes, on a slow machine.
const SECONDS_A_BYTE: f64 = 1e-9;

/// A run works this many times as long as its next snapshot will take.
const WORK_A_COPY: f64 = 25.0;

struct Snapshot {
    /// The one that comes next.
    event: u64,
    simulation: Simulation,
    bytes: usize,
    /// Whether no replay leads to it.
    is_pinned: bool,
}

pub(super) struct Snapshots {
    /// In the order of their events.
    kept: Vec<Snapshot>,
    budget: usize,
    /// The work that the next one is worth, as last worked out.
    spacing: f64,
    /// The work since the last one.
    seconds: f64,
    events: u64,
}

impl Simulation {
    /// About what a copy takes.
    fn bytes(&self) -> usize {
        size_of::<Simulation>()
            + self.world.bytes()
            + self.schedule.jobs.iter().map(|each| each.job.bytes()).sum::<usize>()
    }
}

impl Snapshots {
    pub fn new(budget: usize) -> Snapshots {
        Snapshots { kept: Vec::new(), budget, spacing: SPACING, seconds: 0.0, events: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    pub fn first_event(&self) -> Option<u64> {
        self.kept.first().map(|first| first.event)
    }

    pub fn bytes(&self) -> usize {
        self.kept.iter().map(|each| each.bytes).sum()
    }

    fn place_after(&self, event: u64) -> usize {
        self.kept.partition_point(|each| each.event <= event)
    }

    /// The log remembers no event that is before the first snapshot.
    pub fn at_or_before(&self, event: u64) -> (u64, &Simulation) {
        let snapshot = &self.kept[self.place_after(event) - 1];
        (snapshot.event, &snapshot.simulation)
    }

    pub fn start_counting(&mut self) {
        self.seconds = 0.0;
        self.events = 0;
    }

    /// Counts an event that took so many seconds, and takes a snapshot if one is due.
    pub fn offer(&mut self, event: u64, seconds: f64, simulation: &Simulation) {
        self.seconds += seconds;
        self.events += 1;
        let is_due =
            if self.seconds > 0.0 { self.seconds >= self.spacing } else { self.events >= SPACING_IN_EVENTS };
        if !is_due || self.at_or_before(event).0 == event {
            return;
        }
        self.spacing = SPACING.max(WORK_A_COPY * SECONDS_A_BYTE * simulation.bytes() as f64);
        if self.seconds >= self.spacing || self.seconds == 0.0 {
            self.add(event, simulation, false);
        }
    }

    /// Takes a snapshot that no replay could stand for. If there is no room for it, all before it are of no use.
    pub fn pin(&mut self, event: u64, simulation: &Simulation) {
        if !self.add(event, simulation, true) {
            self.kept.clear();
        }
    }

    /// Tells whether there was room. Room is made first, so that memory never passes the budget.
    fn add(&mut self, event: u64, simulation: &Simulation, is_pinned: bool) -> bool {
        self.start_counting();
        let bytes = simulation.bytes();
        // Snapshots share lists with the present and with each other, so all lists are counted here, once.
        let lacks_room = |snapshots: &Snapshots| {
            snapshots.kept.len() >= HISTORY_SNAPSHOTS
                || snapshots.bytes() + bytes + simulation.world.budget.used() > snapshots.budget
        };
        if bytes > self.budget {
            return false;
        }
        while lacks_room(self) {
            match self.least_useful(event) {
                Some(place) => drop(self.kept.remove(place)),
                None if is_pinned && !self.is_empty() => self.drop_first(),
                None => return false,
            }
        }
        let mut simulation = simulation.twin();
        simulation.outside.is_muted = false;
        self.kept.insert(self.place_after(event), Snapshot { event, simulation, bytes, is_pinned });
        true
    }

    /// The one that leaves the smallest gap for its distance from an event, so that they lie closest near that.
    fn least_useful(&self, event: u64) -> Option<usize> {
        let loss = |&place: &usize| {
            let own = self.kept[place].event;
            let next = self.kept.get(place + 1).map_or(event.max(own), |next| next.event);
            (next - self.kept[place - 1].event) as f64 / (own.abs_diff(event) as f64 + 1.0).sqrt()
        };
        let loose = (1..self.kept.len()).filter(|&place| !self.kept[place].is_pinned);
        loose.map(|place| (loss(&place), place)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|least| least.1)
    }

    pub fn drop_first(&mut self) {
        self.kept.drain(..self.kept.len().min(1));
    }

    /// Throws away those that follow an event.
    pub fn cut(&mut self, event: u64) {
        self.kept.truncate(self.place_after(event));
    }
}
