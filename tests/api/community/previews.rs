//! Write-ups, the tags of pages and the sitemap, which show what is public and nothing else.

use serde_json::json;

use super::{publish_tide, save, system};
use crate::harness::{Client, Server};

fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

/// The paths that the parts of the sitemap list.
fn sitemap(client: &Client) -> Vec<String> {
    let paths_in = |path: &str| -> Vec<String> {
        let reply = client.send_to_root("GET", path, b"");
        assert_eq!(reply.status, 200);
        let xml = reply.text();
        between(&xml, "<loc>", "</loc>")
            .iter()
            .map(|url| url.strip_prefix(&client.url).unwrap().to_owned())
            .collect()
    };
    paths_in("/sitemap.xml").iter().flat_map(|part| paths_in(part)).collect()
}

#[test]
fn public_pages_unfurl_and_nothing_else_gives_anything_away() {
    let server = Server::start();
    let [alice, bob] = ["alice", "bob"].map(|name| server.user(name));
    publish_tide(&alice);
    for visibility in ["public", "unlisted", "private"] {
        let set = json!([{"id": visibility, "name": format!("{visibility} \"ghost\""), "type": "unit", "text": "**Boo** <i>&</i>"}]);
        bob.put(&format!("/systems/tide/sets/{visibility}?visibility={visibility}"), &set).expect(201);
    }
    let description =
        "# Plan\n[[Crab]], [[unlisted \"ghost\"]] and [[tide.bob~private]]\n![map](https://a.example/a.png)";
    let [public, unlisted, private] = ["public", "unlisted", "private"].map(|visibility| {
        let fields = json!({"name": "\"><script>alert('$1')</script>", "description": description, "visibility": visibility});
        format!("/decks/{}", save(&bob, &[("crab", 4), ("pirate", 1)], &fields))
    });

    let write_up = server.get(&format!("{public}/write-up")).expect(200);
    assert_eq!(write_up["cards"], json!(["tide.crab"]));
    assert_eq!(write_up["unknown_cards"], json!(["tide.bob~private", "unlisted \"ghost\""]));
    assert!(
        write_up["html"]
            .as_str()
            .is_some_and(|html| html.starts_with("<h1>Plan</h1>") && !html.contains("<img"))
    );
    let with_ghost = json!({"format": "standard", "description": description, "cards": [{"card": "tide.bob~unlisted", "count": 1}]});
    let linked = json!(["tide.bob~private", "tide.bob~unlisted", "tide.crab"]);
    assert_eq!(bob.post("/decks/write-up", &with_ghost).expect(200)["cards"], linked);

    let page = |path: &str| server.send_to_root("GET", path, b"");
    let tag = |path: &str, name: &str| {
        between(&page(path).text(), &format!("\"og:{name}\" content=\""), "\"").concat()
    };
    assert_eq!(tag(&public, "title"), "&quot;&gt;&lt;script&gt;alert(&#x27;$1&#x27;)&lt;/script&gt;");
    assert!(!page(&public).text().contains("<script>alert"));
    assert!(
        tag(&public, "description")
            .starts_with("A deck by bob for Tide · Standard, with 5 cards. Plan Crab,")
    );
    assert_eq!(tag(&public, "image"), format!("{}/api/v1/cards/tide.pirate/image.jpg", server.url));
    assert_eq!(page(&tag(&public, "image")[server.url.len()..]).header("content-type"), "image/jpeg");
    assert_eq!(tag("/cards/tide.bob~public", "description"), "Tide · unit. Boo &amp;");
    assert!(page(&public).header("content-security-policy").contains("script-src 'self'"));

    let assert_blank = |path: &str| {
        let reply = page(path);
        assert_eq!((reply.text(), reply.header("x-robots-tag")), (page("/").text(), "noindex"), "{path}");
    };
    let secrets =
        [&*unlisted, &private, "/cards/tide.bob~unlisted", "/cards/tide.bob~private", "/decks/none"];
    secrets.into_iter().for_each(assert_blank);
    let shown = [&*public, "/cards/tide.crab", "/cards/tide.bob~public"];
    let listed = sitemap(&server);
    assert!(shown.iter().chain(&["/decks/ensign-iron-wall"]).all(|path| listed.contains(&path.to_string())));
    assert!(!secrets.iter().any(|path| listed.contains(&path.to_string())));
    assert!(page("/robots.txt").text().contains(&format!("Sitemap: {}/sitemap.xml", server.url)));

    for visibility in ["unlisted", "private"] {
        alice.put("/systems/tide", &system(visibility)).expect(200);
        shown.into_iter().for_each(assert_blank);
        assert!(!sitemap(&server).iter().any(|path| shown.contains(&&**path)));
        page("/sitemap.cards.tide.0.xml").problem(404, "not_found");
    }
    assert_eq!(bob.get(&format!("{public}/write-up")).expect(200)["cards"], json!([]));
}
