//! The words that are spelled from parts: those of a variable, and queries.

pub use super::code::Suffix;
use super::{Callers, Effect, LINK_KIND, Parameter, State, Type, block, list, number, patch};
use super::{READS_HEADING, READS_PITCH, READS_X, READS_Y, READS_Z, turtle_state};
pub use crate::world::Set;
use crate::world::{Agent, Area, EVERY_BREED, Radius, Variable, Volume, World, variables::*};

/// One part of a name, with the inputs that it adds and its part of the help.
pub struct Affix<T> {
    pub id: T,
    pub spelling: &'static str,
    pub inputs: &'static [Parameter],
    pub help: &'static str,
}

const fn affix<T>(
    id: T,
    spelling: &'static str,
    inputs: &'static [Parameter],
    help: &'static str,
) -> Affix<T> {
    Affix { id, spelling, inputs, help }
}

const OFFSET: &[Parameter] = &[number("dx"), number("dy")];
const POLAR: &[Parameter] = &[number("angle"), number("distance")];

pub static SUFFIXES: [Affix<Suffix>; 4] = [
    affix(Suffix::Own, "", &[], ""),
    affix(Suffix::Of, "-of", &[number("who")], " of the turtle with that who number, or of that patch"),
    affix(Suffix::At, "-at", OFFSET, " on the patch that is `dx` to the right of the caller and `dy` up"),
    affix(
        Suffix::Towards,
        "-towards",
        POLAR,
        " on the patch that is `distance` away from the caller, at `angle` to the right of its heading",
    ),
];

impl Suffix {
    pub fn affix(self) -> &'static Affix<Suffix> {
        &SUFFIXES[self as usize]
    }

    /// The inputs that say whose variable is meant.
    pub fn inputs(self, variable: Variable, sets: bool) -> &'static [Parameter] {
        match (self, variable) {
            (Suffix::Of, Variable::Patch(_)) => &[Parameter { name: "patch", kind: Type::Patch }],
            (Suffix::Of, Variable::Turtle(XCOR | YCOR)) if !sets => {
                &[Parameter { name: "who", kind: Type::Target }]
            }
            _ => self.affix().inputs,
        }
    }

    /// The patch that the two inputs of `-at` or `-towards` mean to an agent.
    #[inline(always)]
    pub fn patch(self, world: &World, agent: Agent, [first, second]: [f64; 2]) -> u32 {
        match self {
            Suffix::Towards => world.patch_towards(agent, first, second),
            _ => world.patch_at(agent, [first, second]),
        }
    }

    /// Who may use a variable with this suffix, if anyone.
    pub fn callers(self, variable: Variable, sets: bool) -> Option<Callers> {
        match (variable, self) {
            (Variable::Turtle(WHO | ALIVE), _) if sets => None,
            (Variable::Global(_), Suffix::Own) => Some(Callers::ANY),
            (Variable::Link(_), Suffix::Own) => Some(Callers::TURTLES_AND_LINKS),
            (Variable::Global(_) | Variable::Link(_), _) => None,
            (Variable::Turtle(own), Suffix::Own) if LINK_VARIABLES.contains(&own) => {
                Some(Callers::TURTLES_AND_LINKS)
            }
            (Variable::Turtle(XCOR | YCOR), Suffix::Own) if !sets => Some(Callers::TURTLES_AND_PATCHES),
            (Variable::Turtle(_), Suffix::Own) => Some(Callers::TURTLES),
            (Variable::Patch(_), Suffix::Own) => Some(Callers::TURTLES_AND_PATCHES),
            _ => Some(Callers::ANY),
        }
    }
}

/// What may follow `set` in place of a built-in variable's whole name.
pub const SHORT_SETTERS: [(&str, u16); 5] =
    [("x", XCOR), ("y", YCOR), ("z", ZCOR), ("h", HEADING), ("c", COLOR)];

