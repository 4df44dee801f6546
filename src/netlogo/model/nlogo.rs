//! The format of NetLogo 5 and 6: sections between lines of `@#$#@#$#@`, with a field on each line of a widget.

use super::dynamics::{Diagram, Flow, Stock};
use super::element::Element;
use super::*;
use crate::netlogo::tokens::{tokenize, unescape};
use crate::syntax::Token;

/// Some lines of the file, and the number of the first.
#[derive(Clone, Copy)]
struct Lines<'a> {
    first: usize,
    all: &'a [&'a str],
}

impl<'a> Lines<'a> {
    fn split(self, is_between: impl Fn(&str) -> bool) -> impl Iterator<Item = Lines<'a>> {
        self.all.split(move |line| is_between(line)).scan(self.first, |next, all| {
            Some(Lines { first: std::mem::replace(next, *next + all.len() + 1), all })
        })
    }

    fn text(self) -> String {
        self.all.join("\n")
    }

    /// A field of a widget. The file writes `NIL` for one that is empty.
    fn field(self, place: usize) -> String {
        self.all
            .get(place)
            .filter(|field| field.trim() != "NIL")
            .map(|field| unescape(field))
            .unwrap_or_default()
    }

    fn number(self, place: usize) -> Result<f64, Damage> {
        number(self.first + place.min(self.all.len()), "field", &self.field(place))
    }

    fn pair(self, first: usize) -> Result<[f64; 2], Damage> {
        Ok([self.number(first)?, self.number(first + 1)?])
    }

    fn tokens(self, place: usize) -> Result<Vec<Token>, Damage> {
        let read = tokenize(0, self.all.get(place).unwrap_or(&""));
        read.map(|read| read.tokens).map_err(|error| (self.first + place, error.message))
    }
}

pub(super) fn read(model: &mut Model, text: &str) -> Result<(), Damage> {
    let all: Vec<&str> = text.lines().collect();
    let sections: Vec<Lines> =
        Lines { first: 1, all: &all }.split(|line| line.trim_end() == SEPARATOR).collect();
    let [code, widgets, info, shapes, version, later @ ..] = &sections[..] else {
        return Err((
            all.len(),
            "the model is cut off: the file ends before it names NetLogo's version".into(),
        ));
    };
    let release = version.text();
    if release.contains("3D") {
        return Err((version.first, "a model of NetLogo 3D cannot be translated".into()));
    } else if release.trim_start().trim_start_matches("NetLogo ").starts_with(['1', '2', '3', '4']) {
        return Err((
            version.first,
            "this model is older than NetLogo 5; open it in NetLogo 5 and save it".into(),
        ));
    }
    let code = model.excerpt(1, &code.text());
    model.code.push(code);
    model.info = info.text();
    widgets.split(str::is_empty).try_for_each(|widget| model.read_fields(widget))?;
    let shapes = shapes.split(|line| line.trim().is_empty()).filter(|lines| lines.all.len() >= 3);
    model.shapes = shapes.map(shape).collect::<Result<_, _>>()?;
    let section = |place: usize| later.get(place).filter(|section| !section.text().trim().is_empty());
    model.preview = section(0).map(|preview| preview.text()).unwrap_or_default();
    if let Some(figures) = section(1) {
        model.add_diagram(figures.first, &diagram(*figures)?);
    }
    let experiments = section(2).map(|xml| Element::read(&xml.text(), xml.first)).transpose()?;
    experiments
        .iter()
        .flat_map(|all| &all.children)
        .try_for_each(|experiment| model.read_experiment(experiment))
}

impl Model {
    fn read_fields(&mut self, fields: Lines) -> Result<(), Damage> {
        let mut code = |place: usize| self.excerpt(fields.first + place, &fields.field(place));
        let shown =
            Some(fields.field(5)).filter(|shown| !shown.is_empty()).unwrap_or_else(|| fields.field(6));
        let (name, kind) = match fields.field(0).trim() {
            "GRAPHICS-WINDOW" => {
                self.view = View {
                    ranges: [fields.pair(17)?, fields.pair(19)?],
                    wraps: fields.pair(14)?.map(|wraps| wraps == 1.0),
                    patch_size: fields.number(7)?,
                };
                return Ok(());
            }
            "SLIDER" => {
                let (first, units) = (fields.number(9)?, fields.field(12));
                (fields.field(6), WidgetKind::Slider { first, range: [7, 8, 10].map(code), units })
            }
            // A switch that is on is stored as 0.
            "SWITCH" => (fields.field(6), WidgetKind::Switch(fields.number(7)? == 0.0)),
            "CHOOSER" => {
                let choices = self.excerpt(fields.first + 7, fields.all.get(7).unwrap_or(&""));
                (fields.field(6), WidgetKind::Chooser { choices, chosen: fields.number(8)? as usize })
            }
            "INPUTBOX" if ["Number", "Color"].contains(&fields.field(9).trim()) => {
                (fields.field(5), WidgetKind::NumberInput(fields.number(6)?))
            }
            "INPUTBOX" => (fields.field(5), WidgetKind::TextInput(fields.field(6))),
            "BUTTON" => {
                let key = Some(fields.field(12)).filter(|key| !key.is_empty());
                let (is_forever, agents) = (fields.field(7) == "T", fields.field(10).to_lowercase());
                (shown, WidgetKind::Button { code: code(6), is_forever, agents, key })
            }
            "MONITOR" => (shown, WidgetKind::Monitor(code(6))),
            "PLOT" => (fields.field(5), WidgetKind::Plot(self.read_plot_fields(fields)?)),
            "TEXTBOX" => (fields.field(5), WidgetKind::Note),
            _ => return Ok(()),
        };
        self.add_widget(fields.first + 5, fields.pair(1)?, &name, kind)
    }

