//! A world to and from its part of a saved run.

use super::plot::{Pen, Plot, Plots, Point, Style, numbered_pen};
use super::variables::{HEADING, LINK_VARIABLES, PATCH_VARIABLES, TURTLE_VARIABLES, WHO, XCOR, YCOR};
use super::{EVERY_BREED, EVERY_KIND, Kind, Layer, Observer, Population, Stream, Variable, World, color};
use crate::diagnostic::Message;
use crate::limits::{PLOT_POINTS, WIDEST_PEN};
use crate::maths::HEADINGS;
use crate::saved::{Checked, Packer, Unpacker, ensure, format, numbers, pack_numbers, pack_words, words};
use crate::scene::{self, Figure, Mark, Orbit, Sprite, Stroke};
use crate::value::{Column, NOBODY, Selection};

/// Beyond this, who numbers and steps could not be told apart as numbers.
const MOST_COUNTED: u64 = 1 << 53;

fn pack_streams(streams: &[Stream]) -> format::Bytes {
    pack_words(streams.iter().map(|stream| stream.bits()))
}

fn unpack_streams(bytes: &[u8], streams: &mut [Stream]) -> Checked {
    ensure(bytes.len() == size_of_val(streams), "an agent lacks its random stream")?;
    streams.iter_mut().zip(words(bytes)?).for_each(|(stream, bits)| *stream = Stream::from_bits(bits));
    Ok(())
}

fn is_built_in(variable: Variable) -> bool {
    match variable {
        Variable::Global(_) => false,
        Variable::Turtle(number) => usize::from(number) < TURTLE_VARIABLES.len(),
        Variable::Patch(number) => usize::from(number) < PATCH_VARIABLES.len(),
        Variable::Link(number) => usize::from(number) < LINK_VARIABLES.len(),
    }
}

impl World {
    fn save_variables(
        &self,
        kind: Kind,
        slots: Selection,
        packer: &mut Packer,
    ) -> Checked<format::Variables> {
        let mut saved = format::Variables { built_in: Default::default(), declared: Default::default() };
        for variable in self.variables_of(kind).filter(|_| !slots.is_empty()) {
            let column = match self.stored_bytes(variable, slots) {
                Some(bytes) => Packer::bytes(bytes),
                None => packer.column(&self.gather(variable, slots))?,
            };
            let columns = if is_built_in(variable) { &mut saved.built_in } else { &mut saved.declared };
            columns.insert(self.schema.name(variable).to_owned(), column);
        }
        Ok(saved)
    }

    /// `now` is the host's time.
    pub fn save(&self, now: f64, packer: &mut Packer) -> Checked<format::World> {
        // Every field is named here, so that a new one does not compile until someone has decided whether to save it.
        let World {
            topology,
            observer,
            background,
            drawing,
            plots,
            displayed,
            followed,
            orbit,
            ticks,
            timer_start,
            seed,
            restarts,
            order,
            globals: _,
            turtles,
            patches,
            links,
            // The program gives the schema, and the schedule saves the grabs. The rest are no part of a run.
            schema: _,
            grabs: _,
            shortcuts: _,
            budget: _,
            clearings: _,
        } = self;
        let (next_who, turtle_source) = turtles.saved_state();
        let (patch_streams, patch_source) = patches.saved_state();
        let link_source = links.saved_state();
        let (strokes, stamps, marks) = drawing.saved_state();
        let Plots { all: plots, current: current_plot } = plots;
        let turtles = self.turtles.members(EVERY_BREED);
        let links = self.links.members(EVERY_KIND);
        let ends = links.all().iter().flat_map(|link| self.links.ends(link));
        let patches = Selection::first_n(self.topology.patch_count());
        Ok(format::World {
            size: [topology.x.patches, topology.y.patches],
            corner: Some(topology.ranges().map(|[least, _]| least)),
            ticks: *ticks,
            timer: now - timer_start,
            background: *background,
            is_displayed: *displayed,
            followed: self.turtles.slot_of(*followed).map(|_| *followed as u64),
            orbit: Some([orbit.heading, orbit.tilt, orbit.zoom]),
            globals: self.save_variables(Kind::Observer, Selection::one(0), packer)?.declared,
            streams: format::Streams {
                seed: seed.bits(),
                restarts: *restarts,
                observer: observer.0.bits(),
                order: order.bits(),
                turtles: turtle_source.bits(),
                patches: patch_source.bits(),
                links: link_source.bits(),
            },
            turtles: format::Turtles {
                count: turtles.len() as u32,
                next_who: next_who as u64,
                variables: self.save_variables(Kind::Turtle, turtles.all(), packer)?,
                streams: pack_streams(&self.turtles.streams(turtles.all())),
            },
            patches: format::Patches {
                variables: self.save_variables(Kind::Patch, patches, packer)?,
                streams: pack_streams(patch_streams),
            },
            links: format::Links {
                kinds: links.all().iter().map(|link| self.links.kind(link)).collect::<Vec<_>>().into(),
                ends: pack_numbers(ends.map(|turtle| self.turtles.whos[turtle as usize])),
                variables: self.save_variables(Kind::Link, links.all(), packer)?,
                streams: pack_streams(&self.links.streams(links.all())),
            },
            strokes: save_strokes(strokes, topology.has_air()),
            marks: marks.iter().map(save_mark).collect(),
            stamps: pack_numbers(stamps.iter().flat_map(save_stamp)),
            plot: save_plot(plots.first().unwrap_or(&Plot::default())),
            later_plots: plots.iter().skip(1).map(save_plot).collect(),
            current_plot: *current_plot as u32,
        })
    }

