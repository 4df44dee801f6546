//! Rule 2 in waves. Turtles that touch only themselves and the patch under them can tell the order only from
//! others on that patch. So the first on each patch go as one group, then the second, and so on.
//!
//! A wave may meet an error before a lower turtle has had its turn. So all that the command may change is copied
//! first, and if anyone fails it is put back, for the turns to be taken one by one.

use super::Frame;
use crate::program::Command;
use crate::value::Selection;
use crate::walk::{Executor, Flow};
use crate::world::{Backup, Footprint, Kind};

/// Fewer turtles than this are quicker one at a time than in waves.
const SMALLEST_WAVE: usize = 48;

/// Fewer than one in this many of a frame should not pay for a copy of all of it.
const MINORITY: usize = 32;

/// For each patch in turn, whether it is the first of its kind. A few firsts are missed, which does no
/// harm: those that follow a missed one are not firsts either.
fn firsts(patches: &[u32]) -> Vec<bool> {
    let mut taken = vec![0u64; patches.len().next_power_of_two()];
    let last_word = taken.len() - 1;
    let claim = |&patch: &u32| {
        let word = &mut taken[(patch as usize / 64) & last_word];
        let bit = 1 << (patch % 64);
        std::mem::replace(word, *word | bit) & bit == 0
    };
    patches.iter().map(claim).collect()
}

impl Executor<'_, '_> {
    /// Declines, with nothing changed, where waves do not pay or someone fails.
    pub(super) fn try_waves(
        &mut self,
        command: &Command,
        footprint: &Footprint,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow<bool> {
        if self.machine.is_in_wave && rows.len() > 1 {
            return self.execute(command, frame, rows).map(|()| true);
        } else if !self.world.shortcuts.waves || rows.len() < SMALLEST_WAVE.max(frame.len() / MINORITY) {
            return Ok(false);
        }
        let before = frame.clone();
        let slots = before.group(rows).slots();
        let slots = slots.all();
        let patches = self.world.patches_under(slots);
        let backup = Backup::new(self.world, footprint, Kind::Turtle, slots, Selection::List(&patches));

        if self.speculate(|executor| executor.waves(command, &patches, frame, rows))?.is_some() {
            return Ok(true);
        }
        backup.restore(self.world);
        frame.clone_from(&before);
        Ok(false)
    }

    /// `patches` are those under the rows.
    fn waves(&mut self, command: &Command, patches: &[u32], frame: &mut Frame, rows: Selection) -> Flow {
        let is_first = firsts(patches);
        let wave = rows.where_is(&is_first, true);
        let rest = rows.where_is(&is_first, false);
        self.machine.is_in_wave = true;
        let result = self.execute(command, frame, wave.all());
        self.machine.is_in_wave = false;
        result?;
        if (SMALLEST_WAVE..4 * wave.len()).contains(&rest.len()) {
            let patches = self.world.patches_under(frame.group(rest.all()).slots().all());
            self.waves(command, &patches, frame, rest.all())
        } else if rest.is_empty() {
            Ok(())
        } else {
            self.in_who_order(command, frame, rest.all())
        }
    }
}
