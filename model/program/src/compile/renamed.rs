//! The renames that `mien.json` lists.

use mien_base::ids::Name;
use mien_json::Spanned;
use mien_json::diagnostic::{quoted, suggest};

use super::file_compiler::FileCompiler;
use crate::defs::{Namespace, Program, Renames, Symbol};
use crate::files::format::RenameEntry;

impl FileCompiler<'_, '_> {
    /// Their names are of the past, so they count as no use of today's.
    pub fn renamed(&mut self, entries: &[Spanned<RenameEntry>]) -> Renames {
        entries.iter().filter_map(|entry| self.rename(entry)).collect()
    }

    /// Warns of an entry that leads to nothing, as one does that is mistyped or the wrong way round.
    pub fn check_renamed(&mut self, entries: &[Spanned<RenameEntry>], program: &Program) {
        let steps: Vec<_> = program.renamed.steps().collect();
        // Faulty entries have their own errors, and would put the two lists out of step.
        if steps.len() != entries.len() {
            return;
        }
        for (index, ((symbol, to), entry)) in steps.iter().zip(entries).enumerate() {
            let renamed = symbol.space.clone().of(to);
            if !program.lacks(&renamed) {
                continue;
            }
            let later: Renames = steps[index + 1..].iter().copied().cloned().collect();
            if later.follow(renamed.clone()) == renamed {
                self.warning(
                    entry.to.span,
                    format!("The project has no {} {}", symbol.space.word(), quoted(to)),
                    "Write the name that it has now. If it has been removed, remove this entry.",
                );
            }
        }
    }

    fn rename(&mut self, entry: &Spanned<RenameEntry>) -> Option<(Symbol, Name)> {
        let RenameEntry { kind, within, from, to } = &entry.value;
        let mut keys = [(kind, "kind"), (from, "from"), (to, "to")].into_iter();
        keys.all(|(text, key)| self.require(text, key, entry.span)).then_some(())?;
        let owner = Name::from(within.as_ref().map_or("", |within| within.as_str()));
        let spaces = [None, Some(&owner)].into_iter().flat_map(Namespace::all_within).filter(Namespace::is_saved);
        let spaces: Vec<_> = spaces.collect();
        let Some(space) = spaces.iter().find(|space| space.word() == kind.value) else {
            let words: Vec<_> = spaces.iter().map(Namespace::word).collect();
            let remedy = suggest(kind, words.iter().copied(), &format!("use one of {}.", words.join(", ")));
            self.error(kind.span, format!("A saved game holds no {}", quoted(kind)), remedy);
            return None;
        };
        match (space.owner(), within) {
            (Some(_), None) => {
                self.error(entry.span, format!("This {} belongs to nothing", kind.value), "Add \"within\".")
            }
            (None, Some(within)) => self.error(within.span, "This kind is within nothing", "Remove \"within\"."),
            _ => return Some((space.clone().of(from), to.as_str().into())),
        }
        None
    }
}
