//! What a column's header means.

/// The whole words for each trait, and then its abbreviations.
#[rustfmt::skip]
const TRAIT_WORDS: [Spellings; 5] = [
    (&["openness", "intellect", "openmindedness"], &["o", "op", "ope", "opn", "open", "imagination"]),
    (&["conscientiousness", "conscientious"], &["c", "co", "con", "cons", "consc", "csn"]),
    (&["extraversion", "extroversion", "extraverted", "extroverted", "extravert", "extrovert", "surgency"],
     &["e", "ex", "ext", "extr", "extra", "extro", "extrav"]),
    (&["agreeableness", "agreeable"], &["a", "ag", "agr", "agre", "agree"]),
    (&["neuroticism", "neurotic", "negativeemotionality", "emotionalinstability", "emotionallyunstable"],
     &["n", "ne", "neu", "neur", "neuro", "neurot", "instability"]),
];
/// The same for each trait's opposite.
#[rustfmt::skip]
const OPPOSITE_WORDS: [Spellings; 5] = [
    (&["closedness", "closedmindedness", "closemindedness"], &[]),
    (&["unconscientiousness", "unconscientious"], &[]),
    (&["introversion", "introverted", "introvert"], &[]),
    (&["disagreeableness", "disagreeable"], &["antagonism"]),
    (&["emotionalstability", "emotionallystable"], &["es", "ems", "stability", "emostability", "emostab"]),
];
/// Words that say nothing about which trait a column holds.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "average", "avg", "b5", "bf", "bfi", "bfi2", "big", "big5", "bigfive", "domain", "experience", "experiences",
    "factor", "ffi", "ffm", "five", "ipip", "level", "mean", "mini", "miniipip", "neo", "ocean", "pct", "percent",
    "percentile", "personality", "rating", "raw", "scale", "score", "scores", "sum", "tipi", "to", "total", "trait",
    "value",
];
/// Fillers that are often written with no gap after them, as in `bfagree`.
const GLUED_PREFIXES: [&str; 6] = ["bf", "bfi", "b5", "big5", "ipip", "tipi"];
/// Words that make a column something other than a plain score.
const DISQUALIFIERS: &[&str] = &["error", "rank", "sd", "se", "std", "var", "variance"];
/// Words that mark an item or a score as reversed, whether or not that has been done.
const REVERSAL_MARKS: &[&str] =
    &["r", "rev", "reverse", "reversed", "recoded", "inv", "inverse", "inverted", "flipped", "reflected"];
const NEGATIONS: &[&str] = &["low", "non", "not", "lack", "un", "anti", "dis", "minus", "opposite"];
/// Words for the top of each trait, and for its bottom, in a legend such as `high = calm`.
const END_WORDS: [[&[&str]; 2]; 5] = [
    [&["curious", "creative"], &["closed", "conventional"]],
    [&["organized", "organised", "disciplined"], &["careless", "disorganized", "disorganised"]],
    [&["outgoing", "sociable"], &["reserved", "quiet", "shy"]],
    [&["friendly", "kind", "warm"], &["hostile", "cold", "critical"]],
    [&["anxious", "nervous", "unstable"], &["calm", "stable", "relaxed"]],
];
/// Headers of a name column, the likeliest first.
#[rustfmt::skip]
const NAME_HEADERS: &[&str] = &[
    "name", "fullname", "names", "charactername", "charname", "personname", "participantname", "displayname",
    "npcname", "yourname", "character", "char", "person", "npc", "firstname", "nickname", "username", "participant",
    "respondent", "subject", "lastname", "surname",
];
/// What the items of each trait are customarily numbered after, in short and in long.
pub(super) const ITEM_PREFIXES: [[&str; 2]; 5] = [["O", "OPN"], ["C", "CSN"], ["E", "EXT"], ["A", "AGR"], ["N", "EST"]];
pub(super) const NEUROTICISM: usize = 4;
const MAX_HEADER_BYTES: usize = 200;

type Spellings = (&'static [&'static str], &'static [&'static str]);

/// One end of a trait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TablePole {
    pub of: usize,
    pub reversed: bool,
}

/// A way to read a header as a trait's scores.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ScoreHeader {
    /// The trait's name and nothing of weight beside it.
    Plain(TablePole),
    /// The trait's name with other words, such as the `self` of `self_ext`. It counts if all five traits share them.
    InSet(TablePole, String),
    /// A misspelt name, or a whole name among unknown words.
    Likely(TablePole),
    /// This trait or its opposite, as with `EST` or `Introversion-Extraversion`.
    EitherWay(usize),
}

/// The lowest rank is the likeliest column of names.
pub(super) fn name_rank(header: &str) -> Option<usize> {
    let joined = words(label(header)?).concat();
    NAME_HEADERS.iter().position(|&name| name == joined)
}

