//! PDFs, as Poppler reads them.

use std::fs;
use std::process::Command;

use super::*;
use crate::harness::require_programs;

const CORE_PDF: &str = "/systems/tidewater/sets/core/print.pdf";

/// What one of Poppler's programs makes of a PDF, of which it must not complain.
#[track_caller]
fn poppler(pdf: &Reply, program: &str, flags: &[&str]) -> Vec<u8> {
    assert_eq!((pdf.status, pdf.header("content-type")), (200, "application/pdf"), "{}", pdf.text());
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, &pdf.bytes).unwrap();
    let to_standard_output = (program == "pdftotext").then_some("-");
    let output =
        Command::new(program).args(flags).arg(file.path()).args(to_standard_output).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

#[track_caller]
fn words(pdf: &Reply) -> String {
    let text = String::from_utf8(poppler(pdf, "pdftotext", &["-raw"])).unwrap();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first page, at five pixels to a millimetre.
fn first_page(pdf: &Reply) -> RgbImage {
    image::load_from_memory(&poppler(pdf, "pdftoppm", &["-r", "127", "-l", "1", "-png"])).unwrap().into_rgb8()
}

#[test]
#[ignore = "needs Poppler"]
fn a_set_prints_at_true_size_with_cut_marks_and_can_save_ink() {
    require_programs(&["pdftoppm", "pdftotext"]);
    let (server, alice) = start();
    alice.send("PUT", "/cards/tidewater.tide-pool/art", &whole_card(RED)).expect(201);
    for (paper, width, height) in [("a4", 210.0, 297.0), ("letter", 215.9, 279.4)] {
        let page = first_page(&server.get(&format!("{CORE_PDF}?paper={paper}")));
        let near = |pixels: usize, millimetres: f32| (pixels as f32 - 5.0 * millimetres).abs() <= 1.5;
        assert!(near(page.width() as usize, width) && near(page.height() as usize, height));
        let is_red = |pixel: &&Rgb<u8>| pixel[0] > 200 && pixel[1] < 130;
        let across = (0..page.width()).map(|x| &page[(x, 300)]).filter(is_red).count();
        let down = (0..page.height()).map(|y| &page[(150, y)]).filter(is_red).count();
        assert!(near(across, 63.0) && near(down, 88.0), "{across} x {down}");

        // Three millimetres above the cards there is only a mark for each cut.
        let above = (5.0 * ((height - 264.0) / 2.0 - 3.0)) as u32;
        let marked: Vec<_> = (0..page.width()).filter(|x| page[(*x, above)][0] < 200).collect();
        let marks: Vec<_> = marked.chunk_by(|left, right| left + 1 == *right).map(|mark| mark[0]).collect();
        let cuts = (0..4).map(|cut| (width - 189.0) / 2.0 + 63.0 * cut as f32);
        assert!(
            marks.len() == 4 && marks.iter().zip(cuts).all(|(mark, cut)| near(*mark as usize, cut)),
            "{marks:?}"
        );
    }
    let ink = |pdf: &Reply| first_page(pdf).iter().map(|part| u64::from(255 - part)).sum::<u64>();
    let saving = server.get(&format!("{CORE_PDF}?style=ink_saving"));
    assert!(ink(&saving) * 10 < ink(&server.get(CORE_PDF)));
    let text = words(&saving);
    assert!(
        text.starts_with("Tide Pool") && text.contains("Déjà Vu") && text.contains("Blocks first."),
        "{text}"
    );
    assert_eq!(text.matches("rev. 1").count(), 8);
}

#[test]
#[ignore = "needs Poppler"]
fn a_deck_prints_each_copy_and_since_prints_only_what_changed() {
    require_programs(&["pdftotext"]);
    let (server, alice) = start();
    let deck = save(&alice, list(&[("kraken", 1), ("reef-guard", 2)]));
    let text = words(&alice.get(&format!("{deck}/print.pdf")));
    assert_eq!(
        ["Tide Pool", "Kraken", "Reef Guard", "of 3"].map(|word| text.matches(word).count()),
        [20, 1, 2, 3]
    );
    server.get(&format!("{deck}/print.pdf")).problem(404, "not_found");
    assert_eq!(words(&server.post("/decks/print.pdf?copies=2", &list(&[]))).matches("Tide Pool").count(), 40);

    let printed = version(&server);
    assert!(text.contains(&format!("Version {printed}")), "{text}");
    server.get(&format!("{CORE_PDF}?since={printed}")).problem(422, "nothing_to_print");
    upload(&alice, CORE_SET, &CORE.replace("Blocks first.", "Blocks last.")).expect(200);
    alice.send("PUT", "/cards/tidewater.pearl/art", &whole_card(RED)).expect(201);
    upload(&alice, "/systems/tidewater/sets/promo", "name,type\nMoth,unit\n").expect(201);
    let revisions = |path: &str| {
        let text = words(&alice.get(&format!("{path}/print.pdf?since={printed}")));
        ["rev. 1", "rev. 2", "Blocks last.", "Moth"].map(|word| text.matches(word).count())
    };
    assert_eq!(revisions(CORE_SET), [1, 1, 1, 0]);
    assert_eq!(revisions("/systems/tidewater"), [2, 1, 1, 1]);
    assert_eq!(revisions(&deck), [0, 2, 2, 0]);

    server.get(&format!("{CORE_PDF}?since=99")).problem(422, "unknown_version");
    server.get(&format!("{CORE_PDF}?copies=0")).problem(400, "invalid_parameter");
    server.get(&format!("{CORE_PDF}?copies_from=faction")).problem(400, "invalid_parameter");
    let by_limit = words(&server.get(&format!("{CORE_PDF}?copies_from=limit")));
    assert_eq!(["Sprat Shoal", "Reef Guard"].map(|name| by_limit.matches(name).count()), [9, 1]);
    server.post("/decks/print.pdf?copies=10", &list(&[("pearl", 999)])).problem(422, "too_many_cards");
    server.post("/decks/print.pdf", &list(&[("leviathan", 1)])).problem(422, "unknown_card");
}
