//! Generates the wordings that the planner rewrites: lists of agents, inlined reporters, totals and named states.

use super::generator::Generator;

/// The choices for each hole. Some may well fail, since errors must be the same too.
const HOLES: [(&str, &str); 27] = [
    // A turtle's command.
    (
        "$command",
        "print $use|print $use|seta $number|let [:l $turtles] $change print $held $change print $held|let [:l $turtles] ask-turtle 1 [print $held]|let [:l $turtles] if count-turtles < most-turtles [hatch [print :l]]|let [:l $turtles] if a > 1 [set :l [0 1]] print $held|let [:l list-of-patches-$place] $change print (list length :l sum-of-patches-among :l [q * offset-x] :l)|let [:x 0 :y 0.1] ask-turtles-$place [$update $update] print list :x :y|let [:x 0 :y 1e308] ask-turtles-$place [let [:z $value] $update set :y :y + :z] print list :x :y|dolist [:o $turtles] [print :o $change]|print kept|let [:l $turtles :m filter [:o :l] [$item-test]] $change print length :m|let [:l values-of-turtles-$place [$value]] print 1 + length :l|let [:v $way :x 0] ask-turtles-$place [set :v :v + $pull $push] print list :v :x|setb $way ask-turtles-$place [setb-of myself (b-of myself) - $pull] print b|ask-patches-$place [ifelse p = $state [setp $state] [if $state != p [setq q + 1]]]|if p = $state [setp $state]|setb $state|let [:l list-of-turtles-$place] print $held $change if a > 0 [print $held $change] print $held|let [:l list-of-turtles-$place] $change if not empty? :l [$change kill pick :l]|let [:l list-of-turtles-$place] ask-turtles-among :l [seta a + 1 $change] repeat 2 [print $held $change]|let [:r 2 :l list-of-turtles-within :r] if a > 1 [set :r 3] print $held|setb list-of-turtles-$place $change print (list sum-of-turtles-among b [$value] length b length filter [:o b] [$item-test])|let [:x $start :y 0] dolist [:o $turtles] [if $item-test [set :x :x + $weight]] print :x|let [:x $start :y 0] ask-turtles-$place [if $check [set :x :x + $weight]] print :x|let [:x 0 :y 0] ask-turtles-linked pals [if (random-float 2) < w [$update] seta random 3] print (list :x :y random 99)|let [:x 0 :y 0] ask-turtles-$place [if (random 2) = 0 [$update] $update] print (list :x :y random 99)",
    ),
    ("$way", "[0 0]|direction|[0.1 2]|0|[1 2 3]"),
    ("$pull", "offset|(a * direction)|(offset / a)|unit offset|a|[1 2]"),
    ("$push", "|set :x :x + $term|if $check [set :v :v - $pull + $pull]|set :v :v + :v"),
    ("$reach", "2|9|0|g|(a-of myself)|(b-of myself)"),
    ("$start", "0|3|0.1|(0 * -1)|9007199254740991"),
    ("$weight", "1|1|-2|0|0.1"),
    (
        "$place",
        "within 3|within 2|within a|around 1|around 2|here|beside|at 1 0|in-cone 4 200|in-cone 3 90|in-cone 3 (90 * a)|within-with 3 [xcor > 0]|here-with [ycor < 3]",
    ),
    (
        "$turtles",
        "list-of-turtles-$place|list-of-turtles-$place|list-of-cats-$place|list-of-turtles-linked pals|list-of-turtles-nearest 9|(filter [:o $turtles] [$item-test])|list-of-turtles-with [offset-length < 3]|list-of-turtles-with [who != myself and b != 1 and 3 >= offset-length]|near|(inside a)|(inside b)|(fellows 2 a)",
    ),
    (
        "$use",
        "length $turtles|empty? $turtles|$turtles|safe-pick|pick $turtles|first $turtles|sum-of-list map [:o $turtles] [$item]|map [:o $turtles] [$item]|sum-of-list values-of-turtles-$place [$value]|pick list-of-patches-$place|min-one-of-patches-with [p = $state] [offset-length]|filter [:o list-of-patches-$place] [(p-of :o) = p or (xcor-of :o) > 1]|one-of-turtles-among $turtles|item (1 + a) $turtles|last sort map [:o $turtles] [list $item :o]|first sort-by [:o $turtles] [$item]|last sort-by [:o list-of-patches-$place] [q-of :o]|first sort map [:o list-of-patches-$place] [list (q-of :o) :o]|last sort values-of-turtles-$place [(list $value $value who)]|first sort values-of-turtles-$place [$value]|sum-of-list map [:o $turtles] [ifelse-report $item-test [$weight] [$weight]]|sum-of-turtles-$place [unit offset * $value]|$number|$number",
    ),
    (
        "$held",
        "length :l|:l|:l = 0|empty? :l|ifelse-report empty? :l [0] [list pick :l last :l]|sum-of-turtles-among :l [$value]|sum-of-cats-among-with :l [$test] [offset-y]|max-one-of-turtles-among :l [$value]|one-of-turtles-among :l|sum-of-turtles-among :l [a / length :l]|count-turtles-among-with :l [count-turtles-among :l > a]|length filter [:o :l] [$item-test]|filter [:o :l] [alive?-of :o]|sum-of-list map [:o :l] [(a-of :o) + length :l]|count-turtles-with [member? who :l]",
    ),
    (
        "$change",
        "||fd 1|kill one-of-turtles-within 3|ask-turtles-within 2 [fd 0.5 setbreed cats]|ask-turtles [together [rt 9]]",
    ),
    (
        "$number",
        "sum-of-turtles-$place [$value]|count-turtles-within-with 4 [$test]|count-turtles-around-with 1 [$test]|last who-max-of-turtles-within-with 5 [$test] [$value] mod 7|sum-of-patches-$place [q + offset-length]|sum-of-turtles-linked pals [w * $value]|sum-of-turtles-$place [ifelse-report $test [$weight] [$weight]]|count-turtles-here-with [$test]|count-turtles-linked-with pals [$test]|sum-of-cats-linked pals [0.1 * a]|average-of-turtles-linked-with pals [a > 0] [xcor]|count-patches-around-with 1 [q > a-of myself]|count-turtles-in-cone 3 120|sum-of-turtles-in-cone 3 250 [offset-y]|sum-of-links-here [w + size]|average-of-turtles-$place [ifelse-report $test [$weight] [$weight]]|sum-of-turtles-within-with 4 [offset-length < $reach] [offset-x]|count-turtles-with [$reach >= offset-length]|count-turtles-with [$test and offset-length < $reach and $test]|sum-of-patches-with [q < a-of myself and 2 > distance-to myself] [xcor]|min-one-of-turtles-with [$test] [offset-length]|first who-min-of-cats-with [$test and $test] [distance-to myself]|min-of-patches-with [q > a-of myself or xcor > 0] [offset-length]|length filter [:o list-of-turtles] [$item-test and (distance-to :o) < 2]|ifelse-report (count-turtles-with [$test]) > 0 [1] [0]|count-turtles-within (2 + 0 * a)|sum-of-patches-beside [q]|sum-of-patches-$place [count-turtles-here-with [$test]]|sum-of-patches-beside [count-cats-here]|length filter [:v values-of-turtles-$place [$value]] [:v > a]|count-turtles-among-with $turtles [$test]|min-one-of-turtles-$place [$value]",
    ),
    (
        "$item-test",
        "(a-of :o) = a|(b-of :o) = b|(b-of :o) != $state|:o > who|(distance-to :o) < 2|$item > 1 and not (shown?-of :o) = false|a > 0 and (a-of :o) / a > 1|same? :o|(random 2) = 0",
    ),
    (
        "$item",
        "(a-of :o)|(0 - (xcor-of :o) * 0)|(:o + g)|(1 / (1 + a-of :o))|(6 / a-of :o)|(ifelse-report (a-of :o) = a [1] [0.1])|(bend (a-of :o) heading)",
    ),
    (
        "$test",
        "a = a-of myself|b = b-of myself|b != $state|p = $state|$value > $value|$value <= 1 or $test|a > 0 and 1 / a < 0.5|not $test|member? b [1 \"on\" \"off\"]|member? a [0 2]|patch-here = patch (xcor-of myself) 0|a > a-of myself|$test and $test|a != 1 and b = b-of myself and who != myself|shown?|not shown?|a <= 1|1 < a|a != 1|breed = cats|offset-length >= 2|offset-length < 1|same? myself|(distance-to myself) < 2|a > average-of-turtles [a]|(a = 1) = (who > 5)|breed = cats and k = 0|a = 0 or count-turtles-here / a > 0.5|b|(random 2) = 0",
    ),
    (
        "$value",
        "a|offset-x|offset-length|dx|(0.1 * who)|($value + $value)|($value * $value)|($value - g)|($value / (1 + a))|(1 / (1e308 * a + 1))|(sin $value)|(sin heading)|(cos heading)|(abs $value)|(sqrt $value)|(min $value $value)|($value ^ 2)|(bend myself 2)|(max $value q)|(a-of myself)|(bend $value $value)|(bend a xcor)|(unused (1 / a))|(ifelse-report $test [$value] [$value])|(count-turtles-here)|(6 / a)|b",
    ),
    (
        "$update",
        "set :x :x + $term|set :x :x - $term + $term|set :y :y + $term|setg g + $term|seta-of myself (a-of myself) + $term|if $check [$update]|ifelse $check [$update] [$update]|if $check []|setb $term|setb $state|setb a > 1|seta a + 1|set :x :x + :y|setb (b-of myself)",
    ),
    ("$term", "1|0.1|offset-x|(0.1 * dx)|a|(0 - a)|(1 / a)|(g * 0.1)|(who * 1e306)"),
    ("$check", "a > 1|offset-length < 2|b = $state|a = a-of myself|1 / a > 0.4"),
    ("$state", "\"on\"|\"off\"|\"a state with a long name\"|1"),
    (
        "$order",
        "[$command $command]|[$command $command]|[together [$command $command]]|[together [$command]]",
    ),
    (
        "$grid",
        "||ask-patches [together [setq $cells mod 7]]|ask-patches-with [xcor > -2] [together [setpc $cells]]",
    ),
    (
        "$cells",
        "count-patches-$cell-place-with $cell-input [$cell-test]|sum-of-patches-around 1 [0.1 * q + xcor / 3]|sum-of-patches-beside-with [$cell-test] [ycor / 7]|average-of-patches-within 2.3 [0.1 * xcor]|average-of-patches-around-with 2 [$cell-test] [q / 3]|sum-of-patches-beside [1 / q]|count-patches-within 1|(q-at 1 -1) + (q-at q 1e300) + q-at -0.5 30.5|q-of patch-at q 1|q-towards (45 * q) 2",
    ),
    ("$cell-place", "around|within"),
    ("$cell-input", "1|1|1.5|2|0|-1|40|q"),
    ("$cell-test", "q > 1|p = $state|count-turtles-here > 0|xcor != 2|q"),
];

