//! Users' Markdown as HTML that is safe to show.
//!
//! comrak parses it, and its sanitising renderer writes any HTML in it as text. In between, the links are
//! rewritten: `[[Card]]` leads to the card, an image becomes a link so that showing the HTML loads nothing, and a
//! link keeps its address only if that is on the web or is an email address.

use std::collections::BTreeSet;

use comrak::nodes::{NodeLink, NodeValue};
use comrak::{Arena, Node, Options};
use quarterdeck_cards::catalogue::{Card, CardId};
use url::Url;

use crate::error::{Error, Result};

/// A parser fills in the cells that a table's rows leave out, so a short text could make a huge one.
const MOST_TABLE_CELLS: usize = 20_000;
/// So could a long address that is referred to many times. Links past this many bytes, for each byte of the text,
/// are left as text.
const LINK_BYTES_PER_BYTE: usize = 16;
/// Quotes and emphasis that are nested deeper keep their content, and lose their own element.
const MOST_DEPTH: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    WriteUp,
    /// It has no tables.
    Comment,
}

/// Markdown as HTML.
#[derive(Debug, Default)]
pub struct Rendered {
    pub html: String,
    /// The cards that it links to.
    pub cards: BTreeSet<CardId>,
    /// The names in `[[ ]]` that found no card.
    pub unknown_cards: BTreeSet<String>,
}

fn options(text: &str, markup: Markup) -> Options<'static> {
    let lines = || text.split(['\n', '\r']).filter(|line| !line.is_empty());
    let columns = lines().map(|line| line.matches('|').count() + 1).max().unwrap_or(0);
    let mut options = Options::default();
    options.extension.autolink = true;
    options.extension.strikethrough = true;
    options.extension.table = markup == Markup::WriteUp && columns * lines().count() <= MOST_TABLE_CELLS;
    options.extension.wikilinks_title_after_pipe = true;
    options.render.escape = true;
    // Descriptions that were written as plain text keep their lines.
    options.render.hardbreaks = true;
    options
}

