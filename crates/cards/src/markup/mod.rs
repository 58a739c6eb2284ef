//! Bold, italics and symbols in a card's text. Whatever is not recognised, or has no partner, stays text.
//!
//! `web/app/cards/markup.js` reads the same markup, and both are tested against `cases.json`.

#[cfg(test)]
mod tests;

use std::borrow::Cow;

use crate::catalogue::{Symbol, Symbols};

const TAGS: [(&str, Emphasis); 4] =
    [("b", Emphasis::Bold), ("strong", Emphasis::Bold), ("i", Emphasis::Italic), ("em", Emphasis::Italic)];

/// A stretch of text in one style.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span<'a> {
    /// As it was written; for a symbol, its code.
    pub text: &'a str,
    pub symbol: Option<&'a Symbol>,
    pub is_bold: bool,
    pub is_italic: bool,
}

impl<'a> Span<'a> {
    /// The characters that a reader sees.
    pub fn shown(&self) -> &'a str {
        self.symbol.map_or(self.text, |symbol| &symbol.text)
    }
}

/// Splits text into spans, in time that is linear in its length.
///
/// ```
/// use quarterdeck_cards::markup::parse;
///
/// let symbols = serde_json::from_str(r#"{"[coin]": {"label": "coin", "text": "¢"}}"#)?;
/// let spans = parse("**Gain** 2[coin]", &symbols);
/// assert!(spans[0].is_bold);
/// assert_eq!(spans.iter().map(|span| span.shown()).collect::<String>(), "Gain 2¢");
/// # Ok::<(), serde_json::Error>(())
/// ```
pub fn parse<'a>(text: &'a str, symbols: &'a Symbols) -> Vec<Span<'a>> {
    let mut reader =
        Reader { text, symbols, position: 0, tokens: Vec::new(), open: Default::default(), last_word: 0 };
    while reader.position < text.len() {
        reader.read_next();
    }
    let mut depths = [0; 2];
    let mut spans = Vec::new();
    for Token { text, role } in reader.tokens {
        let [is_bold, is_italic] = depths.map(|depth| depth > 0);
        match role {
            Role::Text => spans.push(Span { text, symbol: None, is_bold, is_italic }),
            Role::Symbol(symbol) => spans.push(Span { text, symbol: Some(symbol), is_bold, is_italic }),
            Role::Opens(emphasis) => depths[emphasis as usize] += 1,
            Role::Closes(emphasis) => depths[emphasis as usize] -= 1,
        }
    }
    spans
}

/// The words without their emphasis, as a search reads them. Symbols keep their codes.
///
/// ```
/// assert_eq!(quarterdeck_cards::markup::plain("Break 1 <strong>barrier</strong>."), "Break 1 barrier.");
/// ```
pub fn plain(text: &str) -> Cow<'_, str> {
    let has_marks = memchr::memchr3(b'*', b'_', b'<', text.as_bytes()).is_some();
    if has_marks { readable(text, &Symbols::new()).into() } else { text.into() }
}

/// The text for a program that shows no markup: without emphasis, and with each symbol's characters.
pub fn readable(text: &str, symbols: &Symbols) -> String {
    parse(text, symbols).iter().map(Span::shown).collect()
}

#[derive(Clone, Copy)]
enum Emphasis {
    Bold,
    Italic,
}

/// How emphasis is written. A mark is closed only by one in the same notation.
#[derive(Clone, Copy)]
enum Notation {
    Tag,
    Asterisk,
    Underscore,
}

struct Token<'a> {
    text: &'a str,
    role: Role<'a>,
}

/// An opening mark counts as text until its partner is found.
enum Role<'a> {
    Text,
    Symbol(&'a Symbol),
    Opens(Emphasis),
    Closes(Emphasis),
}

