//! Markup, symbols and frames.

use super::*;

const SYSTEM: &str = "/systems/tidewater";

#[test]
fn symbols_and_frames_are_checked_kept_and_drawn_and_search_reads_plain_words() {
    let (server, alice) = start();
    let text = "**Interface:** Break 1 <strong>barrier</strong>. Gain 2[coin].";
    upload(
        &alice,
        "/systems/tidewater/sets/ice",
        &format!("name,type,faction,text\nPick,unit,deep,{text}\n"),
    )
    .expect(201);
    for query in [r#"text:"break 1 barrier""#, r#"text:"interface: break""#, r#"text:"2[coin]""#] {
        assert_eq!(search(&server, "tidewater", query), ["tidewater.pick"], "{query}");
    }
    assert!(search(&server, "tidewater", "text:strong").is_empty());
    assert_eq!(server.get("/cards/tidewater.pick").expect(200)["text"], text);

    let look = json!({
        "symbols": {"[coin]": {"label": "coin", "text": "¢"}},
        "frame": {"attribute": "faction", "colours": {"Deep": "#00fa00"}},
    });
    alice.put(SYSTEM, &with(definition(), look.clone())).expect(200);
    let svg = server.get("/cards/tidewater.pick/image.svg").text();
    assert!(
        svg.contains(">barrier<") && svg.contains("2¢") && svg.contains("hsl(120.0,100.0%,49.0%)"),
        "{svg}"
    );
    assert!(
        server
            .get("/systems/tidewater/cockatrice.xml")
            .text()
            .contains("Interface: Break 1 barrier. Gain 2¢.")
    );

    // A save that leaves them out keeps them, and what was read can be sent back.
    let saved = version(&server);
    alice.put(SYSTEM, &definition()).expect(200);
    let read = alice.put(SYSTEM, &server.get(SYSTEM).expect(200)).expect(200);
    assert_eq!(
        (&read["symbols"], &read["frame"], version(&server)),
        (&look["symbols"], &look["frame"], saved)
    );

    for (patch, pointer) in [
        (json!({"symbols": {"[coin]": {"colour": "\"/><script>"}}}), "/symbols/[coin]/colour"),
        (json!({"symbols": {"[gem]": {"label": "gem"}}}), "/symbols/[gem]/text"),
        (json!({"symbols": {"": {"label": "none", "text": "x"}}}), "/symbols/"),
        (json!({"frame": {"attribute": "factoin"}}), "/frame/attribute"),
        (json!({"frame": {"colours": {"deep": "blue"}}}), "/frame/colours/deep"),
        (json!({"fields": {"faction": {"private": true}}}), "/frame/attribute"),
    ] {
        alice.patch(SYSTEM, &patch).invalid(pointer);
    }
    let patched =
        alice.patch(SYSTEM, &json!({"symbols": {"[coin]": {"text": "$"}}, "frame": null})).expect(200);
    assert_eq!(
        (&patched["symbols"], &patched["frame"]),
        (&json!({"[coin]": {"label": "coin", "text": "$"}}), &Value::Null)
    );
}
