//! Branches that only set variables, run through a mask over all rows. For a patch rule such as life's,
//! listing the rows of each branch would cost more than the branch itself.

use super::{Flow, Frame, Walker};
use crate::maths;
use crate::program::{Command, CommandKind, ExprKind};
use crate::value::{Selection, Value};

/// With fewer than one row in this many, a list of the rows is the cheaper.
const SPARSE: usize = 8;

impl Walker<'_> {
    /// The blocks hold only plain tests and settings of the agents' own variables, so nobody leaves them.
    pub fn run_masked(
        &mut self,
        blocks: &[Vec<Command>; 2],
        test: &[bool],
        outer: Option<&[bool]>,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        for (block, wanted) in blocks.iter().zip([true, false]).filter(|(block, _)| !block.is_empty()) {
            let mut mask = maths::map(test, move |passed| passed == wanted);
            mask.iter_mut().zip(outer.unwrap_or_default()).for_each(|(mark, outer)| *mark &= outer);
            let is_dense = maths::count_true(&mask) * SPARSE >= mask.len();
            let mut listed = None;
            for command in block {
                if !(is_dense && self.try_masked(command, &mask, frame, rows)?) {
                    let listed = listed.get_or_insert_with(|| rows.where_is(&mask, true));
                    if !listed.is_empty() {
                        self.run_command(command, frame, listed.all())?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Declines where the command needs more, and where a test fails, perhaps for a row that is masked out.
    fn try_masked(
        &mut self,
        command: &Command,
        mask: &[bool],
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow<bool> {
        match &command.kind {
            CommandKind::If { test, blocks, .. } if let Ok(marks) = self.truths("if", test, frame, rows) => {
                self.run_masked(blocks, &marks, Some(mask), frame, rows).map(|()| true)
            }
            CommandKind::Set { access, value }
                if let ExprKind::Constant(Value::Number(number)) = value.kind =>
            {
                let (slots, world) = (frame.slots(rows), self.world_mut());
                let stored = world.declared_numbers(access.variable, slots.all());
                Ok(stored.map(|stored| maths::fill_where(stored, mask, number)).is_some())
            }
            _ => Ok(false),
        }
    }
}
