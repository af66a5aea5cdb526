//! Finds and rewrites the uses of a name. The uses come from the compiler's own look-ups, so none is missed.

use std::path::PathBuf;

use mien_json::Splice;
use mien_json::diagnostic::Span;

use super::Compiler;
use crate::defs::Symbol;
use crate::defs::expr::written;
use crate::files::project::ProjectFiles;

/// A place that declares a symbol or refers to it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SymbolUse {
    pub file: PathBuf,
    /// The JSON string, key or value, with its quotes.
    pub span: Span,
    /// The name within that string's text.
    pub(super) part: Span,
    /// Whether the string is an expression, in which a name may need backticks.
    pub(super) is_code: bool,
}

pub fn uses_of(project: &ProjectFiles, symbol: &Symbol) -> Vec<SymbolUse> {
    let mut compiler = Compiler::new(project, Some(symbol));
    compiler.program();
    compiler.uses.sort();
    compiler.uses.dedup();
    compiler.uses
}

/// The new text of every file that uses `symbol`, once it is called `new_name`.
pub fn rewrite_uses(project: &ProjectFiles, symbol: &Symbol, new_name: &str) -> Vec<(PathBuf, String)> {
    let rewrite_file = |uses: &[SymbolUse]| {
        let text = project.get(&uses[0].file)?.text();
        let strings = uses.chunk_by(|a, b| a.span == b.span).filter_map(|uses| rewrite_string(text, uses, new_name));
        Some((uses[0].file.clone(), mien_json::splice(text, strings.collect())))
    };
    uses_of(project, symbol).chunk_by(|a, b| a.file == b.file).filter_map(rewrite_file).collect()
}

fn rewrite_string(file_text: &str, uses: &[SymbolUse], new_name: &str) -> Option<Splice> {
    let range = uses[0].span.range();
    let string = mien_json::parse(&file_text[range.clone()], &mut Vec::new())?;
    let old = string.text()?;
    let parts = uses.iter().map(|used| {
        let name = if used.is_code { written(new_name).into_owned() } else { new_name.to_owned() };
        (used.part.range(), name)
    });
    Some((range, serde_json::Value::from(mien_json::splice(old, parts.collect())).to_string()))
}
