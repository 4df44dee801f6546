//! The files that a model reads. Starling has no words for files, so what `file-read` would find is written into the
//! translation, and a table or a picture becomes a `data` declaration.

use super::Writer;
use super::code::*;
use super::facts::{Fact, Holder};
use super::finish::legal_name;
use super::types::*;
use crate::netlogo::parse::Parser;
use crate::netlogo::tokens::tokenize;
use crate::netlogo::tree::Node;

impl Writer<'_> {
    /// The names that a string may have, if the model writes them all out.
    fn file_names(&mut self, node: &Node, name: &Code) -> Vec<String> {
        let texts = &name.value_type.texts;
        if texts.iter().any(|pattern| !pattern.is_whole) {
            self.cannot_translate(node, "a file whose name the model puts together while it runs");
        }
        texts.iter().filter(|pattern| pattern.is_whole).map(|pattern| pattern.text.clone()).collect()
    }

    /// A reporter for a file's values or its lines, as the model reads it.
    fn contents(&mut self, node: &Node, file: &str) -> Code {
        let text = match (self.files)(file) {
            Ok(text) => text,
            Err(_) if self.writes_files() => return Code::atom("[]", 0),
            Err(cause) => return self.refuse(node.span, cause),
        };
        self.work += text.len() / 100;
        let list = if self.uses("file-read-line") {
            Code::atom(format!("[\n{}\n]", lines(text.lines().map(quoted))), Type::from(TEXT).listed())
        } else {
            let parser = Parser::new(self.names, Vec::new());
            let read = tokenize(0, &text).and_then(|read| {
                read.tokens.iter().map(|token| parser.literal(token)).collect::<Result<Vec<_>, _>>()
            });
            let work = self.work;
            let list = match read {
                Ok(values) => self.written_list(&values),
                Err(error) => self.refuse(
                    node.span,
                    format!("{} holds more than values: {}", printable(file), error.message),
                ),
            };
            self.work = work + (self.work - work) / 10;
            list
        };
        self.facts.store(Holder::Files, &list.value_type.item());
        let name = legal_name(&format!("contents-of-{}", file.to_lowercase().replace([' ', '/'], "-")));
        self.pass.extras.insert(
            format!("~{name}"),
            format!(
                "; What {} held when the model was translated.\nto {name}\noutput {}\nend",
                printable(file),
                visible(&list.text)
            ),
        );
        Code::atom(name, 0)
    }

    fn writes_files(&self) -> bool {
        ["file-print", "file-type", "file-write"].iter().any(|word| self.uses(word))
    }

    /// The name of a `data` declaration for a file.
    pub fn data(&mut self, node: &Node) -> Code {
        let name = self.value(node);
        let [file] = &self.file_names(node, &name)[..] else {
            return self.cannot_translate(node, "a table or a picture whose name is not always the same");
        };
        let name = legal_name(&format!("rows-of-{}", file.to_lowercase().replace([' ', '/', '.'], "-")));
        self.pass.extras.insert(name.clone(), from(node.span, &format!("data {name} {}", quoted(file))));
        Code::atom(name, Type::from(FRACTION | TEXT | TRUTH).listed().listed())
    }

    pub fn file_command(&mut self, node: &Node) -> Option<String> {
        Some(match (node.name(), &node.inputs[..]) {
            ("file-open", _) if !self.uses("file-read") && !self.uses("file-read-line") => String::new(),
            ("file-open", _) if self.uses("file-read") && self.uses("file-read-line") => {
                self.cannot_translate(node, "a model that uses both `file-read` and `file-read-line`").text
            }
            ("file-open", [name]) => {
                let code = self.value(name);
                let files = self.file_names(name, &code);
                let mut open = |file: &String| format!("set file-items {}", self.contents(name, file).text);
                match &files[..] {
                    [only] => open(only),
                    _ => format!(
                        "case {} {}",
                        code.text,
                        block(&lines(files.iter().map(|file| format!("{} [{}]", quoted(file), open(file)))))
                    ),
                }
            }
            (word @ ("file-print" | "file-type" | "file-write" | "csv:to-file"), [.., value]) => {
                self.note(node.word, "what the model writes to a file is printed in its place");
                let value = self.value(value);
                match word {
                    "file-print" => command("print", &[value]),
                    "file-type" => command("type", &[value]),
                    "file-write" => format!("type word \" \" {}", value.closed()),
                    _ => command("print", &[Code::call("csv-rows", &[value], 0)]),
                }
            }
            ("import-pcolors", [name]) => {
                self.note(
                    node.word,
                    "the picture is stretched over the world, and its colours are Starling's nearest",
                );
                command("fill pc", &[self.data(name)])
            }
            _ => return None,
        })
    }

    pub fn file_reporter(&mut self, node: &Node) -> Option<Code> {
        Some(match (node.name(), &node.inputs[..]) {
            ("file-read" | "file-read-line", _) => {
                self.facts.learn(Fact::Uses(node.name()));
                self.pass.changes = true;
                Code::atom("file-read", self.facts.read(Holder::Files))
            }
            ("file-exists?", [name]) => {
                let code = self.value(name);
                let there: Vec<Code> = code
                    .value_type
                    .texts
                    .iter()
                    .filter(|name| name.is_whole && (self.files)(&name.text).is_ok())
                    .map(|name| Code::string(&name.text))
                    .collect();
                match name.text() {
                    Some(_) => Code::atom((!there.is_empty()).to_string(), TRUTH),
                    None => Code::call("member?", &[code, Code::list(&there)], TRUTH),
                }
            }
            _ => return None,
        })
    }
}
