//! A deck as plain text. Each line takes the plainest spelling that the importer reads back as meant.

use super::Line;
use crate::import::{Meaning, Names, Section};
use crate::syntax::excerpt;
use quarterdeck_cards::text::MAX_NAME_LENGTH;

pub(super) fn write(deck_name: &str, lines: &[Line], names: &Names) -> String {
    let mut text = Vec::new();
    let deck_name = excerpt(deck_name, MAX_NAME_LENGTH);
    let titles = ["//", "#"].map(|comment| format!("{comment} Name: {deck_name}"));
    text.extend(titles.into_iter().find(|title| matches!(names.meaning(title), Meaning::Name(_))));

    let mut section = Section::default();
    for pile in lines.chunk_by(|left, right| left.pile == right.pile) {
        let zone = &names.catalogue.system().zones[pile[0].pile];
        let total: u32 = pile.iter().map(|line| line.count).sum();
        text.extend((!text.is_empty()).then(String::new));
        let heading = format!("// {zone} ({total})");
        if let Meaning::Heading(read) = names.meaning(&heading)
            && let Some(entered) = read.section.filter(|entered| *entered != Section::Maybe)
        {
            section = entered;
            text.push(heading);
        }
        text.extend(pile.iter().map(|line| spell(line, line.zone.as_ref().unwrap_or(zone), &section, names)));
    }
    text.into_iter().map(|line| line + "\n").collect()
}

fn spell(line: &Line, zone: &str, section: &Section, names: &Names) -> String {
    let (count, id) = (line.count, excerpt(line.id.as_str(), 400));
    let Some((position, card)) = line.card else { return format!("{count} {id}") };
    let name = &card.face.name;
    let plain = (!names.needs_id(position)).then(|| name.clone());
    let zone_note = format!(" [zone: {}]", excerpt(zone, MAX_NAME_LENGTH));
    let is_read_back = |text: &String| {
        let Meaning::Cards(entries) = names.meaning(text) else { return false };
        matches!(&entries[..], [entry] if (entry.position, entry.count) == (position, count)
            && names.zone(position, entry.section.as_ref().unwrap_or(section)).as_ref() == Some(&line.zone))
    };
    let labels = plain.into_iter().chain([format!("{name} [{id}]"), id.clone()]);
    let mut spellings = labels.flat_map(|label| {
        [("", ""), ("x", ""), ("", &zone_note), ("x", &zone_note)]
            .map(|(sign, note)| format!("{count}{sign} {label}{note}"))
    });
    spellings.find(is_read_back).unwrap_or_else(|| format!("{count} {id}{zone_note}"))
}
