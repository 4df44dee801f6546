//! Turns any bytes into a valid program, for the property tests and the fuzzer.

#[derive(Clone, Copy, PartialEq)]
pub enum Who {
    Observer,
    Turtle,
    Patch,
    Link,
}

#[derive(Clone, Copy)]
pub struct Place {
    who: Who,
    depth: u32,
    locals: usize,
    may_wait: bool,
    /// Whether a reporter here may change things, as it may outside queries and monitors.
    may_change: bool,
    /// Procedures below this number may be called, so that only tail calls recurse.
    callable: usize,
    /// Whether the turtle here was found along a link.
    is_linked: bool,
}

pub struct Generator<'a> {
    choices: std::slice::Iter<'a, u8>,
    /// Whether a step is one round, so that code which never ends cannot hold it up.
    may_go_on_for_ever: bool,
    /// Whether to leave out what may well fail, so that more programs come to their end.
    is_careful: bool,
    /// A number of turtles and the size of a world, in place of the usual small ones.
    pub scale: Option<(usize, &'static str)>,
}

const PROCEDURES: usize = 2;

impl Place {
    pub fn new(who: Who, depth: u32) -> Place {
        Place {
            who,
            depth,
            locals: 0,
            may_wait: true,
            may_change: false,
            callable: PROCEDURES,
            is_linked: false,
        }
    }

    fn deeper(self) -> Place {
        Place { depth: self.depth.saturating_sub(1), ..self }
    }
}

