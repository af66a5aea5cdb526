extends "test_case.gd"
## Plays the demo, on a copy of the night watch.

const Demo := preload("../demo/night_watch.gd")
const Folders := preload("folders.gd")
## Behind the stable, where no round comes near.
const HIDING_PLACE: Vector3 = Vector3(1.5, 0, 26.5)
const NEW_LINE: String = "Caught, and after a reload."

var _demo: Demo
var _copy: DirAccess = DirAccess.create_temp("nightwatch")


func test_a_guard_hears_searches_chases_and_arrests_across_a_save_and_a_reload() -> void:
	Folders.copy("res://nightwatch", _copy.get_current_dir())
	await _start()
	var guard: MienCharacter = world.find_character("Bram")
	if not await _is_at(guard, "patrolling"):
		return

	# Behind the warehouse, he can hear the stone and cannot see who threw it.
	guard.get_parent().position = Vector3(10, 0, 2.5)
	_place_thief(Vector3(10, 0, 12.2), Vector3.RIGHT)
	_demo.thief.mind.concealed = true
	_press(KEY_SPACE)
	if not await _is_at(guard, "investigating"):
		return
	var stone: Vector3 = Vector3(18, 0, 12.2)
	var body: Node3D = guard.get_parent()
	await until(func() -> bool: return body.position.distance_to(stone) < 4.0, "he came to look")

	_demo.thief.mind.concealed = false
	_place_thief(stone + Vector3(2, 0, 3), Vector3.BACK)
	if not await _is_at(guard, "chasing"):
		return
	_place_thief(HIDING_PLACE, Vector3.BACK)
	if not await _is_at(guard, "searching"):
		return

	_press(KEY_K)
	var saved_at: Vector3 = body.position
	var saved_tick: int = world.get_ticks()
	_demo.free()
	await _start()
	_press(KEY_L)
	guard = world.find_character("Bram")
	body = guard.get_parent()
	same([world.get_ticks(), body.position], [saved_tick, saved_at], "The loaded tick and position")
	same(guard.get_value("at(watch, searching)"), 1.0, "Whether he searches in the loaded game")

	await _change_the_line()
	same(guard.get_value("at(watch, searching)"), 1.0, "Whether he searches after the reload")
	await until(func() -> bool: return body.position.distance_to(saved_at) > 1.0, "he walked on")

	# The others are kept out of it, so that the arrest is his.
	for other: String in ["Ida", "Otto"]:
		world.find_character(other).suspend()
	var lines: Array[String] = []
	guard.line_spoken.connect(lines.append)
	_place_thief(
		Vector3(20, 0, 14).move_toward(body.position + body.basis.z * 5.0, 3.0), Vector3.BACK
	)
	if await _is_at(guard, "chasing") and await _is_at(guard, "grappling"):
		await until(func() -> bool: return _demo.thief.is_held, "the thief was held")
		await until(func() -> bool: return NEW_LINE in lines, "he said the reloaded line")
		near(body.position, _demo.thief.position, 1.6, "The guard")


func test_a_strongbox_can_be_forced_and_is_heard() -> void:
	Folders.copy("res://nightwatch", _copy.get_current_dir())
	await _start()
	var guard: MienCharacter = world.find_character("Otto")
	_place_thief(Vector3(29, 0, 24.3), Vector3.FORWARD)
	_press(KEY_E)
	await _is_at(guard, "investigating")
	same(guard.get_value("thefts"), 1.0, "The number of thefts")


func _start() -> void:
	_demo = preload("../demo/night_watch.tscn").instantiate()
	_demo.save_path = _copy.get_current_dir() + "/game.save"
	world = _demo.get_node("MienWorld")
	world.project_folder = _copy.get_current_dir()
	world.seed = 1
	add_child(_demo)
	await until_mapped(Vector3.ZERO)
	await wait(0.5)


## Edits the machine on disk. The tree is paused meanwhile, since the wait is by the clock.
func _change_the_line() -> void:
	var path: String = _copy.get_current_dir() + "/machines/watch.machine.json"
	var text: String = FileAccess.get_file_as_string(path)
	var reloads: Array[bool] = []
	world.project_reloaded.connect(reloads.append.bind(true))
	text = text.replace("Got you.", NEW_LINE).replace("That is far enough.", NEW_LINE)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	get_tree().paused = true
	await until_really(func() -> bool: return not reloads.is_empty(), "the project reloaded")
	get_tree().paused = false
	await wait(0.1)


func _is_at(guard: MienCharacter, state: String) -> bool:
	var expression: String = "at(watch, %s)" % state
	return await until(func() -> bool: return guard.get_value(expression) == 1.0, "he was " + state)


func _place_thief(at: Vector3, ahead: Vector3) -> void:
	_demo.thief.position = at
	_demo.thief.rotation.y = atan2(ahead.x, ahead.z)


func _press(key: Key) -> void:
	var event: InputEventKey = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = true
	get_viewport().push_input(event)
