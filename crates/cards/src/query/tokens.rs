//! Splits a query into tokens.

use super::{QueryError, Syntax};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Colon,
    Equal,
    NotEqual,
    Contains,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// Longest first, so that `<=` is not read as `<`.
const OPERATORS: [(&str, Operator); 8] = [
    ("~=", Operator::Contains),
    ("!=", Operator::NotEqual),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    (":", Operator::Colon),
    ("=", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
];

/// A word, a phrase or a field's value, as typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Literal {
    pub(super) text: String,
    pub(super) position: usize,
    /// Quoted text is never a keyword, an anchor or a pattern.
    pub(super) is_quoted: bool,
}

impl Literal {
    pub(super) fn is_keyword(&self, keyword: &str) -> bool {
        !self.is_quoted && self.text.eq_ignore_ascii_case(keyword)
    }
}

/// A list of literals holds the alternatives of `a|b`, and is never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token {
    Open,
    Close,
    Not,
    Or,
    Words(Vec<Literal>),
    Test { field: String, operator: Operator, values: Vec<Literal> },
}

/// Each token, with the position of its first character.
pub(super) fn tokens(query: &str, syntax: Syntax) -> Result<Vec<(usize, Token)>, QueryError> {
    let mut scanner = Scanner { letters: query.chars().map(plain).collect(), position: 0, syntax };
    let mut tokens = Vec::new();
    while let Some(letter) = scanner.skip_spaces() {
        tokens.push((scanner.position, scanner.token(letter)?));
    }
    Ok(tokens)
}

/// Word processors and phones restyle quotes and dashes as they are typed.
fn plain(letter: char) -> char {
    match letter {
        '“' | '”' | '„' | '‟' | '«' | '»' => '"',
        '‐'..='―' | '−' => '-',
        other => other,
    }
}

struct Scanner {
    letters: Vec<char>,
    position: usize,
    syntax: Syntax,
}

impl Scanner {
    fn peek(&self, ahead: usize) -> Option<char> {
        self.letters.get(self.position + ahead).copied()
    }

    fn skip_spaces(&mut self) -> Option<char> {
        self.take_while(|scanner| scanner.peek(0).is_some_and(char::is_whitespace));
        self.peek(0)
    }

    fn take_while(&mut self, keep: impl Fn(&Self) -> bool) -> String {
        let start = self.position;
        while self.position < self.letters.len() && keep(self) {
            self.position += 1;
        }
        self.letters[start..self.position].iter().collect()
    }

    fn is_bar(&self, ahead: usize) -> bool {
        self.syntax == Syntax::Current && self.peek(ahead) == Some('|')
    }

    fn ends_word(&self, ahead: usize) -> bool {
        self.is_bar(ahead)
            || self.peek(ahead).is_none_or(|letter| letter.is_whitespace() || matches!(letter, '(' | ')'))
    }

    fn operator(&self, ahead: usize) -> Option<(&'static str, Operator)> {
        let is_there =
            |sign: &str| sign.chars().zip(ahead..).all(|(letter, at)| self.peek(at) == Some(letter));
        OPERATORS.into_iter().find(|(sign, _)| is_there(sign))
    }

    fn token(&mut self, first: char) -> Result<Token, QueryError> {
        let single = match first {
            '(' => Token::Open,
            ')' => Token::Close,
            '-' if !self.ends_word(1) || self.peek(1) == Some('(') => Token::Not,
            '"' => return self.alternatives().map(Token::Words),
            '|' if self.is_bar(0) => {
                self.take_while(|scanner| scanner.is_bar(0));
                return Ok(Token::Or);
            }
            _ => return self.words_or_test(),
        };
        self.position += 1;
        Ok(single)
    }

    fn phrase(&mut self) -> Result<String, QueryError> {
        let opening = self.position;
        let mut phrase = String::new();
        loop {
            self.position += 1;
            match (self.peek(0), self.peek(1)) {
                (None, _) => return Err(QueryError::new(opening, "This quote is never closed.")),
                (Some('"'), _) => break,
                (Some('\\'), Some(escaped @ ('"' | '\\'))) => {
                    phrase.push(escaped);
                    self.position += 1;
                }
                (Some(letter), _) => phrase.push(letter),
            }
        }
        self.position += 1;
        Ok(phrase)
    }

    fn literal(&mut self) -> Result<Literal, QueryError> {
        let position = self.position;
        let is_quoted = self.peek(0) == Some('"');
        let text = if is_quoted { self.phrase()? } else { self.take_while(|scanner| !scanner.ends_word(0)) };
        Ok(Literal { text, position, is_quoted })
    }

    /// A bar before another `field:value` is left to be read as `or`.
    fn alternatives(&mut self) -> Result<Vec<Literal>, QueryError> {
        let mut literals = vec![self.literal()?];
        while self.is_bar(0) && !self.ends_word(1) && !self.starts_test(1) {
            self.position += 1;
            literals.push(self.literal()?);
        }
        Ok(literals)
    }

    /// Whether the word that starts there holds an operator.
    fn starts_test(&self, ahead: usize) -> bool {
        self.peek(ahead) != Some('"')
            && (ahead..).take_while(|at| !self.ends_word(*at)).any(|at| self.operator(at).is_some())
    }

    fn words_or_test(&mut self) -> Result<Token, QueryError> {
        let start = self.position;
        let field = self.take_while(|scanner| !scanner.ends_word(0) && scanner.operator(0).is_none());
        let Some((sign, operator)) = self.operator(0) else {
            self.position = start;
            let words = self.alternatives()?;
            let is_or = matches!(words.as_slice(), [word] if word.is_keyword("or"));
            return Ok(if is_or { Token::Or } else { Token::Words(words) });
        };
        if field.is_empty() {
            return Err(QueryError::new(
                start,
                format!("`{sign}` needs a field right before it, as in `name{sign}…`."),
            ));
        }
        self.position += sign.len();
        Ok(Token::Test { field, operator, values: self.alternatives()? })
    }
}
