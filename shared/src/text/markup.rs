//! What treebanks write into lemmas, and readers do not expect there.

/// Between the parts of a compound: Finnish `aamu#pala`, Dutch `af_springen`, Hungarian `el+telik`
/// and Estonian `kiire=lt`.
const BOUNDARIES: [char; 4] = ['#', '_', '+', '='];

/// The most characters that link two parts, as *eren* does in *jongerenafdeling*.
const MAX_LINK: usize = 4;

/// The lemma as a dictionary prints it. A mark that the form has too, as in `C#`, is spelling.
pub fn without_markup(lemma: &str, form: &str) -> String {
    if let (Some(lemma), Some(form)) = (lemma.strip_prefix('#'), form.strip_prefix('#')) {
        return format!("#{}", without_markup(lemma, form.trim_start_matches('#')));
    }
    let is_boundary = |c| BOUNDARIES.contains(&c) && !form.contains(c);
    let lemma = without_homonym_number(lemma, form);
    if !lemma.contains(is_boundary) || !lemma.contains(char::is_alphanumeric) {
        return lemma.into();
    }
    if let Some(plain) = with_changed_stem(lemma, form) {
        return plain;
    }
    let mut plain = String::new();
    // What the form has after the parts so far, for as long as it spells them alike.
    let mut rest = Some(form);
    for part in lemma.split(is_boundary).filter(|part| !part.is_empty()) {
        if let Some(after) = rest.filter(|_| !plain.is_empty()) {
            let link = link(after, part);
            plain.push_str(link);
            rest = Some(&after[link.len()..]);
        }
        plain.push_str(part);
        rest = rest.and_then(|rest| strip_prefix(rest, part));
    }
    plain
}

/// Dutch names a first part by its own lemma, though the compound has another stem of it:
/// *vragenlijst* is `vraag_lijst`. Only the form knows how that is spelled.
fn with_changed_stem(lemma: &str, form: &str) -> Option<String> {
    let (first, last) = (lemma.split_once('_')?.0, lemma.rsplit_once('_')?.1);
    let start = |part: &str| part.chars().take(3).collect::<String>();
    if strip_prefix(form, first).is_some() || strip_prefix(form, &start(first)).is_none() {
        return None;
    }
    let mut places = form.char_indices().skip(3).map(|(at, _)| at);
    let end = places.find(|&at| strip_prefix(&form[at..], &start(last)).is_some())?;
    // The lemma decides on the capital.
    let letters = first
        .chars()
        .take(1)
        .chain(form[..end].chars().skip(1).flat_map(char::to_lowercase));
    Some(letters.chain(last.chars()).collect())
}

/// What the form has before `part`. Treebanks leave out hyphens and linking letters, without which
/// *verkiezing_uitslag* would join to no word.
fn link<'a>(rest: &'a str, part: &str) -> &'a str {
    // The part's end may be inflected, so its start has to do.
    let start: String = part.chars().take(2).collect();
    let link = (rest.char_indices().take(MAX_LINK + 1))
        .find(|&(at, _)| strip_prefix(&rest[at..], &start).is_some())
        .map_or("", |(at, _)| &rest[..at]);
    // A doubled vowel is the part's own: *opeet* is a form of *opeten*.
    if link == "e" && part.starts_with('e') {
        return "";
    }
    // A participle has its prefix inside the compound: *afgelopen* is a form of *aflopen*.
    link.split("ge").next().unwrap_or(link)
}

/// As [`str::strip_prefix`], in any letter case.
fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let mut rest = text.chars();
    let is_next =
        |c: char| (rest.next()).is_some_and(|own| own.to_lowercase().eq(c.to_lowercase()));
    prefix.chars().all(is_next).then_some(rest.as_str())
}

/// Turkish tells homonyms apart with a Roman numeral: `sol(II)`.
fn without_homonym_number<'a>(lemma: &'a str, form: &str) -> &'a str {
    match lemma
        .strip_suffix(')')
        .and_then(|open| open.split_once('('))
    {
        Some((word, number))
            if !word.is_empty()
                && !form.contains('(')
                && number.chars().all(|c| "IVX".contains(c)) =>
        {
            word
        }
        _ => lemma,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_joined_as_the_form_joins_them() {
        for (form, lemma, plain) in [
            ("Viikonlopun", "viikon#loppu", "viikonloppu"),
            ("aamu-unisille", "aamu#uninen", "aamu-uninen"),
            ("40–49-vuotiailla", "40#49#vuotias", "40–49-vuotias"),
            ("yhtätoista", "yksi#toista", "yksitoista"),
            (
                "verkiezingsuitslagen",
                "verkiezing_uitslag",
                "verkiezingsuitslag",
            ),
            ("Mattentaarten", "mat_taart", "mattentaart"),
            ("Vragenlijsten", "vraag_lijst", "vragenlijst"),
            ("opeet", "op_eten", "opeten"),
            ("#luontokuvat", "#luonto#kuva", "#luontokuva"),
            ("afgelopen", "af_lopen", "aflopen"),
            ("opgegeten", "op_eten", "opeten"),
            ("meegegeven", "mee_geven", "meegeven"),
            ("sprongen", "op_springen", "opspringen"),
            ("elvitték", "el+visz", "elvisz"),
            ("solu", "sol(II)", "sol"),
        ] {
            assert_eq!(without_markup(lemma, form), plain);
        }
    }

    #[test]
    fn marks_that_are_spelling_stay() {
        for (form, lemma) in [
            ("C#", "C#"),
            ("user_names", "user_name"),
            ("Canal+", "Canal+"),
            ("plus", "+"),
            ("iron(II)", "iron(II)"),
            ("friends", "friend(s)"),
        ] {
            assert_eq!(without_markup(lemma, form), lemma);
        }
    }
}
