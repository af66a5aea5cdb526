use std::collections::BTreeSet;

use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;

use crate::engine::Unbound;
use crate::nodes::POSE_SCRIPT;
use crate::project;

/// Puts every Mien project under `res://` into an export, with the pose modifier. No scene refers to these files.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin)]
pub struct MienExportPlugin {
    added: BTreeSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for MienExportPlugin {
    fn get_name(&self) -> GString {
        "Mien".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        let preset = Unbound::from_variant(&self.base_mut().call("get_export_preset", &[]));
        let excluded =
            preset.map(|mut preset| preset.read::<GString>("get_exclude_filter").to_string()).unwrap_or_default();
        let is_excluded = |path: &GString| {
            let mut patterns = excluded.split(',').map(str::trim).filter(|pattern| !pattern.is_empty());
            patterns.any(|pattern| path.matchn_glob(pattern) || path.trim_prefix("res://").matchn_glob(pattern))
        };
        let mut paths = vec![GString::from(POSE_SCRIPT)];
        for folder in project::find_all().iter().filter(|folder| !is_excluded(&folder.path_join("mien.json"))) {
            if let Err(why) = project::load(folder) {
                godot_error!("Mien: The exported game will not run. {why}");
            }
            paths.extend(project::files_in(folder).iter().map(|file| folder.path_join(file)));
        }
        self.added.clear();
        for path in paths.iter().filter(|path| !is_excluded(path)) {
            self.added.insert(path.to_string());
            self.base_mut().add_file(path, &FileAccess::get_file_as_bytes(path), false);
        }
    }

    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        // A preset that exports all resources would add these again.
        if self.added.contains(&path.to_string()) {
            self.base_mut().skip();
        }
    }

    // The trait requires these. Godot calls them only for a plugin that asks to customise.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
