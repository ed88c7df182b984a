//! Finds URLs and e-mail addresses.

use std::borrow::Cow;
use std::ops::Range;

use linkify::{Link, LinkFinder, LinkKind};

use super::characters::is_prose_mark;

/// Without a scheme, `www.` or a path, only these endings tell a domain from a missing space.
const DOMAINS: [&str; 6] = [".com", ".org", ".net", ".edu", ".gov", ".info"];

/// The bytes of each address in a run of text without spaces.
pub fn addresses(run: &str) -> Vec<Range<usize>> {
    let mut addresses = Vec::new();
    if !run.trim_end_matches('.').contains(['.', '/']) {
        return addresses;
    }
    // The finder knows only ASCII top-level domains, so after a scheme it is shown `x` for each byte of
    // any other letter.
    let run: Cow<str> = if let Some(at) = run.find("://") {
        let mask = |c: char| {
            if c.is_ascii() || !c.is_alphanumeric() {
                c.to_string()
            } else {
                "x".repeat(c.len_utf8())
            }
        };
        let (scheme, rest) = run.split_at(at);
        [scheme.to_owned()]
            .into_iter()
            .chain(rest.chars().map(mask))
            .collect()
    } else {
        run.into()
    };
    let mut finder = LinkFinder::new();
    finder.url_must_have_scheme(false);
    let mut start = 0;
    for (end, mark) in run.match_indices(is_prose_mark).chain([(run.len(), "")]) {
        let links = finder.links(&run[start..end]).filter(is_address);
        addresses.extend(links.map(|link| start + link.start()..start + link.end()));
        start = end + mark.len();
    }
    addresses
}

fn is_address(link: &Link) -> bool {
    let text = link.as_str().to_ascii_lowercase();
    *link.kind() == LinkKind::Email
        || text.starts_with("www.")
        || text.contains('/')
        || DOMAINS.iter().any(|domain| text.ends_with(domain))
}
