//! Wording that the command line, the window and the reports share.

/// "1 person", "2 people".
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
