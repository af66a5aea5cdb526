extends "test_case.gd"


func test_types_and_traits_are_properties() -> void:
	add_world()
	var ada: MienCharacter = spawn(Node3D.new(), Vector3.ZERO, {"traits/neuroticism": 90.0})
	var properties: Dictionary[String, Dictionary] = {}
	for property: Dictionary in ada.get_property_list():
		properties[property["name"]] = property
	same(properties["character_type"]["hint_string"], "clerk,dummy,rover", "The list of types")
	same(properties["traits/extraversion"]["hint"], PROPERTY_HINT_RANGE, "A trait's hint")
	same(ada.get("traits/openness"), 70.0, "The file's trait")
	await wait(0.1)
	same(ada.get_value("neuroticism"), 90.0, "The node's own trait")
	ada.set("traits/openness", 10)
	await wait(0.1)
	same(ada.get_value("openness"), 10.0, "A trait that was moved")
	ada.set("traits/openness", ada.property_get_revert("traits/openness"))
	await wait(0.1)
	same(ada.get_value("openness"), 70.0, "A trait that was reverted")

	var scene: PackedScene = PackedScene.new()
	scene.pack(ada)
	var stored: Array[String] = []
	for index: int in scene.get_state().get_node_property_count(0):
		stored.append(scene.get_state().get_node_property_name(0, index))
	same(stored, ["character_type", "traits/neuroticism"], "What a scene stores")


func test_problems_are_listed() -> void:
	add_world()
	same(spawn(Node3D.new(), Vector3.ZERO).get_problems().size(), 0, "The number of problems")
	var body: RigidBody3D = RigidBody3D.new()
	body.add_child(NavigationAgent2D.new())
	var ada: MienCharacter = spawn(body, Vector3.ZERO, {"character_type": "", "traits/wit": 1.0})
	logged("Choose one of: clerk, dummy, rover")
	var problems: String = " ".join(ada.get_problems())
	for words: String in ["NavigationAgent3D", "fall over", "no Character Type", '"wit"']:
		check(words in problems, '"%s" is not among the problems: %s' % [words, problems])


func test_a_world_that_cannot_start_says_why() -> void:
	add_world({"project_folder": "res://nowhere"})
	logged('There is no mien.json in "res://nowhere"')
	check("mien.json" in world.get_problems()[0], "The dock has no warning.")
	same(world.save().size(), 0, "The size of its save")
	logged("It is not running")
	add_world({"scenario": "moon"})
	logged("moon")
	write("go.behaviour.json", {"steps": [{"type": "fly"}]})
	add_world()
	logged("go.behaviour.json")


func test_bad_calls_are_logged() -> void:
	add_world()
	var body: Node3D = Node3D.new()
	var ada: MienCharacter = spawn(body, Vector3.ZERO, {"character_name": "Ada"})
	var calls: Dictionary[String, Callable] = {
		'"greet"': ada.perform.bind("gret"),
		"is no position": ada.perform_toward.bind("go", 7),
		"is nobody": ada.set_attitude.bind("liking", self, 1.0),
		"null is nobody": ada.send_event_to.bind("blow", null),
		"from 0 to 100": ada.set_trait.bind("openness", NAN),
		"1 +": ada.get_value.bind("1 +"),
		"choices": ada.answer.bind(-1),
		"is no percept": ada.set_percepts.bind([3]),
		"Unknown detail": ada.set_detail.bind("some"),
		"no saved game": world.restore.bind(PackedByteArray([1, 2, 3])),
		"only one end": world.show_walls.bind([Vector3.ZERO]),
		"before add_child": ada.set.bind("character_type", "rover"),
		"not listening": world.open_editor,
		"Give each their own name":
		spawn.bind(Node3D.new(), Vector3.ZERO, {"character_name": "Ada"}),
		"It has no body": spawn.bind(Node.new(), null),
	}
	for words: String in calls:
		calls[words].call()
		logged(words)
	await wait(0.1)
	body.position.x = 1e9
	await wait(0.5)
	logged("cannot be placed")
	remove_child(body)
	ada.suspend()
	logged("It has no mind")
	body.free()