struct Reader<'a> {
    text: &'a str,
    symbols: &'a Symbols,
    position: usize,
    tokens: Vec<Token<'a>>,
    /// By notation and emphasis, the indexes of the marks that wait for a partner.
    open: [[Vec<usize>; 2]; 3],
    /// The index of the last token that holds a letter, a digit or a symbol.
    last_word: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn previous(&self) -> Option<char> {
        self.text[..self.position].chars().next_back()
    }

    fn take(&mut self, bytes: usize, role: Role<'a>) {
        self.tokens.push(Token { text: &self.rest()[..bytes], role });
        self.position += bytes;
    }

    fn read_next(&mut self) {
        let rest = self.rest();
        if let Some((code, symbol)) = self.symbol() {
            self.last_word = self.tokens.len();
            self.take(code.len(), Role::Symbol(symbol));
        } else if rest.starts_with("\\*") || rest.starts_with("\\_") {
            self.position += 1;
            self.take(1, Role::Text);
        } else if let Some((length, emphasis, is_closing)) = tag(rest) {
            self.mark(length, Notation::Tag, emphasis, !is_closing, is_closing);
        } else if rest.starts_with('*') {
            self.read_delimiters('*', Notation::Asterisk);
        } else if rest.starts_with('_') {
            self.read_delimiters('_', Notation::Underscore);
        } else {
            self.read_text();
        }
    }

    /// The longest symbol that starts here. A code that is a word does not match within a longer word.
    fn symbol(&self) -> Option<(&'a String, &'a Symbol)> {
        let rest = self.rest();
        let is_whole = |code: &str| {
            let joins_before =
                code.starts_with(char::is_alphabetic) && self.previous().is_some_and(char::is_alphabetic);
            let joins_after =
                code.ends_with(char::is_alphabetic) && rest[code.len()..].starts_with(char::is_alphabetic);
            !code.is_empty() && !joins_before && !joins_after
        };
        // In sorted order a code comes after those that it starts with.
        self.symbols.iter().rfind(|(code, _)| rest.starts_with(*code) && is_whole(code))
    }

    /// Reads up to where markup or a symbol may start.
    fn read_text(&mut self) {
        let start = self.position;
        for letter in self.rest().chars() {
            let may_be_markup = matches!(letter, '*' | '_' | '<' | '\\') || self.symbol().is_some();
            if may_be_markup && self.position > start {
                break;
            }
            self.position += letter.len_utf8();
        }
        let text = &self.text[start..self.position];
        if text.contains(char::is_alphanumeric) {
            self.last_word = self.tokens.len();
        }
        // Markdown does not reach past the end of its line.
        if text.contains(['\n', '\r']) {
            self.open[Notation::Asterisk as usize] = Default::default();
            self.open[Notation::Underscore as usize] = Default::default();
        }
        self.tokens.push(Token { text, role: Role::Text });
    }

    /// Reads a run of `*` or `_`. Only `**` works within a word, so that `2*X*3` and `hit_points` stay as they are.
    fn read_delimiters(&mut self, delimiter: char, notation: Notation) {
        let following = self.rest().trim_start_matches(delimiter);
        let length = self.rest().len() - following.len();
        if length > 3 {
            return self.take(length, Role::Text);
        }
        let before = self.previous().unwrap_or(' ');
        let after = following.chars().next().unwrap_or(' ');
        let works_in_word = delimiter == '*' && length > 1;
        let may_open = !after.is_whitespace() && (works_in_word || !before.is_alphanumeric());
        let may_close = !before.is_whitespace() && (works_in_word || !after.is_alphanumeric());
        if length > 1 {
            self.mark(2, notation, Emphasis::Bold, may_open, may_close);
        }
        if length == 2 {
            return;
        }
        // The marks of `*/*` enclose no word, and stand for numbers.
        let open = &mut self.open[notation as usize][Emphasis::Italic as usize];
        match open.pop_if(|opening| may_close && self.last_word <= *opening) {
            Some(_) => self.take(1, Role::Text),
            None => self.mark(1, notation, Emphasis::Italic, may_open, may_close),
        }
    }

    fn mark(
        &mut self,
        length: usize,
        notation: Notation,
        emphasis: Emphasis,
        may_open: bool,
        may_close: bool,
    ) {
        let open = &mut self.open[notation as usize][emphasis as usize];
        if may_close && let Some(opening) = open.pop() {
            self.tokens[opening].role = Role::Opens(emphasis);
            return self.take(length, Role::Closes(emphasis));
        }
        if may_open {
            open.push(self.tokens.len());
        }
        self.take(length, Role::Text);
    }
}

/// The tag that `text` starts with: its length, its emphasis, and whether it is a closing one.
fn tag(text: &str) -> Option<(usize, Emphasis, bool)> {
    let inside = text.strip_prefix('<')?;
    let name = inside.strip_prefix('/').unwrap_or(inside);
    let (tag, emphasis) = TAGS.into_iter().find(|(tag, _)| {
        name.split_at_checked(tag.len())
            .is_some_and(|(start, rest)| start.eq_ignore_ascii_case(tag) && rest.starts_with('>'))
    })?;
    Some((text.len() - name.len() + tag.len() + 1, emphasis, name.len() < inside.len()))
}
