//! NetLogo's primitives, as `primitives.txt` lists them.

use std::sync::LazyLock;

/// The kinds of agent that may run something.
pub type Callers = u8;

pub const OBSERVER: Callers = 1;
pub const TURTLE: Callers = 2;
pub const PATCH: Callers = 4;
pub const LINK: Callers = 8;
pub const ANYONE: Callers = OBSERVER | TURTLE | PATCH | LINK;

pub struct Primitive {
    pub names: Vec<&'static str>,
    pub callers: Callers,
    /// The letters and marks that the head of the list explains, as the other fields are too.
    pub inputs: Vec<&'static str>,
    pub result: &'static str,
    pub starling: &'static str,
}

pub static PRIMITIVES: LazyLock<Vec<Primitive>> = LazyLock::new(|| {
    let lines =
        include_str!("primitives.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(Primitive::read).collect()
});

/// The extensions that have a translation, if only for some of their words.
pub const EXTENSIONS: [&str; 8] = ["table", "array", "rnd", "csv", "nw", "palette", "import-a", "resource"];

/// What the words of an extension are for, as a refusal names it.
pub fn purpose_of(extension: &str) -> String {
    match extension {
        "ls" => "LevelSpace".into(),
        "sound" => "sound".into(),
        "gis" => "GIS".into(),
        "py" | "r" | "sr" | "shell" | "matlab" => {
            format!("calls to another language (the `{extension}` extension)")
        }
        other => format!("the `{other}` extension"),
    }
}

/// A prefix word's inputs take in only the operators that bind more tightly than this.
pub const PREFIX: u8 = 10;

impl Primitive {
    fn read(line: &'static str) -> Primitive {
        let fields: Vec<&str> = line.splitn(5, '|').map(str::trim).collect();
        let caller = |letter| "OTPL".find(letter).map_or(0, |place| 1 << place);
        Primitive {
            names: fields[0].split(' ').collect(),
            callers: if fields[1].is_empty() { ANYONE } else { fields[1].chars().map(caller).sum() },
            inputs: fields[2].split_whitespace().collect(),
            result: fields[3],
            starling: fields[4],
        }
    }

    pub fn named(name: &str) -> &'static Primitive {
        PRIMITIVES.iter().find(|primitive| primitive.name() == name).expect("the list has this primitive")
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    pub fn reports(&self) -> bool {
        self.result != "-"
    }

    /// How tightly it binds, if it stands after its first input.
    pub fn precedence(&self) -> Option<u8> {
        Some(match self.name() {
            "and" | "or" | "xor" => 4,
            "=" | "!=" => 5,
            "<" | ">" | "<=" | ">=" => 6,
            "+" | "-" => 7,
            "*" | "/" | "mod" => 8,
            "^" => 9,
            "of" | "who-are-not" => 11,
            "with" | "with-max" | "with-min" | "in-radius" | "in-cone" | "at-points" => 12,
            _ => return None,
        })
    }

    pub fn is_variadic(&self) -> bool {
        self.inputs.iter().any(|input| input.ends_with('*'))
    }
}