    /// For a world that is new, and has the schema that the saved one had.
    pub fn restore(&mut self, saved: &format::World, now: f64, unpacker: &Unpacker) -> Checked {
        let streams = &saved.streams;
        let counts = [saved.ticks, saved.turtles.next_who, streams.restarts];
        ensure(counts.iter().all(|&count| count < MOST_COUNTED), "a count is too large")?;
        ensure(saved.timer.is_finite() && saved.background.is_finite(), "a number is not finite")?;
        self.resize(saved.size[0].into(), saved.size[1].into())?;
        if let Some(corner) = saved.corner {
            self.rebound(
                [0, 1].map(|axis| [corner[axis], corner[axis] + f64::from(saved.size[axis]) - 1.0]),
            )?;
        }
        self.clearings = 0;
        self.ticks = saved.ticks;
        self.timer_start = now - saved.timer;
        self.background = color::wrap(saved.background);
        self.displayed = saved.is_displayed;
        self.followed = saved.followed.map_or(NOBODY, |who| who as f64);
        if let Some([heading, tilt, zoom]) = saved.orbit {
            self.orbit = Orbit::checked(heading, tilt, zoom).map_err(Message::new)?;
        }

        self.restore_variables(Kind::Observer, 1, [&Default::default(), &saved.globals], unpacker)?;
        self.restore_turtles(&saved.turtles, unpacker)?;
        self.restore_patches(&saved.patches, unpacker)?;
        self.restore_links(&saved.links, unpacker)?;
        self.seed = Stream::from_bits(streams.seed);
        self.restarts = streams.restarts;
        self.observer = Observer(Stream::from_bits(streams.observer));
        self.order = Stream::from_bits(streams.order);
        self.turtles.source = Stream::from_bits(streams.turtles);
        self.patches.source = Stream::from_bits(streams.patches);
        self.links.source = Stream::from_bits(streams.links);

        restore_strokes(&saved.strokes)?.into_iter().for_each(|stroke| self.drawing.add(stroke));
        saved.marks.iter().try_for_each(|mark| self.drawing.mark(restore_mark(mark)))?;
        numbers(&saved.stamps)?
            .as_chunks()
            .0
            .iter()
            .for_each(|stamp| self.drawing.stamp(restore_stamp(stamp)));
        let plots = [&saved.plot].into_iter().chain(&saved.later_plots).map(restore_plot);
        self.plots.all = plots.collect::<Checked<_>>()?;
        self.plots.current = (saved.current_plot as usize).min(saved.later_plots.len());
        Ok(())
    }

    /// A built-in variable that is newer than the file keeps its first value.
    fn restore_variables(
        &mut self,
        kind: Kind,
        count: usize,
        [built_in, declared]: [&format::Columns; 2],
        unpacker: &Unpacker,
    ) -> Checked {
        for variable in self.variables_of(kind).filter(|_| count > 0) {
            let name = self.schema.name(variable);
            let saved = match if is_built_in(variable) { built_in } else { declared }.get(name) {
                _ if matches!(variable, Variable::Turtle(WHO | XCOR | YCOR | HEADING)) => continue,
                Some(saved) => saved,
                None if is_built_in(variable) => continue,
                None => return Err(Message::new(format!("the variable `{name}` is missing"))),
            };
            let column = unpacker.column(saved, count)?;
            if let Some((_, refusal)) = self.first_refused(variable, &column, count) {
                return Err(refusal);
            }
            self.scatter(variable, Selection::first_n(count), column);
        }
        Ok(())
    }

