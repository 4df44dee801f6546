//! The rings round what is inspected and what it found. The window and the page draw them over the picture.

use serde::Serialize;

use super::board::{Board, Cause, LiveScene};
use crate::render::View;
use crate::simulation::Subject;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Tone {
    /// A turtle that a query found.
    Found,
    /// The turtle that a query picked out, as the nearest, say.
    Chosen,
    Inspected,
    /// An inspected patch, which gets a square.
    Patch,
    /// An inspected turtle whose code has failed.
    Blamed,
}

/// In pixels of the picture.
#[derive(Serialize)]
pub(crate) struct Ring {
    pub at: [f64; 2],
    pub radius: f64,
    pub tone: Tone,
}

pub(crate) fn rings(world: &LiveScene, view: &View, board: &Board) -> Vec<Ring> {
    let mut rings = Vec::new();
    let point = f64::from(view.density);
    let mut ring = |at: [f64; 3], size: f64, tone: Tone| {
        let at = at.map(|part| part as f32);
        let scale = view.scale_at(at);
        let radius = match tone {
            Tone::Patch => scale.max(7.0 * point) / 2.0 + point,
            _ => (size * scale * 0.75 + 4.0 * point).max(11.0 * point),
        };
        view.each_copy(&world.scene, at, radius, |at| rings.push(Ring { at, radius, tone }));
    };
    for found in &board.marks {
        ring(found.at, found.size, if found.is_chosen { Tone::Chosen } else { Tone::Found });
    }
    if let (Some(inspection), Some((at, size))) = (&board.inspection, world.subject) {
        let cause = board.alert.as_ref().map(|alert| &alert.cause);
        let tone = match inspection.subject {
            Subject::Turtle(who) if cause == Some(&Cause::Run { turtle: Some(who) }) => Tone::Blamed,
            Subject::Patch(..) => Tone::Patch,
            _ => Tone::Inspected,
        };
        ring(at, size, tone);
    }
    rings
}
