//! The XML format of NetLogo 7.

use super::dynamics::{Diagram, Flow, Stock};
use super::element::Element;
use super::*;

pub(super) fn read(model: &mut Model, text: &str) -> Result<(), Damage> {
    let root = Element::read(text, 1)?;
    if root.name != "model" {
        return Err((root.line, "this XML is no NetLogo model".into()));
    } else if root.get("version").contains("3D") {
        return Err((root.line, "a model of NetLogo 3D cannot be translated".into()));
    }
    let code = model.child(&root, "code");
    model.code.push(code);
    model.info = root.named("info").map(|info| info.text.as_str()).collect();
    model.preview = root.named("previewCommands").map(|preview| preview.text.as_str()).collect();
    root.within("widgets").try_for_each(|widget| model.read_widget(widget))?;
    model.shapes = root.within("turtleShapes").map(shape).collect::<Result<_, _>>()?;
    root.within("experiments").try_for_each(|experiment| model.read_experiment(experiment))?;
    for figures in root.named("systemDynamics") {
        model.add_diagram(figures.line, &diagram(figures)?);
    }
    Ok(())
}

impl Model {
    /// The code in an element's child, which is empty if there is no such child.
    pub(super) fn child(&mut self, parent: &Element, name: &'static str) -> Excerpt {
        let (line, text) =
            parent.named(name).next().map_or((parent.line, ""), |child| (child.line, &child.text));
        self.excerpt(line, text)
    }

    fn read_widget(&mut self, widget: &Element) -> Result<(), Damage> {
        let line = widget.line;
        let shown =
            Some(widget.get("display")).filter(|shown| !shown.trim().is_empty()).unwrap_or(&widget.text);
        let (name, kind) = match widget.name.as_str() {
            "view" => {
                self.view = View {
                    ranges: [
                        widget.numbers(["minPxcor", "maxPxcor"])?,
                        widget.numbers(["minPycor", "maxPycor"])?,
                    ],
                    wraps: [widget.is("wrappingAllowedX"), widget.is("wrappingAllowedY")],
                    patch_size: widget.number("patchSize").unwrap_or(self.view.patch_size),
                };
                return Ok(());
            }
            "slider" => {
                let range = ["min", "max", "step"].map(|name| self.excerpt(line, widget.get(name)));
                let (first, units) = (widget.number("default")?, widget.get("units").to_owned());
                (widget.get("variable"), WidgetKind::Slider { first, range, units })
            }
            "switch" => (widget.get("variable"), WidgetKind::Switch(widget.is("on"))),
            "chooser" => {
                let choices =
                    self.excerpt(line, &widget.children.iter().map(choice).collect::<Vec<_>>().join(" "));
                (
                    widget.get("variable"),
                    WidgetKind::Chooser { choices, chosen: widget.number("current")? as usize },
                )
            }
            "input" if ["number", "color"].contains(&widget.get("type")) => {
                (widget.get("variable"), WidgetKind::NumberInput(number(line, "value", &widget.text)?))
            }
            "input" => (widget.get("variable"), WidgetKind::TextInput(widget.text.clone())),
            "button" => {
                let key = Some(widget.get("actionKey").to_owned()).filter(|key| !key.is_empty());
                let (code, agents) = (self.excerpt(line, &widget.text), widget.get("kind").to_lowercase());
                (shown, WidgetKind::Button { code, is_forever: widget.is("forever"), agents, key })
            }
            "monitor" => (shown, WidgetKind::Monitor(self.excerpt(line, &widget.text))),
            "plot" => (widget.get("display"), WidgetKind::Plot(self.read_plot(widget)?)),
            "note" => (shown, WidgetKind::Note),
            _ => return Ok(()),
        };
        self.add_widget(line, widget.numbers(["x", "y"]).unwrap_or_default(), name, kind)
    }

    fn read_plot(&mut self, plot: &Element) -> Result<Plot, Damage> {
        let mut pens = Vec::new();
        for pen in plot.named("pen") {
            let [interval, mode, color] = pen.numbers(["interval", "mode", "color"])?;
            let code = ["setup", "update"].map(|name| self.child(pen, name));
            pens.push(Pen {
                name: pen.get("display").to_owned(),
                interval,
                mode,
                color: lights(color),
                code,
            });
        }
        Ok(Plot {
            labels: ["xAxis", "yAxis"].map(|name| plot.get(name).to_owned()),
            ranges: [plot.numbers(["xMin", "xMax"])?, plot.numbers(["yMin", "yMax"])?],
            code: ["setup", "update"].map(|name| self.child(plot, name)),
            pens,
        })
    }
}

/// A choice as NetLogo code.
fn choice(element: &Element) -> String {
    let value = element.get("value");
    let is_plain = value.parse::<f64>().is_ok() || value.parse::<bool>().is_ok() || value.starts_with('[');
    match element.get("type") {
        "list" => format!("[{}]", element.children.iter().map(choice).collect::<Vec<_>>().join(" ")),
        kind if kind == "string" || !is_plain => {
            format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
        }
        _ => value.to_owned(),
    }
}

fn shape(shape: &Element) -> Result<Shape, Damage> {
    let part = |part: &Element| {
        let ends = || part.numbers(["startX", "startY", "endX", "endY"]);
        let figure = match part.name.as_str() {
            "circle" => Figure::Circle(part.numbers(["x", "y"])?, part.number("diameter")?),
            "line" => ends().map(|[x, y, to_x, to_y]| Figure::Line([[x, y], [to_x, to_y]]))?,
            "rectangle" => Figure::rectangle(ends()?),
            _ => Figure::Polygon(
                part.children.iter().map(|point| point.numbers(["x", "y"])).collect::<Result<_, _>>()?,
            ),
        };
        // Here the opacity is in the lowest byte.
        let color = lights((part.number("color")? / 256.0).floor());
        Ok(ShapePart { figure, is_filled: part.is("filled"), color: (!part.is("marked")).then_some(color) })
    };
    let parts = shape.children.iter().map(part).collect::<Result<_, Damage>>()?;
    Ok(Shape { name: shape.get("name").to_lowercase(), turns: shape.is("rotatable"), parts })
}

fn diagram(figures: &Element) -> Result<Diagram, Damage> {
    let mut diagram = Diagram { dt: figures.number("dt")?, ..Diagram::default() };
    for figure in &figures.children {
        let (name, code) = (figure.get("name").to_owned(), figure.text.clone());
        match figure.name.as_str() {
            "stock" => {
                diagram.stocks.push(Stock { name, first: code, may_be_negative: figure.is("allowNegative") })
            }
            "converter" => diagram.converters.push((name, code)),
            "rate" => {
                let stock_at = |place: f64| {
                    figures.children.get(place as usize).map_or("", |end| end.get("name")).to_owned()
                };
                diagram.flows.push(Flow {
                    name,
                    rate: code,
                    ends: figure.numbers(["startFigure", "endFigure"])?.map(stock_at),
                });
            }
            _ => {}
        }
    }
    Ok(diagram)
}
