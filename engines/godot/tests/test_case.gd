extends Node
## What the tests share. Any error or warning that a test does not expect fails it.

const REST: Dictionary = {"rest": {"do": "rest"}}
const FILES: Dictionary = {
	"mien.json":
	{
		"facts":
		{
			"alert": {},
			"noises": {"scope": "character"},
			"meetings": {"scope": "character"},
			"finds": {"scope": "character"},
			"failures": {"scope": "character"},
			"reply": {"scope": "character"},
			"debt": {"scope": "pair"},
		},
		"groups": {"staff": {}},
		"senses": {"hearing": {"reach": 15, "through_walls": true}},
		"events": {"noise": {"sense": "hearing"}, "clue": {"sense": "view"}, "blow": {}},
		"game":
		{
			"events": ["noise", "clue"],
			"actions":
			{
				"open_door":
				{
					"arguments": {"force": 0, "key": "iron"},
					"results": {"opened": 1, "locked": 0},
					"seconds": 1,
				}
			}
		},
	},
	"field.scenario.json":
	{
		"size": [40, 40],
		"zones": {"pond": {"at": [6, 6], "size": [1, 1]}},
		"objects": {"bench": {"at": [30, 30], "size": [2, 0.5], "places": [[0, 0]]}},
	},
	"dummy.character.json": {"traits": {"openness": 70}, "idle": REST, "rules": ["count"]},
	"clerk.character.json": {"groups": ["staff"], "controller": "stoop", "idle": REST},
	"rover.character.json": {"idle": {"roam": {"do": "roam"}}},
	"stoop.controller.json":
	{
		"nodes": {"fear": {"type": "input", "value": "clamp(fear / 5, 0, 1)"}},
		"outputs": {"hunched": "fear"},
	},
	"count.rules.json":
	{
		"feeling":
		{
			"hear": {"on": "noise", "then": [{"type": "add", "fact": "noises", "value": 1}]},
			"meet":
			{"on": "entered_view", "then": [{"type": "add", "fact": "meetings", "value": 1}]},
			"find": {"on": "clue", "then": [{"type": "add", "fact": "finds", "value": 1}]},
			"fail": {"on": "failed", "then": [{"type": "add", "fact": "failures", "value": 1}]},
		},
		"action": {"drill": {"goal": "drill", "do": "hail"}},
	},
	"drill.goal.json": {},
	"go.behaviour.json": {"steps": [{"type": "go_to", "distance": 0.5}]},
	"flee.behaviour.json": {"steps": [{"type": "go_away", "distance": 4}]},
	"roam.behaviour.json": {"steps": [{"type": "wander", "distance": 5}]},
	"rest.behaviour.json": {"steps": [{"type": "wait", "seconds": 30}]},
	"look.behaviour.json": {"steps": [{"type": "face"}]},
	"sit.behaviour.json": {"steps": [{"type": "sit", "on": "bench", "seconds": 2}]},
	"exit.behaviour.json": {"steps": [{"type": "leave"}]},
	"greet.behaviour.json": {"steps": [{"type": "say", "lines": ["Hello."], "seconds": 1}]},
	"strike.behaviour.json": {"steps": [{"type": "emit", "event": "blow", "strength": 2}]},
	"hail.behaviour.json": {"steps": [{"type": "play", "animation": "big_wave", "seconds": 3}]},
	"offer.behaviour.json":
	{"steps": [{"type": "ask", "line": "Tea?", "choices": {"No": 1, "Yes": 2}, "fact": "reply"}]},
	"enter.behaviour.json":
	{"steps": [{"type": "action", "action": "open_door", "with": {"force": 3}}]},
}

var log_book: LogBook
var failures: Array[String] = []
var world: MienWorld
## A copy of the project, which goes with the test.
var folder: DirAccess = DirAccess.create_temp("mien")


class LogBook:
	extends Logger
	var _messages: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		_messages.append(code + rationale)

	func take() -> Array[String]:
		var taken: Array[String] = _messages
		_messages = []
		return taken

	func is_empty() -> bool:
		return _messages.is_empty()


func _init() -> void:
	for file: String in FILES:
		write(file, FILES[file])


