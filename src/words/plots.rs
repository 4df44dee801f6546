//! Drawing plots.

use super::code::{Outcome, alone, global};
use super::observer::always;
use super::output::output;
use super::*;
use crate::limits::LABEL_BYTES;
use crate::value::List;
use crate::world::color;
use crate::world::plot::{Plot, Style, numbered_pen};

const RANGE: &[Parameter] = &[number("low"), number("high")];

fn set_range<const AXIS: usize>(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let (low, high) = (n(&inputs[0]), n(&inputs[1]));
    if low >= high {
        return Err(Message::new("a range runs from a lower number to a higher one"));
    }
    actor.world.plots.plot().ranges[AXIS] = Some([low, high]);
    Ok(())
}

fn range<const AXIS: usize>(caller: &Caller, _: &[Value]) -> Outcome {
    let range = caller.world.plots.current().unwrap_or(&Plot::default()).range(AXIS);
    Ok(Value::List(List::pair(range)))
}

fn choose_pen(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let name = inputs[0].as_number().map_or_else(|| inputs[0].shortened(LABEL_BYTES), numbered_pen);
    actor.world.plots.plot().choose(name)
}

fn set_style(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    actor.world.plots.pen().style = Style::named(&inputs[0].shortened(LABEL_BYTES)).ok_or_else(|| {
        Message::new(format!(
            r#"a pen's style is "lines", "bars" or "points", not {}"#,
            inputs[0].described()
        ))
    })?;
    Ok(())
}

fn set_step(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    if n(&inputs[0]) <= 0.0 {
        return Err(Message::new(format!("a pen's step must be above 0, not {}", inputs[0])));
    }
    actor.world.plots.pen().step = n(&inputs[0]);
    Ok(())
}

fn histogram(actor: &mut Actor, inputs: &[Value]) -> Result<(), Message> {
    let Value::List(items) = &inputs[0] else { unreachable!("the table has checked that this is a list") };
    actor.world.plots.plot().histogram(items.iter().filter_map(|item| item.as_number()));
    Ok(())
}

pub const WORDS: &[Word] = &[
    output(&["plot"], &[number("y")], always!(|world, inputs| world.plots.pen().add(None, n(&inputs[0]))))
        .help("Adds a point to the plot, one step to the right of the pen's last point. A `chart` declaration is often simpler.")
        .example("dotimes [:i 10] [plot :i * :i]", ""),
    output(&["plotxy"], &[number("x"), number("y")], always!(|world, inputs| world.plots.pen().add(Some(n(&inputs[0])), n(&inputs[1]))))
        .help("Adds a point to the plot.")
        .example("dotimes [:a 360] [plotxy cos :a sin :a]", ""),
    output(&["plot-histogram"], &[list("numbers")], alone(histogram))
        .ours()
        .help("Replaces the pen's points with a histogram of the numbers. It divides the plot's x range into bars as wide as the pen's step, and counts the numbers in each. Other items are left out.")
        .example("setplot-xrange 0 5 setppstyle \"bars\" setplot-yrange 0 1 plot-histogram [1 1 1 3]\nprint plot-yrange", "[0 3]"),
    output(&["setplot"], &[any("title")], alone(|actor, inputs| actor.world.plots.choose(inputs[0].shortened(LABEL_BYTES))))
        .ours()
        .help("Chooses the plot that the other plot words use, and makes it if there is none with this title.")
        .example("setplot \"prey\" plot 3\nsetplot \"orbit\" plotxy 3 4", ""),
    output(&["setplot-title"], &[any("title")], always!(|world, inputs| world.plots.plot().title = inputs[0].shortened(LABEL_BYTES)))
        .help("Sets the title of the plot.")
        .example("setplot-title \"Rabbits\"", ""),
    output(&["setplot-labels"], &[any("x"), any("y")], always!(|world, inputs| {
        world.plots.plot().labels = [0, 1].map(|axis| inputs[axis].shortened(LABEL_BYTES))
    }))
        .ours()
        .help("Names the plot's axes.")
        .example("setplot-labels \"rabbits\" \"foxes\"", ""),
    output(&["setplot-xrange"], RANGE, alone(set_range::<0>))
        .help("Sets the plot's range of x. The range still grows to fit what you plot.")
        .example("setplot-xrange 0 100", ""),
    output(&["setplot-yrange"], RANGE, alone(set_range::<1>))
        .help("Sets the plot's range of y. The range still grows to fit what you plot.")
        .example("setplot-yrange -1 1", ""),
    word(&["plot-xrange"], &[], global(range::<0>))
        .ours()
        .effects(&[Effect::Reads(State::Output)])
        .gives(Reports::Numbers)
        .help("The plot's range of x as `[low high]`, widened to hold its lines and points. It starts as `[0 10]`.")
        .example("plotxy 12 0 print plot-xrange", "[0 12]"),
    word(&["plot-yrange"], &[], global(range::<1>))
        .ours()
        .effects(&[Effect::Reads(State::Output)])
        .gives(Reports::Numbers)
        .help("The plot's range of y as `[low high]`, widened to hold all that is plotted. It starts as `[0 10]`.")
        .example("setplot-yrange -1 1 plot 5 print plot-yrange", "[-1 5]"),
    output(&["clearplot"], &[], always!(|world, _| world.plots.plot().pens.iter_mut().for_each(|pen| pen.points.clear())))
        .help("Removes all points from the plot.")
        .example("plot 1 clearplot", ""),
    output(&["pp"], &[any("pen")], alone(choose_pen))
        .help("Chooses the plot's pen by a number or a name, and makes it if there is none.")
        .example("pp 1 plot 3\npp \"foxes\" plot 5", ""),
    output(&["setppc"], &[number("colour")], always!(|world, inputs| world.plots.pen().color = color::rgb(color::wrap(n(&inputs[0])))))
        .help("Sets the colour in which the plot's pen draws from now on.")
        .example("setppc green plot 1", ""),
    output(&["setppstyle"], &[any("style")], alone(set_style))
        .ours()
        .help("Makes the pen show its points as `\"lines\"`, `\"bars\"` or `\"points\"`.")
        .example("setppstyle \"points\" plotxy 1 2", ""),
    output(&["setppstep"], &[number("step")], alone(set_step))
        .ours()
        .help("Sets how far `plot` goes to the right, and how wide the pen's bars are. It starts at 1.")
        .example("setppstep 20 plot 1 plot 1 print plot-xrange", "[0 20]"),
    output(&["ppu"], &[], always!(|world, _| world.plots.pen().is_down = false))
        .help("Lifts the plot's pen, so that it moves without drawing.")
        .example("plot 1 ppu plot 5 ppd plot 6", ""),
    output(&["ppd"], &[], always!(|world, _| world.plots.pen().is_down = true))
        .help("Puts the plot's pen down again.")
        .example("ppu plotxy 0 5 ppd plotxy 10 5", ""),
    output(&["ppreset"], &[], always!(|world, _| world.plots.pen().points.clear()))
        .help("Removes the points of the plot's pen.")
        .example("plot 50 ppreset print plot-yrange", "[0 10]"),
];
