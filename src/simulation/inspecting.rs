//! Looking at one turtle, patch or link, and changing it.

use super::Simulation;
use super::subject::Subject;
use crate::diagnostic::Error;
use crate::scene::Rgb;
use crate::value::{Ids, Value};
use crate::words::families::Suffix;
use crate::words::{Code, colors};
use crate::world::variables::{ALIVE, BREED, COLOR, LINK_VARIABLES, PC, SIZE};
use crate::world::{Agent, Kind, Location, Point, Variable, color};

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    /// As it would be typed, with breeds and shapes by name. A very long value is cut short, and not editable.
    pub text: String,
    pub editable: bool,
    /// What a number stands for, such as `red + 1`.
    pub meaning: Option<String>,
    pub color: Option<Rgb>,
}

impl Field {
    fn fixed(name: &str, text: impl ToString) -> Field {
        Field { name: name.into(), text: text.to_string(), editable: false, meaning: None, color: None }
    }
}

const LONGEST_TEXT: usize = 2000;

/// Linked turtles that are listed for each kind.
const MOST_LINKED: usize = 40;

/// A link is thinner than a turtle, and so has to be clicked this much more exactly.
const LINK_REACH: f64 = 0.4;

/// By the nearest name in its band, to two decimals.
fn color_name(color: f64) -> String {
    let named = colors::WORDS.iter().filter_map(|word| match word.code {
        Code::Number(named) if (named / 10.0).floor() == (color / 10.0).floor() => {
            Some((word.name(), color - named))
        }
        _ => None,
    });
    let Some((name, gap)) = named.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) else {
        return color.to_string();
    };
    match (gap * 100.0).round() / 100.0 {
        0.0 => name.to_owned(),
        gap => format!("{name} {} {}", if gap < 0.0 { '-' } else { '+' }, gap.abs()),
    }
}

#[test]
fn a_color_is_named_within_its_band() {
    assert_eq!(
        [9.0, 16.0, 10.0, 102.7, 0.0].map(color_name),
        ["white", "red + 1", "red - 5", "blue - 2.3", "black"]
    );
}

