//! Sheets in other encodings and alphabets.

use super::*;
use crate::harness::Server;

#[test]
fn a_sheet_in_another_encoding_is_stored_only_when_its_charset_is_named() {
    let server = Server::start();
    let designer = server.user("designer");
    designer.put("/systems/tidewater", &definition()).expect(201);
    let sheet = b"name,type\n\xc4\xf0\xe0\xea\xee\xed,unit";
    let refusal = designer.send("PUT", CORE_SET, sheet).problem(422, "invalid_encoding");
    for words in ["Line 2", "Save the file as UTF-8", "?charset="] {
        assert_says(&refusal, words);
    }
    designer.send("PUT", &format!("{CORE_SET}?charset=windows-1251"), sheet).expect(201);
    assert_eq!(designer.get("/cards?system=tidewater").each("name"), ["Дракон"]);
}

#[test]
fn a_name_with_other_accents_is_a_new_card_and_the_stored_one_keeps_its_id() {
    let server = Server::start();
    let designer = server.user("designer");
    designer.put("/systems/tidewater", &definition()).expect(201);
    upload(&designer, CORE_SET, "name,type\nMá,unit").expect(201);
    let report = upload(&designer, CORE_SET, "name,type\nMã,unit\nMá,unit").expect(200);
    assert_eq!(report["unchanged"], 1);
    let horse = designer.get(&format!("/cards/{}", report["added"][0].as_str().unwrap())).expect(200);
    assert_eq!(horse["name"], "Mã");
    assert_eq!(designer.get("/cards/tidewater.ma").expect(200)["name"], "Má");
}
