//! Characters with personality: Mien's files, minds and world, with no window and no command line.
//!
//! A game runs them through [`host`]. That, and the files that it reads, keep working in later releases.

macro_rules! modules {
    ($($module:ident),* $(,)?) => {
        /// What the Mien editor needs. It is unstable: any of it may change in any release.
        #[doc(hidden)]
        pub mod unstable {
            pub use glam::{self, DVec2};
            $(pub mod $module {
                pub use crate::$module::*;
            })*
        }
    };
}

mod analysis;
mod batch;
mod body;
mod breakpoint;
mod bvh;
mod chain;
mod compile;
mod controller;
mod controls;
mod diagnostic;
mod diagrams;
mod expect;
mod explain;
mod expr;
mod format;
mod geometry;
mod history;
pub mod host;
mod host_input;
mod ids;
mod json;
mod layout;
mod limits;
mod link;
mod machine;
mod mind;
mod observation;
mod odds;
mod output;
mod parallel;
mod part;
mod personality;
mod profile;
mod program;
mod project;
mod protocol;
mod random;
mod recording;
mod runner;
mod saved;
mod scene;
mod simulation;
mod skeleton;
mod table;
mod text;
mod time;
mod trace;
mod tune;
mod world;

modules!(
    analysis,
    batch,
    body,
    breakpoint,
    bvh,
    compile,
    controller,
    controls,
    diagnostic,
    protocol,
    expect,
    explain,
    expr,
    diagrams,
    format,
    geometry,
    history,
    ids,
    json,
    layout,
    limits,
    link,
    machine,
    mind,
    observation,
    odds,
    output,
    part,
    personality,
    profile,
    program,
    project,
    random,
    recording,
    runner,
    scene,
    simulation,
    table,
    text,
    time,
    trace,
    tune,
    world
);
