extends "test_case.gd"

var _heard: Array[Array] = []


func test_lines_and_events_are_signals() -> void:
	add_world()
	var ada: MienCharacter = spawn(Node3D.new(), Vector3.ZERO)
	var bo: MienCharacter = spawn(Node3D.new(), Vector3(0, 0, -2))
	for source: Signal in [
		ada.line_spoken, world.line_spoken, ada.event_sent, bo.event_received, world.event_sent
	]:
		source.connect(func(...arguments: Array) -> void: _heard.append(arguments))
	ada.perform("greet")
	await wait(0.5)
	same(ada.get_line(), "Hello.", "The line")
	same(_heard, [["Hello."], [ada, "Hello."]], "What was heard")
	_heard.clear()
	ada.perform_toward("strike", bo)
	await wait(0.5)
	var wanted: Array[Array] = [["blow", bo, 2.0], ["blow", ada, 2.0], ["blow", ada, bo, 2.0, null]]
	same(_heard, wanted, "What was heard")


func test_an_action_that_nobody_accepts_has_its_stand_in() -> void:
	add_world()
	var ada: MienCharacter = spawn(Node3D.new(), Vector3.ZERO)
	world.action_started.connect(func(step: MienStep) -> void: _heard.append([step]))
	ada.perform("enter")
	await wait(0.7)
	check(is_doing(ada, "enter"), "The stand-in took less than its time.")
	await wait(0.7)
	same(ada.get_value("result(open_door, opened)"), 1.0, "Whether the door opened")
	_heard[0][0].finish("locked")
	logged("Call accept()")


func test_a_script_carries_out_an_action() -> void:
	add_world()
	var ada: MienCharacter = spawn(Node3D.new(), Vector3.ZERO)
	var open: Callable = func(step: MienStep) -> void:
		_heard.append([step.character, step.kind, step.action, step.arguments, step.target])
		step.accept()
		await wait(3.0)
		step.finish("ajar")
		logged("ajar")
		step.finish("locked")
	ada.action_started.connect(open)
	ada.perform_toward("enter", Vector3(2, 0, 1))
	await wait(2.5)
	check(is_doing(ada, "enter"), "The stand-in ended an action that was accepted.")
	await wait(1.0)
	same(ada.get_value("result(open_door, locked)"), 1.0, "Whether the door was locked")
	var arguments: Dictionary = {"force": 3.0, "key": "iron"}
	same(_heard, [[ada, "action", "open_door", arguments, Vector3(2, 0, 1)]], "The step")


func test_an_action_can_fail_at_once() -> void:
	add_world()
	var ada: MienCharacter = spawn(Node3D.new(), Vector3.ZERO)
	ada.action_started.connect(func(step: MienStep) -> void: step.fail())
	ada.perform("enter")
	await wait(0.3)
	same(ada.get_value("failures"), 1.0, "The number of failures")


func test_a_script_takes_over_a_walk() -> void:
	add_world()
	var body: Node3D = Node3D.new()
	var ada: MienCharacter = spawn(body, Vector3.ZERO)
	var take: Callable = func(step: MienStep) -> void:
		if step.kind == "go_to":
			step.accept()
	ada.step_started.connect(take)
	ada.perform_toward("go", Vector3(5, 0, 0))
	await wait(2.0)
	same(body.position, Vector3.ZERO, "The position")
	var walk: MienStep = ada.get_step()
	walk.finish()
	await wait(0.2)
	check(not walk.is_current() and not is_doing(ada, "go"), "The walk goes on.")


func test_the_player_answers_a_question() -> void:
	add_world()
	spawn(Node3D.new(), Vector3(0, 0, -2), {"is_player": true})
	var ada: MienCharacter = spawn(Node3D.new(), Vector3.ZERO)
	ada.perform("offer")
	await wait(0.3)
	ada.answer(ada.get_step().choices.find("Yes"))
	await wait(0.3)
	same(ada.get_value("reply"), 2.0, "The reply")


func test_handlers_may_restore_spawn_and_free() -> void:
	add_world()
	var body: Node3D = Node3D.new()
	var ada: MienCharacter = spawn(body, Vector3.ZERO)
	var meddle: Callable = func(_step: MienStep) -> void:
		world.restore(world.save())
		spawn(Node3D.new(), Vector3.ONE, {"character_name": "Bo"})
		remove_child(body)
		body.queue_free()
	world.action_started.connect(meddle)
	ada.perform("enter")
	await wait(0.5)
	same(world.get_characters(), [world.find_character("Bo")], "Who is left")
	world.find_character("Bo").line_spoken.connect(func(_text: String) -> void: world.free())
	world.find_character("Bo").perform("greet")
	await wait(0.5)
	check(not is_instance_valid(world), "The world is still there.")
