//! What the add-on adds to Godot's editor. Godot makes the plugin by itself, so there is nothing to enable.

mod export;

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;
use godot::register::info::PropertyHint;

use self::export::MienExportPlugin;
use crate::engine::{Unbound, find_descendant};
use crate::nodes::world::MienWorld;
use crate::project::{self, cache, mien_editor};

/// In the editor's settings, since it differs between machines.
const PROGRAM_SETTING: &str = "mien/editor/program";

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct MienEditorPlugin {
    button: Option<Unbound>,
    exporter: Option<Gd<MienExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for MienEditorPlugin {
    fn enter_tree(&mut self) {
        let exporter = MienExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
        declare_setting();
        self.button = button();
        self.call_with_button("add_control_to_container");
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
        self.call_with_button("remove_control_from_container");
        if let Some(mut button) = self.button.take() {
            button.call("queue_free", &[]);
        }
    }
}

impl MienEditorPlugin {
    fn call_with_button(&mut self, method: &str) {
        if let Some(button) = self.button.as_ref().map(Unbound::to_variant) {
            self.base_mut().call(method, &[CustomControlContainer::TOOLBAR.to_variant(), button]);
        }
    }
}

fn button() -> Option<Unbound> {
    let mut button = Unbound::instantiate("Button")?;
    button.set("name", "Mien");
    button.set("text", "Mien");
    button.set("theme_type_variation", "FlatButton");
    button.set("tooltip_text", "Attach Mien's editor to the running game.\nIf none is running, open the Mien project.");
    let open = |_: &[&Variant]| open_mien().unwrap_or_else(|why| report(&why));
    button.connect("pressed", &Callable::from_fn("open_mien", open));
    Some(button)
}

fn settings() -> Option<Unbound> {
    Unbound::singleton("EditorInterface")?.object("get_editor_settings", &[])
}

fn declare_setting() {
    let Some(mut settings) = settings() else { return };
    let (name, usual) = (PROGRAM_SETTING.to_variant(), "mien".to_variant());
    if !settings.call("has_setting", std::slice::from_ref(&name)).booleanize() {
        settings.call("set_setting", &[name.clone(), usual.clone()]);
    }
    settings.call("set_initial_value", &[name, usual, false.to_variant()]);
    let mut info = VarDictionary::new();
    info.set("name", PROGRAM_SETTING);
    info.set("type", VariantType::STRING.ord());
    info.set("hint", PropertyHint::GLOBAL_FILE.ord());
    settings.call("add_property_info", &[info.to_variant()]);
}

fn open_mien() -> Result<(), String> {
    let program = settings().map(|mut settings| settings.call("get_setting", &[PROGRAM_SETTING.to_variant()]));
    let program = program.map_or_else(|| "mien".to_owned(), |program| program.to_string());
    let is_playing = Unbound::singleton("EditorInterface").is_some_and(|mut editor| editor.read("is_playing_scene"));
    let started = match mien_editor::listening_process() {
        Some(process) => mien_editor::attach(&program, process),
        None if is_playing => {
            return Err("The running game is not listening yet. It needs a MienWorld with Allow Editor on.".to_owned());
        }
        None => {
            let folder = edited_folder().or_else(cache::only_project).as_ref().and_then(project::on_disk);
            mien_editor::open(
                &program,
                &folder.ok_or("Open a scene with a MienWorld whose Project Folder has a mien.json.")?,
            )
        }
    };
    started.map_err(|why| format!("{why} in Editor Settings, under Mien."))
}

fn edited_folder() -> Option<GString> {
    let root: Gd<Node> = Unbound::singleton("EditorInterface")?.call("get_edited_scene_root", &[]).try_to().ok()?;
    let world = find_descendant(&root, "MienWorld").unwrap_or(root).try_cast::<MienWorld>().ok()?;
    Some(world.bind().folder())
}

fn report(why: &str) {
    const ERROR: i64 = 2;
    godot_error!("Mien: {why}");
    if let Some(mut toaster) =
        Unbound::singleton("EditorInterface").and_then(|mut it| it.object("get_editor_toaster", &[]))
    {
        toaster.call("push_toast", &[why.to_variant(), ERROR.to_variant()]);
    }
}
