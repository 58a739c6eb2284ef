//! The tags by which chat apps and search engines show a link: Open Graph's, and the page's own title.

use html_escape::encode_quoted_attribute as escape;

use super::PREFIX;
use super::http::PublicUrl;
use crate::service::previews::{Picture, Preview};

/// The app's page with a preview in place of its general title and description.
pub(super) fn with_preview(
    page: &str,
    PublicUrl(origin): &PublicUrl,
    path: &str,
    preview: &Preview,
) -> Option<String> {
    let (before, rest) = page.split_once(r#"<meta name="description""#)?;
    let (_, after) = rest.split_once("</title>")?;
    let picture = match &preview.picture {
        Picture::Card(card) => format!("{origin}{PREFIX}/cards/{card}/image.jpg"),
        Picture::Back(system) => format!("{origin}{PREFIX}/systems/{system}/back.png"),
    };
    let address = format!("{origin}{path}");
    let [title, description, picture, address] =
        [&preview.title, &preview.description, &picture, &address].map(escape);
    Some(format!(
        r#"{before}<meta name="description" content="{description}" />
    <title>{title} · Quarterdeck</title>
    <link rel="canonical" href="{address}" />
    <meta property="og:type" content="website" />
    <meta property="og:site_name" content="Quarterdeck" />
    <meta property="og:url" content="{address}" />
    <meta property="og:title" content="{title}" />
    <meta property="og:description" content="{description}" />
    <meta property="og:image" content="{picture}" />
    <meta name="twitter:card" content="summary" />{after}"#
    ))
}
