//! `--profile`: where the time goes, found by looking at the running command many times a second.

use crate::diagnostic::Span;
use crate::host::Halt;
use crate::simulation::Simulation;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_micros(300);
const NO_COMMAND: u64 = u64::MAX;

/// Rows in each table, beside the lines that carry a mark.
const ROWS: usize = 15;

pub struct Profiler {
    done: Halt,
    /// Seconds by the cursor's value.
    sampler: JoinHandle<BTreeMap<u64, f64>>,
}

fn by_falling_time<Key>(times: BTreeMap<Key, f64>) -> Vec<(Key, f64)> {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort_by(|a, b| b.1.total_cmp(&a.1));
    times
}

impl Profiler {
    pub fn start(simulation: &mut Simulation) -> Profiler {
        let cursor = Arc::new(AtomicU64::new(NO_COMMAND));
        let done = Halt::default();
        simulation.profile_in(cursor.clone());
        let is_done = done.clone();
        let sampler = std::thread::spawn(move || {
            let mut times = BTreeMap::new();
            let mut last = Instant::now();
            while !is_done.is_raised() {
                std::thread::sleep(INTERVAL);
                *times.entry(cursor.load(Relaxed)).or_default() +=
                    std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
            }
            times
        });
        Profiler { done, sampler }
    }

    pub fn report(self, simulation: &Simulation) -> String {
        self.done.raise();
        let samples = self.sampler.join().unwrap_or_default();
        let sources = simulation.sources();
        let line_of = |span: Span| {
            let start = sources.get(span.source).line_of(span.start).1 as u32;
            Span { start, end: start, ..span }
        };
        let mut procedures = BTreeMap::new();
        let mut lines = BTreeMap::new();
        let mut marks = BTreeMap::new();
        for (span, remark) in
            simulation.review().remarks.into_iter().filter(|(_, remark)| !remark.mark.is_empty())
        {
            marks.entry(line_of(span)).or_insert_with(std::collections::BTreeSet::new).insert(remark.mark);
            lines.insert(line_of(span), 0.0);
        }
        for (&cursor, seconds) in &samples {
            let source = (cursor >> 32) as u32;
            let start = cursor as u32;
            let procedure = simulation
                .procedures()
                .find(|(_, span)| span.source == source && (span.start..span.end).contains(&start));
            let elsewhere = if cursor == NO_COMMAND {
                "(between commands, monitors and files)"
            } else {
                "(outside procedures)"
            };
            *procedures.entry(procedure.map_or(elsewhere, |procedure| procedure.0)).or_default() += seconds;
            if cursor != NO_COMMAND {
                *lines.entry(line_of(Span { source, start, end: start })).or_default() += seconds;
            }
        }

        let total = samples.values().sum::<f64>().max(f64::MIN_POSITIVE);
        let figures = |seconds: f64| format!("{:>9.1} ms {:>5.1} %", 1e3 * seconds, 100.0 * seconds / total);
        let mut report =
            format!("Time by procedure, without the procedures that it calls, of {:.1} ms:\n", 1e3 * total);
        for (name, seconds) in by_falling_time(procedures).into_iter().take(ROWS) {
            let _ = writeln!(report, "{}  {name}", figures(seconds));
        }
        report.push_str("\nTime by the line on which a command starts:");
        for (_, (line, seconds)) in by_falling_time(lines)
            .into_iter()
            .enumerate()
            .filter(|(rank, (line, _))| *rank < ROWS || marks.contains_key(line))
        {
            let place = sources.place(line);
            let text = crate::Value::from(place.line_text.split(';').next().unwrap_or_default().trim())
                .shortened(70);
            let _ = write!(report, "\n{}  {}:{}  {text}", figures(seconds), place.file, place.line);
            report.extend(marks.get(&line).into_iter().flatten().map(|mark| format!("  <- {mark}")));
        }
        report
    }
}