/// What each built-in variable is, and a value for its example. In the order of the turtles' variables, then the patches'.
pub const VARIABLE_HELP: [(&str, &str); 19] = [
    (
        "The number that identifies a turtle. The first turtle is 0. A number is not used again until `ca` or `ct`.",
        "0",
    ),
    ("How far a turtle or patch is to the right of the origin.", "3"),
    ("How far a turtle or patch is above the origin.", "3"),
    ("How high a turtle flies, from 0 to the height of the world's air. In a flat world it stays 0.", "0"),
    ("The way a turtle faces: 0 is up and 90 is right. It is always at least 0 and below 360.", "90"),
    (
        "How steeply a turtle climbs, from -90 (straight down) to 90 (straight up). In a flat world it stays 0.",
        "0",
    ),
    (
        "A turtle's or link's colour. Colours are numbers from 0 to 140, and then repeat. `red - 3` is a darker red, and `red + 3` is a lighter one.",
        "15",
    ),
    (
        "A turtle's breed, which is one of the names declared in `breeds`. Breeds are numbered from 1, and 0 means no breed.",
        "0",
    ),
    (
        "A turtle's shape, such as `arrow-shape` or one that you declare with `shape`. Each shape's name stands for a number.",
        "1",
    ),
    (
        "How large a turtle is drawn, in patches, or how thick a link is. It starts at 1. At 0 or less, nothing is drawn.",
        "2",
    ),
    ("Whether a turtle or link is drawn.", "false"),
    ("Whether a turtle draws a line as it moves.", "true"),
    ("Whether a turtle is alive. `alive?-of` is false for a dead turtle and for `nobody`.", "true"),
    ("How thick a turtle's pen is, from 0 to 100. It starts at 1, which is a thin line.", "3"),
    (
        "A value to write beside a turtle in the turtle's colour, or on a link in white. It starts as `\"\"`, which shows nothing.",
        "7",
    ),
    (
        "The colour of a turtle's or link's label. It starts as `\"\"`, which leaves the label its usual colour.",
        "45",
    ),
    ("A patch's colour.", "15"),
    ("A value to write on a patch, in white. It starts as `\"\"`, which shows nothing.", "7"),
    ("The colour of a patch's label. It starts as `\"\"`, which leaves the label white.", "45"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Count,
    OneOf,
    ListOf,
    Ask,
    Sum,
    Average,
    Min,
    Max,
    Median,
    Deviation,
    Variance,
    WhoMin,
    WhoMax,
    Values,
    MinOne,
    MaxOne,
}

const VALUE: &[Parameter] = &[block("value")];

/// In the help, `{}` stands for the members.
pub static VERBS: [Affix<Verb>; 16] = [
    affix(Verb::Count, "count-", &[], "Counts {}."),
    affix(
        Verb::OneOf,
        "one-of-",
        &[],
        "Picks one of {} at random. It never picks the caller, and gives `nobody` if there is no one else.",
    ),
    affix(Verb::ListOf, "list-of-", &[], "A list of {}, in order."),
    affix(
        Verb::Ask,
        "ask-",
        &[block("commands")],
        "Tells {} to run the commands. Normally they go one by one, in a random order.",
    ),
    affix(Verb::Sum, "sum-of-", VALUE, "Adds up the value for {}. It gives 0 if there are none."),
    affix(
        Verb::Average,
        "average-of-",
        VALUE,
        "The average (mean) of the value for {}. It is an error if there are none, so count them first, in an `if` or an `ifelse-report`.",
    ),
    affix(Verb::Min, "min-of-", VALUE, "The smallest value among {}. It is an error if there are none."),
    affix(Verb::Max, "max-of-", VALUE, "The largest value among {}. It is an error if there are none."),
    affix(Verb::Median, "median-of-", VALUE, "The middle value among {}. It is an error if there are none."),
    affix(
        Verb::Deviation,
        "sdev-of-",
        VALUE,
        "The standard deviation of the value for {}, dividing by n - 1. It is an error if there are fewer than two.",
    ),
    affix(
        Verb::Variance,
        "variance-of-",
        VALUE,
        "The variance of the value for {}, dividing by n - 1. It is an error if there are fewer than two.",
    ),
    affix(
        Verb::WhoMin,
        "who-min-of-",
        VALUE,
        "Finds the smallest value among {}, leaving out the caller, and gives the pair `[who value]`. The lowest who number wins a tie. If there is no one, it gives `[-1 maxnum]`. For just the turtle, use `min-one-of`.",
    ),
    affix(
        Verb::WhoMax,
        "who-max-of-",
        VALUE,
        "Finds the largest value among {}, leaving out the caller, and gives the pair `[who value]`. The lowest who number wins a tie. If there is no one, it gives `[-1 minnum]`. For just the turtle, use `max-one-of`.",
    ),
    affix(Verb::Values, "values-of-", VALUE, "A list of the value for each of {}, in order."),
    affix(
        Verb::MinOne,
        "min-one-of-",
        VALUE,
        "Picks the one with the smallest value among {}, leaving out the caller. A tie is settled at random. If there is no one, it gives `nobody`. With the value `offset-length`, it picks the nearest.",
    ),
    affix(
        Verb::MaxOne,
        "max-one-of-",
        VALUE,
        "Picks the one with the largest value among {}, leaving out the caller. A tie is settled at random. If there is no one, it gives `nobody`.",
    ),
];

impl Verb {
    pub fn affix(self) -> &'static Affix<Verb> {
        &VERBS[self as usize]
    }

    /// The verb as a message names it.
    pub fn word(self) -> &'static str {
        self.affix().spelling.trim_end_matches('-')
    }

    /// Only turtles have who numbers.
    pub fn reports_whos(self) -> bool {
        matches!(self, Verb::WhoMin | Verb::WhoMax)
    }

    /// Whether its values may be vectors as well as numbers.
    pub fn adds(self) -> bool {
        matches!(self, Verb::Sum | Verb::Average)
    }

    pub fn wants_least(self) -> bool {
        matches!(self, Verb::Min | Verb::WhoMin | Verb::MinOne)
    }

    /// Whether it reports one member, by a draw.
    pub fn chooses(self) -> bool {
        matches!(self, Verb::OneOf | Verb::MinOne | Verb::MaxOne)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Anywhere,
    Here,
    At,
    Towards,
    Within,
    Cone,
    Around,
    Beside,
    On,
    Among,
    Nearest,
    Linked,
    Linking,
}

