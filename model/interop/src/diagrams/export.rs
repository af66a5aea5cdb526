//! Exports a machine, with one character's chances, to another tool's format.

use mien_analysis::forecasts::{Dependencies, HeldStill};
use mien_base::ids::MachineId;
use mien_program::defs::AssumedScope;

use super::write::{self, MachineExport};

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

    /// The format's name for `--to`.
    pub fn word(self) -> &'static str {
        ["prism", "dot", "mermaid", "svg"][self as usize]
    }

    pub fn extension(self) -> &'static str {
        ["prism", "dot", "mmd", "svg"][self as usize]
    }
}

/// Why a machine cannot be exported, and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExportRefusal(pub String);

pub fn export(machine: MachineId, scope: &AssumedScope<'_>, format: ExportFormat) -> Result<Exported, ExportRefusal> {
    let no_start = || ExportRefusal("The machine has no start. Give it one.".to_owned());
    let dependencies = Dependencies::given(scope.program, machine, scope.values);
    let snapshot = MachineExport::of(machine, scope, &dependencies).ok_or_else(no_start)?;
    let mut remarks: Vec<_> = dependencies.held.iter().map(HeldStill::sentence).collect();
    // Otherwise the endings do not follow from what a picture shows.
    let has_endings = dependencies.triggers.left_out.is_empty() && !dependencies.is_self_changing();
    // A diagram shows every trigger, and needs a chance for none.
    if format == ExportFormat::Prism || format == ExportFormat::Svg && has_endings {
        remarks.extend(dependencies.triggers.sentences());
    }
    if dependencies.is_self_changing() && format != ExportFormat::Prism {
        let changed = dependencies.quoted_changes();
        remarks
            .insert(0, format!("The machine changes {changed} and then reads it. The chances are those at its start."));
    }
    let text = match format {
        ExportFormat::Prism => write::prism(&snapshot, &mut remarks).map_err(ExportRefusal)?,
        ExportFormat::Dot => write::dot(&snapshot, &mut remarks),
        ExportFormat::Mermaid => write::mermaid(&snapshot, &mut remarks),
        ExportFormat::Svg => write::svg(&snapshot, has_endings),
    };
    Ok(Exported { text, remarks })
}
