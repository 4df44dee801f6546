//! Words of NetLogo and other Logos, with our way of saying each.

type Table = &'static [(&'static [&'static str], &'static str)];

fn find(table: Table, name: &str) -> Option<&'static str> {
    table.iter().find(|(names, _)| names.contains(&name)).map(|row| row.1)
}

pub fn habit(name: &str) -> Option<String> {
    let translated =
        || find(TRANSLATIONS, name).map(|ours| format!("Starling's words are English: write `{ours}`"));
    find(HABITS, name).map(str::to_owned).or_else(translated)
}

/// For a word that NetLogo makes from a breed's name, or from its singular.
pub fn habit_with_breed(name: &str, breed: &str) -> Option<String> {
    let singulars =
        [breed.strip_suffix('s'), breed.strip_suffix("es")].into_iter().flatten().map(String::from);
    let irregular = [("ves", "f"), ("ies", "y")]
        .into_iter()
        .filter_map(|(plural, singular)| Some(format!("{}{singular}", breed.strip_suffix(plural)?)));
    let mut spellings = singulars.chain(irregular).chain([breed.to_owned()]);
    let hint = spellings.find_map(|spelling| find(WITH_BREEDS, &name.replace(&spelling, "BREED")))?;
    Some(hint.replace("BREED", breed))
}

/// For a word of ours that elsewhere takes one input and not two.
pub fn with_one_input(name: &str) -> Option<&'static str> {
    find(WITH_ONE_INPUT, name)
}

/// A name with our spelling of one of its parts.
pub fn respellings(name: &str) -> impl Iterator<Item = String> {
    PARTS.iter().map(move |(theirs, ours)| name.replace(theirs, ours))
}

const PARTS: &[(&str, &str)] = &[
    ("-in-radius", "-within"),
    ("-neighbors4", "-beside"),
    ("-neighbors", "-around"),
    ("mean-", "average-"),
    ("pcolor", "pc"),
];

const WITH_BREEDS: Table = &[
    (&["sprout-BREED"], "write `sprout [setbreed BREED]`, which makes one"),
    (&["hatch-BREED"], "write `hatch [setbreed BREED]`, which makes one"),
    (&["is-BREED?"], "write `breed = BREED`, or for another turtle `(breed-of WHO) = BREED`"),
    (&["BREED-here"], "write `count-BREED-here`, `one-of-BREED-here` or `ask-BREED-here [ … ]`"),
    (
        &["BREED-on", "BREED-at"],
        "write `count-BREED-on PATCH` or `count-BREED-at dx dy`, or another verb for `count`",
    ),
];

const WITH_ONE_INPUT: Table = &[
    (&["distance"], "for a turtle or a patch, write `distance-to`"),
    (&["towards"], "to turn to a turtle or a patch, write `face`"),
    (&["max"], "for a list, write `max-of-list`, and for turtles `max-of-turtles [value]`"),
    (&["sum"], "for a list, write `sum-of-list`, and for turtles `sum-of-turtles [value]`"),
    (&["min"], "for a list, write `min-of-list`, and for turtles `min-of-turtles [value]`"),
];

/// From the French, Spanish and German Logos of schools.
const TRANSLATIONS: Table = &[
    (&["avance", "av", "avanza", "adelante", "vorwärts", "vw"], "fd"),
    (&["recule", "re", "retrocede", "atrás", "rückwärts", "rw"], "bk"),
    (&["tournedroite", "droite", "td", "giraderecha", "derecha", "gd", "rechts"], "rt"),
    (&["tournegauche", "gauche", "tg", "giraizquierda", "izquierda", "gi"], "lt"),
    (&["répète", "repete", "repète", "repite", "wiederhole", "wh"], "repeat"),
    (&["pour", "para", "lerne"], "to"),
    (&["fin", "ende"], "end"),
    (&["si", "wenn"], "if"),
    (&["lèvecrayon", "levecrayon", "lc", "subelápiz", "subelapiz", "stifthoch"], "pu"),
    (&["baissecrayon", "bc", "bajalápiz", "bajalapiz", "stiftab"], "pd"),
    (&["écris", "ecris", "escribe", "druckezeile"], "print"),
    (&["videécran", "videecran", "ve", "borrapantalla", "bp"], "cs"),
    (&["hasard", "azar", "zufallszahl"], "random"),
];