/// All that the resolver has to know of a place. A place that has no entry cannot be spelled.
pub struct PlaceEntry {
    pub id: Place,
    pub spelling: &'static str,
    pub inputs: &'static [Parameter],
    /// What decides who is in it, apart from its inputs.
    effects: &'static [Effect],
    extent: Extent,
    pub help: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    OnePatch,
    Wider,
    WiderWithoutCaller,
}

const ON_GROUND: &[Effect] = &[READS_X, READS_Y];
const IN_AIR: &[Effect] = &[READS_X, READS_Y, READS_Z];
const ALONG_LINKS: &[Effect] = &[Effect::Reads(State::Links), Effect::OnlyFor(Callers::TURTLES)];

pub static PLACES: [PlaceEntry; 13] = [
    PlaceEntry {
        id: Place::Anywhere,
        spelling: "",
        inputs: &[],
        effects: &[],
        extent: Extent::Wider,
        help: "",
    },
    PlaceEntry {
        id: Place::Here,
        spelling: "-here",
        inputs: &[],
        effects: ON_GROUND,
        extent: Extent::OnePatch,
        help: " on the caller's patch",
    },
    PlaceEntry {
        id: Place::At,
        spelling: "-at",
        inputs: OFFSET,
        effects: ON_GROUND,
        extent: Extent::OnePatch,
        help: " on the patch that is `dx` to the right of the caller and `dy` up",
    },
    PlaceEntry {
        id: Place::Towards,
        spelling: "-towards",
        inputs: POLAR,
        effects: &[READS_X, READS_Y, READS_HEADING],
        extent: Extent::OnePatch,
        help: " on the patch that is `distance` away from the caller, at `angle` to the right of its heading",
    },
    PlaceEntry {
        id: Place::Within,
        spelling: "-within",
        inputs: &[number("radius")],
        effects: IN_AIR,
        extent: Extent::WiderWithoutCaller,
        help: " at most `radius` away from the caller (apart from the caller itself)",
    },
    PlaceEntry {
        id: Place::Cone,
        spelling: "-in-cone",
        inputs: &[number("radius"), number("angle")],
        effects: &[READS_X, READS_Y, READS_Z, READS_HEADING, READS_PITCH],
        extent: Extent::WiderWithoutCaller,
        help: " at most `radius` away from the caller, and at most half of `angle` to the left or right of its heading (apart from the caller itself)",
    },
    PlaceEntry {
        id: Place::Around,
        spelling: "-around",
        inputs: &[number("steps")],
        effects: ON_GROUND,
        extent: Extent::Wider,
        help: " in the square that reaches `steps` patches out from the caller's patch (apart from that middle patch)",
    },
    PlaceEntry {
        id: Place::Beside,
        spelling: "-beside",
        inputs: &[],
        effects: ON_GROUND,
        extent: Extent::Wider,
        help: " on the 4 patches that share a side with the caller's patch",
    },
    PlaceEntry {
        id: Place::On,
        spelling: "-on",
        inputs: &[patch("patch")],
        effects: ON_GROUND,
        extent: Extent::OnePatch,
        help: " on the given patch",
    },
    PlaceEntry {
        id: Place::Among,
        spelling: "-among",
        inputs: &[list("list")],
        effects: &[],
        extent: Extent::Wider,
        help: " in the given list",
    },
    PlaceEntry {
        id: Place::Nearest,
        spelling: "-nearest",
        inputs: &[number("count")],
        effects: IN_AIR,
        extent: Extent::WiderWithoutCaller,
        help: " that are the `count` nearest to the caller (apart from the caller itself; the lowest who number wins a tie)",
    },
    PlaceEntry {
        id: Place::Linked,
        spelling: "-linked",
        inputs: &[LINK_KIND],
        effects: ALONG_LINKS,
        extent: Extent::Wider,
        help: " that the caller's links of this kind lead to",
    },
    PlaceEntry {
        id: Place::Linking,
        spelling: "-linking",
        inputs: &[LINK_KIND],
        effects: ALONG_LINKS,
        extent: Extent::Wider,
        help: " whose links of this kind lead to the caller",
    },
];

