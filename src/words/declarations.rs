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
        "Defines a new word, called a procedure. Write its name, then its inputs, then its commands, and finish with `end`.",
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
        "Declares variables that all agents share. A variable starts at 0. It starts as `nobody` instead if the program only sets it to turtles or patches, and as `false` if the program only sets it to true or false.",
    ),
    declaration("turtles-own", "turtles-own [energy]", "Declares variables that each turtle has."),
    declaration(
        "patches-own",
        "patches-own [grass]",
        "Declares variables that each patch has. A turtle can use the variables of the patch that it stands on.",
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
        "Declares variables that each link has. In a `-linked` or `-linking` query, each turtle can use the variables of the link that led to it.",
    ),
    declaration(
        "slider",
        "slider number 50 [0 500 1]",
        "Makes a slider, and a variable that it sets. Give the name, the starting value, and then the minimum, maximum and step in brackets.",
    ),
    declaration(
        "switch",
        "switch hungry? true",
        "Makes a switch, and a variable that it sets to true or false.",
    ),
    declaration(
        "chooser",
        "chooser strategy \"copy\" [\"copy\" \"cheat\" 3]",
        "Makes a menu, and a variable that it sets. Give the name, the starting value, and then the choices in brackets.",
    ),
    declaration(
        "input",
        "input rule \"B3/S23\"",
        "Makes a box to type in, and a variable that it sets. The starting value decides whether it holds a string or a number.",
    ),
    declaration(
        "button",
        "button \"go\" forever [fd 1]",
        "Makes a button. With `forever` its code runs again and again, and with `turtles` every turtle runs it.",
    ),
    declaration("key", "key \"c\" [cg]", "Declares code that runs when a key is pressed in the window."),
    declaration(
        "monitor",
        "monitor \"turtles\" [count-turtles]",
        "Shows a value on the screen as the model runs, and gives it a column in CSV files. Add `or \"none\"` after the block to show that instead if the block fails.",
    ),
    declaration(
        "chart",
        "chart \"population\" [\"all\" [count-turtles]]",
        "Draws a graph of one or more values over time. Give a label and a block for each line.",
    ),
    declaration(
        "histogram",
        "histogram \"headings\" 10 [values-of-turtles [heading]]",
        "Draws a histogram of a list of numbers. Give its title, the number of bars, and the list.",
    ),
    declaration(
        "always",
        "always \"one to a cell\" [count-turtles-here <= 1]",
        "Checks that a test is true after `setup` and after every step, and stops the run with an error if it is not. A test about one agent is checked for every agent.",
    ),
    declaration(
        "shape",
        "shape wedge [[0 0.5] [0.4 -0.5] [-0.4 -0.5]]",
        "Defines a turtle shape by its corners, measured in patches, with the turtle facing up. For a shape with several parts, put the parts in a list. A part can have its own colour, and can be a `line`, `circle` or `ring`.",
    ),
    declaration(
        "data",
        "data people \"people.csv\"",
        "Loads a table, a grid or a picture from the program's folder, as a list of rows. Add `gray` after a picture's file name to get brightness instead of colours.",
    ),
    declaration(
        "turtle-procedures",
        "turtle-procedures to go fd 1 end",
        "Starts a section of procedures for the turtles. They can have the same names as the observer's procedures.",
    ),
    declaration(
        "observer-procedures",
        "observer-procedures to go ca end",
        "Starts a section of procedures for the observer.",
    ),
];
