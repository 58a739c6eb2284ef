//! How names are compared. Case and the style of quotes and dashes never matter. Accents are ignored in
//! finding a card, but not in deciding that two cards are one.

mod checks;
mod wording;

pub use checks::{MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, check_name, check_prose};
use unicode_normalization::UnicodeNormalization;
pub use wording::{join_prose, nearest};

/// Stands between the faces in the name of a two-faced or split card.
pub const FACE_SEPARATOR: &str = " // ";

/// The form in which text is compared, with runs of white space made one space.
///
/// ```
/// use quarterdeck_cards::text::fold;
/// assert_eq!(fold("  Cæsar’s  Café—Bar "), "caesar's cafe-bar");
/// ```
pub fn fold(text: &str) -> String {
    if needs_only_lower_case(text) {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    let mut push = |letter: char| match letter {
        _ if letter.is_whitespace() => {
            if !folded.is_empty() && !folded.ends_with(' ') {
                folded.push(' ');
            }
        }
        _ if letter.is_ascii() => folded.push(letter.to_ascii_lowercase()),
        _ if is_accent(letter) => {}
        _ => letter.to_lowercase().for_each(|lower| match plain_spelling(lower) {
            Some(plain) => folded.push_str(plain),
            None => folded.push(lower),
        }),
    };
    if text.is_ascii() {
        text.chars().for_each(&mut push);
    } else {
        // An acute accent typed as an apostrophe would decompose to a space.
        text.chars().map(|letter| if letter == '´' { '\'' } else { letter }).nfkd().for_each(&mut push);
    }
    folded.truncate(folded.trim_end().len());
    // A typewriter double quote is often typed as two single ones, and a backtick as an apostrophe.
    let has_quotes = memchr::memchr2(b'`', b'\'', folded.as_bytes()).is_some();
    if has_quotes { folded.replace('`', "'").replace("''", "\"") } else { folded }
}

/// Whether text is printable ASCII with single spaces inside it, and no quote that [`fold`] would rewrite.
fn needs_only_lower_case(text: &str) -> bool {
    let mut previous = b' ';
    for &byte in text.as_bytes() {
        if !matches!(byte, b' '..=b'~')
            || matches!((previous, byte), (b' ', b' ') | (b'\'', b'\'') | (_, b'`'))
        {
            return false;
        }
        previous = byte;
    }
    previous != b' '
}

/// The form in which names decide whether two cards are one. Unlike [`fold`], it keeps every accent.
///
/// ```
/// use quarterdeck_cards::text::identity;
/// assert_eq!(identity("BOSUN’S  Má"), identity("Bosun's Ma\u{301}"));
/// assert_ne!(identity("Má"), identity("Mã"));
/// ```
pub fn identity(name: &str) -> String {
    let mut plain = String::with_capacity(name.len());
    let letters = name.chars().map(|letter| if letter == '´' { '\'' } else { letter }).nfkc();
    for letter in letters.flat_map(char::to_lowercase) {
        match plain_spelling(letter) {
            // A final sigma is only a matter of case.
            Some(spelling) if letter == 'ς' || !spelling.starts_with(char::is_alphabetic) => {
                plain.push_str(spelling)
            }
            _ if is_variation_selector(letter) => {}
            _ => plain.push(letter),
        }
    }
    plain.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'").replace("''", "\"")
}

fn is_variation_selector(letter: char) -> bool {
    matches!(letter, '\u{fe00}'..='\u{fe0f}')
}

/// Marks from other blocks, such as Japanese voicing or Indic vowels, make a different word.
fn is_accent(letter: char) -> bool {
    matches!(letter, '\u{300}'..='\u{36f}') || is_variation_selector(letter)
}

/// What people type for the characters that Unicode does not decompose.
fn plain_spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        '‘' | '’' | '‚' | '‛' | '′' | 'ʼ' | 'ʻ' | '‹' | '›' => "'",
        '“' | '”' | '„' | '‟' | '«' | '»' => "\"",
        '‐'..='―' | '−' => "-",
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => "",
        'æ' => "ae",
        'œ' => "oe",
        'ß' => "ss",
        'þ' => "th",
        'ø' => "o",
        'ł' => "l",
        'đ' | 'ð' => "d",
        'ı' => "i",
        'ς' => "σ",
        _ => return None,
    })
}

/// The longest id that a user may choose.
pub const MAX_SLUG_LENGTH: usize = 80;

/// Whether `id` has the form of a chosen id: `[a-z0-9-]+`, within the length limit.
pub fn is_slug(id: &str) -> bool {
    (1..=MAX_SLUG_LENGTH).contains(&id.len())
        && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// The id that a name gets when none is chosen. Stored ids depend on it, so it never changes.
///
/// ```
/// use quarterdeck_cards::text::slug;
/// assert_eq!(slug("Bosun’s Café, Mk 1.0"), "bosuns-cafe-mk-1-0");
/// ```
pub fn slug(name: &str) -> String {
    let folded = fold(name).replace('\'', "");
    let words = folded.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-");
    let loses_letters = folded.chars().any(|letter| !letter.is_ascii() && letter.is_alphanumeric());
    if slug.is_empty() || loses_letters || slug.len() > MAX_SLUG_LENGTH {
        // What the slug cannot spell still has to tell two names apart.
        slug.truncate(MAX_SLUG_LENGTH - 9);
        slug = format!("{slug}-{:08x}", crc32(folded.as_bytes())).trim_start_matches('-').to_owned();
    }
    slug
}

/// The CRC-32 of ZIP and PNG. Its table is 1 kB, where a faster crate's would add 16 kB to the offline package.
///
/// ```
/// assert_eq!(quarterdeck_cards::text::crc32(b"123456789"), 0xcbf4_3926);
/// ```
pub fn crc32(bytes: &[u8]) -> u32 {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn composed_and_decomposed_accents_fold_alike() {
        assert_eq!(fold("De\u{301}ja\u{300}\u{a0}Vu"), "deja vu");
        assert_eq!(fold("Déjà Vu"), "deja vu");
    }

    #[test]
    fn quotes_and_dashes_of_any_style_fold_alike() {
        assert_eq!(fold("“Løjtnant” O´Hara – Ñu"), "\"lojtnant\" o'hara - nu");
    }

    #[test]
    fn plain_ascii_folds_as_it_does_beside_other_letters() {
        for text in ["Gun Brig", " Gun", "Gun  Brig ", "Gun\tBrig", "O'Hara", "O`Hara", "12'' Gun", "\u{7f}"]
        {
            assert_eq!(fold(text), fold(&format!("{text}\u{a0}")), "{text:?}");
        }
    }

    #[test]
    fn japanese_voicing_marks_are_kept() {
        assert_ne!(fold("カラス"), fold("ガラス"));
    }

    #[test]
    fn names_in_other_scripts_get_distinct_valid_slugs() {
        let slugs = ["龍 1", "虎 1", "???", &"long ".repeat(40)].map(slug);
        assert!(slugs.iter().all(|slug| is_slug(slug)), "{slugs:?}");
        assert_ne!(slugs[0], slugs[1]);
    }
}