impl Place {
    pub fn affix(self) -> &'static PlaceEntry {
        &PLACES[self as usize]
    }

    pub fn is_one_patch(self) -> bool {
        self.affix().extent == Extent::OnePatch
    }

    /// 1 if it follows links the way that they lead, and -1 if against it. Times their kind, that is a route.
    pub fn direction(self) -> Option<f64> {
        match self {
            Place::Linked => Some(1.0),
            Place::Linking => Some(-1.0),
            _ => None,
        }
    }

    /// Where an agent looks, given the place's numbers. `on`, `among` and links name their members
    /// themselves. `last` is the radius of the search before.
    #[inline(always)]
    pub fn area(
        self,
        world: &World,
        agent: Agent,
        set: Set,
        [first, second]: [f64; 2],
        last: &mut Radius,
    ) -> Area {
        let centre = || world.point(agent);
        let viewpoint = || set.seen_from(world.viewpoint(agent));
        match self {
            Place::Anywhere | Place::On | Place::Among | Place::Linked | Place::Linking => Area::Everywhere,
            Place::Here => Area::Patch(world.patch_under(agent)),
            Place::At => Area::Patch(world.patch_at(agent, [first, second])),
            Place::Towards => Area::Patch(world.patch_towards(agent, first, second)),
            Place::Within => Area::within(viewpoint(), last.change_to(first)),
            Place::Cone if world.is_in_air(agent.kind, set) => {
                Area::Air(Volume::cone(world, agent, last.change_to(first), second))
            }
            Place::Cone => Area::Cone {
                centre: centre(),
                radius: last.change_to(first),
                heading: world.heading(agent),
                angle: second,
            },
            Place::Around => Area::Around { centre: centre(), steps: first as u32 },
            Place::Beside => Area::Beside(centre()),
            Place::Nearest => Area::nearest(viewpoint(), first as u32 as usize),
        }
    }
}