func write(file: String, content: Dictionary) -> void:
	var access: FileAccess = FileAccess.open(
		folder.get_current_dir() + "/" + file, FileAccess.WRITE
	)
	access.store_string(JSON.stringify({"format": 1}.merged(content), "\t", false))


func add_world(properties: Dictionary = {}) -> void:
	world = MienWorld.new()
	world.name = "World"
	world.project_folder = folder.get_current_dir()
	world.seed = 1
	world.allow_editor = false
	for property: String in properties:
		world.set(property, properties[property])
	add_child(world)


## Gives a body a mind, and adds it. A physics body gets a shape, with its feet at its origin.
func spawn(body: Node, at: Variant, properties: Dictionary = {}) -> MienCharacter:
	var character: MienCharacter = MienCharacter.new()
	character.character_type = "dummy"
	for property: String in properties:
		character.set(property, properties[property])
	if body is PhysicsBody3D:
		var capsule: CollisionShape3D = CollisionShape3D.new()
		capsule.shape = CapsuleShape3D.new()
		capsule.shape.radius = 0.3
		capsule.position.y = 1.0
		body.add_child(capsule)
	elif body is PhysicsBody2D:
		var circle: CollisionShape2D = CollisionShape2D.new()
		circle.shape = CircleShape2D.new()
		body.add_child(circle)
	body.set("position", at)
	body.add_child(character, true)
	add_child(body, true)
	return character


func add_box(at: Vector3, size: Vector3) -> StaticBody3D:
	var box: StaticBody3D = StaticBody3D.new()
	var shape: CollisionShape3D = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	box.position = at
	box.add_child(shape)
	add_child(box)
	return box


func add_floor() -> void:
	add_box(Vector3(0, -0.5, 0), Vector3(100, 1, 100))


func wait(seconds: float) -> void:
	for _frame: int in roundi(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


## Waits for a condition, for at most so many seconds of the game.
func until(condition: Callable, what: String, seconds: float = 20.0) -> bool:
	for _frame: int in roundi(seconds * Engine.physics_ticks_per_second):
		if condition.call():
			return true
		await get_tree().physics_frame
	return check(false, "In %.1f s it never held that %s." % [seconds, what])


## The same by the clock, for what another thread or process does.
func until_really(condition: Callable, what: String) -> bool:
	var deadline: int = Time.get_ticks_msec() + 20000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(5)
		await get_tree().physics_frame
	return check(condition.call(), "It never held that %s." % what)


## Waits for the navigation map of this kind of vector, which Godot builds on other threads.
func until_mapped(point: Variant) -> void:
	var server: Object = NavigationServer2D
	var map: RID = get_viewport().world_2d.navigation_map
	if point is Vector3:
		server = NavigationServer3D
		map = get_viewport().world_3d.navigation_map
	var is_mapped: Callable = func() -> bool:
		var is_built: bool = server.map_get_iteration_id(map) > 0
		return (
			is_built
			and server.map_get_closest_point_owner(map, point) in server.map_get_regions(map)
		)
	await until_really(is_mapped, "the map was built")


## Waits until a behaviour has begun and ended.
func until_done(character: MienCharacter, behaviour: String) -> void:
	await until(func() -> bool: return is_doing(character, behaviour), behaviour + " began")
	await until(func() -> bool: return not is_doing(character, behaviour), behaviour + " ended")
	await wait(0.3)


func is_doing(character: MienCharacter, behaviour: String) -> bool:
	return character.get_value("doing(%s)" % behaviour) != 0.0


func check(holds: bool, failure: String) -> bool:
	if not holds:
		failures.append(failure)
	return holds


func same(got: Variant, wanted: Variant, what: String) -> void:
	var is_same: bool = typeof(got) == typeof(wanted) and got == wanted
	check(is_same, "%s is %s, and should be %s." % [what, got, wanted])


func near(got: Variant, wanted: Variant, within: float, what: String) -> void:
	var gap: float = absf(got - wanted) if got is float else got.distance_to(wanted)
	check(gap <= within, "%s is %s, and should be within %s of %s." % [what, got, within, wanted])


## Checks that the log has had exactly one message, with these words in it.
func logged(words: String) -> void:
	var messages: Array[String] = log_book.take()
	var holds: bool = messages.size() == 1 and words in messages[0]
	check(holds, 'The log should have one message with "%s", and has %s.' % [words, messages])
