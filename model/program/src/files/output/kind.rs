use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::GzDecoder;

/// Enough to get past the comments at the top of an export.
const HEAD_BYTES: u64 = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    Trace,
    Recording,
    Motion,
    Joints,
    Machine,
    Prism,
    Dot,
    Mermaid,
    Svg,
}

impl OutputKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Trace => "trace",
            Self::Recording => "recording",
            Self::Motion => "BVH export",
            Self::Joints => "list of joints",
            Self::Machine => "machine",
            Self::Prism => "PRISM export",
            Self::Dot => "DOT export",
            Self::Mermaid => "Mermaid export",
            Self::Svg => "SVG export",
        }
    }

    /// Whether a regular file begins as Mien begins one of this kind. A drawing or a motion capture from another tool
    /// has the same format, but is not an earlier output. A machine is judged whole, by the guard.
    pub fn has_written(self, path: &Path) -> io::Result<bool> {
        let mut head = Vec::new();
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        if self == Self::Recording && head.starts_with(&[0x1f, 0x8b]) {
            let packed = std::mem::take(&mut head);
            // One that was cut short still gives its first bytes.
            _ = GzDecoder::new(&packed[..]).take(64).read_to_end(&mut head);
        }
        // Version control may have changed the line endings.
        let head = String::from_utf8_lossy(&head).replace('\r', "");
        let first_line = head.lines().next().unwrap_or_default();
        let mut code = head.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
        let mut keep_going = |start: &str| code.next().is_some_and(|line| line.starts_with(start));
        let is_caption = |text: &str| text.starts_with("For ") || text.starts_with("The chances are the same");
        Ok(match self {
            Self::Trace => head
                .strip_prefix(r#"{"tick":"#)
                .is_some_and(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(r#","kind":""#)),
            Self::Recording => head.starts_with(r#"{"mienrec":"#),
            Self::Motion => head.starts_with("HIERARCHY\nROOT hips\n") && head.contains("\tJOINT left_forearm\n"),
            Self::Joints => head.starts_with(r#"{"joints":["hips","#),
            Self::Machine => false,
            Self::Prism => first_line.starts_with("// ") && keep_going("dtmc") && keep_going("module machine"),
            Self::Dot => first_line.strip_prefix("// ").is_some_and(is_caption) && keep_going("digraph \""),
            Self::Mermaid => head.strip_prefix("stateDiagram-v2\n    %% ").is_some_and(is_caption),
            Self::Svg => {
                first_line.starts_with("<svg ") && first_line.contains(r#""Inter, Helvetica, Arial, sans-serif""#)
            }
        })
    }
}
