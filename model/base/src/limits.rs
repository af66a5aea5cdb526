//! The sizes past which input is refused.

/// The largest file, and the most that a workbook may unpack to.
pub const FILE_BYTES: u64 = 256 * 1024 * 1024;
/// Memory for a recording's frames. Past this, frames are dropped at even intervals.
pub const FRAME_TRACK_BYTES: usize = 256 * 1024 * 1024;
/// The deepest nesting of JSON, expressions, machines that run machines, controllers in controllers, and adjectives in
/// adjectives.
pub const NESTING: usize = 64;
pub const STATES: usize = 1_000_000;
/// Transitions in one machine, where one from a parent state or from anywhere counts once for each state that offers it.
pub const OFFERS: usize = 10_000_000;
/// Steps in the copies that are made of behaviours, one for each different `with`.
pub const COPIED_STEPS: usize = 1_000_000;
/// Nodes in one controller, counting their parts and the nodes of all inlined controllers.
pub const NODES: usize = 100_000;
/// Rows in a table, not counting the header.
pub const TABLE_ROWS: usize = 2_000_000;
pub const CHARACTERS: usize = 1_000_000;
/// Targets in one file. Each step of the tuner compares every pair of them.
pub const TARGETS: usize = 200;
/// The longest run that a scene target may ask for: a day.
pub const TARGET_SECONDS: f64 = 86_400.0;
/// The largest weight. It keeps every sum of weights finite.
pub const WEIGHT: f64 = 1e100;
/// The largest input to a controller. A `smooth` node would need a thousand half-lives to come down from an infinity.
pub const CONTROLLER_INPUT: f64 = 1e9;
/// The senses that detect one person are kept as the bits of a `u16`.
pub const SENSES: usize = 16;
pub const GROUND_SIDE_M: f64 = 10_000.0;
/// How much of a line a message quotes.
pub const EXCERPT_CHARS: usize = 200;

/// The most that a recording or a saved game of this size may unpack to. It grows with the file, so long runs open, but
/// a small file cannot fill the memory.
pub fn unpacked_bytes(file_bytes: u64) -> u64 {
    file_bytes.saturating_mul(32).max(640 * 1024 * 1024)
}

/// Formats a limit for a message, as in `100,000`.
pub fn written(limit: usize) -> String {
    if limit < 1000 { limit.to_string() } else { format!("{},{:03}", written(limit / 1000), limit % 1000) }
}
