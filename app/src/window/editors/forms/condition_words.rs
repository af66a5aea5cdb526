//! A condition in plain words, for the sentence that a rule reads as.

const COMPARISONS: [(&str, &str); 6] =
    [(">=", "is at least"), ("<=", "is at most"), ("==", "is"), ("!=", "is not"), (">", "is above"), ("<", "is below")];

/// Each built-in property of a person, with its phrase when true and when false.
const ASPECTS: [(&str, &str, &str); 9] = [
    ("sees_me", "sees them", "does not see them"),
    ("in_view", "is in view", "is out of view"),
    ("in_attention", "has their attention", "does not have their attention"),
    ("is_user", "is the user", "is not the user"),
    ("is_me", "is them", "is someone else"),
    ("is_ally", "is an ally", "is no ally"),
    ("exists", "exists", "does not exist"),
    ("busy", "is busy", "is free"),
    ("seated", "is seated", "is standing"),
];

/// Rewrites each clause between `and` and `or` in English. Anything in brackets, or not recognised, stays as typed.
pub fn in_plain_words(condition: &str) -> String {
    let (mut sentence, mut clause) = (Vec::new(), Vec::new());
    let (mut depth, mut is_in_name) = (0, false);
    for word in condition.split_whitespace() {
        let joint = [("&&", "and"), ("||", "or")].into_iter().find(|&(sign, joint)| word == sign || word == joint);
        match joint.filter(|_| depth == 0 && !is_in_name) {
            Some((_, joint)) => sentence.extend([worded(&std::mem::take(&mut clause).join(" ")), joint.to_owned()]),
            None => clause.push(word),
        }
        depth += word.matches('(').count() as isize - word.matches(')').count() as isize;
        is_in_name ^= word.matches('`').count() % 2 == 1;
    }
    sentence.push(worded(&clause.join(" ")));
    sentence.join(" ")
}

fn worded(clause: &str) -> String {
    let denied = clause.strip_prefix("not ").or(clause.strip_prefix('!'));
    let (bare, either) =
        (denied.unwrap_or(clause), |yes: &'static str, no: &'static str| if denied.is_some() { no } else { yes });
    let argument = |function: &str| {
        let inner = bare.strip_prefix(function)?.strip_prefix('(')?.strip_suffix(')')?;
        (!inner.contains([',', '(', ')'])).then(|| inner.trim_matches('`'))
    };
    let aspect =
        owned(bare).and_then(|(owner, name)| Some((owner, ASPECTS.iter().find(|(aspect, ..)| *aspect == name)?)));
    if let Some((owner, &(_, yes, no))) = aspect {
        format!("the {owner} {}", either(yes, no))
    } else if let Some(goal) = argument("has_goal") {
        format!("they {} the goal “{goal}”", either("have", "do not have"))
    } else if let Some(place) = argument("inside").or(argument("member")) {
        format!("they {} in “{place}”", either("are", "are not"))
    } else if let Some((action, result)) = result_in(bare) {
        format!("their last “{action}” {} “{result}”", either("ended with", "did not end with"))
    } else if matches!(bare, "busy" | "seated") {
        format!("they {} {bare}", either("are", "are not"))
    } else if denied.is_none() && !clause.contains('(') {
        compared(clause)
    } else {
        clause.to_owned()
    }
}

/// Splits `result(arrest, held)`.
fn result_in(clause: &str) -> Option<(&str, &str)> {
    let inner = clause.strip_prefix("result(")?.strip_suffix(')').filter(|inner| !inner.contains(['(', ')']))?;
    let (action, result) = inner.split_once(',').filter(|(_, rest)| !rest.contains(','))?;
    Some((action.trim().trim_matches('`'), result.trim().trim_matches('`')))
}

fn compared(clause: &str) -> String {
    let word = |word: &str| match (COMPARISONS.iter().find(|(sign, _)| *sign == word), owned(word)) {
        (Some((_, words)), _) => (*words).to_owned(),
        (None, Some((owner, name))) if word.contains('.') || name == "distance" => format!("the {owner}'s {name}"),
        _ => word.to_owned(),
    };
    clause.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// Splits `actor.fear` or `actor_busy`.
fn owned(name: &str) -> Option<(&str, &str)> {
    name.split_once(['.', '_']).filter(|(owner, _)| matches!(*owner, "actor" | "target" | "other" | "user"))
}

#[cfg(test)]
mod tests {
    use super::in_plain_words;

    #[test]
    fn clauses_are_worded_and_the_rest_stays_as_typed() {
        for (condition, words) in [
            ("not actor_is_user && !busy", "the actor is not the user and they are not busy"),
            (
                "target.fear >= 2 or user_distance < 8",
                "the target's fear is at least 2 or the user's distance is below 8",
            ),
            ("not has_goal(`eat and run`)", "they do not have the goal “eat and run”"),
            ("`salt and pepper` and not (busy or a > 1)", "`salt and pepper` and not (busy or a > 1)"),
            ("not result(arrest, `got away`)", "their last “arrest” did not end with “got away”"),
            ("not fear > 3", "not fear > 3"),
        ] {
            assert_eq!(in_plain_words(condition), words);
        }
    }
}
