//! Tables with a row for each agent, as `run` and `sweep` write them.

use crate::data::spelled_cell;
use crate::simulation::{Batch, Simulation, key_columns};
use crate::value::{Column, Value};
use crate::world::Kind;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::io::{self, Write};

/// Whom a table is about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Agents {
    /// In who order.
    Turtles,
    /// In rows from the top.
    Patches,
    /// By kind and ends.
    Links,
}

impl Agents {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Agents::Turtles => Kind::Turtle,
            Agents::Patches => Kind::Patch,
            Agents::Links => Kind::Link,
        }
    }
}

/// As its option is named.
impl fmt::Display for Agents {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Agents::Turtles => "turtles",
            Agents::Patches => "patches",
            Agents::Links => "links",
        })
    }
}

/// What a table holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentTable {
    pub agents: Agents,
    pub variables: Vec<String>,
}

impl AgentTable {
    /// A variable whose name is taken gets a number, since readers of CSV find columns by name.
    pub fn header(&self, has_runs: bool) -> Vec<u8> {
        let lead: &[&str] = if has_runs { &["run", "step"] } else { &["step"] };
        let keys = [lead, key_columns(self.agents.kind())].concat();
        let mut line = keys.join(",").into_bytes();
        for name in &self.variables {
            let heading = if keys.contains(&name.as_str()) { &format!("{name} (2)") } else { name };
            append_cell(&mut line, &heading.as_str().into());
        }
        line.push(b'\n');
        line
    }
}

/// The rows of one run.
pub struct AgentRows<W> {
    table: AgentTable,
    /// What stands before the step.
    lead: String,
    out: W,
    /// The latest step's, held back since the pass in which a model stops is no step but may still change the world.
    held: Option<(u64, Vec<Batch>)>,
}

impl<W: Write> AgentRows<W> {
    pub fn new(table: AgentTable, run: Option<u64>, out: W) -> AgentRows<W> {
        AgentRows { table, lead: run.map(|run| format!("{run},")).unwrap_or_default(), out, held: None }
    }

    /// The step that was last taken.
    pub fn latest(&self) -> Option<u64> {
        self.held.as_ref().map(|(step, _)| *step)
    }

    pub fn take(&mut self, simulation: &Simulation, step: u64) -> io::Result<()> {
        self.release()?;
        self.held =
            Some((step, simulation.agents(self.table.agents.kind(), &self.table.variables).collect()));
        Ok(())
    }

    /// `end` is the world and the step at which the run ended, unless it failed.
    pub fn finish(mut self, end: Option<(&Simulation, u64)>) -> io::Result<W> {
        self.held.take_if(|(held, _)| end.is_some_and(|(_, step)| step == *held));
        self.release()?;
        if let Some((simulation, step)) = end {
            let batches = simulation.agents(self.table.agents.kind(), &self.table.variables);
            write_rows(&mut self.out, &format!("{}{step}", self.lead), batches)?;
        }
        Ok(self.out)
    }

    fn release(&mut self) -> io::Result<()> {
        let Some((step, batches)) = self.held.take() else { return Ok(()) };
        write_rows(&mut self.out, &format!("{}{step}", self.lead), batches)
    }
}

fn write_rows(out: &mut impl Write, lead: &str, batches: impl IntoIterator<Item = Batch>) -> io::Result<()> {
    const CHUNK: usize = 64 << 10;
    let mut lines = Vec::new();
    for Batch { len, columns } in batches {
        // Most variables are the same for all. They are spelled once, and go before the next that is not.
        let (mut varying, mut same) = (Vec::new(), lead.as_bytes().to_vec());
        for column in &columns {
            match column {
                Column::One(value) => append_cell(&mut same, value),
                _ => varying.push((std::mem::take(&mut same), column)),
            }
        }
        for row in 0..len {
            for (before, column) in &varying {
                if !before.is_empty() {
                    lines.extend_from_slice(before);
                }
                append_cell(&mut lines, &column.get(row));
            }
            lines.extend_from_slice(&same);
            lines.push(b'\n');
            if lines.len() >= CHUNK {
                out.write_all(&lines)?;
                lines.clear();
            }
        }
    }
    out.write_all(&lines)
}

/// With the comma before it. Numbers are spelled as `print` does, by quicker means where those use no exponent.
fn append_cell(line: &mut Vec<u8>, value: &Value) {
    line.push(b',');
    let mut append = |text: &str| line.extend_from_slice(text.as_bytes());
    match *value {
        Value::Number(number) if number.abs() < 1e15 && number as i64 as f64 == number => {
            append(itoa::Buffer::new().format(number as i64))
        }
        Value::Number(number) if (1e-4..1e15).contains(&number.abs()) => {
            append(ryu::Buffer::new().format_finite(number))
        }
        Value::Bool(truth) => append(if truth { "true" } else { "false" }),
        _ => match spelled_cell(value) {
            cell if cell.contains([',', '"', '\r', '\n']) => {
                append(&format!("\"{}\"", cell.replace('"', "\"\"")))
            }
            cell => append(&cell),
        },
    }
}
