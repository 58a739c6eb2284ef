//! A small streaming view of XML. It expands no entities of the document's own, and limits depth.

use std::borrow::Cow;

use html_escape::decode_html_entities;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

const MAX_DEPTH: usize = 64;

pub(crate) struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    depth: usize,
}

pub(crate) struct Element<'a> {
    tag: BytesStart<'a>,
    /// 1 for the root.
    pub(crate) depth: usize,
    /// Where its tag ends in the text.
    pub(crate) offset: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct XmlError {
    pub(crate) offset: usize,
    cause: String,
}

impl Element<'_> {
    /// Without a namespace's prefix.
    pub(crate) fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.tag.attributes();
        let mut readable = attributes.with_checks(false).map_while(Result::ok);
        let value = readable.find(|found| found.key.local_name().into_inner() == name)?.value;
        Some(if value.contains('&') { decode_html_entities(&value).into_owned().into() } else { value })
    }

    /// Whether every attribute can be read.
    pub(crate) fn is_well_formed(&self) -> bool {
        self.tag.attributes().with_checks(false).all(|attribute| attribute.is_ok())
    }

    pub(crate) fn source(&self) -> String {
        format!("<{}>", &*self.tag)
    }
}

impl<'a> Xml<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Self { reader, depth: 0 }
    }

    /// The next element of the document.
    pub(crate) fn element(&mut self) -> Result<Option<Element<'a>>, XmlError> {
        self.advance(0, |_| {})
    }

    /// The next element at any depth within `parent`, until that closes.
    pub(crate) fn within(&mut self, parent: &Element) -> Result<Option<Element<'a>>, XmlError> {
        self.advance(parent.depth, |_| {})
    }

    /// All the text of the element that was just opened.
    pub(crate) fn text(&mut self, element: &Element) -> Result<String, XmlError> {
        let mut text = String::new();
        while self.advance(element.depth, |part| text.push_str(part))?.is_some() {}
        Ok(text)
    }

    fn advance(&mut self, depth: usize, mut text: impl FnMut(&str)) -> Result<Option<Element<'a>>, XmlError> {
        while self.depth >= depth {
            let event = self.reader.read_event();
            let offset = self.reader.buffer_position() as usize;
            let fault = |cause: String| XmlError { offset, cause };
            match event.map_err(|error| fault(super::excerpt(&error.to_string(), 200)))? {
                Event::Start(_) if self.depth == MAX_DEPTH => {
                    return Err(fault(format!("elements nest more than {MAX_DEPTH} deep")));
                }
                Event::Start(tag) => {
                    self.depth += 1;
                    return Ok(Some(Element { tag, depth: self.depth, offset }));
                }
                Event::End(_) => self.depth = self.depth.saturating_sub(1),
                Event::Text(part) => text(&part),
                Event::CData(part) => text(&part),
                Event::GeneralRef(name) => text(&decode_html_entities(&format!("&{};", &*name))),
                Event::Eof if self.depth > 0 => return Err(fault("it is cut short".to_owned())),
                Event::Eof => break,
                _ => {}
            }
        }
        Ok(None)
    }
}

/// Text that is safe in an element or a quoted attribute. What XML cannot hold becomes U+FFFD.
pub(crate) fn escaped(text: &str) -> String {
    let is_banned = |letter: char| {
        (letter < ' ' && !matches!(letter, '\t' | '\n' | '\r')) || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    quick_xml::escape::escape(text.replace(is_banned, "\u{fffd}")).into_owned()
}
