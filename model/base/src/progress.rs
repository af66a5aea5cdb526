/// Long work calls this with the share that is done, from 0 to 1. Returning false cancels the work.
pub type Progress<'a> = &'a (dyn Fn(f32) -> bool + Sync);
