use super::*;
use crate::bundled::MODELS;

fn document(text: &str) -> Document {
    Document::new(Source::new("m.logo", text), Surroundings::default(), &|source| source)
}

/// `|` stands for the cursor.
fn with_cursor(text: &str) -> (Document, usize) {
    (document(&text.replace('|', "")), text.find('|').unwrap())
}

fn marked(text: &str) -> Vec<String> {
    document(text).problems().iter().map(|problem| text[problem.range.clone()].to_owned()).collect()
}

fn offered(text: &str) -> Vec<String> {
    let (document, at) = with_cursor(text);
    document.completions(at).1.into_iter().map(|each| each.word).collect()
}

fn renamed(text: &str, new: &str) -> Result<String, String> {
    let (document, at) = with_cursor(text);
    let (uses, new) = document.rename(at, new)?;
    let mut text = document.text().to_owned();
    uses.into_iter().rev().for_each(|range| text.replace_range(range, &new));
    Ok(text)
}

#[test]
fn one_slip_hides_no_other_and_makes_up_none() {
    assert_eq!(marked("to a\n  repeat 2 [fd 1\nend\nto b\n  a frward\nend\n"), ["[", "frward"]);
    assert_eq!(marked("globals [n m ; so far\nto b\n  setn m\nend\n"), ["["]);
    assert_eq!(marked("to a :x\n  output \"鳥\nend\nto b print a 1 end"), ["\""]);
    assert_eq!(marked("to a\n  fd 1\nto b a oops end"), ["to a", "oops"]);
    assert_eq!(marked("print random 10 - 5"), ["random 10 - 5"]);
    assert_eq!(marked("turtles-own [x]"), ["x"]);
    assert!(document("turtles-own [x]").is_sound());
}

#[test]
fn each_word_has_its_role() {
    let text = "turtles-own [zeal] slider n 1 [0 2 1]\nto f :x ; so\n if zeal-of :x > n [fd red print [if f] f huh] end";
    let roles: Vec<Role> = document(text)
        .colors()
        .map(|(_, role)| role)
        .filter(|role| !matches!(role, Role::Bracket | Role::Number))
        .collect();
    use Role::*;
    let declared = [Keyword, Variable, Keyword, Variable, Keyword, Procedure, Local, Comment];
    let body = [
        Keyword, Variable, Local, Operator, Variable, BuiltIn, Constant, BuiltIn, Text, Text, Procedure,
        Unknown, Keyword,
    ];
    assert_eq!(roles, [&declared[..], &body].concat());
}

#[test]
fn completion_knows_families_and_locals_in_a_broken_program() {
    let zeal = offered("turtles-own [zeal]\nto go\n  ask-turtles [ze|\nend");
    assert_eq!(zeal[0], "zeal");
    assert!(["zeal-of", "setzeal", "setzeal-at"].iter().all(|word| zeal.contains(&word.to_string())));
    assert_eq!(offered("breeds [foxes]\nprint count-f|"), ["count-foxes"]);
    assert!(offered("breeds [foxes]\nprint count-foxes-|").contains(&"count-foxes-within".into()));
    assert_eq!(
        offered("to f :a if true [let [:ab 1]] dolist [:ac [1]] [let [:ad 1 :e :a|"),
        [":a", ":ac", ":ad"]
    );
    assert!(
        offered("; fo|").is_empty() && offered("print \"fo|").is_empty() && offered("print [fo|").is_empty()
    );
}

#[test]
fn the_input_that_is_due_is_known() {
    for (text, expected) in [
        ("setxy |", Some("x")),
        ("setxy 1|", Some("x")),
        ("setxy 1 + |", Some("x")),
        ("setxy 1 + 2 |", Some("y")),
        ("setxy random random 3 |", Some("y")),
        ("setxy 1 2 |", None),
        ("setxy fd 1 |", None),
        ("to f :a :b end\nto g repeat 2 [f (1 + 2) |\nend", Some(":b")),
        ("setxy ; |", None),
    ] {
        let (document, at) = with_cursor(text);
        assert_eq!(
            document.call_at(at).map(|call| call.inputs[call.due].clone()).as_deref(),
            expected,
            "{text}"
        );
    }
}

#[test]
fn hover_shows_the_programs_own_lines() {
    let (document, at) = with_cursor("; Turns.\nto spin :n\n  rt :n\nend\n\nto go [ sp|in 3 end");
    let (_, help) = document.hover(at).unwrap();
    assert_eq!((&*help.form, &*help.code), ("spin :n", "; Turns.\nto spin :n\n  rt :n\nend"));
    assert_eq!(document.definitions(at), std::slice::from_ref(&(12..16)));
}

