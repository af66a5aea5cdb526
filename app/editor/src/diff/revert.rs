//! Takes differences back by splicing in the old text, so that its comments and spacing return too.

use std::ops::Range;

use mien_json::{Edit, JsonNode, Member, Pointer, Segment, Splice};
use mien_program::files::project::Document;

use super::{Difference, FileDiff, differences_between};
use crate::Change;

/// Puts whole files back as they were, as one change.
pub fn revert_files(label: String, files: &[FileDiff]) -> Result<Change, String> {
    files.iter().try_fold(Change::new(label), |change, file| match &file.old {
        Some(old) if old.is_locked() => {
            Err(format!("The earlier {} cannot be read, so it cannot be put back.", file.path.display()))
        }
        Some(old) => Ok(change.write(&file.path, old.text().to_string())),
        None => Ok(change.delete(&file.path)),
    })
}

/// Takes one of a file's differences back, and leaves the others.
pub fn revert(file: &FileDiff, difference: &Difference) -> Result<Change, String> {
    let text = file.old.as_ref().zip(file.new.as_ref()).and_then(|(old, new)| {
        let text = reverted(old, new, difference)?;
        // Spacing that an edit has left behind would keep the file in the list.
        let [ours, theirs] = [&*text, old.text()].map(|text| text.chars().filter(|letter| !letter.is_whitespace()));
        let is_back = ours.eq(theirs)
            && Document::from_text(&file.path, text.as_str().into(), new.storage())
                .is_some_and(|result| differences_between(old, &result).is_empty());
        Some(if is_back { old.text().to_string() } else { text })
    });
    let text = text.ok_or_else(|| format!("This change is no longer in {}.", file.path.display()))?;
    Ok(Change::new(format!("Revert {}", difference.place)).write(&file.path, text))
}

fn reverted(old: &Document, new: &Document, difference: &Difference) -> Option<String> {
    let pointer = &difference.pointer;
    let splices = match (old.root()?.at(pointer), new.root()?.at(pointer)) {
        (Some(was), Some(now)) if difference.is_order => reordering(was, now, new.text()),
        (Some(was), Some(now)) => vec![(now.span.range(), old.text()[was.span.range()].to_owned())],
        (Some(was), None) => match reinsertion(old, new, pointer) {
            Some(splice) => vec![splice],
            None => return new.edited(&[Edit::Set(pointer.clone(), was.to_value())]),
        },
        (None, _) => return new.edited(&[Edit::Remove(pointer.clone())]),
    };
    Some(mien_json::splice(new.text(), splices))
}

/// Puts the members that both have in their old order.
fn reordering(was: &JsonNode, now: &JsonNode, text: &str) -> Vec<Splice> {
    let slots: Vec<_> = now.members().iter().filter(|member| was.get(&member.key).is_some()).collect();
    let mut sorted = slots.clone();
    sorted.sort_by_key(|member| was.get(&member.key).map(|value| value.span.start));
    slots.into_iter().zip(sorted).map(|(slot, member)| (extent(slot), text[extent(member)].to_owned())).collect()
}

/// Puts a removed member back before the first of those after it that is still there. `None` if there is none.
fn reinsertion(old: &Document, new: &Document, pointer: &Pointer) -> Option<Splice> {
    let (Segment::Key(key), above) = pointer.0.split_last()? else { return None };
    let above = Pointer(above.to_vec());
    let (was, now) = (old.root()?.at(&above)?.members(), new.root()?.at(&above)?);
    let (removed, later) = was[was.iter().position(|member| *member.key == **key)?..].split_first()?;
    let next = later.iter().find(|member| now.get(&member.key).is_some())?;
    let at = extent(now.members().iter().find(|member| member.key == next.key)?).start;
    // The old text up to the next member has the comma and the spacing.
    Some((at..at, old.text()[extent(removed).start..extent(&later[0]).start].to_owned()))
}

fn extent(member: &Member) -> Range<usize> {
    member.key_span.range().start..member.value.span.range().end
}
