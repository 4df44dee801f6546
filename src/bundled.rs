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
        pub const MODELS: &[Model] = &[$(Model { name: $name, text: include_str!(concat!("../programs/", $name, ".logo")) }),*];

        /// A PNG for each model.
        #[cfg(all(feature = "window", not(target_family = "wasm")))]
        pub const PICTURES: &[&[u8]] = &[$(include_bytes!(concat!("../docs/images/", $name, ".png"))),*];
    };
}

models![
    "boid",
    "vision-boids",
    "murmuration",
    "drawing",
    "fish",
    "school",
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
    "market",
    "queue",
    "traffic",
    "ising",
    "sandpile",
    "epidemic",
    "attachment",
    "small-world"
];

/// What a new model starts from.
pub const NEW_MODEL: &str = "\
; Turtles that wander.
;
; Change a number in `wander` and press
; Apply. The turtles obey at once. After a
; change to `setup`, press its button too.

slider number 100 [1 1000 1]  ; of turtles

to setup
  ca
  create-and-do number [
    setxy random-xcor random-ycor
    setshape arrow-shape
  ]
end

to go
  ask-turtles [wander]
end

to wander
  rt random 20
  lt random 20
  fd 0.2
end
";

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
