//! The models under `programs/`, built into the binary.

pub struct Model {
    pub name: &'static str,
    pub text: &'static str,
}

/// A data file that a model declares.
pub struct Table {
    pub model: &'static str,
    pub file: &'static str,
    pub text: &'static str,
}

const TABLES: &[Table] =
    &[Table { model: "epidemic", file: "town.csv", text: include_str!("../programs/town.csv") }];

macro_rules! models {
    ($($name:literal),* $(,)?) => {
        &[$(Model { name: $name, text: include_str!(concat!("../programs/", $name, ".logo")) }),*]
    };
}

pub const MODELS: &[Model] = models![
    "boid",
    "vision-boids",
    "murmuration",
    "fish",
    "solar",
    "spirals",
    "termites",
    "slime",
    "ants",
    "rabbits",
    "wolves",
    "fire",
    "life",
    "langton",
    "vicsek",
    "schelling",
    "sugarscape",
    "traffic",
    "ising",
    "sandpile",
    "epidemic",
    "attachment",
    "small-world"
];

pub fn find(name: &str) -> Option<&'static Model> {
    MODELS.iter().find(|model| model.name.eq_ignore_ascii_case(name))
}

impl Model {
    pub fn tables(&self) -> impl Iterator<Item = &'static Table> {
        TABLES.iter().filter(|table| table.model == self.name)
    }

    /// The first line of the head comment.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches([';', ' '])
    }
}
