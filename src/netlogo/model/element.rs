//! XML as a tree of elements, each with its line.

use super::{Damage, number};
use crate::limits::NESTING;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

#[derive(Default)]
pub struct Element {
    pub name: String,
    pub line: usize,
    /// All text that stands directly in it.
    pub text: String,
    pub children: Vec<Element>,
    attributes: Vec<(String, String)>,
}

impl Element {
    /// Reads the outermost element of a text that begins on a line. Only XML's own five entities are known.
    pub fn read(xml: &str, mut line: usize) -> Result<Element, Damage> {
        let mut reader = quick_xml::Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Element> = Vec::new();
        let mut counted = 0;
        loop {
            let event = reader.read_event();
            let end = (reader.buffer_position() as usize).clamp(counted, xml.len());
            line += xml.as_bytes()[counted..end].iter().filter(|&&byte| byte == b'\n').count();
            counted = end;
            let damaged =
                |cause: &dyn std::fmt::Display| (line, format!("the model's XML is damaged here: {cause}"));
            let text = match event.map_err(|error| damaged(&error))? {
                Event::DocType(_) => {
                    return Err((line, "a model may not declare a document type or entities".into()));
                }
                Event::Eof => return Err(damaged(&"the file ends before the model does")),
                Event::Start(_) if open.len() == NESTING => {
                    return Err(damaged(&"its elements are nested too deeply"));
                }
                Event::Start(tag) => {
                    open.push(Element::opened_by(&tag, line).map_err(|error| damaged(&error))?);
                    continue;
                }
                Event::End(_) => {
                    let closed = open.pop().unwrap_or_default();
                    let Some(parent) = open.last_mut() else { return Ok(closed) };
                    parent.children.push(closed);
                    continue;
                }
                Event::Text(text) => String::from_utf8_lossy(&text).into_owned(),
                Event::CData(text) => String::from_utf8_lossy(&text).into_owned(),
                Event::GeneralRef(name) => unescape(&format!("&{};", String::from_utf8_lossy(&name)))
                    .map_err(|error| damaged(&error))?
                    .into_owned(),
                _ => continue,
            };
            if let Some(element) = open.last_mut() {
                element.text += &text;
            }
        }
    }

    fn opened_by(tag: &BytesStart, line: usize) -> Result<Element, quick_xml::Error> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut element = Element { name: text(tag.name().as_ref()), line, ..Element::default() };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            element
                .attributes
                .push((text(attribute.key.as_ref()), unescape(&text(&attribute.value))?.into_owned()));
        }
        Ok(element)
    }

    /// An attribute's value, which is empty if there is none.
    pub fn get(&self, name: &str) -> &str {
        self.attributes.iter().find(|attribute| attribute.0 == name).map_or("", |attribute| &attribute.1)
    }

    pub fn is(&self, name: &str) -> bool {
        self.get(name) == "true"
    }

    pub fn number(&self, name: &str) -> Result<f64, Damage> {
        number(self.line, &format!("`{name}`"), self.get(name))
    }

    pub fn numbers<const COUNT: usize>(&self, names: [&str; COUNT]) -> Result<[f64; COUNT], Damage> {
        let mut numbers = [0.0; COUNT];
        for (number, name) in numbers.iter_mut().zip(names) {
            *number = self.number(name)?;
        }
        Ok(numbers)
    }

    pub fn named(&self, name: &'static str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The children of the children with a name.
    pub fn within(&self, name: &'static str) -> impl Iterator<Item = &Element> {
        self.named(name).flat_map(|group| &group.children)
    }
}
