//! The XML decks of Cockatrice (`.cod`), MTGO (`.dek`) and OCTGN (`.o8d`).

use roxmltree::Node;

use crate::import::builder::ListBuilder;
use crate::import::{Field, ImportError, Section};
use crate::syntax::encoding::LineNumbers;
use crate::syntax::quoted;
use crate::syntax::xml::{self, XmlError};

/// Our exports add these where the other program's own attributes would lose something.
const OUR_ATTRIBUTES: [(&str, Field); 2] = [("cardId", Field::Id), ("deckZone", Field::Zone)];

/// Whether a text is XML or HTML at all, so that any other document gets one clear refusal.
pub(super) fn is_likely(file: &str) -> bool {
    let opening: String = file.trim_start().chars().take(12).flat_map(char::to_lowercase).collect();
    ["<?xml", "<!", "<cockatrice", "<html", "<deck"].iter().any(|tag| opening.starts_with(tag))
}

pub(super) fn read(file: &str, list: &mut ListBuilder) -> Result<(), ImportError> {
    // The declaration has to come first, but a pasted file may have blank lines above it.
    let source = file.trim_start();
    let skipped_lines = file[..file.len() - source.len()].matches('\n').count();
    let document = xml::parse(source).map_err(|error| match error {
        XmlError::TooLarge => ImportError::TooLarge(error.to_string()),
        XmlError::Malformed { .. } | XmlError::Doctype => ImportError::Unreadable(error.to_string()),
    })?;
    let mut reader = Reader { list, source, lines: LineNumbers::new(source), skipped_lines };
    let root = document.root_element();
    match root.tag_name().name() {
        "cockatrice_deck" => reader.read_cockatrice(root),
        "Deck" => reader.read_mtgo(root),
        "deck" => reader.read_octgn(root),
        other => Err(ImportError::Unreadable(format!(
            "The XML's root is {}, so it is no deck from Cockatrice, MTGO or OCTGN.",
            quoted(other)
        ))),
    }
}

struct Reader<'r, 'a> {
    list: &'r mut ListBuilder<'a>,
    source: &'r str,
    lines: LineNumbers,
    skipped_lines: usize,
}

impl Reader<'_, '_> {
    fn read_cockatrice(&mut self, root: Node) -> Result<(), ImportError> {
        let attributes = [
            ("number", Field::Count),
            ("name", Field::Name),
            ("setShortName", Field::Set),
            ("collectorNumber", Field::Number),
        ];
        for child in root.children() {
            match child.tag_name().name() {
                "deckname" => self.list.set_name(&text_of(child)),
                "comments" => self.list.imported.description = Some(text_of(child)),
                "zone" | "card" if cards_in(child).next().is_some() => {
                    let has_zone = |name| self.list.lookup.catalogue.system().zone(name).is_some();
                    match child.attribute("name").filter(|_| child.has_tag_name("zone")) {
                        Some("main") => self.list.section = Section::Zone(0),
                        Some("side") => {
                            self.list.section = Section::Side(self.list.lookup.headings.side_zone)
                        }
                        Some("tokens") if !has_zone("tokens") => self.list.section = Section::Tokens,
                        name => self.enter(child, name),
                    }
                    cards_in(child).try_for_each(|card| self.add(card, &attributes, None))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_mtgo(&mut self, root: Node) -> Result<(), ImportError> {
        let attributes = [("Quantity", Field::Count), ("Name", Field::Name)];
        for card in root.descendants().filter(|node| node.tag_name().name() == "Cards") {
            let is_side = card.attribute("Sideboard").is_some_and(|flag| flag.eq_ignore_ascii_case("true"));
            let side = Section::Side(self.list.lookup.headings.side_zone);
            self.list.section = if is_side { side } else { Section::Zone(0) };
            self.add(card, &attributes, None)?;
        }
        Ok(())
    }

    fn read_octgn(&mut self, root: Node) -> Result<(), ImportError> {
        for child in root.children() {
            if child.has_tag_name("notes") {
                self.list.imported.description = Some(text_of(child));
            } else if cards_in(child).next().is_some() {
                self.enter(child, child.attribute("name"));
                for card in cards_in(child) {
                    self.add(card, &[("qty", Field::Count)], Some(&text_of(card)))?;
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, element: Node, name: Option<&str>) {
        let system = self.list.lookup.catalogue.system();
        match name.map(|name| (name, system.zone(name))) {
            Some((_, Some(zone))) => self.list.section = Section::Named(system.zones[zone].clone()),
            Some((name, None)) => self.list.enter_part(self.line_of(element), name),
            None => self.list.section = Section::Default,
        }
    }

    fn add(
        &mut self,
        card: Node,
        attributes: &[(&str, Field)],
        name: Option<&str>,
    ) -> Result<(), ImportError> {
        let attributes = attributes.iter().chain(&OUR_ATTRIBUTES);
        let fields = attributes.filter_map(|(name, field)| Some((field.clone(), card.attribute(*name)?)));
        let entry =
            self.list.lookup.read_fields(&fields.chain(name.map(|name| (Field::Name, name))).collect());
        self.list.add(self.line_of(card), &self.source[card.range()], entry)
    }

    fn line_of(&self, node: Node) -> usize {
        self.skipped_lines + self.lines.at(node.range().start)
    }
}

fn cards_in<'a, 'i>(element: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    element.descendants().filter(|node| node.tag_name().name() == "card")
}

/// An element's own text, without that of the elements in it.
fn text_of(element: Node) -> String {
    element.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
}
