extends "test_case.gd"
## MIEN_REMOTE_EDITOR names the built examples/remote_editor.rs.

var _frames: int = 0


func _physics_process(_delta: float) -> void:
	_frames += 1


func test_the_scene_stops_and_steps_with_the_editor() -> void:
	add_world({"allow_editor": true})
	var body: Node3D = Node3D.new()
	var ada: MienCharacter = spawn(body, Vector3.ZERO)
	ada.perform_toward("go", Vector3(5000, 0, 0))
	await wait(1.0)
	var program: String = OS.get_environment("MIEN_REMOTE_EDITOR")
	var editor: Dictionary = OS.execute_with_pipe(program, [str(OS.get_process_id())])
	if not check(not editor.is_empty(), "MIEN_REMOTE_EDITOR names no program."):
		return
	var requests: FileAccess = editor["stdio"]
	await until_really(world.is_editor_attached, "the editor attached")

	requests.store_line("pause")
	await until_really(get_tree().is_paused, "the tree paused")
	var ticks: int = world.get_ticks()
	var before: Vector3 = body.position
	_frames = 0
	await wait(1.0)
	same([world.get_ticks(), body.position, _frames], [ticks, before, 0], "The paused scene")

	for stepped: int in range(1, 4):
		requests.store_line("tick")
		await until_really(
			func() -> bool: return world.get_ticks() == ticks + stepped, "a tick ran"
		)
		await wait(0.2)
	# The pause may have come between the two frames of a tick.
	check(_frames in [5, 6], "Three ticks took %d physics frames." % _frames)
	near(
		body.position.x - before.x,
		ada.get_pace() * _frames / 60.0,
		0.005,
		"The way walked in three ticks"
	)
	check(get_tree().paused, "The tree runs on after a step.")

	requests.store_line("run")
	await until_really(func() -> bool: return not get_tree().paused, "the tree ran on")
	requests.store_line("pause")
	await until_really(get_tree().is_paused, "the tree paused again")
	OS.kill(editor["pid"])
	await until_really(func() -> bool: return not get_tree().paused, "it ran on with no editor")


func test_a_missing_editor_is_reported() -> void:
	add_world({"allow_editor": true})
	check(not world.open_editor(folder.get_current_dir() + "/mien"), "Something was started.")
	logged("Cannot start Mien's editor")
