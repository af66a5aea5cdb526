extends CanvasLayer
## The keys, the score, a message, and what each guard says and does.

const KEYS: Dictionary[String, String] = {
	"W A S D": "Walk",
	"Shift": "Crouch",
	"Space": "Throw a stone",
	"E": "Force a strongbox",
	"K": "Save",
	"L": "Load",
	"R": "Restart",
	"M": "Debug in Mien",
}
## The states of the machine `watch` that the player is told of.
const STATES: Dictionary[String, Color] = {
	"investigating": Color("ffd166"),
	"searching": Color("ffa552"),
	"spotted": Color("ff6b6b"),
	"chasing": Color("ff6b6b"),
}
const INK: Color = Color("141826")
const PAPER: Color = Color("f4efe3")

var _score: Label = _label(20, PAPER, Color(INK, 0.8))
var _message: Label = _label(22, PAPER, Color(INK, 0.85))
var _message_left_s: float = 0.0
var _tags: Dictionary[MienCharacter, Control] = {}

@onready var _world: MienWorld = $"../MienWorld"


func _ready() -> void:
	_score.position = Vector2(16, 16)
	add_child(_score)
	add_child(_message)
	_pin(_message, Control.PRESET_CENTER_TOP, Control.GROW_DIRECTION_END)

	var bar: PanelContainer = PanelContainer.new()
	bar.add_theme_stylebox_override("panel", _box(Color(INK, 0.8)))
	var row: HBoxContainer = HBoxContainer.new()
	for key: String in KEYS:
		row.add_child(_label(14, INK, PAPER, key))
		row.add_child(_label(15, PAPER, Color.TRANSPARENT, KEYS[key]))
	bar.add_child(row)
	add_child(bar)
	_pin(bar, Control.PRESET_CENTER_BOTTOM, Control.GROW_DIRECTION_BEGIN)


func _process(delta: float) -> void:
	_message_left_s -= delta
	_message.visible = _message_left_s > 0.0
	if not _world.is_running():
		return
	var taken: Array[Rect2] = []
	for character: MienCharacter in _world.get_characters():
		if character.character_type == "guard":
			_show_guard(character, taken)


func show_score(emptied: int, all: int) -> void:
	_score.text = "Strongboxes  %d / %d" % [emptied, all]


func show_message(text: String, seconds: float = 2.5) -> void:
	_message.text = text
	_message_left_s = seconds


## `taken` is where other guards' tags are, which this one goes above.
func _show_guard(guard: MienCharacter, taken: Array[Rect2]) -> void:
	if not _tags.has(guard):
		_tags[guard] = VBoxContainer.new()
		_tags[guard].add_child(_label(18, INK, PAPER))
		_tags[guard].add_child(_label(14, PAPER, Color(INK, 0.7)))
		add_child(_tags[guard])
		move_child(_tags[guard], 0)
	var tag: Control = _tags[guard]
	var bubble: Label = tag.get_child(0)
	bubble.text = guard.get_line()
	bubble.visible = not bubble.text.is_empty()
	var caption: Label = tag.get_child(1)
	caption.text = guard.get_mind_name()
	caption.label_settings.font_color = PAPER
	for state: String in STATES:
		if guard.get_value("at(watch, %s)" % state):
			caption.text += " · " + state
			caption.label_settings.font_color = STATES[state]

	var camera: Camera3D = get_viewport().get_camera_3d()
	var head: Vector3 = guard.get_parent().global_position + Vector3.UP * 2.1
	tag.visible = camera.is_position_in_frustum(head)
	if tag.visible:
		tag.reset_size()
		tag.position = camera.unproject_position(head) - tag.size * Vector2(0.5, 1.0)
		for other: Rect2 in taken:
			if other.intersects(tag.get_rect()):
				tag.position.y = other.position.y - tag.size.y - 2.0
		taken.append(tag.get_rect())


func _pin(control: Control, preset: Control.LayoutPreset, grows: Control.GrowDirection) -> void:
	control.set_anchors_and_offsets_preset(preset, Control.PRESET_MODE_MINSIZE, 16)
	control.grow_horizontal = Control.GROW_DIRECTION_BOTH
	control.grow_vertical = grows


func _label(size: int, ink: Color, paper: Color, text: String = "") -> Label:
	var label: Label = Label.new()
	label.text = text
	label.size_flags_horizontal = Control.SIZE_SHRINK_CENTER
	label.label_settings = LabelSettings.new()
	label.label_settings.font_size = size
	label.label_settings.font_color = ink
	label.add_theme_stylebox_override("normal", _box(paper))
	return label


func _box(colour: Color) -> StyleBoxFlat:
	var box: StyleBoxFlat = StyleBoxFlat.new()
	box.bg_color = colour
	box.set_corner_radius_all(7)
	box.set_content_margin_all(4)
	box.content_margin_left = 9
	box.content_margin_right = 9
	return box
