//! Rule 2: running a command one agent at a time, or in a way that provably gives the same.

use super::{Flow, Frame, Unwind, Walker};
use crate::program::Command;
use crate::value::Selection;

/// Fewer turtles than this are quicker one at a time than in waves.
const SMALLEST_WAVE: usize = 16;

/// For each patch in turn, whether it is the first of its kind. A few firsts are missed, which does no
/// harm: those that follow a missed one are not firsts either.
fn firsts(patches: &[u32]) -> Vec<bool> {
    let mut taken = vec![0u64; patches.len().next_power_of_two()];
    let last_word = taken.len() - 1;
    let claim = |&patch: &u32| {
        let (word, bit) = (&mut taken[(patch as usize / 64) & last_word], 1 << (patch % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    };
    patches.iter().map(claim).collect()
}

impl Walker<'_> {
    #[inline(always)]
    pub fn in_turns(
        &mut self,
        order: impl Iterator<Item = u32>,
        frame: &mut Frame,
        turn: impl Fn(&mut Self, &mut Frame, u32) -> Flow,
    ) -> Flow {
        let deaths = self.world().deaths;
        for row in order {
            self.check_halt()?;
            if self.world().deaths == deaths || frame.is_present(self.world(), row) {
                match turn(self, frame, row) {
                    Err(stop) if !matches!(*stop, Unwind::Died) => return Err(stop),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    pub fn take_turns(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        self.in_turns(rows.iter(), frame, |walker, frame, row| walker.execute_alone(command, frame, row))
    }

    /// Turtles that touch only themselves and the patch under them can tell the order only from others on
    /// that patch. So the first on each patch go as one group, then the second, and so on.
    pub fn in_waves(&mut self, command: &Command, frame: &mut Frame, rows: Selection) -> Flow {
        if rows.len() < SMALLEST_WAVE {
            return self.take_turns(command, frame, rows);
        }
        let is_first = firsts(&self.world().patches_under(frame.slots(rows).all()));
        let (wave, rest) = (rows.where_is(&is_first, true), rows.where_is(&is_first, false));
        self.execute(command, frame, wave.all())?;
        if rest.len() < 4 * wave.len() {
            self.in_waves(command, frame, rest.all())
        } else {
            self.take_turns(command, frame, rest.all())
        }
    }
}
