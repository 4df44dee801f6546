//! The arguments that ask for a row for each agent.

use super::CommandError;
use crate::app::files::{AgentTable, Agents, check_ending};
use crate::resolve::nearest;
use crate::simulation::{Simulation, key_columns};
use crate::syntax::normal_name;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Rows of agents")]
pub struct AgentArgs {
    /// Save a row for each turtle, with its variables
    #[arg(long, value_name = "FILE.csv")]
    turtles: Option<PathBuf>,
    /// Save a row for each patch
    #[arg(long, value_name = "FILE.csv")]
    patches: Option<PathBuf>,
    /// Save a row for each link
    #[arg(long, value_name = "FILE.csv")]
    links: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rows of agents")]
pub struct ColumnArgs {
    /// The variables in those rows [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,
}

pub const AGENT_OPTIONS: &str = "--turtles, --patches or --links";

impl AgentArgs {
    pub fn files(&self) -> Vec<(Agents, &Path)> {
        let all = [
            (Agents::Turtles, &self.turtles),
            (Agents::Patches, &self.patches),
            (Agents::Links, &self.links),
        ];
        all.into_iter().filter_map(|(agents, path)| Some((agents, path.as_deref()?))).collect()
    }

    pub fn check_endings(&self) -> Result<(), CommandError> {
        let check = |(agents, path)| check_ending(path, &format!("--{agents}"), "csv");
        self.files().into_iter().try_for_each(check).map_err(CommandError::Usage)
    }

    /// One for each file. Each gets those of the chosen columns that its agents have.
    pub fn tables(&self, chosen: &ColumnArgs, program: &Simulation) -> Result<Vec<AgentTable>, CommandError> {
        let whole =
            |(agents, _): (Agents, _)| AgentTable { agents, variables: program.variables_of(agents.kind()) };
        let mut tables: Vec<AgentTable> = self.files().into_iter().map(whole).collect();
        if chosen.columns.is_empty() {
            return Ok(tables);
        } else if tables.is_empty() {
            return Err(CommandError::usage(format!("--columns is for {AGENT_OPTIONS}")));
        }
        let mut names: Vec<String> = Vec::new();
        for name in chosen.columns.iter().map(|name| normal_name(name.trim())) {
            check_column(&name, &tables)?;
            if !names.contains(&name) {
                names.push(name);
            }
        }
        for table in &mut tables {
            table.variables = names.iter().filter(|name| table.variables.contains(name)).cloned().collect();
        }
        Ok(tables)
    }
}

fn check_column(name: &str, tables: &[AgentTable]) -> Result<(), CommandError> {
    let mut known: Vec<&str> = Vec::new();
    for table in tables {
        known.extend(key_columns(table.agents.kind()));
        known.extend(table.variables.iter().map(String::as_str));
    }
    if known.contains(&name) {
        return Ok(());
    }
    let agents: Vec<String> = tables.iter().map(|table| table.agents.to_string()).collect();
    let hint = match nearest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("they have: {}", known.join(", ")),
    };
    let message = format!("--columns: {} have no variable `{name}`", agents.join(" and "));
    Err(CommandError::Usage(crate::Error::plain(message).with_hint(hint)))
}
