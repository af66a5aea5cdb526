use std::path::Path;

use mien_base::limits;
use mien_json::diagnostic::{Diagnostic, LineIndex, Problem, Severity, Span, quoted};

/// Of each severity. A wrong kind of file can have a fault on each of a million lines.
const MAX_SHOWN: usize = 100;
const MAX_STYLING_NAMED: usize = 24;

/// What is wrong with one text, or lost from it. A place is given as a slice of that text; any other means its top.
pub struct ImportReport<'a> {
    pub text: &'a str,
    problems: Vec<Problem>,
    errors: usize,
    warnings: usize,
    /// Each word that only says how something is drawn, where it first stands.
    styling: Vec<&'a str>,
}

impl<'a> ImportReport<'a> {
    pub fn on(text: &'a str) -> Self {
        Self { text, problems: Vec::new(), errors: 0, warnings: 0, styling: Vec::new() }
    }

    pub fn error(&mut self, at: &str, cause: impl Into<String>, remedy: impl Into<String>) {
        self.errors += 1;
        if self.errors <= MAX_SHOWN {
            self.problems.push(Problem::error(self.span(at), cause, remedy));
        }
    }

    pub fn warning(&mut self, at: &str, cause: impl Into<String>, remedy: impl Into<String>) {
        self.warnings += 1;
        if self.warnings <= MAX_SHOWN {
            self.problems.push(Problem::warning(self.span(at), cause, remedy));
        }
    }

    /// One warning for several labels, each with its place. `verdict` is said of the first.
    pub(crate) fn warning_of_labels(&mut self, labels: &[(&str, String)], verdict: &str, remedy: &str) {
        if let [(at, first), others @ ..] = labels {
            let more = if others.is_empty() { String::new() } else { format!(", like {} more,", others.len()) };
            self.warning(at, format!("The label {}{more} {verdict}", quoted(first)), remedy);
        }
    }

    /// Notes a word that is passed over. All of them share one warning.
    pub(crate) fn styling(&mut self, word: &'a str) {
        if self.styling.len() < MAX_STYLING_NAMED && !self.styling.contains(&word) {
            self.styling.push(word);
        }
    }

    pub(crate) fn too_deep(&mut self, at: &str) {
        self.error(at, format!("This is nested deeper than the limit of {}", limits::NESTING), "Flatten a part.");
    }

    /// `evidence` says what shows it, and `kind` is such as "an MDP".
    pub(crate) fn not_a_chain(&mut self, at: &str, evidence: &str, kind: &str) {
        let remedy = "A machine leaves every choice to chance. Fix a strategy, and export that as a DTMC.";
        self.error(at, format!("{evidence}, so this is {kind}, not a Markov chain"), remedy);
    }

    pub(crate) fn interval(&mut self, at: &str) {
        let cause = "This chance is an interval, so this is an interval model (IDTMC or IMDP), not a Markov chain";
        self.error(at, cause, "Give each transition one chance.");
    }

    pub(crate) fn concurrent(&mut self, at: &str, what: &str) {
        let remedy = "A machine is in one state at a time. Make each branch a diagram of its own.";
        self.error(at, what, remedy);
    }

    pub(crate) fn history(&mut self, at: &str) {
        let remedy = "A machine does not remember where it was. Lead straight to the state where it should go on.";
        self.error(at, "A history state has no meaning in a machine", remedy);
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if start <= self.text.len() { Span::new(start..start + part.len()) } else { Span::default() }
    }

    pub fn located(mut self, path: &Path) -> Vec<Diagnostic> {
        if let Some(&first) = self.styling.first() {
            let words: Vec<_> = self.styling.iter().map(|word| quoted(word)).collect();
            let cause = format!("Styling and other attributes are not carried over: {}", words.join(", "));
            self.warning(first, cause, "Mien draws the machine in its own way.");
        }
        self.problems.sort_by_key(|problem| problem.span.start);
        for (severity, count, word) in
            [(Severity::Error, self.errors, "errors"), (Severity::Warning, self.warnings, "warnings")]
        {
            if count > MAX_SHOWN {
                let cause = format!("There are {count} {word}, and only the first {MAX_SHOWN} are listed");
                let problem = Problem::error(Span::default(), cause, "Deal with these to see the rest.");
                self.problems.push(Problem { severity, ..problem });
            }
        }
        let landmarks = if self.problems.is_empty() { LineIndex::default() } else { LineIndex::of(self.text) };
        let locate = |problem| Diagnostic::locate(problem, path.to_owned(), self.text, &landmarks);
        self.problems.into_iter().map(locate).collect()
    }
}
