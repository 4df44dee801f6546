//! What a sweep tells on standard error while it works.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// "1 run", "2 runs".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A bar over runs, which shows only on a terminal and goes when it is dropped.
pub(super) fn bar(done: u64, total: u64) -> ProgressBar {
    let time_left = move |state: &indicatif::ProgressState, line: &mut dyn std::fmt::Write| {
        // From the mean pace: runs end in bursts, which throw the recent pace about.
        let (made, left) = (state.pos().saturating_sub(done), total.saturating_sub(state.pos()));
        let time = Duration::try_from_secs_f64(state.elapsed().as_secs_f64() * left as f64 / made as f64);
        if let Ok(time) = time {
            let _ = write!(line, ", {} left", indicatif::HumanDuration(time));
        }
    };
    let style = ProgressStyle::with_template("{bar:30} {human_pos} of {human_len} runs{left}{wide_msg}")
        .expect("the template is well formed")
        .with_key("left", time_left);
    let bar =
        ProgressBar::new(total).with_style(style).with_position(done).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}
