//! Finds the card that a picture's file is named for.

use std::collections::{BTreeSet, HashMap};

use quarterdeck_cards::catalogue::CardId;
use quarterdeck_cards::text::fold;
use serde::{Deserialize, Serialize};

/// The largest picture file.
pub const MAX_PICTURE_BYTES: usize = 32 << 20;
const EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "jfif", "webp"];

/// `card` is a picture of the whole card. `window` is an illustration, around which a frame is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ArtFit))]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    Card,
    Window,
}

impl Fit {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Card => "card",
            Self::Window => "window",
        }
    }
}

/// `front` by default. Only a two-faced card has a `back`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = CardSide))]
#[serde(rename_all = "snake_case")]
pub enum Side {
    #[default]
    Front,
    Back,
}

/// One side of a card.
pub type Slot = (CardId, Side);

/// What a card of a set can be called.
#[derive(Debug, Clone, Copy)]
pub struct Names<'a> {
    pub id: &'a CardId,
    pub name: &'a str,
    pub back_name: Option<&'a str>,
    pub number: Option<&'a str>,
}

/// Why a file is given to no card.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unmatched {
    #[error("No card of the set has this id, name or number.")]
    NoCard,
    #[error("Its name does not end in .png, .jpg or .webp.")]
    NoPicture,
    #[error("Several cards of the set have this name or number. Name the file by the card's id.")]
    SeveralCards,
    #[error("{0} is for the same card. Keep one of them.")]
    SameCardAs(String),
}

/// Whether a path is of a folder, or of a file that an operating system adds to folders and archives.
pub fn is_clutter(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    path.contains("__MACOSX")
        || name.starts_with('.')
        || ["", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}

/// For each path, the side of a card that it names. An id counts before a name, and a name before a number.
///
/// ```
/// use quarterdeck_files::art::{Names, Side, assign};
///
/// let id = "tide.guard".into();
/// let cards = [Names { id: &id, name: "Reef Guard", back_name: None, number: Some("7") }];
/// assert_eq!(assign("core", &cards, &["art/007_reef-guard.PNG"]), [Ok((id.clone(), Side::Front))]);
/// ```
pub fn assign(set: &str, cards: &[Names], paths: &[&str]) -> Vec<Result<Slot, Unmatched>> {
    let index = Index::new(set, cards);
    let found: Vec<_> = paths.iter().map(|path| index.find(path)).collect();
    let mut claims = HashMap::<&Slot, Vec<usize>>::new();
    for (file, slot) in found.iter().enumerate() {
        slot.iter().for_each(|slot| claims.entry(slot).or_default().push(file));
    }
    let unless_contested = |(file, slot): (usize, &Result<Slot, Unmatched>)| {
        let slot = slot.clone()?;
        let rival = claims[&slot].iter().find(|other| **other != file);
        rival.map_or(Ok(slot), |rival| Err(Unmatched::SameCardAs(paths[*rival].to_owned())))
    };
    found.iter().enumerate().map(unless_contested).collect()
}

/// In order of precedence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    ExactId,
    Name,
    Id,
    Number,
    Combination,
}

struct Index {
    slots: HashMap<(Way, String), BTreeSet<Slot>>,
    two_faced: BTreeSet<CardId>,
}

impl Index {
    fn new(set: &str, cards: &[Names]) -> Self {
        let mut slots = HashMap::<_, BTreeSet<_>>::new();
        for Names { id, name, back_name, number } in cards {
            let mut add = |way, key, side| slots.entry((way, key)).or_default().insert(((*id).clone(), side));
            let own_slug = id.slug().rsplit('~').next().unwrap_or_default();
            for form in [id.as_str(), id.slug(), own_slug] {
                add(Way::ExactId, form.to_lowercase(), Side::Front);
                add(Way::Id, key(form), Side::Front);
            }
            add(Way::Name, key(name), Side::Front);
            if let Some(back_name) = back_name.filter(|back_name| key(back_name) != key(name)) {
                add(Way::Name, key(back_name), Side::Back);
            }
            // A file's name cannot hold the slash of `12/120`.
            for number in
                number.iter().flat_map(|number| [*number, number.split('/').next().unwrap_or(number)])
            {
                add(Way::Number, key(number), Side::Front);
                for (first, second) in [(number, *name), (name, number), (set, number)] {
                    add(Way::Combination, key(first) + &key(second), Side::Front);
                }
            }
        }
        let two_faced = cards.iter().filter(|card| card.back_name.is_some()).map(|card| card.id.clone());
        Self { slots, two_faced: two_faced.collect() }
    }