    fn restore_turtles(&mut self, saved: &format::Turtles, unpacker: &Unpacker) -> Checked {
        let format::Variables { built_in, declared } = &saved.variables;
        let count = saved.count as usize;
        self.turtles.check_room(count as f64)?;
        let numbers = |variable: u16| -> Checked<Vec<f64>> {
            let name = TURTLE_VARIABLES[usize::from(variable)];
            let column = built_in.get(name).map(|column| unpacker.column(column, count)).transpose()?;
            let numbers =
                column.as_ref().and_then(Column::numbers).map(|numbers| numbers.spread(count).into());
            numbers
                .or((count == 0).then(Vec::new))
                .ok_or_else(|| Message::new(format!("a turtle has no `{name}`")))
        };
        let whos = numbers(WHO)?;
        let is_who = |who: &f64| (0.0..saved.next_who as f64).contains(who) && who.fract() == 0.0;
        ensure(whos.iter().all(is_who) && whos.is_sorted_by(|a, b| a < b), "who numbers are out of order")?;
        let topology = self.topology;
        let points = numbers(XCOR)?.into_iter().zip(numbers(YCOR)?).map(|(x, y)| topology.confine([x, y]));
        let headings = numbers(HEADING)?.into_iter().map(|heading| HEADINGS.wrap(heading));
        self.turtles.create(EVERY_BREED, points.zip(headings));
        self.turtles.rename(whos, saved.next_who as f64);
        unpack_streams(&saved.streams, self.turtles.streams_mut())?;
        self.restore_variables(Kind::Turtle, count, [built_in, declared], unpacker)
    }

    fn restore_patches(&mut self, saved: &format::Patches, unpacker: &Unpacker) -> Checked {
        let count = self.topology.patch_count();
        self.restore_variables(
            Kind::Patch,
            count,
            [&saved.variables.built_in, &saved.variables.declared],
            unpacker,
        )?;
        if self.patches.uses_bytes {
            let varied = self
                .patches
                .layers
                .iter_mut()
                .filter(|layer| matches!(layer, Layer::Wide(Column::Numbers(_))));
            varied.for_each(|layer| _ = layer.narrow(count));
        }
        if saved.streams.is_empty() {
            Ok(())
        } else {
            unpack_streams(&saved.streams, self.patches.streams_mut())
        }
    }

    fn restore_links(&mut self, saved: &format::Links, unpacker: &Unpacker) -> Checked {
        let count = saved.kinds.len();
        for (&kind, &[from, to]) in saved.kinds.iter().zip(numbers(&saved.ends)?.as_chunks().0) {
            if let Some(from) = self.turtles.slot_of(from) {
                self.link_to(kind.into(), from, to)?;
            }
        }
        ensure(self.links.slots() == count, "a link lacks a turtle at its end, or is there twice")?;
        unpack_streams(&saved.streams, self.links.streams_mut())?;
        self.restore_variables(
            Kind::Link,
            count,
            [&saved.variables.built_in, &saved.variables.declared],
            unpacker,
        )
    }
}

fn save_strokes<'a>(strokes: impl Iterator<Item = &'a Stroke> + Clone, has_air: bool) -> format::Strokes {
    let numbers =
        |Stroke { from, to, pen }: &Stroke| [from[0], from[1], to[0], to[1], pen.size].map(f64::from);
    format::Strokes {
        numbers: pack_numbers(strokes.clone().flat_map(numbers)),
        heights: pack_numbers(
            strokes
                .clone()
                .filter(|_| has_air)
                .flat_map(|stroke| [stroke.from[2], stroke.to[2]].map(f64::from)),
        ),
        colors: strokes.flat_map(|stroke| stroke.pen.color).collect::<Vec<_>>().into(),
    }
}

fn restore_strokes(saved: &format::Strokes) -> Checked<Vec<Stroke>> {
    let mut heights = numbers(&saved.heights)?.into_iter();
    let stroke = |(&[x, y, to_x, to_y, size], &color): (&[f64; 5], &[u8; 3])| Stroke {
        from: super::drawing::narrow([x, y, heights.next().unwrap_or_default()]),
        to: super::drawing::narrow([to_x, to_y, heights.next().unwrap_or_default()]),
        pen: scene::Pen { color, size: size.clamp(0.0, WIDEST_PEN) as f32 },
    };
    Ok(numbers(&saved.numbers)?.as_chunks().0.iter().zip(saved.colors.as_chunks().0).map(stroke).collect())
}

