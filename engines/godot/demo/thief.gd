extends CharacterBody3D
## The player. To the guards he is one of the project's thieves, whose mind is suspended.

const PACE: float = 3.0
const SNEAKING_PACE: float = 1.3

var is_held: bool = false

@onready var mind: MienCharacter = $MienCharacter


func _ready() -> void:
	if mind.has_mind():
		mind.suspend()


func _physics_process(delta: float) -> void:
	var is_sneaking: bool = Input.is_physical_key_pressed(KEY_SHIFT)
	var way: Vector3 = Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S))
	way += Vector3(_axis(KEY_LEFT, KEY_RIGHT), 0, _axis(KEY_UP, KEY_DOWN))
	way = Vector3.ZERO if is_held else way.normalized()
	velocity = velocity.move_toward(way * (SNEAKING_PACE if is_sneaking else PACE), 20.0 * delta)
	move_and_slide()
	if way != Vector3.ZERO:
		rotation.y = rotate_toward(rotation.y, atan2(way.x, way.z), 12.0 * delta)
	# Rays of sight end at his eyes, so crates hide him while he crouches.
	mind.eye_height = 0.6 if is_sneaking else 1.5
	var figure: Node3D = $Figure
	figure.scale.y = move_toward(figure.scale.y, 0.7 if is_sneaking else 1.0, 3.0 * delta)


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
