extends Node3D
## Runs from an exported pack, whose preset names no file of the Mien project.

const Figure := preload("../demo/figure.gd")


func _ready() -> void:
	var world: MienWorld = $MienWorld
	var guard: Node3D = $Guard
	var figure: Skeleton3D = Figure.new()
	guard.add_child(figure)
	var start: Vector3 = guard.position
	await get_tree().create_timer(5.0).timeout
	var checks: Dictionary[String, bool] = {
		"it runs from a pack": not FileAccess.file_exists("res://project.godot"),
		"the guard walks his round": guard.position.distance_to(start) > 2.0,
		"his skeleton is posed": figure.has_node("MienPose"),
		"no editor can attach": not world.is_listening(),
	}
	for what: String in checks:
		print("ok      " if checks[what] else "FAILED  ", what)
	get_tree().quit(1 if false in checks.values() else 0)