    fn find(&self, path: &str) -> Result<Slot, Unmatched> {
        let name = file_name(path).to_lowercase();
        let stem = name.rsplit_once('.').filter(|(_, extension)| EXTENSIONS.contains(extension));
        let Some((stem, _)) = stem else { return Err(Unmatched::NoPicture) };
        self.named(stem).or_else(|| self.with_side(stem)).unwrap_or(Err(Unmatched::NoCard))
    }

    fn named(&self, stem: &str) -> Option<Result<Slot, Unmatched>> {
        let loose = [Way::Name, Way::Id, Way::Number, Way::Combination].map(|way| (way, key(stem)));
        let slots =
            [(Way::ExactId, stem.to_owned())].iter().chain(&loose).find_map(|key| self.slots.get(key))?;
        Some(slots.first().filter(|_| slots.len() == 1).cloned().ok_or(Unmatched::SeveralCards))
    }

    /// Reads `crab-front` and `crab-back`.
    fn with_side(&self, stem: &str) -> Option<Result<Slot, Unmatched>> {
        let (card, side) = stem.rsplit_once([' ', '-', '_', '.'])?;
        match (self.named(card)?, side) {
            (found, "front") => Some(found),
            (Ok((card, _)), "back") => self.two_faced.contains(&card).then_some(Ok((card, Side::Back))),
            (Err(cause), "back") => Some(Err(cause)),
            _ => None,
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Text without case, accents, punctuation, spaces, or zeros at the start of a number.
fn key(text: &str) -> String {
    let folded = fold(text);
    let mut key = String::new();
    let mut letters = folded.chars().peekable();
    let mut is_in_number = false;
    while let Some(letter) = letters.next() {
        let is_padding = letter == '0' && !is_in_number && letters.peek().is_some_and(char::is_ascii_digit);
        is_in_number = letter.is_ascii_digit() && !is_padding;
        key.extend((letter.is_alphanumeric() && !is_padding).then_some(letter));
    }
    if key.is_empty() { folded } else { key }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assigned(paths: &[&str]) -> Vec<String> {
        let cards = [
            ("t.lugger", "Smuggler’s Lugger", None, "7/120"),
            ("t.cafe", "Café: Déjà Vu", None, "010"),
            ("t.7", "Seven", None, "100"),
            ("t.moth", "Grub", Some("Moth King"), "SP-01"),
            ("t.fall", "Fall", None, "5"),
            ("t.retreat", "Fall Back", None, "6"),
            ("t.ann~twin-a", "Twin", None, "8"),
            ("t.ann~twin-b", "Twin", None, "9"),
        ];
        let ids = cards.map(|(id, ..)| CardId::from(id));
        let names = ids.iter().zip(cards).map(|(id, (_, name, back_name, number))| Names {
            id,
            name,
            back_name,
            number: Some(number),
        });
        let describe = |found| match found {
            Ok((card, Side::Front)) => format!("{card}"),
            Ok((card, Side::Back)) => format!("back of {card}"),
            Err(cause) => format!("{cause:?}"),
        };
        assign("core", &Vec::from_iter(names), paths).into_iter().map(describe).collect()
    }

    #[test]
    fn a_file_is_found_by_id_name_or_number_as_people_write_them() {
        for (path, expected) in [
            ("t.lugger.png", "t.lugger"),
            ("Art\\Smugglers_Lugger.JPG", "t.lugger"),
            ("007 - Smuggler's Lugger.jpeg", "t.lugger"),
            ("a/b/Cafe\u{301} De\u{301}ja\u{300} Vu.webp", "t.cafe"),
            ("10.png", "t.cafe"),
            ("core_010.png", "t.cafe"),
            ("7.png", "t.7"),
            ("100.png", "t.7"),
            ("sp1.png", "t.moth"),
            ("Moth King.png", "back of t.moth"),
            ("grub_back.png", "back of t.moth"),
            ("grub-front.png", "t.moth"),
            ("fall-back.png", "t.retreat"),
            ("seven-back.png", "NoCard"),
            ("twin-b.png", "t.ann~twin-b"),
            ("Twin.png", "SeveralCards"),
            ("1.png", "NoCard"),
            (".png", "NoCard"),
            ("fall.psd", "NoPicture"),
        ] {
            assert_eq!(assigned(&[path]), [expected], "{path}");
        }
    }

    #[test]
    fn two_files_for_one_card_name_each_other() {
        let expected = [r#"SameCardAs("5.jpg")"#, "t.cafe", r#"SameCardAs("fall.png")"#];
        assert_eq!(assigned(&["fall.png", "cafe.png", "5.jpg"]), expected);
        assert!(["__MACOSX/._a.png", "art/", "art/.DS_Store", "Thumbs.db"].into_iter().all(is_clutter));
        assert!(!is_clutter("./art/a.png"));
    }
}