#[test]
fn a_name_changes_in_its_whole_family_and_nowhere_else() {
    assert_eq!(
        renamed("turtles-own [a|ge] ask-turtles [setAge-of 0 age print [age] print \"age\"] ; age", "年")
            .unwrap(),
        "turtles-own [年] ask-turtles [set年-of 0 年 print [age] print \"age\"] ; age"
    );
    assert_eq!(
        renamed("breeds [cats] cats-own [x] create-cats 1 print count-c|ats-with [breed = cats]", "dogs")
            .unwrap(),
        "breeds [dogs] dogs-own [x] create-dogs 1 print count-dogs-with [breed = dogs]"
    );
    assert_eq!(
        renamed("to f :|x if true [let [:x :x + 1] print :x] print :x end to g :x end", ":y").unwrap(),
        "to f :y if true [let [:x :y + 1] print :x] print :y end to g :x end"
    );
}

#[test]
fn a_new_name_that_would_change_the_meaning_is_refused() {
    for (text, new, cause) in [
        ("to |a end to b end", "b", "twice"),
        ("to |a :n end ask-turtles [fd 1]", "fd", "another word"),
        ("to f :|a let [:b 1] print :a end", "b", "another word"),
        ("to |a end", "two words", "not a valid name"),
        ("to |a end", "if", "structure"),
        ("to |setup end", "begin", "itself runs"),
        ("to |a end", "go", "itself runs"),
        ("globals [|a]\nto b print [ a\nend", "c", "line 2"),
        ("f|d 1", "go", "this file defines"),
    ] {
        let refusal = renamed(text, new).unwrap_err();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

#[test]
fn lines_are_indented_by_what_is_open() {
    let lines =
        ["to a", "  ifelse true", "    [fd 1]", "    [", "      fd 2", "    ]", "  rt 1", "end", "crt 1"];
    for (place, line) in lines.iter().enumerate() {
        let before: String = lines[..place].iter().map(|line| format!("{line}\n")).collect();
        let (_, wanted) = document(&format!("{before}\t{}", line.trim())).indentation(before.len());
        assert_eq!(wanted + line.trim(), *line);
    }
}

#[test]
fn the_outline_lists_what_is_declared() {
    let outline = document("breeds [cats] button \"go\" [go]\nto go :n fd (\nend").outline();
    let lines: Vec<_> = outline.iter().map(|topic| (&*topic.name, &*topic.detail)).collect();
    assert_eq!(lines, [("cats", "breeds"), ("go", "button"), ("go", "to go :n")]);
}

/// The resolver is the judge: a use that was missed, or one too many, would be an error there.
#[test]
fn every_name_of_the_bundled_models_can_be_changed() {
    for model in MODELS.iter().filter(|model| ["boid", "fish", "small-world"].contains(&model.name)) {
        let document = document(model.text);
        assert!(document.problems().is_empty() && !document.roles.contains(&Role::Unknown), "{}", model.name);
        for made in
            document.mentions.iter().filter(|each| document.definitions(each.word.start).contains(&each.word))
        {
            let name = &model.text[made.word.clone()];
            let refusal = document.rename(made.word.start, "zz9").err();
            assert!(refusal.is_none() || ["setup", "go"].contains(&name), "{name} of {}", model.name);
        }
    }
}

#[test]
fn a_text_that_is_cut_anywhere_gets_answers() {
    let text = "globals ［鳥］ chooser c \"a\" [a]\n；é\nshape s [[0 1]]\nto f :x\n  let [:y (鳥 + :x)] print “a\n]end\nslider n 1 [0 2";
    for (cut, _) in text.char_indices() {
        for document in [document(&text[..cut]), document(&text[cut..])] {
            let whole = document.text();
            assert!(document.problems().iter().all(|problem| whole.get(problem.range.clone()).is_some()));
            assert!(document.outline().iter().all(|topic| whole.get(topic.range.clone()).is_some()));
            for (at, _) in whole.char_indices() {
                assert!(whole.get(document.indentation(at).0).is_some());
                assert!(document.hover(at).is_none_or(|(range, _)| range.start <= at && at <= range.end));
                assert!(document.call_at(at).is_none_or(|call| call.due < call.inputs.len()));
            }
        }
    }
}
