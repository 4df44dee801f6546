//! Every limit, with its reason. `docs/limits.md` lists them for users.

/// Bytes in one program file. The longest models that people write are a hundredth of this.
pub const FILE_BYTES: usize = 10_000_000;

/// Bytes in a data file: as many cells as a list holds, of 20 bytes each.
pub const DATA_BYTES: usize = 200_000_000;

/// Bytes of a workbook's parts once they are unpacked. A small archive can hold a thousand times its size.
pub const UNPACKED_BYTES: usize = 1_000_000_000;

/// Brackets inside brackets. Every pass over a program recurses this deep.
pub const NESTING: usize = 100;

/// Words and operators stacked up in one expression, as in `1 + 1 + 1 …`, whose tree is as deep.
pub const CHAIN: usize = 500;

/// Declared variables. Each is a column, and a member of the sets that rule 2 is worked out from.
pub const VARIABLES: usize = 1_000;

/// Inputs and locals in sight at one place. Every call and `ask` sets up a column for each.
pub const LOCALS: usize = 1_000;

/// Breeds. A turtle's breed is kept in a byte.
pub const BREEDS: usize = 250;

/// Kinds of link. A link's kind is kept in a byte.
pub const LINK_KINDS: usize = 250;

/// Declared shapes. A scene names a shape in 16 bits.
pub const SHAPES: usize = 1_000;

/// Calls that have begun and not ended. Tail calls do not count. A browser's own stack cannot be grown.
pub const CALL_DEPTH: usize = if cfg!(target_family = "wasm") { 200 } else { 10_000 };

/// Inputs and locals of all unfinished calls and blocks, counted once for each agent: about 1.6 GB.
pub const CALL_CELLS: usize = 200_000_000;

/// Living turtles: about 2 GB of boids.
pub const TURTLES: usize = 10_000_000;

/// Living links: about 1.2 GB with one variable.
pub const LINKS: usize = 20_000_000;

/// Patches. A million boids at their usual density need 50 million.
pub const PATCHES: usize = 100_000_000;

/// Patches times their variables, and the same for turtles and for links: about 2.4 GB each, if all are used.
pub const VARIABLE_CELLS: usize = 300_000_000;

/// Items in a list, those of inner lists included, so that a `values-of` over all turtles fits.
pub const LIST_ITEMS: usize = 10_000_000;

/// Lists inside lists. Printing, comparing and freeing a list recurse this deep.
pub const LIST_DEPTH: usize = 200;

/// Bytes in a string.
pub const TEXT_BYTES: usize = 10_000_000;

/// Bytes of all lists and strings together, since each of a million turtles may hold a long one.
pub const HELD_BYTES: usize = 2_000_000_000;

/// Pen lines kept. Beyond this the oldest go, so that an endless run has bounded memory.
pub const STROKES: usize = 1_000_000;

/// Shapes left by `stamp-shape`. Beyond this the oldest go, since every picture draws them all.
pub const STAMPS: usize = 100_000;

/// `pen-size`. Drawing a line costs by its width.
pub const WIDEST_PEN: f64 = 100.0;

/// Labels in one picture, and the bytes of each or of a text. More would only cover the world.
pub const LABELS: usize = 10_000;
pub const LABEL_BYTES: usize = 200;

/// Choices of a chooser. The window lays them all out when it is opened.
pub const CHOICES: usize = 1_000;

/// Bars of a histogram, each about a pixel wide.
pub const HISTOGRAM_BARS: usize = 200;

/// Circles, cones, lines and texts drawn in one step.
pub const MARKS: usize = 1_000_000;

/// Plots that code draws, and the pens of each.
pub const PLOTS: usize = 100;
pub const PLOT_PENS: usize = 100;

/// Points kept for each pen of a plot. Beyond this the oldest go.
pub const PLOT_POINTS: usize = 100_000;

/// Points kept for each series of a chart, a few to a pixel. Beyond this they are thinned, peaks kept.
pub const CHART_POINTS: usize = 1_024;

