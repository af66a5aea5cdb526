//! The editor of a targets file: the tuner of one machine or, once a target is about a scene, the Scene page.

mod card;
mod change_row;
mod columns;
mod machine;
mod proposal;
mod scene;

use egui::Ui;
use mien_editor::targets;
use mien_program::files::project::Document;
use proposal::TuningPanel;
use scene::ScenePage;

use crate::window::context::Cx;

#[derive(Default)]
pub struct TargetsEditor {
    machine: TuningPanel,
    pub scene: ScenePage,
}

impl TargetsEditor {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document) {
        match targets::has_scenes(document) {
            true => self.scene.show(ui, cx, document),
            false => machine::show(ui, cx, document, &mut self.machine),
        }
    }
}
