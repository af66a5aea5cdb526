/// What the labels of a diagram's transitions are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelMeaning {
    /// A transition waits for its label's event or time.
    Events,
    /// A transition is taken by chance, and its label is only its name.
    Names,
}
