//! Deck codes, as `docs/deck-lists.md` lays them out. Nothing is compressed, so a code depends on no
//! library's version and cannot unpack to more than its own size.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use quarterdeck_cards::catalogue::CardId;
use quarterdeck_cards::text::crc32;

const FAMILY: &str = "QD";
const PREFIX: &str = "QD1";

/// How a code names a card.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Reference {
    Fingerprint([u8; 6]),
    /// Anyone can choose a fan card's id, and so could forge a fingerprint: such ids are spelled out.
    Id(String),
}

impl Reference {
    pub(super) fn new(system: &str, id: &CardId) -> Self {
        if id.system() != system || id.author().is_some() {
            return Self::Id(id.to_string());
        }
        let fnv_1a = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = id.as_str().bytes().fold(0xcbf2_9ce4_8422_2325, fnv_1a);
        let [_, _, low @ ..] = (hash ^ (hash >> 48)).to_be_bytes();
        Self::Fingerprint(low)
    }
}

/// What a code holds. The maps' order makes it canonical.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Code {
    pub(super) system: String,
    /// Copies by zone and card. The empty zone is each card's default.
    pub(super) zones: BTreeMap<String, BTreeMap<Reference, u32>>,
}

impl Code {
    /// Whether a word is meant as a code, of whatever version and however damaged.
    pub(super) fn is_likely(word: &str) -> bool {
        let rest = word.strip_prefix(FAMILY).unwrap_or_default();
        rest.len() >= 8 && rest.starts_with(|letter: char| letter.is_ascii_digit())
    }

    pub(super) fn write(&self) -> String {
        let mut bytes = Vec::new();
        put_text(&mut bytes, &self.system);
        for (zone, cards) in &self.zones {
            put_text(&mut bytes, zone);
            put_number(&mut bytes, cards.len());
            for (card, count) in cards {
                put_number(&mut bytes, *count as usize * 2 + usize::from(matches!(card, Reference::Id(_))));
                match card {
                    Reference::Fingerprint(fingerprint) => bytes.extend(fingerprint),
                    Reference::Id(id) => put_text(&mut bytes, id),
                }
            }
        }
        bytes.extend(crc32(&bytes).to_be_bytes());
        format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(bytes))
    }

    pub(super) fn read(text: &str) -> Result<Self, &'static str> {
        let body =
            text.strip_prefix(PREFIX).ok_or("The deck code is of a version that this server cannot read.")?;
        let code =
            URL_SAFE_NO_PAD.decode(body).ok().and_then(|bytes| Self::parse(bytes.split_last_chunk::<4>()?.0));
        // Writing it again checks the checksum, and that this is the deck's one code.
        code.filter(|code| code.write() == text)
            .ok_or("The deck code is damaged or cut short. Copy it again.")
    }

    fn parse(mut bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes;
        let mut code = Self { system: take_text(bytes)?, zones: BTreeMap::new() };
        while !bytes.is_empty() {
            let cards = code.zones.entry(take_text(bytes)?).or_default();
            for _ in 0..take_number(bytes).filter(|cards| *cards > 0)? {
                let tagged = take_number(bytes).filter(|tagged| *tagged > 1)?;
                let card = match tagged % 2 {
                    0 => Reference::Fingerprint(bytes.split_off(..6)?.try_into().ok()?),
                    _ => Reference::Id(take_text(bytes)?),
                };
                cards.insert(card, tagged / 2);
            }
        }
        Some(code)
    }
}

fn put_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn put_text(bytes: &mut Vec<u8>, text: &str) {
    put_number(bytes, text.len());
    bytes.extend(text.as_bytes());
}

fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    let length = 1 + bytes.iter().take(4).position(|byte| *byte < 0x80)?;
    Some(bytes.split_off(..length)?.iter().rfold(0, |number, byte| number << 7 | u32::from(byte & 0x7f)))
}

fn take_text(bytes: &mut &[u8]) -> Option<String> {
    let length = take_number(bytes)? as usize;
    String::from_utf8(bytes.split_off(..length)?.to_vec()).ok()
}
