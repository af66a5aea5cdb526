//! From a machine, as it stands for one character, to another tool's file.

use super::write::{self, Snapshot};

use crate::analysis::feedback;
use crate::diagnostic::quoted;
use crate::ids::MachineId;
use crate::program::Assumed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Prism,
    Dot,
    Mermaid,
    Svg,
}

#[derive(Clone, Debug)]
pub struct Exported {
    pub text: String,
    /// Sentences on where the file's odds or names differ from the machine's.
    pub remarks: Vec<String>,
}

impl ExportFormat {
    pub const ALL: [Self; 4] = [Self::Prism, Self::Dot, Self::Mermaid, Self::Svg];

    pub fn title(self) -> &'static str {
        ["PRISM", "DOT", "Mermaid", "SVG"][self as usize]
    }

    /// As `--to` takes it.
    pub fn word(self) -> &'static str {
        ["prism", "dot", "mermaid", "svg"][self as usize]
    }

    pub fn extension(self) -> &'static str {
        ["prism", "dot", "mmd", "svg"][self as usize]
    }
}

/// Gives nothing for a draft that has no start.
pub fn export(machine: MachineId, scope: &Assumed<'_>, format: ExportFormat) -> Option<Exported> {
    let (snapshot, mut remarks) = (Snapshot::of(machine, scope)?, Vec::new());
    for changed in feedback(scope.program, machine) {
        let name = quoted(&scope.program.vocabulary.spell(changed.var));
        remarks.push(format!("The machine changes {name} and then reads it. The export holds it at its first value."));
    }
    let text = match format {
        ExportFormat::Prism => write::prism(&snapshot, &mut remarks),
        ExportFormat::Dot => write::dot(&snapshot, &mut remarks),
        ExportFormat::Mermaid => write::mermaid(&snapshot, &mut remarks),
        ExportFormat::Svg => write::svg(&snapshot),
    };
    Some(Exported { text, remarks })
}
