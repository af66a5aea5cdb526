extends "test_case.gd"


func test_goals_feelings_and_facts_can_be_set() -> void:
	add_world()
	var ada: MienCharacter = spawn(Node3D.new(), Vector3.ZERO)
	var player: MienCharacter = spawn(Node3D.new(), Vector3.ONE, {"is_player": true})
	ada.take_goal("drill")
	ada.set_trait("introversion", 90.0)
	ada.set_mood("fear", 6.0)
	ada.set_attitude("liking", player, 4.0)
	ada.set_pair_fact("debt", player.get_parent(), 12.0)
	ada.set_fact("reply", 3.0)
	ada.set_places(["pond"])
	world.set_fact("alert", 2.0)
	await wait(0.2)
	var wanted: Dictionary[String, float] = {
		"has_goal(drill)": 1.0,
		"extraversion": 10.0,
		"fear": 6.0,
		"liking(user)": 4.0,
		"debt(user)": 12.0,
		"reply": 3.0,
		"inside(pond)": 1.0,
		"alert": 2.0,
	}
	for expression: String in wanted:
		near(ada.get_value(expression), wanted[expression], 0.1, expression)
	ada.drop_goal("drill")
	await wait(0.2)
	same(ada.get_value("has_goal(drill)"), 0.0, "Whether it has the goal")


func test_a_suspended_character_stands_still() -> void:
	add_world()
	var body: Node3D = Node3D.new()
	var rover: MienCharacter = spawn(body, Vector3.ZERO, {"character_type": "rover"})
	await wait(1.0)
	rover.suspend()
	await wait(0.5)
	var before: Vector3 = body.position
	await wait(3.0)
	same([rover.is_suspended(), body.position], [true, before], "The rover")
	rover.resume()
	await until(func() -> bool: return body.position.distance_to(before) > 1.0, "it went on")


func test_a_saved_game_brings_minds_and_walks_back() -> void:
	add_world()
	var ada: MienCharacter = spawn(Node3D.new(), Vector3.ZERO, {"character_name": "Ada"})
	ada.set_fact("reply", 7.0)
	ada.perform_toward("go", Vector3(5, 0, 0))
	await wait(1.0)
	var saved: PackedByteArray = world.save()
	ada.set_fact("reply", 1.0)
	var late: MienCharacter = spawn(Node3D.new(), Vector3(9, 0, 9))
	late.set_fact("reply", 2.0)
	await wait(0.2)

	ada.get_parent().queue_free()
	check(world.restore(saved), "The game was not restored.")
	var body: Node3D = Node3D.new()
	ada = spawn(body, Vector3(1, 0, 0), {"character_name": "Ada"})
	await until_done(ada, "go")
	near(body.position, Vector3(5, 0, 0), 0.55, "The new body")
	same([ada.get_value("reply"), late.get_value("reply")], [7.0, 0.0], "The facts")

	body.free()
	world.restore(saved)
	await wait(0.1)
	logged("left out: Ada")


func test_one_character_streams_out_and_in() -> void:
	add_world()
	var player: MienCharacter = spawn(Node3D.new(), Vector3.ONE, {"is_player": true})
	var ada: MienCharacter = spawn(Node3D.new(), Vector3.ZERO, {"character_name": "Ada"})
	ada.set_pair_fact("debt", player, 12.0)
	await wait(0.2)
	var saved: PackedByteArray = ada.save()
	var twin: MienCharacter = spawn(Node3D.new(), Vector3.ZERO, {"character_type": "rover"})
	check(not twin.restore(saved), "There are two of Ada.")
	logged('is "Ada" already')
	ada.get_parent().queue_free()
	await wait(0.5)
	check(world.find_character("Ada") == null, "Ada is still there.")

	check(twin.restore(saved), "Ada was not restored.")
	await wait(0.2)
	check(not twin.restore("no mind".to_utf8_buffer()), "Bad bytes were restored.")
	logged("damaged")
	await wait(0.2)
	same(world.find_character("Ada"), twin, "Ada")
	same(twin.character_type, "dummy", "Her type")
	same(twin.get_value("debt(user)"), 12.0, "What she remembers")


func test_a_character_may_be_made_on_another_thread_and_not_called_there() -> void:
	add_world()
	var make: Callable = func() -> MienCharacter:
		var character: MienCharacter = MienCharacter.new()
		character.character_type = "dummy"
		character.set("traits/openness", 5.0)
		Node3D.new().add_child(character)
		return character
	var thread: Thread = Thread.new()
	thread.start(make)
	var ada: MienCharacter = thread.wait_to_finish()
	add_child(ada.get_parent())
	await wait(0.1)
	same(ada.get_value("openness"), 5.0, "The trait")
	for call: Callable in [ada.suspend, world.save]:
		thread.start(call)
		thread.wait_to_finish()
		logged("another thread")


func test_a_mind_follows_its_node_and_not_its_name() -> void:
	add_world()
	var body: Node3D = Node3D.new()
	var ada: MienCharacter = spawn(body, Vector3.ZERO, {"character_name": "Ada"})
	ada.set_fact("reply", 7.0)
	await wait(0.2)
	body.reparent(add_box(Vector3(9, 0, 9), Vector3.ONE))
	await wait(0.2)
	same(ada.get_value("reply"), 7.0, "The fact, under another parent,")
	body.queue_free()
	ada = spawn(Node3D.new(), Vector3.ZERO, {"character_name": "Ada"})
	await wait(0.2)
	same(ada.get_value("reply"), 0.0, "The fact of a newcomer with her name")


func test_a_saved_file_takes_effect_and_a_broken_one_does_not() -> void:
	add_world()
	var ada: MienCharacter = spawn(Node3D.new(), Vector3.ZERO)
	ada.set_fact("reply", 7.0)
	var reloads: Array[bool] = []
	world.project_reloaded.connect(reloads.append.bind(true))
	write("greet.behaviour.json", {"steps": [{"type": "say", "lines": ["Good evening."]}]})
	await until_really(func() -> bool: return not reloads.is_empty(), "the project reloaded")
	write("greet.behaviour.json", {"steps": [{"type": "sing"}]})
	await until_really(func() -> bool: return not log_book.is_empty(), "the error was logged")
	logged("greet.behaviour.json")
	ada.perform("greet")
	await wait(0.3)
	same([ada.get_line(), ada.get_value("reply")], ["Good evening.", 7.0], "The line and the fact")


func test_the_flight_recorder_writes_recordings() -> void:
	add_world()
	spawn(Node3D.new(), Vector3.ZERO, {"character_type": "rover"})
	var paths: Array[String] = []
	for file: String in ["kept.mienrec", "streamed.mienrec"]:
		paths.append(folder.get_current_dir().path_join(file))
	world.keep_flight(10.0)
	world.stream_flight(paths[1])
	world.show_walls([Vector3.ZERO, Vector3.ONE])
	await wait(2.0)
	world.save_flight(paths[0])
	world.stop_streaming_flight()
	for path: String in paths:
		check(FileAccess.get_size(path) > 100, path + " is empty.")
