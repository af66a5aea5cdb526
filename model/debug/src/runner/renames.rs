use mien_program::defs::{Program, Renames};

/// The renames that carry a run from one version of a project to another, when the edits between them are not known.
///
/// The editor folds and undoes the last renames that `mien.json` lists, so those that `new` lacks are taken back first.
pub fn renames_between(old: &Program, new: &Program) -> Renames {
    let shared = old.renamed.steps().zip(new.renamed.steps()).take_while(|(ours, theirs)| ours == theirs).count();
    let own = |program: &Program| program.renamed.steps().skip(shared).cloned().collect::<Renames>();
    let mut renames = own(old).reversed();
    renames.extend(own(new));
    renames.with_guesses(old, new)
}
