//! A model's head comment, as paragraphs.

#[derive(Debug, PartialEq)]
pub(crate) struct Paragraph {
    /// Code stands between backticks.
    pub text: String,
    /// Whether it is an indented line, which stands by itself.
    pub is_item: bool,
}

fn comment(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix([';', '；'])?.trim_start_matches(';'))
}

/// How many lines it has, if it begins the text.
pub(crate) fn length(program: &str) -> usize {
    program.lines().map_while(comment).count()
}

/// The first is the model's summary.
pub(crate) fn paragraphs(program: &str) -> Vec<Paragraph> {
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    let mut is_open = false;
    for line in program.trim_start().lines().map_while(comment) {
        let text = line.trim();
        let is_item = line.starts_with("  ") || text.starts_with("- ");
        // An item's further lines are indented more deeply still.
        let goes_on = |last: &&mut Paragraph| {
            is_open && if last.is_item { line.starts_with("     ") } else { !is_item }
        };
        match paragraphs.last_mut().filter(goes_on) {
            _ if text.is_empty() => {}
            Some(last) => last.text = format!("{} {text}", last.text),
            None => {
                paragraphs.push(Paragraph { text: text.strip_prefix("- ").unwrap_or(text).into(), is_item })
            }
        }
        is_open = !text.is_empty();
    }
    paragraphs
}

#[test]
fn lines_join_into_paragraphs_and_items_stand_alone() {
    let found = paragraphs(
        "; Gulls.\n;\n; They turn\n; thus:\n;   away;\n;   along.\n; Then fly.\n\n; Not this.\nca",
    );
    let found: Vec<_> = found.iter().map(|each| (each.text.as_str(), each.is_item)).collect();
    assert_eq!(
        found,
        [
            ("Gulls.", false),
            ("They turn thus:", false),
            ("away;", true),
            ("along.", true),
            ("Then fly.", false)
        ]
    );
}
