//! The names that a program may not take for its own. No name is ever added here, so a new built-in word
//! cannot break a program.

const STRUCTURE: &str = "to end if ifelse case repeat dotimes dolist loop while every wait wait-until \
    one-by-one stop stopall output ignore let set \
    + - * / mod div ^ = != not= < > <= >= not and or xor true false";

const VARIABLES: &str = "who xcor ycor heading color breed shape shown? pendown? alive? pc";

/// A breed that is named `turtle`, `patch` or `list` would make these words too.
const NOT_MADE_FROM_BREEDS: &str =
    "ask-turtle ask-patch-at ask-list-of-turtles sum-of-list average-of-list min-of-list max-of-list";

fn is_in(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// What a name is, if a program may not define it.
pub fn role_of(name: &str) -> Option<&'static str> {
    let roles = [(STRUCTURE, "part of the language's structure"), (VARIABLES, "a built-in variable")];
    roles.into_iter().find(|(names, _)| is_in(names, name)).map(|(_, role)| role)
}

pub fn is_kept_from_breeds(name: &str) -> bool {
    is_in(NOT_MADE_FROM_BREEDS, name)
}