/// How far a point is from a line that starts at the origin, squared.
fn square_to_line([x, y]: Point, [across, up]: Point) -> f64 {
    let share = ((x * across + y * up) / (across * across + up * up).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let gap = [x - share * across, y - share * up];
    gap[0] * gap[0] + gap[1] * gap[1]
}

impl Simulation {
    /// False for a turtle that is yet to be born.
    pub(crate) fn has_died(&self, who: f64) -> bool {
        self.world.turtles.was_born(who) && self.world.turtles.slot_of(who).is_none()
    }

    /// The nearest shown turtle within `reach` of a point, or else a link or the patch there.
    pub(crate) fn agent_near(&self, x: f64, y: f64, reach: Option<f64>) -> Option<Subject> {
        let world = &self.world;
        let point = world.topology.wrap([x, y]);
        let square = |[x, y, _]: Location| {
            Some(world.topology.square(point, [x, y]))
                .filter(|&square| Some(square) <= reach.map(|it| it * it))
        };
        let turtle = self.nearest(Kind::Turtle, &world.shown_turtles(), square);
        turtle.or_else(|| self.link_near(point, reach? * LINK_REACH)).or_else(|| {
            world
                .topology
                .patch_at(point)
                .map(|patch| world.topology.centre(patch))
                .map(|[x, y]| Subject::Patch(x as i32, y as i32))
        })
    }

    /// The shown turtle, or else the link, whose place is nearest by some measure. Those without a measure are too far.
    pub(crate) fn nearest_in_picture(&self, gap: impl Fn(Location) -> Option<f64>) -> Option<Subject> {
        let turtle = self.nearest(Kind::Turtle, &self.world.shown_turtles(), &gap);
        turtle.or_else(|| self.nearest(Kind::Link, &self.world.shown_links(), &gap))
    }

    fn nearest(&self, kind: Kind, slots: &Ids, gap: impl Fn(Location) -> Option<f64>) -> Option<Subject> {
        let agents = slots.all().iter().map(|slot| Agent { kind, slot });
        let near = agents.filter_map(|agent| Some((agent, gap(self.world.drawn_at(agent))?)));
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(agent, _)| Subject::of(&self.world, agent))
    }

    fn link_near(&self, point: Point, reach: f64) -> Option<Subject> {
        let world = &self.world;
        let square = |slot| {
            let [_, way] = world.span_of_link(slot);
            // From the middle, the shortest way to any point of it is along it.
            let half = way.map(|part| part / 2.0);
            let offset = world.topology.offset(world.middle_of_link(slot), point);
            (slot, square_to_line([offset[0] + half[0], offset[1] + half[1]], way))
        };
        let shown = world.shown_links();
        let near = shown.all().iter().map(square).filter(|each| each.1 <= reach * reach);
        let (slot, _) = near.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Subject::Link(world.links.kind(slot), world.whos_at_ends(slot)))
    }

    /// Whom a turtle is linked to, for each kind and direction in which it has any link.
    fn linked_fields(&self, slot: u32) -> impl Iterator<Item = Field> {
        let world = &self.world;
        let routes = (1..).zip(&world.schema.link_kinds).flat_map(|(number, kind)| {
            let inward = kind.is_directed.then(|| (format!("linking {}", kind.name), -f64::from(number)));
            [(format!("linked {}", kind.name), f64::from(number))].into_iter().chain(inward)
        });
        routes.filter_map(move |(name, route)| {
            let linked = world.linked(slot, route);
            let whos =
                linked.iter().take(MOST_LINKED).map(|each| world.name(Kind::Turtle, each.turtle).to_string());
            let rest = if linked.len() > MOST_LINKED { " …" } else { "" };
            (linked.len() > 0)
                .then(|| Field::fixed(&name, format!("[{}{rest}]", whos.collect::<Vec<_>>().join(" "))))
        })
    }

    fn slot(&self, subject: Subject) -> Option<u32> {
        subject.agent(&self.world).map(|agent| agent.slot)
    }

    /// Where an agent is, and how large it is drawn.
    pub(crate) fn place_of(&self, subject: Subject) -> Option<(Location, f64)> {
        let agent = subject.agent(&self.world)?;
        let size = match subject {
            Subject::Turtle(_) => self.world.number(Variable::Turtle(SIZE), agent.slot)?,
            Subject::Patch(..) => 1.0,
            Subject::Link(..) => 0.0,
            Subject::Observer => return None,
        };
        Some((self.world.drawn_at(agent), size))
    }

    /// None once the subject is dead or gone.
    pub(crate) fn inspect(&self, subject: Subject) -> Option<Vec<Field>> {
        let slot = self.slot(subject)?;
        let schema = &self.compiled.schema;
        let field = |variable: Variable| {
            let value = self.world.get(variable.as_run_by(subject.kind()), slot);
            let is_short = value.shortened(LONGEST_TEXT).len() <= LONGEST_TEXT;
            let text = match schema.name_of_value(variable, &value) {
                Some(name) => name.to_owned(),
                _ if is_short => value.literal(),
                _ => value.shortened(LONGEST_TEXT),
            };
            let is_color = matches!(variable, Variable::Turtle(COLOR) | Variable::Patch(PC));
            let color = value.as_number().filter(|_| is_color);
            let has_no_breed = variable == Variable::Turtle(BREED) && value == Value::ZERO;
            Field {
                meaning: color.map(color_name).or(has_no_breed.then(|| "none".into())),
                color: color.map(color::rgb),
                name: schema.name(variable).to_owned(),
                text,
                editable: is_short && Suffix::Own.callers(variable, true).is_some(),
            }
        };
        // A built-in variable is out of reach once the program has taken its name.
        let is_in_reach = |&variable: &Variable| {
            let own = variable.as_run_by(subject.kind());
            self.compiled.variable(schema.name(variable)) == Some(variable)
                && self.world.has(variable, slot)
                && variable.exists_in(&self.world.topology)
                && !(own.is_label_color() && self.world.number(own, slot).is_none())
        };
        Some(match subject {
            Subject::Turtle(_) => (0..schema.turtle_variables.len() as u16)
                .filter(|&number| number != ALIVE)
                .map(Variable::Turtle)
                .filter(is_in_reach)
                .map(field)
                .chain(self.linked_fields(slot))
                .collect(),
            Subject::Link(kind, [end1, end2]) => {
                let kind = &schema.link_kinds[usize::from(kind) - 1].name;
                let declared =
                    (LINK_VARIABLES.len()..schema.link_variables.len()).map(|own| Variable::Link(own as u16));
                let own =
                    LINK_VARIABLES.map(Variable::Turtle).into_iter().chain(declared).filter(is_in_reach);
                let fixed =
                    [Field::fixed("kind", kind), Field::fixed("end1", end1), Field::fixed("end2", end2)];
                fixed.into_iter().chain(own.map(field)).collect()
            }
            Subject::Patch(x, y) => {
                let own = (0..schema.patch_variables.len() as u16)
                    .map(Variable::Patch)
                    .filter(is_in_reach)
                    .map(field);
                [Field::fixed("xcor", x), Field::fixed("ycor", y)].into_iter().chain(own).collect()
            }
            Subject::Observer => {
                let globals = self.world.variables_of(Kind::Observer).map(field);
                globals.map(|global| Field { editable: false, ..global }).collect()
            }
        })
    }

    pub(super) fn edit(&mut self, subject: Subject, name: &str, code: &str) -> Result<(), Error> {
        let slot = self.slot(subject).ok_or_else(|| Error::plain("that agent is gone"))?;
        let value = self.evaluate(code)?;
        let is_its_own = |variable: &Variable| {
            matches!(
                (subject, variable.as_run_by(subject.kind())),
                (Subject::Turtle(_), Variable::Turtle(_))
                    | (Subject::Patch(..), Variable::Patch(_))
                    | (Subject::Link(..), Variable::Link(_))
            )
        };
        let variable = self
            .compiled
            .variable(name)
            .filter(is_its_own)
            .filter(|variable| Suffix::Own.callers(*variable, true).is_some());
        let variable = variable.ok_or_else(|| Error::plain(format!("`{name}` cannot be set")))?;
        self.world.having(variable, slot)?;
        self.world.admits(variable, &value)?;
        self.world.set(variable.as_run_by(subject.kind()), slot, value);
        Ok(())
    }
}
