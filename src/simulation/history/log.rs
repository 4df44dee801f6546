//! What has happened, and the moments in it.

use crate::simulation::Input;
use crate::simulation::outside::Readings;
use std::collections::VecDeque;

pub(super) enum Event {
    Input {
        input: Input,
        timer: Readings,
    },
    /// It cannot be repeated, as it was halted, say. The snapshot after it stands for it.
    Leap,
}

/// A place between two events.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    /// The one that comes next.
    pub(super) event: u64,
    pub clearings: u64,
    pub ticks: u64,
}

/// The moments that can be reached, by their numbers, which grow by one with each step and never start again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Timeline {
    pub first: u64,
    pub present: u64,
    pub last: u64,
    /// `ticks` at the first moment and at the last.
    pub ticks: [u64; 2],
}

pub(super) struct Log {
    /// By number. Any event that is not here is a round that did not read `timer`.
    events: VecDeque<(u64, Event)>,
    /// What the events hold beside themselves.
    held_bytes: usize,
    /// All but the last, which is `end`.
    moments: VecDeque<Moment>,
    /// The number of the first of them.
    first: u64,
    /// The oldest event that is remembered.
    start: u64,
    end: Moment,
    /// The end of the last step, while no moment has followed it.
    after_step: Option<Moment>,
}

impl Event {
    fn held_bytes(&self) -> usize {
        match self {
            Event::Input {
                input:
                    Input::Line(source)
                    | Input::Reload(source)
                    | Input::Rewrite { source, .. }
                    | Input::Load(source),
                ..
            } => {
                source.text().len() + source.data().iter().map(|(_, data)| data.bytes().len()).sum::<usize>()
            }
            Event::Input { timer, .. } => size_of_val(&timer[..]),
            Event::Leap => 0,
        }
    }
}

impl Log {
    pub fn new(start: Moment) -> Log {
        Log {
            events: VecDeque::new(),
            held_bytes: 0,
            moments: VecDeque::new(),
            first: 0,
            start: start.event,
            end: start,
            after_step: None,
        }
    }

    /// Twice what the queues hold, since they grow by doubling.
    pub fn bytes(&self) -> usize {
        let queues = self.events.len() * size_of::<(u64, Event)>() + self.moments.len() * size_of::<Moment>();
        2 * queues + self.held_bytes
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    /// The first moment after an event, with its `ticks`.
    pub fn moment_after(&self, event: u64) -> (u64, u64) {
        let place = self.place_of(event + 1);
        (self.first + place as u64, self.at(place).ticks)
    }

    pub fn end(&self) -> Moment {
        self.end
    }

    pub fn add(&mut self, event: Event, after: Moment) {
        if !matches!(&event, Event::Input { input: Input::Round, timer } if timer.is_empty()) {
            self.held_bytes += event.held_bytes();
            self.events.push_back((self.end.event, event));
        }
        self.end = after;
    }

    pub fn event(&self, number: u64) -> Option<&Event> {
        let place = self.events.binary_search_by_key(&number, |each| each.0).ok()?;
        Some(&self.events[place].1)
    }

    pub fn is_round(&self, number: u64) -> bool {
        matches!(self.event(number), None | Some(Event::Input { input: Input::Round, .. }))
    }

    pub fn mark(&mut self, moment: Moment) {
        self.moments.push_back(moment);
        self.after_step = None;
    }

    pub fn unmark(&mut self) {
        self.after_step = self.moments.pop_back();
    }

    pub fn end_step(&mut self) {
        self.after_step = Some(self.end);
    }

    /// Keeps the world that a `ca` has just wiped out within reach.
    pub fn mark_last_step(&mut self) {
        self.moments.extend(self.after_step.take().filter(|moment| moment.event >= self.start));
    }

    /// Throws away all that follows a place.
    pub fn cut(&mut self, end: Moment) {
        while let Some((_, event)) = self.events.pop_back_if(|last| last.0 >= end.event) {
            self.held_bytes -= event.held_bytes();
        }
        self.moments.truncate(self.place_of(end.event));
        self.end = end;
        self.after_step = self.moments.back().filter(|last| last.clearings == end.clearings).map(|_| end);
    }

    pub fn forget_before(&mut self, start: u64) {
        self.start = start;
        while let Some((_, event)) = self.events.pop_front_if(|first| first.0 < start) {
            self.held_bytes -= event.held_bytes();
        }
        while self.moments.pop_front_if(|first| first.event < start).is_some() {
            self.first += 1;
        }
    }

    /// That of the first moment that is not before an event.
    fn place_of(&self, event: u64) -> usize {
        self.moments.partition_point(|moment| moment.event < event)
    }

    fn at(&self, place: usize) -> Moment {
        self.moments.get(place).copied().unwrap_or(self.end)
    }

    pub fn is_moment(&self, event: u64) -> bool {
        self.at(self.place_of(event)).event == event
    }

    /// The event that follows a moment, or the nearest moment that there is.
    pub fn event_of(&self, moment: u64) -> u64 {
        self.at(moment.saturating_sub(self.first).try_into().unwrap_or(usize::MAX)).event
    }

    pub fn moment_of_step(&self, clearings: u64, ticks: u64) -> u64 {
        let place = self.moments.partition_point(|each| (each.clearings, each.ticks) < (clearings, ticks));
        let is_beyond = self.at(place).clearings > clearings;
        self.first + place.saturating_sub(is_beyond.into()) as u64
    }

    pub fn timeline(&self, present: u64) -> Timeline {
        Timeline {
            first: self.first,
            present: self.first + self.place_of(present) as u64,
            last: self.first + self.moments.len() as u64,
            ticks: [self.at(0).ticks, self.end.ticks],
        }
    }
}
