//! Branches that only set variables, run through a mask over all rows. For a patch rule such as life's,
//! listing the rows of each branch would cost more than the branch itself.

use super::Frame;
use crate::maths;
use crate::program::{Command, CommandKind};
use crate::value::Selection;
use crate::walk::{Executor, Flow};
use std::borrow::Cow;
use std::cell::LazyCell;

/// With fewer than one row in this many, a list of the rows is the cheaper.
const SPARSE: usize = 8;

/// The rows within an outer mask whose test came out as wanted.
fn mask_of<'t>(test: &'t [bool], wanted: bool, outer: Option<&[bool]>) -> Cow<'t, [bool]> {
    match outer {
        Some(outer) => {
            maths::zip_columns(test, outer, move |passed, outer| (passed == wanted) & outer).into()
        }
        None if wanted => test.into(),
        None => maths::map(test, |passed| !passed).into(),
    }
}

/// It stops counting as soon as that is clear.
fn is_dense(mask: &[bool]) -> bool {
    let mut count = 0;
    mask.chunks(maths::PIECE).any(|marks| {
        count += maths::wide(
            #[inline(always)]
            || maths::count_true(marks),
        );
        count * SPARSE >= mask.len()
    })
}

impl Executor<'_, '_> {
    /// The blocks hold only simple tests and settings of the agents' own variables, so nobody leaves them.
    pub(super) fn run_masked(
        &mut self,
        blocks: &[Vec<Command>; 2],
        test: &[bool],
        outer: Option<&[bool]>,
        frame: &mut Frame,
        rows: Selection,
    ) -> Flow {
        for (block, wanted) in blocks.iter().zip([true, false]).filter(|(block, _)| !block.is_empty()) {
            let mask = mask_of(test, wanted, outer);
            let is_dense = LazyCell::new(|| is_dense(&mask));
            let mut listed = None;
            for command in block {
                if !((self.sets_bytes(command) || *is_dense)
                    && self.try_masked(command, &mask, frame, rows)?)
                {
                    let listed = listed.get_or_insert_with(|| rows.where_is(&mask, true));
                    if !listed.is_empty() {
                        self.run_command(command, frame, listed.all())?;
                    }
                }
            }
        }
        Ok(())
    }

    /// A pass over bytes costs less than listing any rows.
    fn sets_bytes(&self, command: &Command) -> bool {
        matches!(&command.kind, CommandKind::Set { access, .. } if self.world.is_kept_in_bytes(access.variable))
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
            CommandKind::If { test, blocks, .. } => {
                let marks = self.speculate(|executor| executor.truths("if", test, frame.group(rows)))?;
                marks.map_or(Ok(false), |marks| {
                    self.run_masked(blocks, &marks, Some(mask), frame, rows).map(|()| true)
                })
            }
            CommandKind::Set { access, value } if let Some(value) = value.constant() => {
                Ok(self.world.fill_marked(access.variable, frame.group(rows).slots().all(), mask, value))
            }
            _ => Ok(false),
        }
    }
}
