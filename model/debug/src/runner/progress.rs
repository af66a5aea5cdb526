use mien_base::progress::ProgressMut;

/// How far a seek or a search has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorkProgress {
    pub doing: &'static str,
    /// From 0 to 1.
    pub share: f32,
}

/// Called repeatedly during a seek or a search. Returning false cancels it.
pub type OnProgress<'a> = ProgressMut<'a, WorkProgress>;
