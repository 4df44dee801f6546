//! Generates programs that work with vectors, in flat worlds and in the air.

use super::generator::Generator;
use super::wordings::filled;

/// The choices for each hole. Some may well fail, since errors must be the same too.
const HOLES: [(&str, &str); 10] = [
    (
        "$command",
        "setb $vector|setb $vector|print $vector|seta $number|move-by limit $vector 3|aim $vector|turn-toward $vector $number|let [:l $vector] print :l + b|if a > 1 [setb $vector]|ifelse a > 1 [setb 0] [setb direction]|setq $vector|print q + 1|setg $vector|fd 1|print $vector = $vector|setb-of myself-or-0 $vector|if breed = cats [setk $vector print k]|let [:l 0] ask-turtles-$place [set :l :l + $value] print :l|ask-turtles-$place [setb offset]|ask-patches-within 1 [setq offset + location]|if count-turtles < most-turtles [hatch [fd 1 wait 0.01 setb offset]]|setb $odd",
    ),
    (
        "$vector",
        "direction|location|b|(b + direction)|(sum-of-turtles-$place [$value])|(sum-of-turtles-$place [$value])|(sum-of-cats-$place [$value])|(average-of-turtles-nearest 3 [$value])|(sum-of-patches-within 1 [offset * p + location])|($vector + $vector)|($vector - $vector)|($number * $vector)|($vector * $vector)|($vector / (1 + abs a))|(- $vector)|(unit $vector)|(limit $vector $number)|(ifelse-report a > 1 [$vector] [$vector])|(damped $vector a)|(across $vector $vector)|(sum-of-list (list $vector $vector))|(sum-of-turtles [location])|(1e-170 * direction)|(1e170 * direction)",
    ),
    (
        "$number",
        "a|(norm $vector)|(dot $vector $vector)|(first ($vector + direction))|(last location)|(item 2 direction)|-1|(random 90)|(count-turtles-within-with 4 [$test])|(sum-of-turtles-$place [$amount])|(norm values-of-turtles-within 2 [a])",
    ),
    (
        "$value",
        "offset|offset|direction|b|location|($value + $value)|($value - $value)|($amount * $value)|(0.5 * offset + 2 * b)|($value / (1 + offset-length))|(unit $value)|(limit $value $amount)|(- $value)|(damped $value $amount)|(ifelse-report $test [$value] [$value])|(b-of myself)|(across $value $value)|(offset / offset-length)|(offset * random 3)|(1e-170 * offset)|q",
    ),
    ("$amount", "a|offset-length|offset-z|(norm $value)|(dot $value $value)|(a - 2)|zcor|(a-of myself)"),
    ("$test", "a > 1|$amount > 1|(dot direction offset) > 0|b = b-of myself|(cross offset direction) = 0"),
    (
        "$place",
        "within 3|within 2|within a|in-cone 4 200|nearest 5|here|around 1|within-with 3 [$test]|linked pals",
    ),
    ("$odd", "[1 2]|[1 2 3]|[1 2 3 4]|[]|3|\"ab\"|(list a a)|(list a a a)|patch-here"),
    ("$order", "[$command $command $command]|[together [$command $command $command]]"),
    ("$turn", "[together [setb direction]]|[setb location]|[]"),
];

const REPORTERS: &str = "
to damped :v :by  let [:half :v / 2]  if :by > 2 [output unit :half]  output :v - :half * :by end
to across :u :v output direction * (cross :u :v) end
to myself-or-0 output ifelse-report alive?-of myself [myself] [0] end
";

pub fn program(generator: &mut Generator) -> String {
    let code = filled(generator, "ask-turtles $turn  ask-turtles $order  ask-turtles $order", &HOLES);
    format!("{}{REPORTERS}button \"go\" forever [{code}]", generator.world(30))
}