fn save_mark(Mark { at: [x, y, z], color, figure }: &Mark) -> format::Mark {
    let figure = match figure.clone() {
        Figure::Circle { radius } => format::Figure::Circle { radius },
        Figure::Cone { radius, angle, heading } => format::Figure::Cone { radius, angle, heading },
        Figure::Line { to: [x, y, _] } => format::Figure::Line { to: [x, y] },
        Figure::Text(text) => format::Figure::Text(text),
        Figure::Inscription(text) => format::Figure::Inscription(text),
    };
    format::Mark { at: [*x, *y], z: *z, color: *color, figure }
}

fn restore_mark(mark: &format::Mark) -> Mark {
    let figure = match mark.figure {
        format::Figure::Circle { radius } => Figure::Circle { radius },
        format::Figure::Cone { radius, angle, heading } => Figure::Cone { radius, angle, heading },
        format::Figure::Line { to: [x, y] } => Figure::Line { to: [x, y, 0.0] },
        format::Figure::Text(ref text) => Figure::Text(text.clone()),
        format::Figure::Inscription(ref text) => Figure::Inscription(text.clone()),
    };
    Mark { at: [mark.at[0], mark.at[1], mark.z], color: mark.color, figure }
}

fn save_stamp(
    &Sprite { at: [x, y, z], heading, pitch, size, color: [red, green, blue], opacity, shape }: &Sprite,
) -> [f64; 11] {
    [x, y, z, heading, pitch, size, shape.into(), red.into(), green.into(), blue.into(), opacity.into()]
        .map(f64::from)
}

fn restore_stamp(&[x, y, z, heading, pitch, size, shape, red, green, blue, opacity]: &[f64; 11]) -> Sprite {
    Sprite {
        at: super::drawing::narrow([x, y, z]),
        pitch: pitch.clamp(-90.0, 90.0) as f32,
        heading: HEADINGS.wrap(heading) as f32,
        size: size.clamp(0.0, 1e9) as f32,
        color: [red, green, blue].map(|light| light as u8),
        opacity: opacity as u8,
        shape: shape as u16,
    }
}

fn save_plot(Plot { title, labels, ranges, pens, current }: &Plot) -> format::Plot {
    let ink = |point: &Point| point.ink.map_or([0; 4], |[red, green, blue]| [red, green, blue, 1]);
    let pen = |(place, Pen { name, color, style, step, is_down, points }): (usize, &Pen)| format::Pen {
        number: place as f64,
        name: Some(name.clone()),
        color: *color,
        style: style.name().into(),
        step: Some(*step),
        is_up: !is_down,
        points: pack_numbers(points.iter().flat_map(|point| point.at)),
        inks: points.iter().flat_map(ink).collect::<Vec<_>>().into(),
    };
    format::Plot {
        title: title.clone(),
        labels: labels.clone(),
        x_range: ranges[0],
        y_range: ranges[1],
        pens: pens.iter().enumerate().map(pen).collect(),
        pen: Some(*current as f64),
    }
}

fn restore_pen(saved: &format::Pen) -> Checked<Pen> {
    let inks = saved
        .inks
        .as_chunks()
        .0
        .iter()
        .map(|&[red, green, blue, down]| (down != 0).then_some([red, green, blue]));
    let inks = inks.chain(std::iter::repeat(Some(saved.color)));
    let numbers = numbers(&saved.points)?;
    let points = numbers.as_chunks().0.iter().zip(inks).map(|(&at, ink)| Point { at, ink });
    Ok(Pen {
        name: saved.name.clone().unwrap_or_else(|| numbered_pen(saved.number)),
        color: saved.color,
        style: Style::named(&saved.style).unwrap_or_default(),
        step: saved.step.filter(|step| step.is_normal() && *step > 0.0).unwrap_or(1.0),
        is_down: !saved.is_up,
        points: points.take(PLOT_POINTS).collect(),
    })
}

fn restore_plot(saved: &format::Plot) -> Checked<Plot> {
    Ok(Plot {
        title: saved.title.clone(),
        labels: saved.labels.clone(),
        ranges: [saved.x_range, saved.y_range],
        pens: saved.pens.iter().map(restore_pen).collect::<Checked<_>>()?,
        current: saved.pens.iter().position(|pen| Some(pen.number) == saved.pen).unwrap_or_default(),
    })
}
