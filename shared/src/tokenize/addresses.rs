//! Finds URLs and e-mail addresses.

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