pub(super) fn score_headers(header: &str) -> Vec<ScoreHeader> {
    let Some(label) = label(header) else { return Vec::new() };
    let everything = words(header);
    let has_any = |list: &[&str]| everything.iter().any(|word| list.contains(&word.as_str()));
    let is_item = |item: Numbered| item.stem.len() == 1 && item.stem[0].len() <= 3 && item.pole().is_some();
    if has_any(DISQUALIFIERS) || numbered(header).is_some_and(is_item) {
        return Vec::new();
    }
    let mut found = readings(&significant(words(label)));
    if found.is_empty() {
        // The trait may be in the brackets, as in `Zscore(Openness)`.
        found = readings(&significant(everything.clone()));
        // But `Total (N)` names no trait.
        found.retain(|reading| !matches!(reading, ScoreHeader::Plain(_)) || header.len() > label.len() + 4);
    }
    let is_turned = has_any(REVERSAL_MARKS)
        || words(label).iter().any(|word| NEGATIONS.contains(&word.as_str()))
        || ["(-)", "(−)", "(–)", "[-]", "(neg)", "(negative)"].iter().any(|mark| header.contains(mark));
    let turned = |reading| match reading {
        ScoreHeader::Plain(pole) | ScoreHeader::Likely(pole) | ScoreHeader::InSet(pole, _)
            if is_turned || legend_disagrees(header, pole) =>
        {
            ScoreHeader::EitherWay(pole.of)
        }
        _ => reading,
    };
    found.into_iter().map(turned).collect()
}

/// Whether a legend such as `low = anxious` or `1 = extravert, 5 = introvert` may run against the header's own name.
fn legend_disagrees(header: &str, pole: TablePole) -> bool {
    let entries = header.split(['(', '[', ',', ';']).filter_map(|entry| entry.split_once('='));
    let entries: Vec<_> = entries.map(|(end, label)| (end.trim(), words(label))).collect();
    let numbers: Vec<f64> = entries.iter().filter_map(|(end, _)| end.parse().ok()).collect();
    entries.iter().any(|(end, label)| {
        let has = |words: &[String], list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
        let is_trait = label.iter().find_map(|word| match known_word(word) {
            Some(named) if named.of == pole.of && word.len() > 1 && word != "agree" => Some(!named.reversed),
            _ => END_WORDS[pole.of].iter().position(|list| list.contains(&word.as_str())).map(|end| end == 0),
        });
        let is_less = has(label, &["less", "least", "low", "lower", "not"]);
        let means_more = is_trait.map(|is_trait| (is_trait != pole.reversed) != is_less);
        if let Ok(number) = end.parse::<f64>() {
            let is_high = numbers.iter().all(|&other| other <= number);
            let is_low = numbers.iter().all(|&other| other >= number);
            return is_high != is_low && means_more == Some(is_low);
        }
        let (is_high, is_low) = (has(&words(end), &["high", "higher"]), has(&words(end), &["low", "lower"]));
        let is_amount = is_less || has(label, &["more", "most", "high", "higher"]);
        let is_number = label.first().is_some_and(|word| word.parse::<u16>().is_ok());
        is_high != is_low && !is_number && means_more.or(is_amount.then_some(!is_less)) != Some(is_high)
    })
}

/// Whether a word names a trait, or is one such as `personality` or `BFI-2` that often stands beside a trait's name.
pub(super) fn is_about_traits(word: &str) -> bool {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    [stem, stem.trim_end_matches('s')].iter().any(|word| FILLERS.contains(word) || known_word(word).is_some())
}

/// The trait that a cell names and nothing more.
pub(super) fn plain_pole(text: &str) -> Option<TablePole> {
    match score_headers(text)[..] {
        [ScoreHeader::Plain(pole), ..] => Some(pole),
        _ => None,
    }
}

fn readings(words: &[String]) -> Vec<ScoreHeader> {
    let joined = words.concat();
    let core = joined.strip_suffix("score").or(joined.strip_suffix("toexperience")).unwrap_or(&joined);
    if words.iter().any(|word| word == "est") {
        return vec![ScoreHeader::EitherWay(NEUROTICISM)];
    }
    // `O - Openness` and `Intellect/Imagination` name one trait twice.
    let repeated = || the_only(words.iter().map(|word| known_word(word)))?;
    let plain = known_word(core).or_else(repeated);
    let mut found = Vec::from_iter(plain.map(ScoreHeader::Plain));

    let contained: Vec<_> = poles()
        .filter(|(_, (whole, _))| whole.iter().any(|word| joined.contains(word)))
        .map(|(pole, _)| pole)
        .collect();
    let named: Vec<_> = words.iter().filter(|word| word.len() > 3).filter_map(|word| known_word(word)).collect();
    // `disagreeable` contains `agreeable`, so whole words outweigh parts of words.
    let mentioned = if named.is_empty() { contained } else { named };
    if let [first, second, ..] = mentioned[..]
        && first.of == second.of
        && first.reversed != second.reversed
        && plain.is_none()
    {
        return vec![ScoreHeader::EitherWay(first.of)];
    }
    for (index, pole) in words.iter().enumerate().filter_map(|(index, word)| Some((index, known_word(word)?))) {
        let others = [&words[..index], &words[index + 1..]].concat().join(" ");
        found.extend((!others.is_empty()).then_some(ScoreHeader::InSet(pole, others)));
    }
    if plain.is_none() {
        let is_spelt_out = poles().any(|(_, (whole, _))| whole.iter().any(|word| joined.contains(word)));
        let likely = the_only(mentioned.into_iter()).filter(|_| is_spelt_out).or_else(|| misspelt(core));
        let is_negated = ["non", "un", "anti", "dis", "low"].iter().any(|prefix| core.starts_with(prefix));
        found.extend(likely.map(|pole| match pole {
            TablePole { of, reversed: false } if is_negated => ScoreHeader::EitherWay(of),
            _ => ScoreHeader::Likely(pole),
        }));
    }
    found
}

