//! Splits a query into tokens.

use super::QueryError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Colon,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// Longest first, so that `<=` is not read as `<`.
const OPERATORS: [(&str, Operator); 7] = [
    ("!=", Operator::NotEqual),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    (":", Operator::Colon),
    ("=", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token {
    Open,
    Close,
    Not,
    Or,
    Words(String),
    Test { field: String, operator: Operator, value: String, value_position: usize },
}

/// Each token, with the position of its first character.
pub(super) fn tokens(query: &str) -> Result<Vec<(usize, Token)>, QueryError> {
    let mut scanner = Scanner { letters: query.chars().map(plain).collect(), position: 0 };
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

    fn ends_word(&self, ahead: usize) -> bool {
        self.peek(ahead).is_none_or(|letter| letter.is_whitespace() || matches!(letter, '(' | ')'))
    }

    fn operator(&self) -> Option<(&'static str, Operator)> {
        let is_here =
            |sign: &str| sign.chars().enumerate().all(|(ahead, letter)| self.peek(ahead) == Some(letter));
        OPERATORS.into_iter().find(|(sign, _)| is_here(sign))
    }

    fn token(&mut self, first: char) -> Result<Token, QueryError> {
        let single = match first {
            '(' => Token::Open,
            ')' => Token::Close,
            '-' if !self.ends_word(1) || self.peek(1) == Some('(') => Token::Not,
            '"' => return self.phrase().map(Token::Words),
            _ => return self.word_or_test(),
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

    fn word_or_test(&mut self) -> Result<Token, QueryError> {
        let start = self.position;
        let word = self.take_while(|scanner| !scanner.ends_word(0) && scanner.operator().is_none());
        let Some((sign, operator)) = self.operator() else {
            return Ok(if word.eq_ignore_ascii_case("or") { Token::Or } else { Token::Words(word) });
        };
        if word.is_empty() {
            return Err(QueryError::new(
                start,
                format!("`{sign}` needs a field right before it, as in `name{sign}…`."),
            ));
        }
        self.position += sign.len();
        let value_position = self.position;
        let value = match self.peek(0) {
            Some('"') => self.phrase()?,
            _ => self.take_while(|scanner| !scanner.ends_word(0)),
        };
        Ok(Token::Test { field: word, operator, value, value_position })
    }
}
