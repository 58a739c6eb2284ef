//! The art of two-faced cards.

use super::*;

#[test]
fn each_side_has_its_own_art_and_picture() {
    let (server, alice) = start();
    let promo = "/systems/tidewater/sets/promo";
    upload(&alice, promo, "name,type,back_name,back_text\nGrub,unit,Moth,It **flies** away.\n").expect(201);
    assert_eq!(search(&server, "tidewater", r#""it flies away""#), ["tidewater.grub"]);
    let back = alice.send("PUT", "/cards/tidewater.grub/art?face=back", &png(BLUE)).expect(201);
    let printing = &server.get("/cards/tidewater.grub").expect(200)["printings"][0];
    assert!(printing["back_art"] == back && printing["art"].is_null());
    let svg = server.get("/cards/tidewater.grub/image.svg?face=back").text();
    assert!(svg.contains(">Moth<") && svg.contains(">flies<") && svg.contains("data:image/jpeg"));

    let archive = zip(&[("Grub.png", png(RED)), ("Moth.png", png(GREEN))]);
    assert_eq!(alice.send("PUT", &format!("{promo}/art"), &archive).expect(200)["stored"], 2);
    assert!(shows(&server.get("/cards/tidewater.grub/art"), 50, RED));
    assert!(shows(&server.get("/cards/tidewater.grub/art?face=back"), 50, GREEN));
    assert_eq!(server.get(&format!("{promo}/print.pdf")).text().matches("/DCTDecode").count(), 2);
}
