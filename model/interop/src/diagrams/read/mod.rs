//! Each reader fills in a [`SourceGraph`], which then becomes a machine by one set of rules.

mod chances;
mod codes;
mod completion;
mod dot;
mod dot_syntax;
mod dot_tokens;
mod explicit;
mod flatten;
mod flowchart;
mod graph;
mod label;
mod machine_file;
mod markup;
mod matrix;
mod matrix_layout;
mod mermaid;
mod mermaid_parser;
mod number;
mod plantuml;
mod plantuml_syntax;
mod report;
mod scan;
mod scxml;
mod source;
mod start;
mod state_diagram;
mod triggers;

pub use explicit::labels;
pub use graph::SourceGraph;
pub use machine_file::Imported;
pub use report::ImportReport;
pub use source::SourceFile;