impl<'a> Generator<'a> {
    pub fn new(bytes: &'a [u8]) -> Generator<'a> {
        Generator { choices: bytes.iter(), may_go_on_for_ever: false, is_careful: false, scale: None }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.choices.next().map_or(0, |byte| usize::from(*byte) % count)
    }

    /// A choice that begins with `!` may well fail.
    fn pick(&mut self, choices: &str) -> String {
        let is_wanted = |choice: &&str| !(self.is_careful && choice.starts_with('!'));
        let choices: Vec<_> =
            choices.split('|').filter(is_wanted).map(|choice| choice.trim_start_matches('!')).collect();
        choices[self.below(choices.len())].to_owned()
    }

    /// Picks one of some templates, and fills its holes: `N` a number, `T` a test, `B` a block, `L` a list,
    /// `P` a patch or `nobody`, `V` any value, `K` a kind of link, `E` a block for a link.
    fn fill(&mut self, templates: &str, at: Place) -> String {
        let hole = |generator: &mut Self, letter: char| match letter {
            'N' => generator.number(at.deeper()),
            'T' => generator.test(at.deeper()),
            'L' => generator.list(at.deeper()),
            'P' => generator.patch(at.deeper()),
            'V' => generator.fill("N|N|T|L|P|\"ab\"", at.deeper()),
            'B' => format!("[{}]", generator.block(at.deeper())),
            'K' => generator.pick("pals|pals|pals|fans|fans|sort-of|!g"),
            'E' => format!(
                "[{}]",
                generator.block(Place { who: Who::Link, may_wait: false, is_linked: false, ..at.deeper() })
            ),
            other => other.to_string(),
        };
        self.pick(templates).chars().map(|letter| hole(self, letter)).collect()
    }

    pub fn number(&mut self, at: Place) -> String {
        let text = match self.below(if at.depth == 0 { 4 } else { 10 }) {
            0 => return self.pick("1|0|2|3|-1|0.5|-2.5|7|90|180|0.1|45|5|1e-9|1000"),
            1 if at.locals > 0 => return format!(":v{}", self.below(at.locals)),
            1 | 3 if at.is_linked => return self.pick("w|w|w|(weigh)"),
            1 | 2 if at.who == Who::Link => return self.pick("w|w|end1|end2|link-length|color|size|(a-of end2)|(length to-string list label shown?)|(weigh)"),
            3 if at.who == Who::Link => return self.pick("myself|count-links|w"),
            1 | 2 if at.who == Who::Turtle => return self.pick("who|xcor|ycor|heading|a|b|p|pc|dx|dy|color|breed|partner|patchcolor|pen-size|(length to-string list label plabel)|pc-ahead-one-step|zcor|pitch|!k"),
            1 | 2 if at.who == Who::Patch => return self.pick("xcor|ycor|p|q|pc"),
            3 if at.who != Who::Observer => return self.pick("myself|offset-x|offset-y|offset-z|offset-length|g"),
            1..=3 => return self.pick("g|count-turtles|count-cats|ticks|screen-width"),
            4 if at.may_change && self.below(4) == 0 => self.fill("noisy N|noisy N|(noisy N) + g|sly N", at),
            4 => self.fill("random N|random-float N|random-gaussian N|pick [1 2 3]|random-exponential abs N|random-poisson abs N|random-gamma 0.5 + (abs N) 2|random-binomial (abs N) 0.3|!random-poisson N", at),
            5 => self.fill("N + N|N - N|N * N|N / (1 + abs N)|N mod 7|N mod 2.5|N div 3|min N N|max N N|- N|!N / N|!sqrt N|!N + (ident V)|ifelse-report T [N] [N]|ifelse-report T [N] [N]|log 1 + (abs N) 2|!log N N|count-color N|count-pc purple|rgb (N mod 255) 9 99|median-of-list fput N L|!sdev-of-list L", at),
            6 => self.fill("sin N|cos N|atan N N|round N|int N|sqrt abs N|distance N N|towards N N|p-at N N|q-towards N N|length L|sum-of-list L|subtract-headings N N|first list N N|item 2 fput N fput N L|last lput N L|!item N L|p-of patch 0 0|!q-of P|!distance-to P|!ycor-of P|!a-of N|!distance-to N|!b-at N N|!k-of N|!k-at N N|sum-of-cats [k]", at),
            7 if at.callable > 0 => format!("f{} {}", self.below(at.callable), self.number(at.deeper())),
            7 if self.below(3) == 0 => self.over("pick-by", "1 + abs N|!N", at),
            7 | 8 => self.summary(at),
            _ => {
                let inner = Place { who: Who::Turtle, may_change: false, is_linked: false, ..at.deeper() };
                let distance = self.fill("offset-length|offset-length|distance N N|distance 1 g|distance (safe-x myself) 0|distance myself 2|!distance-to myself|distance-to [0 0]", inner);
                let test = self.fill("||-with [who != myself]|-with [a > 1]|-with [T]", inner);
                format!("{}-of-{}{test} [{distance}]", self.pick("first who-min|last who-min|min-one|!min"), self.pick("turtles|cats"))
            }
        };
        format!("({text})")
    }

    /// `SET-PLACE-with` and its inputs, and where its blocks run.
    fn members(&mut self, at: Place, sets: &str) -> (String, Place) {
        let set = self.pick(sets);
        let who = match set.as_str() {
            "patches" => Who::Patch,
            "links" | "pals" | "fans" => Who::Link,
            _ => Who::Turtle,
        };
        let shared = "||-here|-at N N|-towards N N|-within 2|-within 2|-within 1|-within N|-in-cone 3 120|-in-cone N N|-around 1|-around N|-beside|-on P";
        let places = match (who, at.who) {
            (Who::Link, Who::Turtle) => "|-here|-here|-among (list one-of-links [0 1] list N N)".into(),
            (Who::Link, _) => "||-among (n-of 3 list-of-links)|!-among L".into(),
            (Who::Patch, _) => format!("{shared}|-among (list P P P)"),
            (_, Who::Turtle) if self.below(3) == 1 => "-linked K|-linked K|-linking K".into(),
            _ => format!("{shared}|-nearest 3|-nearest N|-among L"),
        };
        let place = self.fill(&places, at);
        let inner = Place { who, may_change: false, is_linked: place.starts_with("-link"), ..at.deeper() };
        let (ending, inputs) = place.split_once(' ').unwrap_or((&place, ""));
        let tests = if who == Who::Link {
            "||T|w > 1|shown?|(distance 1 g) < 3"
        } else {
            "||T|T|p = 1|count-turtles-here = 0|offset-length < N|offset-length <= 2 and T|(distance 1 g) < 3"
        };
        let test = self.fill(tests, inner);
        let (with, test) = if test.is_empty() { ("", test) } else { ("-with", format!("[{test}]")) };
        (format!("{set}{ending}{with} {inputs} {test}"), inner)
    }

    fn summary(&mut self, at: Place) -> String {
        let verb = self.pick("count|sum-of|first who-max-of|one-of|max-one-of|min-one-of|sum-of|count|!average-of|!median-of|!sdev-of");
        let is_of_turtles = verb.contains("who") || verb.contains("one-of");
        self.query(
            &verb,
            if is_of_turtles { "turtles|cats" } else { "turtles|cats|turtles|patches|turtles|links|pals" },
            at,
        )
    }

    fn query(&mut self, verb: &str, sets: &str, at: Place) -> String {
        let (members, inner) = self.members(at, sets);
        let value = if matches!(verb, "count" | "one-of" | "list-of") {
            String::new()
        } else {
            format!("[{}]", self.number(inner))
        };
        format!("{verb}-{members} {value}")
    }

    fn patch(&mut self, at: Place) -> String {
        let text = match self.below(2) {
            1 if at.depth > 0 => {
                let verb = self.pick("one-of|one-of|min-one-of|max-one-of");
                self.query(&verb, "patches", at)
            }
            _ if at.depth == 0 => {
                self.pick("patch-here|[0 0]|[1 -1.2]|nobody|one-of-patches|one-of-patches-around 1")
            }
            _ => {
                self.fill("patch N N|patch-at N N|patch-towards N N|list N N|one-of-patches-with [p = 2]", at)
            }
        };
        format!("({text})")
    }

    /// A word that works out a block for each item of a list.
    fn over(&mut self, word: &str, block: &str, at: Place) -> String {
        let list = self.fill("fput N L|list N N|range 0 3|!L|!(ident V)", at);
        let block = self.fill(block, Place { locals: at.locals + 1, may_change: false, ..at });
        format!("{word} [:v{} {list}] [{block}]", at.locals)
    }

    fn list(&mut self, at: Place) -> String {
        if at.depth > 0 && self.below(3) == 1 {
            let (word, block) = [("map", "N"), ("filter", "T|T|!ident N"), ("sort-by", "N|V")][self.below(3)];
            return format!("({})", self.over(word, block, at));
        }
        if at.depth > 0 && self.below(3) == 1 {
            if self.below(3) == 1 {
                let verb = self.pick("list-of|one-of|one-of|min-one-of|values-of");
                let query = self.query(&verb, "links|pals|fans", at);
                return format!("(sums {query})");
            } else if at.who == Who::Turtle && self.below(3) == 1 {
                return format!("({})", self.fill("path-to K N|path-to K 3|reachable K 2|reachable K N", at));
            }
            let verb = self.pick("values-of|list-of");
            return format!("({})", self.query(&verb, "turtles|cats", at));
        }
        format!(
            "({})",
            self.fill(
                if at.depth == 0 {
                    "[1 2]|[]"
                } else {
                    "list N N|lput N L|se L L|sort L|bf fput N L|reverse L|range 0 N mod 5|n-of 2 L|sublist 1 1 fput N L|!sublist N N L|insert-item 1 L N|remove N L|remove-duplicates L|get 1 put 1 L put N N []|ifelse-value T [L] [L]"
                },
                at
            )
        )
    }

    fn test(&mut self, at: Place) -> String {
        let templates = if at.depth == 0 {
            "N < N|N = N|true|N > 1"
        } else if at.who == Who::Turtle && self.below(8) == 1 {
            "linked? K N|linked? K myself|count-turtles-linked K > 1"
        } else {
            "N < N|N >= N|N != N|T and T|T or T|not T|T xor T|alive?-of N|L = L|V = V|N > 0|N = 0|N <= N|count-turtles-with [a = 3] > 0|count-cats-within 9 = 0|!ident V"
        };
        format!("({})", self.fill(templates, at))
    }

    fn block(&mut self, mut at: Place) -> String {
        (0..=self.below(4)).map(|_| self.command(&mut at) + "\n").collect()
    }

    /// The block of an ask or of a turtles' button, with its brackets.
    fn asked(&mut self, at: Place) -> String {
        let block = self.block(at);
        if self.below(4) == 1 { format!("[together [{block}]]") } else { format!("[{block}]") }
    }

    fn command(&mut self, here: &mut Place) -> String {
        let at = Place { may_change: true, ..*here };
        match (self.below(if at.depth == 0 { 5 } else { 12 }), at.who) {
            (0 | 1, Who::Link) => self.fill("setw N|setw w + 1|setc N|setsize abs N|setshown? T|setlabel V|scale-color red N N N|if T [die]|kill end1|paint N|seta-of end2 N|!setw V|!setsize N", at),
            (0, Who::Turtle) if at.is_linked => self.fill("setw N|setw w + 1|seta w|if w > N [setb 1]|!unlink pals myself", at),
            (1, Who::Turtle) if self.below(2) == 1 => self.fill("link K N|link K one-of-turtles|link K myself|unlink K N|unlink K one-of-turtles-linked K|link-and-do K one-of-turtles E|paint N", at),
            (0 | 1, Who::Turtle) => self.fill("fd N|bk N|rt N|setz N|setpitch N|home|!face N|lt N|seta N|setb N|setxy N N|seth N|setp p + N|stamp N|leap N|setx N|setbreed cats|setc N|pd|setq-at N N N|!move-to P|leap-to P|!face P|!move-to N|move-to one-of-patches|face [0 0]|turn-to N N|!setb V|scale-color red N N N|if breed = cats [setk k + 1]|if breed = cats [setk N]|!setk N|!setbreed 0|setlabel V|!setpen-size N", at),
            (0 | 1, Who::Patch) => self.fill("setp N|setq N|if p = 1 [setq 2 if q > 1 [setp 0]]|ifelse q < N [setp 1] [setp 300]|!setq V|setpc N|setplabel V|setp-at N N N|scale-pc red N N N", at),
            (0 | 1, Who::Observer) => self.fill("diffuse p 0.5|nsum4 p q|setg N|if count-turtles < most-turtles [crt 5]|if ticks = 2 [ct crt 9]|if ticks = 1 [resize-world 7 5 crt 20]|layout-spring K|layout-circle N|ask-turtles-with [who mod 3 > 0] [die]|if ticks = 1 [set-random-seed 4]", at),
            (2, _) => self.fill("print N|print L|setg N|kill N|seta-at N N N|if T [stop]|if alive?-of 3 [setb-of 3 N]|ignore noisy N|print V|!setp-of P N|ask-patch P [setq q + 1]|ask-turtle N [seta a + 1]|!if T [error V]|!setk-of N N|!setk-at N N N|ask-cats [setk a]", at),
            (3, _) if at.locals > 0 => format!("set :v{} {}", self.below(at.locals), self.number(at.deeper())),
            (4, _) if at.may_wait => self.fill("wait 0.01|wait (N mod 3) / 60", at),
            (3..=5, _) => {
                here.locals += 1;
                format!("let [:v{} {}]", at.locals, self.number(at))
            }
            (6 | 7, _) => self.fill("if T B|ifelse T B B|ifelse T B B|case N mod 3 [0 B 1 B]|repeat N mod 3 B|one-by-one B|one-by-one B", at),
            (8, _) if at.may_wait && self.may_go_on_for_ever && self.below(4) > 0 => self.fill(if at.who == Who::Turtle { "loop B|while [T] B|while [true] B|every 0.03 B|wait-until [T]|roam|hatch [stroll]" } else { "loop B|while [T] B|every 0.03 B|wait-until [T]" }, at),
            (8, _) => {
                let header = self.fill("dotimes [:v# N mod 3]|dolist [:v# list N N]", at).replace('#', &at.locals.to_string());
                format!("{header} [{}]", self.block(Place { locals: at.locals + 1, ..at.deeper() }))
            }
            (9, Who::Turtle) if at.callable > 0 && at.may_wait => format!("c{} {}", self.below(at.callable), self.number(at.deeper())),
            (10, Who::Turtle) if self.below(5) == 1 => format!("if count-turtles < most-turtles [hatch [{}]]", self.block(Place { is_linked: false, ..at.deeper() })),
            (9 | 10, Who::Turtle) => self.fill("if T [die]|grab N B|if p > N [setp N seta N]|ifelse pc = 0 [stamp N rt N] [setb N]", at),
            (9 | 10, Who::Patch) => format!("if count-turtles < most-turtles [sprout [{}]]", self.block(Place { who: Who::Turtle, ..at.deeper() })),
            _ => {
                let (members, inner) = self.members(at, "turtles|turtles|turtles|cats|patches|links|fans");
                format!("ask-{members} {}", self.asked(Place { may_wait: at.may_wait && at.who == Who::Observer && inner.who != Who::Link, ..inner }))
            }
        }
    }

    /// Declarations, procedures and a `setup` that makes a crowd.
    pub fn world(&mut self, turtles: usize) -> String {
        let (turtles, sizes) =
            self.scale.unwrap_or((turtles, "9 9|1 1|2 3|20 7|12 12|23 19|9 9 6|12 10 1|20 20 20"));
        let mut text = format!("world {} {}\n", self.pick(sizes), self.pick("wrap|walls|open|wrap-x|wrap-y"));
        text += &format!("turns {}\n", self.pick("by-who|one-by-one|together|one-by-one"));
        text += "globals [g] turtles-own [a b] patches-own [p q] breeds [cats] cats-own [k]\n";
        text += "links [pals] directed-links [fans] links-own [w] globals [sort-of]\n";
        text += "to weigh output w end  to paint :c setcolor :c setlabel :c end\n";
        text += "to sums :items output map [:item se :items []] [sum-of-list se :item []] end\n";
        text += "to join setsort-of fans ask-turtles [link-and-do pals one-of-turtles [setw random 4] link fans 0 link fans one-of-turtles] end\n";
        text += "to noisy :n setg g + 1 output :n end\n";
        text += "to sly :n if :n > 2 [kill :n] ask-turtle 1 [rt random 9] output random 3 end\n";
        text += "to roam fd 1 if who mod 2 = 1 [wait 0.02] setg g + who roam end\n";
        text += "to stroll if count-turtles > most-turtles [die] setb 0 while [b < 2] [setb b + 1 setg 2 * g - who] end\n";
        text += "to ident :value output :value end\n";
        text += "to safe-x :who ifelse alive?-of :who [output xcor-of :who] [output 0] end\n";
        text += &format!("to most-turtles output {} end\n", (turtles + 10).max(60));
        let spread = "random-float 20|random 5|random-float 0.01|0";
        let spot = self.pick(if self.scale.is_some() {
            "random-xcor|random-xcor|random-gaussian 6"
        } else {
            spread
        });
        text += &format!(
            "to setup ca create-cats 3 crt {turtles} ask-turtles [setxy {spot} {spot} setz {spot} seta who mod 4] ask-patches [setp random 3] join end\n"
        );
        for number in 0..PROCEDURES {
            let at = Place { locals: 1, callable: number, ..Place::new(Who::Observer, 2) };
            // A reporter is for any agent, so it is made of the observer's expressions.
            let ending = self.fill("output N|if T [output N] output N|repeat N mod 3 [set :v0 :v0 + N] output :v0|while [:v0 > 0 and :v0 < 5] [set :v0 :v0 - 1] output N", at);
            text +=
                &format!("to f{number} :v0 if :v0 > 1 and :v0 < 4 [output f{number} :v0 - 1] {ending} end\n");
            let body = self.block(Place { who: Who::Turtle, ..at });
            text += &format!(
                "to c{number} :v0 {body} {} end\n",
                self.pick(&format!("|if a < 3 [seta a + 1 c{number} a]"))
            );
        }
        text
    }

    pub fn program(&mut self) -> String {
        let turtles = [12, 0, 1, 50, 50][self.below(5)];
        self.is_careful = self.below(3) > 0;
        let (style, observer) = (self.below(4), Place::new(Who::Observer, 3));
        self.may_go_on_for_ever = style == 1 || style == 2;
        let (turtle, by_observer) =
            (self.block(Place { who: Who::Turtle, ..observer }), self.block(observer));
        let asked = if self.below(4) == 1 { format!("[together [{turtle}]]") } else { format!("[{turtle}]") };
        let button = match style {
            0 => format!("button \"go\" forever [ask-turtles {asked} {by_observer}]"),
            1 => format!("button \"go\" forever turtles {asked}"),
            2 => format!("button \"start\" [let [:v0 1] {by_observer} ask-turtles [loop [{turtle}]]]"),
            _ => {
                let patch = self.asked(Place { who: Who::Patch, depth: 2, ..observer });
                format!("button \"go\" forever [{by_observer} ask-turtles {asked} ask-patches {patch}]")
            }
        };
        format!("{}monitor \"m\" [{}]\n{button}\n", self.world(turtles), self.number(observer))
    }
}