const REPORTERS: &str = "
to bend :x :y  let [:z :x * 0.5]  if :z > 1 [output :z - :y]  set :z :z + 1  output :z * :y end
to near output list-of-turtles-around 1 end
to inside :r output list-of-turtles-within (:r + 1) end
to fellows :r :unused output list-of-turtles-within-with :r [a = a-of myself] end
to unused :x output 1 end
to same? :other output (a-of :other) = a end
to safe-pick let [:l list-of-turtles-within 2]  if empty? :l [output -1]  output pick :l end
to kept let [:l list-of-turtles-here]  ignore 0  let [:m list-of-turtles-around 1]  ignore 0  if a > 1 [set :m []]  output se :l :m end
";

/// Replaces each hole in some code by one of its choices, until none is left.
pub fn filled(generator: &mut Generator, code: &str, holes: &[(&str, &str)]) -> String {
    let mut code = String::from(code);
    for filled in 0.. {
        let Some(start) = code.find('$') else { break };
        let (hole, choices) = holes.iter().find(|(hole, _)| code[start..].starts_with(hole)).unwrap();
        let choices: Vec<_> = choices.split('|').collect();
        // The first choices lead to no further holes, in the end.
        let choice = if filled < 60 { generator.below(choices.len()) } else { 0 };
        code.replace_range(start..start + hole.len(), choices[choice]);
    }
    code
}

pub fn program(generator: &mut Generator) -> String {
    let code = filled(generator, "$grid  ask-turtles $order  ask-turtles $order", &HOLES);
    format!("{}{REPORTERS}button \"go\" forever [{code}]", generator.world(30))
}