/// The nearest long word within two slips. The first letter must be right, since it tells `intro` from `extro`.
fn misspelt(core: &str) -> Option<TablePole> {
    let spellings = poles().flat_map(|(pole, (whole, _))| whole.iter().map(move |word| (pole, *word)));
    let alike = spellings
        .filter(|(_, word)| word.len() >= 8 && core.starts_with(&word[..1]) && word.len().abs_diff(core.len()) <= 2);
    let distances = alike.map(|(pole, word)| (strsim::osa_distance(word, core), pole));
    distances.filter(|(distance, _)| *distance <= 2).min_by_key(|(distance, _)| *distance).map(|(_, pole)| pole)
}

/// Drops fillers and numbers, joins `emotional stability`, and parts the `Z` that SPSS puts before a name.
fn significant(words: Vec<String>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for word in words {
        if FILLERS.contains(&word.as_str()) || word.bytes().all(|byte| byte.is_ascii_digit()) {
            continue;
        }
        let compound = kept.last().map(|last| format!("{last}{word}"));
        if let Some(compound) = compound.filter(|compound| compound.len() > 8 && known_word(compound).is_some()) {
            kept.pop();
            kept.push(compound);
        } else if let Some(rest) = after_z(&word) {
            kept.extend(["z".to_owned(), rest.to_owned()]);
        } else if let Some(rest) = GLUED_PREFIXES.iter().find_map(|prefix| after_prefix(&word, prefix)) {
            kept.push(rest.to_owned());
        } else {
            kept.push(word);
        }
    }
    kept
}

/// The trait in a word such as `zopenness`.
pub(super) fn after_z(word: &str) -> Option<&str> {
    after_prefix(word, "z")
}

fn after_prefix<'a>(word: &'a str, prefix: &str) -> Option<&'a str> {
    word.strip_prefix(prefix).filter(|rest| known_word(rest).is_some())
}

/// A header that ends in a number, such as `E3`, `TIPI_2R` or `Extraversion 12`.
pub(super) struct Numbered {
    /// The words before the number.
    pub stem: Vec<String>,
    pub number: usize,
    /// Whether a mark such as `R` follows the number.
    pub is_marked: bool,
}

impl Numbered {
    /// The stem without fillers such as `BFI`.
    pub fn prefix(&self) -> String {
        significant(self.stem.clone()).concat()
    }

    /// The trait that the stem names. `EST` items are worded towards neuroticism, and `I` is for intellect.
    pub fn pole(&self) -> Option<TablePole> {
        match self.prefix().as_str() {
            "est" => Some(TablePole { of: NEUROTICISM, reversed: false }),
            "i" | "int" => Some(TablePole { of: 0, reversed: false }),
            prefix => known_word(prefix),
        }
    }
}

pub(super) fn numbered(header: &str) -> Option<Numbered> {
    let mut stem = words(label(header)?);
    let mut is_marked = stem.pop_if(|word| REVERSAL_MARKS.contains(&word.as_str())).is_some();
    let last = stem.pop()?;
    let (body, suffix) = last.split_at(last.rfind(|c: char| c.is_ascii_digit())? + 1);
    if !suffix.is_empty() && !REVERSAL_MARKS.contains(&suffix) {
        return None;
    }
    is_marked |= !suffix.is_empty();
    let head = body.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = body[head.len()..].parse().ok().filter(|&number| number > 0)?;
    stem.extend((!head.is_empty()).then(|| head.to_owned()));
    Some(Numbered { stem, number, is_marked })
}

/// What comes before any bracket, if the header is short enough to be a name and has a letter.
fn label(header: &str) -> Option<&str> {
    let is_name = header.len() <= MAX_HEADER_BYTES && header.contains(char::is_alphabetic);
    is_name.then(|| &header[..header.find(['(', '[', '{']).unwrap_or(header.len())])
}

fn poles() -> impl Iterator<Item = (TablePole, Spellings)> {
    (0..5).flat_map(|of| {
        [(TablePole { of, reversed: false }, TRAIT_WORDS[of]), (TablePole { of, reversed: true }, OPPOSITE_WORDS[of])]
    })
}

fn known_word(word: &str) -> Option<TablePole> {
    poles().find(|(_, (whole, short))| whole.contains(&word) || short.contains(&word)).map(|(pole, _)| pole)
}

/// The value that all of `values` share.
pub(super) fn the_only<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|value| value == *first))
}

/// Lower-case words, split at punctuation and at the humps of `camelCase`.
pub(super) fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        if previous.is_lowercase() && character.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        previous = character;
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
