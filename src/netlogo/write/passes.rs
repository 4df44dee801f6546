//! Repeats the pass over a model until no fact is new.

use super::facts::Facts;
use super::finish::Finished;
use super::{Design, Pass, Writer, about, finish, procedures};
use crate::diagnostic::Diagnostic;
use crate::netlogo::Files;
use crate::netlogo::model::{Experiment, Model};
use crate::netlogo::names::Names;
use crate::netlogo::primitives::ANYONE;

pub struct Written {
    pub program: Finished,
    pub errors: Vec<Diagnostic>,
    pub notes: Vec<Diagnostic>,
    pub design: Option<Design>,
}

pub fn write(model: &Model, names: &Names, files: Files, experiment: Option<&Experiment>) -> Written {
    let mut writer = Writer {
        model,
        names,
        files,
        experiment,
        callers: vec![ANYONE; names.procedures.len()],
        taken: procedures::words_of(names),
        facts: Facts::default(),
        may_guess: false,
        work: 0,
        pass: Pass::default(),
    };
    writer.find_callers();
    let body = loop {
        writer.pass = Pass { comments: names.comments.clone(), ..Pass::default() };
        let body = writer.program();
        let has_grown = std::mem::take(&mut writer.facts.has_grown);
        if writer.is_exhausted() || (!has_grown && !writer.guess_more()) {
            break body;
        }
    };
    let design = experiment.map(|experiment| writer.design(experiment));
    let (errors, notes) = writer.verdict();
    let text = about::head(model, &notes) + &body;
    Written { program: finish::finish(&text, names), errors, notes, design }
}