/// `find_card` gives the card that a `[[link]]` names.
pub fn render<'c>(
    text: &str,
    markup: Markup,
    find_card: impl Fn(&str) -> Option<&'c Card>,
) -> Result<Rendered> {
    let options = options(text, markup);
    let arena = Arena::new();
    let root = comrak::parse_document(&arena, text, &options);
    let text_node = |text: &str| &*arena.alloc(NodeValue::Text(text.to_owned().into()).into());
    let mut rendered = Rendered::default();
    let mut room = LINK_BYTES_PER_BYTE * text.len();
    for node in Vec::from_iter(root.descendants()) {
        let value = node.data().value.clone();
        let address = match value {
            NodeValue::WikiLink(link) => {
                let card = find_card(&link.url);
                match card {
                    Some(card) if node.collect_text() == card.id.as_str() => {
                        Vec::from_iter(node.children()).into_iter().for_each(|child| child.detach());
                        node.append(text_node(&card.face.name));
                    }
                    Some(_) => {}
                    None => {
                        node.prepend(text_node("[["));
                        node.append(text_node("]]"));
                        rendered.unknown_cards.insert(link.url);
                    }
                }
                rendered.cards.extend(card.map(|card| card.id.clone()));
                card.map(|card| format!("/cards/{}", card.id))
            }
            NodeValue::Link(link) | NodeValue::Image(link) => {
                if node.first_child().is_none() {
                    node.append(text_node("link"));
                }
                safe_address(&link.url)
            }
            NodeValue::BlockQuote
            | NodeValue::Emph(_)
            | NodeValue::Strong(_)
            | NodeValue::Strikethrough(_) => {
                if node.ancestors().nth(MOST_DEPTH).is_some() {
                    replace_by_children(node);
                }
                continue;
            }
            _ => continue,
        };
        let is_in_link =
            node.ancestors().skip(1).any(|outer| matches!(outer.data().value, NodeValue::Link(_)));
        match address.filter(|address| !is_in_link && address.len() <= room) {
            Some(address) => {
                room -= address.len();
                node.data_mut().value = NodeValue::Link(Box::new(NodeLink::new(address, "")));
            }
            None => replace_by_children(node),
        }
    }
    comrak::format_html(root, &options, &mut rendered.html).map_err(Error::internal)?;
    // Only the renderer writes `<`, since that of users is escaped.
    rendered.html =
        rendered.html.replace(r#"<a href="http"#, r#"<a rel="nofollow ugc noreferrer" href="http"#);
    Ok(rendered)
}

/// An address on the web or for email, or a path on this server.
fn safe_address(address: &str) -> Option<String> {
    match Url::parse(address) {
        Ok(url) => matches!(url.scheme(), "http" | "https" | "mailto").then(|| url.into()),
        // Browsers read `//` and `/\` as the start of a host's name, and skip tabs and line breaks in between.
        Err(_) => {
            let path = address.strip_prefix('/')?;
            path.starts_with(|first: char| first.is_ascii_alphanumeric()).then(|| address.to_owned())
        }
    }
}

fn replace_by_children(node: Node) {
    Vec::from_iter(node.children()).into_iter().for_each(|child| node.insert_before(child));
    node.detach();
}

/// The words without their markup, for a preview.
pub fn plain_text(text: &str) -> String {
    let arena = Arena::new();
    let mut plain = String::new();
    for node in comrak::parse_document(&arena, text, &options(text, Markup::Comment)).descendants() {
        match &node.data().value {
            NodeValue::Text(text) => plain.push_str(text),
            NodeValue::Code(code) => plain.push_str(&code.literal),
            value if value.block() || matches!(value, NodeValue::SoftBreak | NodeValue::LineBreak) => {
                plain.push(' ')
            }
            _ => {}
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use quarterdeck_cards::catalogue::Viewer;

    use super::*;

    fn html(text: &str) -> String {
        let snapshot = quarterdeck_cards::example::snapshot();
        let catalogue = snapshot.catalogue();
        let find = |name: &str| catalogue.named(name).next().or(catalogue.find(name, Viewer::Stranger));
        render(text, Markup::WriteUp, |name| Some(catalogue.card(find(name)?))).unwrap().html
    }

    #[test]
    fn links_lead_to_cards_and_to_the_web_and_nowhere_else() {
        let outside = r#"<a rel="nofollow ugc noreferrer" href="https://a.example/p.png">"#;
        for (text, expected) in [
            ("[[crab]]", r#"<a href="/cards/tide.crab">crab</a>"#),
            ("[[Crab|crabs]]", r#"<a href="/cards/tide.crab">crabs</a>"#),
            ("[[tide.eel]]", r#"<a href="/cards/tide.eel">Eel</a>"#),
            ("[[Whale]] `[[Crab]]`", "[[Whale]] <code>[[Crab]]</code>"),
            ("[mine](/decks/a)", r#"<a href="/decks/a">mine</a>"#),
            ("![map](HTTPS://a.example/p.png)", &format!("{outside}map</a>")),
            ("[![](https://b.example)](https://a.example/p.png)", &format!("{outside}link</a>")),
            (r"[a](JavaScript:alert(1)) [b](data:image/png,1) [c](//a.example) [d](/\a.example)", "a b c d"),
            ("a <img src=x onerror=alert(1)>", "a &lt;img src=x onerror=alert(1)&gt;"),
            ("one\n**two**", "one<br />\n<strong>two</strong>"),
        ] {
            assert_eq!(html(text), format!("<p>{expected}</p>\n"));
        }
    }

    #[test]
    fn a_short_text_makes_no_huge_page() {
        let table = format!("{}\n{}\n{}", "|a".repeat(1000), "|-".repeat(1000), "b\n".repeat(2000));
        let references = format!("[a]: https://a.example/{}\n\n{}", "b".repeat(3000), "[a] ".repeat(1500));
        for text in [table, references, ">".repeat(10_000), "*".repeat(4999) + "a" + &"*".repeat(4999)] {
            assert!(html(&text).len() < 25 * text.len(), "{text:.20}");
        }
        assert!(html("|a|b|\n|-|-|\n|[[Eel]]|2|").contains(r#"<td><a href="/cards/tide.eel">"#));
    }

    #[test]
    fn a_preview_has_the_words_alone() {
        assert_eq!(plain_text("# Plan\nPlay *[[Crab]]* [early](/a).").trim(), "Plan Play Crab early.");
    }

    const PIECES: [&str; 22] = [
        "[",
        "]",
        "[[",
        "]]",
        "(",
        ")",
        "![",
        "<",
        ">",
        "<script>",
        "<img src=x>",
        "\n",
        "\n\n",
        "|",
        "`",
        "*",
        "\"",
        "javascript:",
        "https://a.example",
        "Crab",
        "&#60;",
        "> ",
    ];
    const TAGS: [&str; 11] = ["a", "blockquote", "br", "code", "em", "hr", "li", "p", "pre", "strong", "ul"];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(22), ..Default::default() })]

        #[test]
        fn any_text_makes_only_harmless_elements(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..40)) {
            let html = html(&pieces.concat());
            for tag in html.split('<').skip(1) {
                let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap();
                prop_assert!(TAGS.contains(&name), "{html}");
            }
            for address in html.split(r#" href=""#).skip(1) {
                prop_assert!(["/cards/", "https://", "mailto:"].iter().any(|start| address.starts_with(start)), "{html}");
            }
        }
    }
}
