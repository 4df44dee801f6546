//! What `--design` names: a table with a setting in each row.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::axis::{Level, TURNS};
use crate::data::{Data, Table, name_in};
use crate::resolve::nearest;
use crate::simulation::Control;
use crate::{Error, Simulation, Value, netlogo};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub columns: Vec<PlanColumn>,
    pub rows: Vec<Vec<Level>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlanColumn {
    pub heading: String,
    /// The slider, switch or chooser that it sets, or `turns`. Without one it is only copied.
    pub sets: Option<String>,
}

impl Plan {
    /// Checks every cell against the program.
    pub fn read(data: &Data, program: &Simulation) -> Result<Plan, Error> {
        let file = data.file();
        let controls: Vec<&str> = program.controls().iter().filter_map(Control::setting).collect();
        // The choices "2.10" and "2.1" differ only as they are written.
        let has_text_choices = |heading: &str| {
            let name = name_in(heading, controls.iter().copied());
            program.controls().iter().any(|control| {
                matches!(control, Control::Chooser { choices, .. } if control.setting() == name && choices.iter().any(|choice| matches!(choice, Value::Text(_))))
            })
        };
        let contents = data.contents_with_text(&has_text_choices)?;
        let at = |row: usize, error: Error| {
            let placed =
                Error::plain(format!("{file}, row {}: {}", contents.row_numbers[row], error.summary()));
            error.diagnostics()[0].hint.iter().fold(placed, Error::with_hint)
        };
        let table = Table::new(&contents.rows).map_err(|(row, message)| at(row, message.into()))?;
        let column = |heading: &Value| PlanColumn {
            heading: heading.to_string(),
            sets: name_in(&heading.to_string(), controls.iter().copied().chain([TURNS])).map(String::from),
        };
        let columns: Vec<PlanColumn> = table.headings().map(column).collect();
        if columns.iter().all(|column| column.sets.is_none()) {
            let error = Error::plain("no column has the name of a slider, switch or chooser");
            return Err(at(0, error.with_hint(format!("this program has: {}", controls.join(", ")))));
        } else if table.is_empty() {
            return Err(at(0, Error::plain("no settings follow these names")));
        }

        let mut trial = program.clone();
        let mut level = |column: &PlanColumn, cell: &Value| match column.sets.as_deref() {
            Some(TURNS) if !controls.contains(&TURNS) => {
                cell.to_string().parse().map(Level::Turns).map_err(Error::plain)
            }
            Some(name) => Level::admitted(&mut trial, name, cell.clone()),
            None => Ok(Level::of(cell)),
        };
        let mut rows = Vec::with_capacity(table.len());
        for (place, cells) in table.rows() {
            let levels = columns.iter().zip(cells.iter()).map(|(column, cell)| level(column, cell));
            rows.push(levels.collect::<Result<_, _>>().map_err(|error| at(place, error))?);
        }
        Ok(Plan { columns, rows })
    }

    /// The settings of a BehaviorSpace experiment, without those that the command has `given` other values.
    pub fn of_experiment(
        design: &netlogo::Design,
        given: &[String],
        program: &Simulation,
    ) -> Result<Option<Plan>, Error> {
        let kept: Vec<(usize, &String)> =
            design.names.iter().enumerate().filter(|(_, name)| !given.contains(name)).collect();
        let (mut trial, mut rows, mut seen) = (program.clone(), Vec::new(), HashSet::new());
        for row in &design.rows {
            let level = |&(place, name): &(usize, &String)| {
                Level::admitted(
                    &mut trial,
                    name,
                    row[place].clone().or_else(|| program.setting(name)).unwrap_or(Value::ZERO),
                )
            };
            let levels: Vec<Level> = kept.iter().map(level).collect::<Result<_, _>>()?;
            // Rows that differed only in what is left out are now the same.
            if kept.len() == design.names.len() || seen.insert(format!("{levels:?}")) {
                rows.push(levels);
            }
        }
        let columns =
            kept.iter().map(|&(_, name)| PlanColumn { heading: name.clone(), sets: Some(name.clone()) });
        Ok((!kept.is_empty()).then(|| Plan { columns: columns.collect(), rows }))
    }

    /// A word on each column that sets nothing, since its name may be misspelt.
    pub fn notes(&self, program: &Simulation) -> Vec<String> {
        let controls = || program.controls().iter().filter_map(Control::setting);
        let note = |PlanColumn { heading, .. }: &PlanColumn| {
            let near =
                nearest(&heading.to_lowercase(), controls()).map(|near| format!(" Did you mean `{near}`?"));
            format!("The column `{heading}` sets nothing, and is only copied.{}", near.unwrap_or_default())
        };
        self.columns.iter().filter(|column| column.sets.is_none()).map(note).collect()
    }
}
