extends Node3D
## A stealth game: empty the three strongboxes. The guards have no script. This one tells them of
## noises, and carries out their `arrest`.

const Hud := preload("hud.gd")
const Thief := preload("thief.gd")
const Yard := preload("yard.gd")

const THROW_M: float = 8.0
const THROW_S: float = 0.6
const REACH_M: float = 1.8
const CAMERA_OFFSET: Vector3 = Vector3(0, 14, 12)

var save_path: String = "user://night_watch.save"

var _emptied: Array = []

@onready var world: MienWorld = $MienWorld
@onready var thief: Thief = $Thief
@onready var _hud: Hud = $Hud
@onready var _camera: Camera3D = $Camera3D


func _ready() -> void:
	world.action_started.connect(_on_action_started)
	world.project_reloaded.connect(_hud.show_message.bind("The project was reloaded."))
	world.editor_pause_changed.connect(_on_editor_pause_changed)
	thief.mind.event_received.connect(_on_thief_event_received)
	world.show_walls(($Yard as Yard).crate_sides)
	_show_strongboxes()
	_hud.show_message("Empty the three strongboxes, and keep out of the lanterns' light.", 5.0)
	_camera.position = _camera_goal()


func _process(delta: float) -> void:
	_camera.position = _camera.position.lerp(_camera_goal(), 1.0 - exp(-4.0 * delta))


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).physical_keycode:
		KEY_SPACE when not thief.is_held:
			_throw_stone()
		KEY_E when not thief.is_held:
			_force_strongbox()
		KEY_K:
			_save()
		KEY_L:
			_load()
		KEY_R:
			get_tree().reload_current_scene()
		KEY_M:
			if not world.open_editor():
				_hud.show_message("Mien's editor did not start. Godot's log says why.")


func _camera_goal() -> Vector3:
	return thief.position.clamp(Vector3(11, 0, 6), Vector3(29, 0, 22.5)) + CAMERA_OFFSET


func _on_action_started(step: MienStep) -> void:
	if step.action != "arrest":
		return
	step.accept()
	await get_tree().create_timer(0.3, false, true).timeout
	if step.is_current():
		var guard: Node3D = step.character.get_parent()
		var reach: float = 1.6 + step.arguments["grip"] / 100.0
		step.finish("held" if guard.position.distance_to(thief.position) < reach else "slipped")


func _on_thief_event_received(event: String, _actor: Node, _strength: float) -> void:
	if event == "caught":
		thief.is_held = true
		_hud.show_message("Arrested. Press R to try again, or L to load.", INF)


func _on_editor_pause_changed(is_paused: bool, reason: String) -> void:
	_hud.show_message(reason, INF if is_paused else 0.0)


func _throw_stone() -> void:
	var spot: Vector3 = thief.position + thief.basis.z * THROW_M
	var stone: MeshInstance3D = MeshInstance3D.new()
	stone.mesh = SphereMesh.new()
	stone.scale = Vector3.ONE * 0.18
	add_child(stone)
	var from: Vector3 = thief.position + Vector3.UP * 1.4
	var fly: Callable = func(share: float) -> void:
		stone.position = from.lerp(spot, share) + Vector3.UP * sin(share * PI) * 1.5
	var flight: Tween = create_tween()
	flight.tween_method(fly, 0.0, 1.0, THROW_S)
	flight.tween_callback(_make_noise.bind(spot))
	flight.tween_callback(stone.queue_free)


func _force_strongbox() -> void:
	for box: Node3D in get_tree().get_nodes_in_group("strongbox"):
		if box.position.distance_to(thief.position) < REACH_M and not box.name in _emptied:
			_emptied.append(box.name)
			_make_noise(box.position)
			_show_strongboxes()
			return
	_hud.show_message("There is no full strongbox within reach.")


func _make_noise(spot: Vector3) -> void:
	world.send_event_at("noise", spot)
	var ring: TorusMesh = TorusMesh.new()
	ring.inner_radius = 0.96
	var glow: StandardMaterial3D = StandardMaterial3D.new()
	glow.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	glow.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var ripple: MeshInstance3D = MeshInstance3D.new()
	ripple.mesh = ring
	ripple.material_override = glow
	ripple.position = spot + Vector3.UP * 0.05
	add_child(ripple)
	var spread: Tween = create_tween()
	spread.tween_property(ripple, "scale", Vector3(3, 1, 3), 1.2).from(Vector3(0.2, 1, 0.2))
	spread.parallel().tween_property(glow, "albedo_color:a", 0.0, 1.2)
	spread.tween_callback(ripple.queue_free)


func _show_strongboxes() -> void:
	var boxes: Array[Node] = get_tree().get_nodes_in_group("strongbox")
	for box: Node in boxes:
		(box.get_node("Gold") as Node3D).visible = not box.name in _emptied
	world.set_fact("thefts", _emptied.size())
	_hud.show_score(_emptied.size(), boxes.size())
	if _emptied.size() == boxes.size():
		_hud.show_message("All three are yours. Press R to play again.", INF)


## Mien saves the minds, and the game saves the rest.
func _save() -> void:
	var bodies: Dictionary = {}
	for character: MienCharacter in world.get_characters():
		bodies[character.get_mind_name()] = character.get_parent().transform
	var file: FileAccess = FileAccess.open(save_path, FileAccess.WRITE)
	var saved: Dictionary = {
		"minds": world.save(), "bodies": bodies, "emptied": _emptied, "is_held": thief.is_held
	}
	_hud.show_message("Saved." if file and file.store_var(saved) else "The game cannot be saved.")


func _load() -> void:
	var file: FileAccess = FileAccess.open(save_path, FileAccess.READ)
	var saved: Variant = file.get_var() if file else null
	if not saved is Dictionary or not world.restore(saved["minds"]):
		_hud.show_message("There is no saved game. Press K to make one.")
		return
	for character: MienCharacter in world.get_characters():
		var body: Node3D = character.get_parent()
		body.transform = saved["bodies"].get(character.get_mind_name(), body.transform)
	_emptied = saved["emptied"]
	thief.is_held = saved["is_held"]
	_hud.show_message("Loaded.")
	_show_strongboxes()
