//! Functions of numbers, and random numbers.

use super::chance::gaussian;
use super::code::{binary, random, unary};
use super::{Code, Effect, Parameter, Reporter, Tag, Word, number, word};
use crate::diagnostic::Message;
use crate::maths::{self, EXACT, bearing};
use crate::value::Value;
use crate::world::Stream;

const NUMBER: &[Parameter] = &[number("number")];
const ANGLE: &[Parameter] = &[number("degrees")];
const TWO: &[Parameter] = &[number("a"), number("b")];

fn sin_cos(degrees: f64) -> (f64, f64) {
    maths::sin_cos(if degrees.abs() < EXACT { degrees } else { degrees % 360.0 })
}

/// A sine or cosine, with vector code for the usual column that has no huge angle.
macro_rules! circular {
    ($part:tt) => {
        Code::Reporter(Reporter::Unary {
            one: |degrees| sin_cos(degrees).$part,
            many: |angles| match angles.iter().fold(true, |all, angle| all & (angle.abs() < EXACT)) {
                true => maths::map(
                    angles,
                    #[inline(always)]
                    |degrees| maths::sin_cos(degrees).$part,
                ),
                false => angles.iter().map(|&degrees| sin_cos(degrees).$part).collect(),
            },
        })
    };
}

/// Whole degrees come out whole, as `asin 0.5` should, though the radians on the way are inexact.
fn inverse(radians: f64, value: f64, forward: fn(f64) -> f64) -> f64 {
    let degrees = radians.to_degrees();
    if forward(degrees.round()) == value { degrees.round() } else { degrees }
}

/// Rounds the digits that the number prints with, so 1.005 goes up though its binary value is a little less.
fn to_places(number: f64, places: f64) -> f64 {
    let places = places.trunc().clamp(-400.0, 400.0);
    if (0.0..16.0).contains(&places) {
        // Away from a half, the error of scaling cannot change the way, and digits are slow.
        let scale = libm::exp10(places);
        let scaled = number * scale;
        if scaled.abs() < 1e9 && (scaled - scaled.floor() - 0.5).abs() > 1e-5 {
            return maths::round(scaled) / scale;
        }
    }
    let shortest = format!("{number:e}");
    let Some((mantissa, exponent)) = shortest.split_once('e') else { return number };
    let digits: i128 = mantissa.replace('.', "").parse().expect("a number has at most 17 digits");
    let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    let dropped = decimals - exponent.parse::<i32>().expect("an exponent is whole") - places as i32;
    if dropped <= 0 {
        return number;
    }
    let unit = 10_i128.pow(dropped.min(20) as u32);
    let kept = (digits + unit / 2).div_euclid(unit);
    format!("{kept}e{}", -(places as i32)).parse().expect("digits and an exponent are a number")
}

fn needs(word: &str, inputs: &[Value], wanted: &str) -> Option<Message> {
    Some(Message::new(format!("`{word}` needs a number {wanted}, not {}", inputs[0])))
}

/// Whole powers come out whole, as `log 1000 10` should.
fn logarithm(number: f64, base: f64) -> f64 {
    let power = if base > 0.0 { libm::log(number) / libm::log(base) } else { f64::NAN };
    if libm::pow(base, power.round()) == number { power.round() } else { power }
}

