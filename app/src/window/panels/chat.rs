use egui::Ui;

use crate::window::Cx;

pub fn show(_: &mut Ui, _: Cx<'_>) {}