const HABITS: Table = &[
    (
        &["ask"],
        "join it to the agents with a hyphen: `ask-turtles [ … ]`, `ask-patches [ … ]`, `ask-turtle 0 [ … ]`",
    ),
    (&["ask-concurrent"], "write `ask-turtles [together [ … ]]`, in which all run each command at once"),
    (&["to-report"], "write `to NAME :input … output VALUE end`"),
    (&["report", "return", "op"], "a reporter ends with `output VALUE`"),
    (
        &["make"],
        "declare a variable with `globals [side]`, set it with `set side 5`, and write `side` for its value",
    ),
    (&["local", "localmake"], "make a local with `let [:name 1]`, and change it with `set :name 2`"),
    (&["setpencolor", "setpencolour", "setcolour"], "a pen has its turtle's colour, so write `setc red`"),
    (&["setpensize", "setwidth", "setpenwidth"], "write `setpen-size 3`"),
    (&["difference"], "write `a - b`"),
    (&["setxyz"], "write `setxy X Y  setz Z`, in a world with a height such as `world 51 51 20`"),
    (
        &["tilt-up", "tilt-down"],
        "write `setpitch pitch + DEGREES`, in a world with a height such as `world 51 51 20`",
    ),
    (&["roll", "setroll", "roll-left", "roll-right"], "a turtle has a `heading` and a `pitch`, but no roll"),
    (&["dz"], "write `last direction`, in a world with a height"),
    (
        &["facexyz", "towards-pitch", "towards-pitch-xyz"],
        "write `aim (list X Y Z) - location`, or `face WHO`",
    ),
    (&["distancexyz"], "write `norm ((list X Y Z) - location)`"),
    (&["max-pzcor", "world-depth"], "write `max-zcor`"),
    (&["pzcor", "min-pzcor", "random-pzcor"], "patches lie flat on the ground; a turtle's height is `zcor`"),
    (&["normalize", "normalise"], "write `unit VECTOR`"),
    (&["any?"], "write `count-turtles > 0`, or `count-turtles-here > 1`"),
    (&["one-of"], "write `one-of-turtles` or `one-of-patches`, or `pick` for an item of a list"),
    (
        &["turtles", "patches"],
        "join it to a word with a hyphen: `ask-turtles [ … ]`, `count-patches`, `list-of-turtles`",
    ),
    (
        &["create-link-with", "create-link-to", "create-link-from"],
        "declare `links [friends]` or `directed-links [follows]`, and write `link friends WHO`",
    ),
    (
        &["create-links-with", "create-links-to", "create-links-from"],
        "have the others make them: `ask-turtles-within 3 [link friends myself]`",
    ),
    (
        &["undirected-link-breed", "directed-link-breed"],
        "write `links [friends]` or `directed-links [follows]`",
    ),
    (
        &["link-neighbors", "out-link-neighbors", "link-neighbours"],
        "write `count-turtles-linked KIND` or `ask-turtles-linked KIND [ … ]`",
    ),
    (&["in-link-neighbors"], "write `count-turtles-linking KIND` or `ask-turtles-linking KIND [ … ]`"),
    (&["link-neighbor?", "out-link-neighbor?", "in-link-neighbor?"], "write `linked? KIND WHO`"),
    (
        &["my-links", "my-out-links", "my-in-links"],
        "write `count-links-here` or `ask-links-here [ … ]`; those that lead away are `ask-links-here-with [end1 = myself] [ … ]`",
    ),
    (
        &["link-with", "out-link-to", "in-link-from"],
        "write `unlink KIND WHO`, or `ask-links-among (list list who WHO) [ … ]`",
    ),
    (
        &["other-end"],
        "write `end1 + end2 - myself`, or go to the turtles with `ask-turtles-linked KIND [ … ]`",
    ),
    (&["both-ends"], "write `list end1 end2`, as in `ask-turtles-among (list end1 end2) [ … ]`"),
    (&["clear-links"], "write `ask-links [die]`"),
    (&["hide-link", "show-link"], "write `setshown? false` or `setshown? true`"),
    (&["thickness"], "`setsize` sets how thick a link is"),
    (&["link-heading"], "have `end1` work out `towards (xcor-of WHO) (ycor-of WHO)`"),
    (&["layout-radial", "layout-tutte"], "the layouts are `layout-circle radius` and `layout-spring KIND`"),
    (
        &["nw:path-to", "nw:turtles-on-path-to", "nw:distance-to"],
        "write `path-to KIND WHO`; the distance is the path's length minus 1",
    ),
    (&["nw:turtles-in-radius"], "write `reachable KIND hops`"),
    (&["turtles-here"], "write `count-turtles-here`, `one-of-turtles-here` or `ask-turtles-here [ … ]`"),
    (&["turtle"], "a turtle is named by its who number: `ask-turtle 0 [ … ]`, `xcor-of 0`"),
    (&["patch-ahead"], "write `patch-towards 0 distance`, or `pc-ahead` for its colour"),
    (
        &["patch-right-and-ahead", "patch-left-and-ahead"],
        "write `patch-towards angle distance`; an angle to the left is negative",
    ),
    (&["patch-at-heading-and-distance"], "write `patch-towards (angle - heading) distance`"),
    (
        &["turtles-on", "turtles-at"],
        "write `count-turtles-on PATCH` or `count-turtles-at dx dy`, or another verb for `count`",
    ),
    (&["with"], "join it to the query with a hyphen: `count-turtles-with [test]`"),
    (
        &["of"],
        "write `xcor-of WHO` or `value-of-turtle WHO [ … ]` for one turtle, `pc-of PATCH` for one patch, or `values-of-turtles [xcor]` for all",
    ),
    (&["other", "in-radius"], "write `count-turtles-within 3`, which leaves out the caller"),
    (&["in-cone"], "write `count-turtles-in-cone radius angle`"),
    (
        &["neighbors", "neighbours"],
        "write `count-patches-around 1` or `one-of-patches-around 1`; `nsum` sums for all patches at once",
    ),
    (
        &["neighbors4", "neighbours4"],
        "write `count-patches-beside` or `one-of-patches-beside`; `nsum4` sums for all patches at once",
    ),
    (
        &["min-one-of", "max-one-of"],
        "join it to the set: `min-one-of-turtles [value]`, `max-one-of-patches-around 1 [value]`",
    ),
    (
        &["min-n-of"],
        "for the nearest so many, write `list-of-turtles-nearest 7`, or another verb for `list-of`",
    ),
    (
        &["turtle-set", "patch-set", "no-turtles", "no-patches"],
        "keep a list, and write `ask-turtles-among :list [ … ]` or `count-patches-among :list`",
    ),
    (
        &["uphill", "downhill", "uphill4", "downhill4"],
        "write `move-to max-one-of-patches-around 1 [value]`, or `min-one-of` to go down",
    ),
    (
        &["reduce"],
        "write `sum-of-list`, or go through the list with `dolist [:x :list] [set :total :total + :x]`",
    ),
    (&["table:make", "table:clear"], "a dictionary is a list of pairs, and `[]` is an empty one"),
    (&["table:put"], "a dictionary is never changed in place, so write `set :table put KEY VALUE :table`"),
    (&["table:remove"], "a dictionary is never changed in place, so write `set :table without KEY :table`"),
    (&["table:get", "table:get-or-default"], "write `get KEY :table`, and test with `has? KEY :table`"),
    (&["table:has-key?"], "write `has? KEY :table`"),
    (&["table:keys", "table:values"], "write `map [:entry :table] [first :entry]`, or `last` for the values"),
    (&["table:length", "table:to-list", "table:from-list"], "a dictionary is a list of `[key value]` pairs"),
    (
        &["nw:weighted-path-to", "nw:turtles-on-weighted-path-to", "nw:weighted-distance-to"],
        "write `path-by KIND VARIABLE WHO`",
    ),
    (&["n-values"], "write `map [:i range 0 10] [value]`"),
    (&["->"], "name the item in the first brackets, as in `map [:x :list] [:x * 2]`"),
    (&["sort-on"], "write `sort-by [:t list-of-turtles] [xcor-of :t]`"),
    (&["up-to-n-of"], "write `n-of`, which gives all the items if there are too few"),
    (&["substring"], "write `sublist from to string`; places count from 1, and both ends are included"),
    (&["rnd:weighted-one-of", "rnd:weighted-one-of-list"], "write `pick-by [:x :list] [weight]`"),
    (&["standard-deviation", "variance"], "write `sdev-of-turtles [value]`; for a list, `sdev-of-list`"),
    (&["set-current-plot"], "write `setplot \"title\"`"),
    (&["set-current-plot-pen", "create-temporary-plot-pen"], "write `pp \"name\"`"),
    (&["plot-pen-reset"], "write `ppreset`"),
    (&["set-plot-pen-mode"], "write `setppstyle \"bars\"`, or `\"lines\"` or `\"points\"`"),
    (&["set-plot-pen-interval"], "write `setppstep`"),
    (&["set-histogram-num-bars"], "declare `histogram \"wealth\" 10 [values-of-turtles [wealth]]`"),
    (
        &["set-default-shape"],
        "give new turtles their shape, as in `create-and-do 10 [setshape person-shape]`",
    ),
    (
        &["csv:from-file", "file-open", "file-read", "file-read-line"],
        "declare `data people \"people.csv\"`; its rows are then a list, for `create-from`, `link-from` and `column`",
    ),
    (
        &["nw:load", "nw:load-matrix"],
        "declare `data edges \"edges.csv\"`, and write `link-from KIND edges who`",
    ),
    (
        &["import-pcolors", "gis:load-dataset", "gis:apply-raster"],
        "declare `data land \"land.png\"` or `\"land.asc\"`, and write `fill pc land`",
    ),
    (
        &["csv:to-file", "file-print", "file-write", "export-world"],
        "a program writes no file; run it with `--csv`, `--turtles`, `--patches` or `--links`",
    ),
    (&["approximate-rgb"], "write `rgb red green blue`"),
    (&["say", "pr", "echo", "println"], "write `print \"hello\"`; `draw-text` writes beside a turtle"),
    (
        &["mean", "median"],
        "write `sum-of-turtles [value]` or `average-of-turtles [value]`; for a list, `sum-of-list`, `average-of-list` or `median-of-list`",
    ),
    (&["self"], "a turtle is named by its number, `who`"),
    (&["pcolor"], "a patch's colour is `pc`, and `setpc red` sets it"),
    (&["pxcor", "pycor"], "a patch's coordinates are `xcor` and `ycor`"),
    (&["random-pxcor", "random-pycor"], "write `round random-xcor` or `round random-ycor`"),
    (&["setitem"], "a list is never changed in place, so write `set :list replace-item 1 :list VALUE`"),
    (&["world-width"], "write `screen-width`"),
    (&["max-pycor", "min-pycor", "world-height"], "see `screen-half-height` and `screen-height`"),
    (
        &["tick", "reset-ticks"],
        "leave it out: `ticks` counts the steps of the run button, and not your own calls of `go`; `ca` sets it to 0",
    ),
    (&["facexy"], "write `seth towards x y`, or `face` with a turtle or a patch"),
    (
        &["distancexy", "towardsxy"],
        "`distance x y` and `towards x y` take coordinates, and `distance-to` a turtle or a patch",
    ),
    (&["foreach"], "write `dolist [:item list] [ … ]` or `dotimes [:i 10] [ … ]`"),
    (&["forever"], "write `loop [ … ]`, or `button \"go\" forever [go]`"),
    (&["else"], "write `ifelse test [ … ] [ … ]`, with nothing between the blocks"),
    (&["random-normal"], "write `mean + random-gaussian deviation`"),
    (&["reset-timer"], "write `resett`"),
    (&["random-seed"], "write `set-random-seed`"),
    (&["remainder", "modulo"], "write `a mod b`, which has the sign of b"),
    (&["quotient"], "write `a div b` for a whole number, or `a / b`"),
    (&["is-list?", "is-number?", "is-string?"], "the tests of a value are `list?`, `number?` and `word?`"),
    (&["is-turtle?", "is-agent?"], "a turtle is a who number, so write `alive?-of WHO` or `WHO != nobody`"),
    (&["**", "power"], "a power is written `a ^ b`"),
    (&["=<", "=>"], "the `=` comes second: `<=` and `>=`"),
    (&["then", "do"], "leave it out: the block follows at once, as in `if xcor > 0 [fd 1]`"),
    (&["exit", "bye", "quit"], "`quit` or Ctrl-D leaves the prompt; in a program, write `stop` or `stopall`"),
    (
        &["wall", "walls", "wrap", "wrap-x", "wrap-y", "__change-topology"],
        "the edges are declared with the size: `world 51 51 walls`, `wrap`, `wrap-x`, `wrap-y` or `open`",
    ),
    (&["==", "<>", "%", "&&", "||"], "the operators are `=`, `!=`, `mod`, `and` and `or`"),
    (&["end"], "an `end` belongs to a `to`, outside all brackets; look for a `]` that is missing before it"),
    (&["to"], "a procedure cannot start inside brackets; look for a `]` that is missing before it"),
];