/// Samples of a series that are all kept beside those, for saving its data.
pub const CHART_SAMPLES: usize = 100_000;

/// Memory of a live run's history: a thousand snapshots of a small model, and little beside a browser.
pub const HISTORY_BYTES: usize = 256_000_000;

/// Snapshots in a history. Each new one looks through all for the one to replace.
pub const HISTORY_SNAPSHOTS: usize = 1_000;

/// Readings of `timer` that a history keeps for one round. Beyond this a snapshot is cheaper.
pub const TIMER_READINGS: usize = 10_000;

/// Runs from one `ca` to the next whose charts are kept for going back.
pub const CHARTED_RUNS: usize = 64;

/// Bytes of a saved run before it is compressed. The most turtles take 1.5 GB as boids.
pub const SAVED_BYTES: u64 = 4_000_000_000;

/// Lines of one answer to `why`. Nobody reads more.
pub const WHY_LINES: usize = 10_000;

/// Turtles that the window marks for one answer to `why`. It draws them in every frame.
pub const WHY_MARKS: usize = 500;

/// Places of a dragged mouse that may wait for a drawing button.
pub const MOUSE_TRAIL: usize = 4_096;

/// Lines of output that the window keeps. It lays them all out in every frame.
pub const TRANSCRIPT_LINES: usize = 500;

/// Bytes that the window shows of one line of output. The terminal gets all of it.
pub const TRANSCRIPT_LINE_BYTES: usize = 1_000;

/// Pixels along the longer side of a PNG or GIF: a poster, in about 500 MB.
pub const PICTURE_SIDE: usize = 8_192;

/// Buttons, keys and typed lines running at once. A key held down starts one for every repeat.
pub const JOBS: usize = 1_000;

/// How far from the origin a turtle can be in an open world, so that squared distances stay finite.
pub const FARTHEST: f64 = 1e100;

/// Pixels that the turtles of one picture may cover, and so its circles and cones: some seconds of work.
/// A crowd of giants past that is thinned evenly, so that drawing always ends.
pub const COVERED_PIXELS: f64 = 4e9;

/// Runs in one sweep. Each has a seed of its own, of 31 bits.
pub const SWEEP_RUNS: u64 = 1_000_000_000;

/// Bytes of the rows of one run of a sweep, which wait in memory for its end: about a million rows.
pub const SWEEP_RUN_BYTES: usize = 64 << 20;

/// Settings in a sweep's plot: a heat map of 100 by 100, whose cells are three pixels high.
pub const SWEEP_PLOT_SETTINGS: usize = 10_000;

/// Lines in a sweep's plot, each with a pair of colour and marker of its own.
pub const SWEEP_PLOT_LINES: u64 = 12;

/// Widgets of a NetLogo model. The largest in its library has about a hundred.
pub const NETLOGO_WIDGETS: usize = 1_000;

/// Breeds of a NetLogo model. The translator keeps a set of them in 64 bits.
pub const NETLOGO_BREEDS: usize = 60;

/// Files that a NetLogo model includes.
pub const NETLOGO_INCLUDES: usize = 100;

/// Words and operators stacked up in one NetLogo expression. Its translation is deeper, and must stay within [`CHAIN`].
pub const NETLOGO_DEPTH: usize = 100;

/// Commands and reporters that the translator's passes go through in all: some seconds of work.
pub const NETLOGO_WORK: usize = 5_000_000;

/// Combinations of values in a BehaviorSpace experiment, which are all listed in the sweep's design.
pub const NETLOGO_SETTINGS: usize = 1_000_000;

/// Causes that keep a NetLogo model from being translated, and places of each, that are listed.
pub const NETLOGO_ERRORS: usize = 100;

/// Bytes shown of the message that a program gives to `error`: a paragraph.
pub const MESSAGE_BYTES: usize = 1_000;

/// Errors reported for one program. More than a screenful helps nobody.
pub const ERRORS: usize = 20;

/// A limit as messages show it: `10,000,000`.
pub fn spelled(number: usize) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