// `affix` finds an entry by its position.
const _: () = {
    let mut index = 0;
    while index < PLACES.len() {
        assert!(PLACES[index].id as usize == index);
        index += 1;
    }
};

/// `VERB-SET[-PLACE][-with]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QueryName {
    pub verb: Verb,
    pub set: Set,
    pub place: Place,
    pub has_test: bool,
}

impl QueryName {
    /// Reads a name, given the meaning of the names of sets.
    pub fn read(name: &str, set_named: impl Fn(&str) -> Option<Set>) -> Option<QueryName> {
        let (verb, rest) =
            VERBS.iter().find_map(|verb| Some((verb.id, name.strip_prefix(verb.spelling)?)))?;
        let mut readings = [(Some(rest), false), (rest.strip_suffix("-with"), true)].into_iter().flat_map(
            |(rest, has_test)| {
                PLACES
                    .iter()
                    .filter_map(move |place| Some((rest?.strip_suffix(place.spelling)?, place.id, has_test)))
            },
        );
        let query = readings.find_map(|(set, place, has_test)| {
            Some(QueryName { verb, set: set_named(set)?, place, has_test })
        })?;
        let is_possible = match query.set {
            Set::Turtles(_) => true,
            _ if verb.reports_whos() => false,
            Set::Patches => !matches!(query.place, Place::Nearest | Place::Linked | Place::Linking),
            Set::Links(_) => matches!(query.place, Place::Anywhere | Place::Here | Place::Among),
        };
        is_possible.then_some(query)
    }

    /// Whether it goes by the links of the caller, who must then be a turtle.
    pub fn uses_own_links(self) -> bool {
        matches!((self.set, self.place), (Set::Links(_), Place::Here) | (_, Place::Linked | Place::Linking))
    }

    /// Whether it is about links in any way.
    pub fn reads_links(self) -> bool {
        self.uses_own_links() || matches!(self.set, Set::Links(_))
    }

    pub fn inputs(self) -> Vec<Parameter> {
        let test: &[Parameter] = if self.has_test { &[block("test")] } else { &[] };
        [self.place.affix().inputs, test, self.verb.affix().inputs].concat()
    }

    pub fn leaves_out_caller(self) -> bool {
        self.verb.chooses()
            || self.verb.reports_whos()
            || self.place.affix().extent == Extent::WiderWithoutCaller
    }

    /// The effects of finding its members, without those of its inputs, its blocks and its verb.
    pub fn effects(self) -> impl Iterator<Item = Effect> {
        const LIVING: Effect = Effect::Reads(State::Population);
        let of_set: &[Effect] = match self.set {
            Set::Patches => &[],
            Set::Turtles(EVERY_BREED) => &[LIVING],
            Set::Turtles(_) => const { &[LIVING, Effect::Reads(turtle_state(BREED))] },
            Set::Links(_) => &[LIVING, Effect::Reads(State::Links)],
        };
        let of_place = if self.uses_own_links() { ALONG_LINKS } else { self.place.affix().effects };
        of_set.iter().chain(of_place).copied()
    }
}