    fn read_plot_fields(&mut self, fields: Lines) -> Result<Plot, Damage> {
        let mut code = |place: usize, tokens: &[Token]| {
            [0, 1].map(|part| {
                self.excerpt(fields.first + place, tokens.get(part).and_then(Token::text).unwrap_or_default())
            })
        };
        let mut pens = Vec::new();
        for place in 16..fields.all.len() {
            let tokens = fields.tokens(place)?;
            let number = |part: usize| tokens.get(part)?.number();
            let pen = (|| {
                let (name, color) = (tokens.first()?.text()?.to_owned(), lights(number(3)?));
                Some(Pen {
                    name,
                    interval: number(1)?,
                    mode: number(2)?,
                    color,
                    code: code(place, tokens.get(5..)?),
                })
            })();
            pens.push(pen.ok_or_else(|| {
                (fields.first + place, "the model is damaged here: this is no pen".to_owned())
            })?);
        }
        Ok(Plot {
            labels: [6, 7].map(|place| fields.field(place)),
            ranges: [fields.pair(8)?, fields.pair(10)?],
            code: code(14, &fields.tokens(14)?),
            pens,
        })
    }
}

fn shape(lines: Lines) -> Result<Shape, Damage> {
    let part = |(place, line): (usize, &&str)| {
        let words: Vec<&str> = line.split_whitespace().collect();
        let numbers: Vec<f64> = words.iter().filter_map(|word| number(0, "", word).ok()).collect();
        let figure = match (words[0], &numbers[..]) {
            ("Circle", &[_, x, y, diameter]) => Figure::Circle([x, y], diameter),
            ("Line", &[_, x, y, to_x, to_y]) => Figure::Line([[x, y], [to_x, to_y]]),
            ("Rectangle", &[_, left, top, right, bottom]) => Figure::rectangle([left, top, right, bottom]),
            ("Polygon", [_, corners @ ..]) => Figure::Polygon(corners.as_chunks().0.to_vec()),
            _ => {
                return Err((
                    lines.first + place,
                    "the model is damaged here: this is no part of a shape".into(),
                ));
            }
        };
        // The last truth value says whether the part takes the turtle's colour, and one before it whether it is filled.
        let truths: Vec<bool> = words.iter().filter_map(|word| word.parse().ok()).collect();
        let color = (truths.last() != Some(&true)).then(|| lights(numbers[0]));
        Ok(ShapePart { figure, is_filled: matches!(truths[..], [true, _]), color })
    };
    let parts = lines.all.iter().enumerate().skip(3).map(part).collect::<Result<_, Damage>>()?;
    Ok(Shape { name: lines.all[0].trim().to_lowercase(), turns: lines.all[1].trim() == "true", parts })
}

/// The diagram is a list of Java objects, each with its class and its fields. `REF n` names the nth object again.
fn diagram(lines: Lines) -> Result<Diagram, Damage> {
    let tokens = tokenize(0, &lines.text()).map_err(|error| (lines.first, error.message))?.tokens;
    let is_class = |token: &Token| token.word().is_some_and(|word| word.starts_with("org."));
    let objects: Vec<&[Token]> =
        (0..tokens.len()).filter(|&at| is_class(&tokens[at])).map(|at| &tokens[at..]).collect();
    let text = |object: &[Token], place: usize| {
        object.get(place).and_then(Token::text).unwrap_or_default().to_owned()
    };
    let mut diagram = Diagram { dt: lines.number(0)?, ..Diagram::default() };
    for object in &objects {
        match object[0].word().and_then(|class| class.rsplit('.').next()) {
            Some("wrappedstock") => diagram.stocks.push(Stock {
                name: text(object, 1),
                first: text(object, 2),
                may_be_negative: object.get(3).and_then(Token::number) == Some(0.0),
            }),
            Some("wrappedconverter") => diagram.converters.push((text(object, 2), text(object, 1))),
            Some("wrappedrate") => {
                let mut rest = object.iter().skip(3);
                let ends = [(); 2].map(|()| {
                    let named = rest
                        .next()
                        .filter(|end| end.word() == Some("ref"))
                        .and_then(|_| rest.next()?.number());
                    named
                        .and_then(|place| objects.get(place as usize))
                        .map(|end| text(end, 1))
                        .unwrap_or_default()
                });
                diagram.flows.push(Flow { name: text(object, 2), rate: text(object, 1), ends });
            }
            _ => {}
        }
    }
    Ok(diagram)
}
