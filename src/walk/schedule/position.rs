//! Where a paused group stands.

use crate::program::ProcedureId;
use crate::value::{Column, Ids, NumberColumn};
use crate::walk::group::{Askers, Frame, Group};
use crate::world::{Kind, ON_GROUND};

/// In place of a command's index: before the block's first.
pub(super) const AT_START: u32 = u32::MAX;

/// Both lists run from the innermost to the outermost.
#[derive(Clone, Default)]
pub struct Position {
    pub ways: Vec<u32>,
    pub frames: Vec<SavedFrame>,
}

/// Some rows of a frame: the locals, and then the askers' who, x and y if it has any, and their height if they have one.
#[derive(Clone)]
pub struct SavedFrame {
    pub columns: Vec<Column>,
    pub(super) asker_columns: usize,
}

impl Position {
    /// Where a tail call leads.
    pub fn at_start_of(procedure: ProcedureId, callee: Group) -> Position {
        let mut position = Position { ways: vec![AT_START], frames: Vec::new() };
        position.leave_call(procedure, callee);
        position
    }

    pub fn leave_call(&mut self, procedure: ProcedureId, callee: Group) {
        self.leave_frame(callee);
        self.ways.push(procedure.0 as u32);
    }

    pub fn leave_frame(&mut self, group: Group) {
        let locals = group.frame.locals.iter().map(|local| local.pick(group.rows));
        let askers = group.askers().into_iter().flat_map(|askers| {
            let Askers { whos, points: [xs, ys, zs], .. } = *askers;
            let heights = Some(zs).filter(|zs| !zs.get(0).is_nan());
            [whos, xs, ys].into_iter().chain(heights).map(Column::from)
        });
        let columns: Vec<Column> = locals.chain(askers).collect();
        self.frames.push(SavedFrame { asker_columns: columns.len() - group.frame.locals.len(), columns });
    }

    /// Whether the procedure that it has come into has yet to run its first command.
    pub fn is_at_start(&self) -> bool {
        self.ways.last() == Some(&AT_START)
    }

    pub fn next_way(&mut self) -> usize {
        self.ways.pop().expect("a position has a way for each construct") as usize
    }

    pub fn next_frame(&mut self, kind: Kind, agents: Ids) -> Frame {
        let SavedFrame { mut columns, asker_columns } =
            self.frames.pop().expect("a position has a frame for each call");
        let mut last = || columns.pop()?.into_numbers(agents.len()).ok();
        let askers = (asker_columns > 0).then(|| {
            let zs = (asker_columns > 3).then(&mut last).flatten().unwrap_or(NumberColumn::Same(ON_GROUND));
            let [ys, xs, whos] = [(); 3].map(|()| last().expect("askers are saved as numbers"));
            // Those who are asked along a link never pause.
            Box::new(Askers { whos, points: [xs, ys, zs], routes: NumberColumn::Same(0.0) })
        });
        let mut frame = Frame::new(kind, agents, columns);
        frame.askers = askers;
        frame
    }

    pub fn columns(&mut self) -> impl Iterator<Item = &mut Column> {
        self.frames.iter_mut().flat_map(|frame| &mut frame.columns)
    }
}
