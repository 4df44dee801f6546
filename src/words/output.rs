//! Printing, and the built-in plot.

use super::code::alone;
use super::observer::always;
use super::*;
use crate::world::color::{COLORS, rgb};

const RANGE: &[Parameter] = &[number("low"), number("high")];

const fn output(names: &'static [&'static str], inputs: &'static [Parameter], code: Code) -> Word {
    word(names, inputs, code).effects(&[WRITES_OUTPUT])
}

/// Hands the host a long text in pieces, since a list of long strings can print as more than memory holds.
fn write(actor: &Actor, value: &Value, ending: &str) -> Result<(), Message> {
    use std::fmt::{self, Write};
    struct Pieces<'a>(String, &'a Actor<'a>);
    impl Write for Pieces<'_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.push_str(text);
            if self.0.len() > 1 << 16 {
                self.1.host.print(&std::mem::take(&mut self.0));
            }
            if self.1.halt.is_raised() { Err(fmt::Error) } else { Ok(()) }
        }
    }
    let mut pieces = Pieces(String::new(), actor);
    if write!(pieces, "{value}{ending}").is_ok() {
        actor.host.print(&pieces.0);
    }
    Ok(())
}

fn range(inputs: &[Value]) -> Result<Option<[f64; 2]>, Message> {
    let (low, high) = (n(&inputs[0]), n(&inputs[1]));
    if low < high {
        Ok(Some([low, high]))
    } else {
        Err(Message::new("a range runs from a lower number to a higher one"))
    }
}

pub const WORDS: &[Word] = &[
    output(&["print", "show"], &[any("value")], alone(|actor, inputs| write(actor, &inputs[0], "\n")))
        .tag(Tag::Print)
        .help("Writes a value and ends the line. Agents that act together print one after another, in who order.")
        .example("print [1 two [3.50]]", "[1 two [3.5]]"),
    output(&["type"], &[any("value")], alone(|actor, inputs| write(actor, &inputs[0], "")))
        .help("Writes a value without ending the line.")
        .example("type \"n = \" print 3", "n = 3"),
    output(&["pp"], &[number("pen")], alone(|actor, inputs| actor.world.plot.choose(n(&inputs[0]))))
        .help("Chooses the pen that the other plot words use. A `chart` declaration is often simpler than plotting.")
        .example("pp 1 plot 3\npp 2 plot 5", ""),
    output(&["plot"], &[number("y")], always!(|world, inputs| world.plot.add(None, n(&inputs[0]))))
        .help("Adds a point to the plot, one to the right of the pen's last.")
        .example("dotimes [:i 10] [plot :i * :i]", ""),
    output(&["plotxy"], &[number("x"), number("y")], always!(|world, inputs| world.plot.add(Some(n(&inputs[0])), n(&inputs[1]))))
        .help("Adds a point to the plot.")
        .example("dotimes [:a 360] [plotxy cos :a sin :a]", ""),
    output(&["setppc"], &[number("colour")], always!(|world, inputs| world.plot.pen().color = rgb(COLORS.wrap(n(&inputs[0])))))
        .help("Sets the colour of the plot's pen.")
        .example("setppc green plot 1", ""),
    output(&["setplot-title"], &[any("title")], always!(|world, inputs| world.plot.title = inputs[0].shortened(200)))
        .help("Sets the title of the plot.")
        .example("setplot-title \"Rabbits\"", ""),
    output(&["setplot-xrange"], RANGE, alone(|actor, inputs| range(inputs).map(|range| actor.world.plot.x_range = range)))
        .help("Sets the range of x that the plot shows at least.")
        .example("setplot-xrange 0 100", ""),
    output(&["setplot-yrange"], RANGE, alone(|actor, inputs| range(inputs).map(|range| actor.world.plot.y_range = range)))
        .help("Sets the range of y that the plot shows at least.")
        .example("setplot-yrange -1 1", ""),
    output(&["clearplot"], &[], always!(|world, _| world.plot.pens.iter_mut().for_each(|pen| pen.points.clear())))
        .help("Removes all points from the plot.")
        .example("plot 1 clearplot", ""),
];
