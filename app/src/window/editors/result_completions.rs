use mien_program::defs::Vocabulary;

/// The words of `result(ACTION, RESULT)`, each with what it is. There are none unless an action has results.
pub fn result_completions(vocabulary: &Vocabulary) -> Vec<(&str, &'static str)> {
    let actions = vocabulary.contract.actions.iter().filter(|(.., action)| !action.results.is_empty());
    let mut words = Vec::new();
    for (_, name, action) in actions {
        words.extend([("result", "result(ACTION, RESULT)"), (&**name, "action")]);
        words.extend(action.results.names().map(|name| (name, "result")));
    }
    words.sort_unstable();
    words.dedup();
    words
}
