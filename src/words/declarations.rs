//! The declarations, as help and hints show them. The grammar reads them.

pub struct Declaration {
    pub name: &'static str,
    pub example: &'static str,
    pub help: &'static str,
}

const fn declaration(name: &'static str, example: &'static str, help: &'static str) -> Declaration {
    Declaration { name, example, help }
}

pub const DECLARATIONS: &[Declaration] = &[
    declaration(
        "to",
        "to wiggle :angle rt random :angle end",
        "Defines a procedure, with its inputs, up to `end`.",
    ),
    declaration(
        "world",
        "world 101 101 wrap",
        "Sets the width and height in patches, and the edges: `wrap`, `walls`, `open`, or `wrap-x` or `wrap-y` for a cylinder. The default is 51 by 51, wrapping. `world [0 49 wrap] [0 29 box]` gives the range and the edges of x and of y. A third number, as in `world 101 101 60 wrap`, is the height of the air in which turtles fly.",
    ),
    declaration(
        "turns",
        "turns together",
        "Sets the order in which agents act: `one-by-one`, which is the default and NetLogo's order, `together`, or `by-who`.",
    ),
    declaration(
        "globals",
        "globals [eaten]",
        "Declares variables that all agents share. A variable starts as `nobody` if the program sets it only to turtles or patches, as `false` if only to true and false, and otherwise as 0.",
    ),
    declaration("turtles-own", "turtles-own [energy]", "Declares variables that each turtle has."),
    declaration(
        "patches-own",
        "patches-own [grass]",
        "Declares variables that each patch has. A turtle can use those of the patch under it.",
    ),
    declaration(
        "breeds",
        "breeds [rabbits foxes]",
        "Declares kinds of turtle, with words such as `create-rabbits` and `count-foxes`. `foxes-own [hunger]` then declares variables that only foxes have.",
    ),
    declaration(
        "links",
        "links [friends roads]",
        "Declares kinds of link that lead both ways, with words such as `count-friends` and `ask-roads`.",
    ),
    declaration("directed-links", "directed-links [follows]", "Declares kinds of link that lead one way."),
    declaration(
        "links-own",
        "links-own [weight]",
        "Declares variables that each link has. A turtle that is found along a link can use those of that link.",
    ),
    declaration(
        "slider",
        "slider number 50 [0 500 1]",
        "Declares a global that the user sets: its first value, then the least, the most and the step.",
    ),
    declaration("switch", "switch hungry? true", "Declares a global that the user turns on and off."),
    declaration(
        "chooser",
        "chooser strategy \"copy\" [\"copy\" \"cheat\" 3]",
        "Declares a global that the user picks from a menu: its first value, then the choices.",
    ),
    declaration(
        "input",
        "input rule \"B3/S23\"",
        "Declares a global that the user types in a box. It holds a string or a number, as its first value does.",
    ),
    declaration(
        "button",
        "button \"go\" forever [fd 1]",
        "Declares a button. With `forever` its code runs again and again, and with `turtles` every turtle runs it.",
    ),
    declaration("key", "key \"c\" [cg]", "Declares code that runs when a key is pressed in the window."),
    declaration(
        "monitor",
        "monitor \"turtles\" [count-turtles]",
        "Declares a value that the window shows, and that recordings and sweeps have a column for. With `or \"none\"` after the block, it shows that value whenever the block fails.",
    ),
    declaration(
        "chart",
        "chart \"population\" [\"all\" [count-turtles]]",
        "Declares a chart of labelled values, taken at every step.",
    ),
    declaration(
        "histogram",
        "histogram \"headings\" 10 [values-of-turtles [heading]]",
        "Declares a histogram of a list of numbers, with so many bars.",
    ),
    declaration(
        "always",
        "always \"one to a cell\" [count-turtles-here <= 1]",
        "Declares a test that must hold after `setup` and after every step, or else the run stops with an error. A test about one agent is made for each.",
    ),
    declaration(
        "shape",
        "shape wedge [[0 0.5] [0.4 -0.5] [-0.4 -0.5]]",
        "Declares a shape: the corners of a polygon in patches, nose up, or several parts in one more pair of brackets. A part may have a colour, and be a `line`, `circle` or `ring`.",
    ),
    declaration(
        "data",
        "data people \"people.csv\"",
        "Declares a constant: the rows of a table, a grid or a picture in the program's folder. With `gray` after the file, a picture gives brightness in place of colours.",
    ),
    declaration(
        "turtle-procedures",
        "turtle-procedures to go fd 1 end",
        "Opens a section for the turtles' procedures, whose names the observer's section may use too.",
    ),
    declaration(
        "observer-procedures",
        "observer-procedures to go ca end",
        "Opens a section for the observer's procedures.",
    ),
];
