//! How long work says how far it has come, and is cancelled.

/// Long work calls this with the share that is done, from 0 to 1, or with 0 if it cannot tell. Returning false cancels
/// the work, which then gives `None`.
pub type Progress<'a> = &'a (dyn Fn(f32) -> bool + Sync);

/// The same for work on one thread, whose caller may change its own state between reports.
pub type ProgressMut<'a, Report = f32> = &'a mut dyn FnMut(Report) -> bool;
