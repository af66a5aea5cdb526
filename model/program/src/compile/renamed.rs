//! The renames that `mien.json` lists.

use mien_base::ids::Name;
use mien_json::Spanned;
use mien_json::diagnostic::{quoted, suggest};

use super::file_compiler::FileCompiler;
use crate::defs::{Namespace, Renames, Symbol};
use crate::files::format::RenameEntry;

impl FileCompiler<'_, '_> {
    /// Their names are of the past, so they count as no use of today's.
    pub fn renamed(&mut self, entries: &[Spanned<RenameEntry>]) -> Renames {
        entries.iter().filter_map(|entry| self.rename(entry)).collect()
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