pub const WORDS: &[Word] = &[
    word(&["abs"], NUMBER, unary!(|a| a.abs())).tag(Tag::Abs).help("The number without its sign.").example("print abs -3", "3"),
    word(&["sqrt"], NUMBER, unary!(|a| a.sqrt()))
        .tag(Tag::Sqrt)
        .domain(|word, inputs| needs(word, inputs, "that is 0 or more"))
        .help("The square root.").example("print sqrt 16", "4"),
    word(&["exp"], NUMBER, unary!(|a| libm::exp(a))).help("`e` to the power of the number.").example("print exp 0", "1"),
    word(&["ln"], NUMBER, unary!(|a| libm::log(a)))
        .domain(|word, inputs| needs(word, inputs, "above 0"))
        .help("The natural logarithm.").example("print ln e", "1"),
    word(&["log"], &[number("number"), number("base")], binary!(|a, base| logarithm(a, base)))
        .ours()
        .domain(|word, inputs| match inputs[0].as_number()? > 0.0 {
            true => Some(Message::new(format!("`{word}` needs a base above 0 that is not 1, not {}", inputs[1]))),
            false => needs(word, inputs, "above 0"),
        })
        .help("The logarithm to a base.").example("print log 1000 10", "3"),
    word(&["sin"], ANGLE, circular!(0)).tag(Tag::Sine).help("The sine of an angle in degrees.").example("print sin 30", "0.5"),
    word(&["cos"], ANGLE, circular!(1)).tag(Tag::Cosine).help("The cosine of an angle in degrees.").example("print cos 180", "-1"),
    word(&["tan"], ANGLE, unary!(|a| sin_cos(a).0 / sin_cos(90.0 - a % 360.0).0))
        .domain(|_, inputs| Some(Message::new(format!("the tangent of {} degrees is infinite", inputs[0]))))
        .tag(Tag::Tangent)
        .help("The tangent of an angle in degrees.")
        .example("print tan 45", "1"),
    word(&["asin"], NUMBER, unary!(|a| inverse(libm::asin(a), a, |degrees| sin_cos(degrees).0)))
        .domain(|word, inputs| needs(word, inputs, "from -1 to 1"))
        .help("The angle from -90 to 90 that has this sine.")
        .example("print asin 0.5", "30"),
    word(&["acos"], NUMBER, unary!(|a| inverse(libm::acos(a), a, |degrees| sin_cos(degrees).1)))
        .domain(|word, inputs| needs(word, inputs, "from -1 to 1"))
        .help("The angle from 0 to 180 that has this cosine.")
        .example("print acos 0.5", "60"),
    word(&["atan"], &[number("x"), number("y")], binary!(|x, y| bearing(x, y)))
        .help("The heading of an arrow that goes `x` to the right and `y` up. `atan 0 0` is 0.")
        .example("print atan 1 -1", "135"),
    word(&["int"], NUMBER, unary!(|a| a.trunc())).help("The number without its fraction.").example("print int -3.7", "-3"),
    word(&["round"], NUMBER, unary!(|a| maths::round(a)))
        .help("The nearest whole number. Halves go up.")
        .example("print round -1.5", "-1"),
    word(&["precision"], &[number("number"), number("places")], binary!(|a, places| to_places(a, places)))
        .ours()
        .help("Rounds a number to this many decimal places. With -1 it rounds to tens, with -2 to hundreds, and so on.")
        .example("print precision pi 2\nprint precision 1250 -2", "3.14\n1300"),
    word(&["floor"], NUMBER, unary!(|a| a.floor())).ours().help("Rounds down to a whole number.").example("print floor -3.2", "-4"),
    word(&["ceiling"], NUMBER, unary!(|a| a.ceil())).ours().help("Rounds up to a whole number.").example("print ceiling 3.2", "4"),
    word(&["min"], TWO, binary!(|a, b| if b < a { b } else { a })).tag(Tag::Min).help("The smaller of two numbers.").example("print min 3 5", "3"),
    word(&["max"], TWO, binary!(|a, b| if b > a { b } else { a })).tag(Tag::Max).help("The larger of two numbers.").example("print max 3 5", "5"),
    word(&["random"], &[number("limit")], random!(|stream: Stream, limit: f64| (stream.fraction() * limit.abs().ceil()).floor().copysign(limit)))
        .tag(Tag::Random)
        .effects(&[Effect::Draws])
        .help("A random whole number from 0 up to, but not including, the limit. So `random 6` is 0 to 5, and `(random 6) + 1` rolls a dice. With a negative limit it goes down from 0.")
        .example("print member? (random 3) [0 1 2]", "true"),
    word(&["random-float"], &[number("limit")], random!(Stream::up_to))
        .tag(Tag::RandomFloat)
        .ours()
        .effects(&[Effect::Draws])
        .help("A random number, with a fraction, from 0 up to but not including the limit.")
        .example("print (random-float 0.5) < 0.5", "true"),
    word(&["random-gaussian"], &[number("deviation")], random!(|stream: Stream, deviation| gaussian(&mut stream.generator(), deviation)))
        .effects(&[Effect::Draws])
        .help("A random number from a bell curve (the normal distribution), with a mean of 0 and this standard deviation.")
        .example("crt 10000\nprint round sdev-of-turtles [random-gaussian 3]", "3"),
    word(&["pi"], &[], Code::Number(std::f64::consts::PI))
        .help("A circle's circumference over its diameter.")
        .example("print pi", "3.141592653589793"),
    word(&["e"], &[], Code::Number(std::f64::consts::E)).help("The base of natural logarithms.").example("print e", "2.718281828459045"),
    word(&["maxnum"], &[], Code::Number(f64::MAX)).help("The largest number.").example("print maxnum", "1.7976931348623157e308"),
    word(&["minnum"], &[], Code::Number(f64::MIN)).help("The most negative number.").example("print minnum = - maxnum", "true"),
];
