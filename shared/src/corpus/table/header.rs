//! Finds the separator, the titles and the header at the top of a table.

use super::cells::split;
use super::columns::{ColumnMap, Role, key};
use super::rows::{Row, mostly};
use crate::corpus::tags::is_upos;

/// In the order in which they are tried. A word rarely holds a tab, and often a comma.
const SEPARATORS: [char; 3] = ['\t', ';', ','];
/// How far down a header can stand, below titles and notes.
const HEADER_ROWS: usize = 20;

/// Whether a file that starts like this has a header that names the form and another column.
/// Running text can start with "Word, tag, lemma", so the rows below must be as wide.
pub fn looks_like_table(head: &str) -> bool {
    let lines: Vec<&str> = head
        .split(['\r', '\n'])
        .filter(|line| !line.trim().is_empty())
        .take(HEADER_ROWS)
        .collect();
    SEPARATORS.into_iter().any(|separator| {
        let rows: Vec<_> = lines
            .iter()
            .map(|line| split(line, separator).cells)
            .collect();
        rows.iter().zip(rows.iter().skip(1)).any(|(header, next)| {
            let columns = ColumnMap::default().named_in(header);
            let is_tabular = columns.count() > 1 || (separator == '\t' && header.len() > 1);
            columns[Role::Form].is_some()
                && is_tabular
                && (separator == '\t' || next.len() == header.len())
        })
    })
}

/// The separator that yields a header or, failing that, that most lines hold.
pub fn find_separator(lines: &[&str], map: &ColumnMap) -> char {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.starts_with("# ");
    let lines: Vec<&str> = lines.iter().copied().filter(is_content).collect();
    let yields_header = |&separator: &char| {
        let mut rows = lines
            .iter()
            .take(HEADER_ROWS)
            .map(|line| split(line, separator).cells);
        rows.any(|cells| map.named_in(&cells).count() > 1)
    };
    let is_common =
        |&separator: &char| mostly(&lines, |line| split(line, separator).cells.len() > 1);
    // In `walk,walked,V;PST` the separator is the one that comes first.
    let distance = |&separator: &char| match separator {
        '\t' => 0,
        _ => lines
            .iter()
            .map(|line| line.find(separator).unwrap_or(line.len()))
            .sum::<usize>(),
    };
    let common = || {
        SEPARATORS
            .into_iter()
            .filter(is_common)
            .min_by_key(distance)
    };
    SEPARATORS
        .into_iter()
        .find(yields_header)
        .or_else(common)
        .unwrap_or('\t')
}

/// How many of the rows with content are titles: a phrase alone in its row, above a wider table.
pub fn count_titles(content: &[&Row]) -> usize {
    let is_title = |row: &&&Row| row.width() == 1 && row.cell(0).contains(' ');
    let titles = content.iter().take_while(is_title).count();
    let is_wide = content.iter().any(|row| row.cells.len() > 1);
    if is_wide && titles < content.len().min(HEADER_ROWS) {
        titles
    } else {
        0
    }
}

/// The index of the header among the rows with content, of which the first are `titles`.
pub fn find_header(content: &[&Row], titles: usize, map: &ColumnMap) -> Option<usize> {
    let mut top = content.iter().take(HEADER_ROWS);
    top.position(|row| is_surely_header(row, map)).or_else(|| {
        let (first, body) = content.get(titles..)?.split_first()?;
        (names_a_column(first, map) || stands_above_tags(first, body)).then_some(titles)
    })
}

fn is_surely_header(row: &Row, map: &ColumnMap) -> bool {
    let columns = map.named_in(&row.cells);
    let names_words = columns[Role::Form].or(columns[Role::Lemma]).is_some();
    map.is_echoed_by(&row.cells) || (names_words && columns.count() > 1)
}

/// Whether a cell is a column's name, and not just a word beside its lemma, as in `words, word`.
fn names_a_column(row: &Row, map: &ColumnMap) -> bool {
    let columns = map.named_in(&row.cells);
    let keys: Vec<String> = row.cells.iter().map(|cell| key(cell)).collect();
    let are_related = |a: &str, b: &str| !b.is_empty() && (a.starts_with(b) || b.starts_with(a));
    let has_relative = |column: usize| {
        (0..keys.len()).any(|other| other != column && are_related(&keys[column], &keys[other]))
    };
    [Role::Form, Role::Lemma, Role::Upos]
        .into_iter()
        .filter_map(|role| columns[role])
        .any(|column| !has_relative(column))
}

/// A header in any language gives itself away as a word on top of a column of UPOS tags.
fn stands_above_tags(row: &Row, body: &[&Row]) -> bool {
    let could_be_tag = |cell: &str| {
        let capitals = cell.to_uppercase();
        is_upos(&capitals) || (cell.is_ascii() && cell == capitals)
    };
    let holds_tags = |column| body.len() > 2 && body.iter().all(|row| is_upos(row.cell(column)));
    (0..row.width()).any(|column| !could_be_tag(row.cell(column)) && holds_tags(column))
}
