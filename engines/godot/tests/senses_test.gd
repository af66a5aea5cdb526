extends "test_case.gd"


func test_a_wall_hides_and_people_do_not() -> void:
	add_world()
	add_floor()
	var guard: MienCharacter = spawn(CharacterBody3D.new(), Vector3.ZERO)
	spawn(CharacterBody3D.new(), Vector3(0, 0, -2))
	var player: MienCharacter = spawn(CharacterBody3D.new(), Vector3(0, 0, -8), {"is_player": true})
	await _sees(guard, true, "past a bystander")
	var wall: StaticBody3D = add_box(Vector3(0, 1, -5), Vector3(4, 2, 0.2))
	await _sees(guard, false, "through a wall")
	wall.collision_layer = 2
	await _sees(guard, true, "through a wall of another layer")
	world.sight_mask = 3
	await _sees(guard, false, "with both layers in the mask")
	wall.position.y = 0.2
	await _sees(guard, true, "over a low wall")
	player.eye_height = 0.6
	await _sees(guard, false, "crouching behind it")
	player.eye_height = 1.5
	player.concealed = true
	await _sees(guard, false, "when concealed")
	player.concealed = false
	await _sees(guard, true, "again")
	player.get_parent().queue_free()
	await _sees(guard, false, "once freed")


func test_walls_hide_in_a_large_crowd_far_from_the_player() -> void:
	add_world()
	spawn(Node3D.new(), Vector3(0, 0, 50), {"is_player": true})
	for index: int in 100:
		spawn(Node3D.new(), Vector3(100 + index * 30, 0, 0))
	var guard: MienCharacter = spawn(Node3D.new(), Vector3.ZERO)
	spawn(Node3D.new(), Vector3(0, 0, -8), {"character_type": "clerk"})
	var wall: StaticBody3D = add_box(Vector3(0, 1, -5), Vector3(4, 2, 0.2))
	await wait(1.5)
	same(guard.get_value("meetings"), 0.0, "The number of people seen through the wall")
	wall.queue_free()
	await wait(1.3)
	same(guard.get_value("meetings"), 1.0, "The number of people seen in the open")


func test_a_2d_wall_hides() -> void:
	add_world()
	var guard: MienCharacter = spawn(CharacterBody2D.new(), Vector2.ZERO)
	spawn(CharacterBody2D.new(), Vector2(800, 0), {"is_player": true})
	await _sees(guard, true, "in the open")
	var wall: StaticBody2D = StaticBody2D.new()
	var shape: CollisionShape2D = CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	wall.position = Vector2(400, 0)
	wall.add_child(shape)
	add_child(wall)
	await _sees(guard, false, "through a wall")


func test_a_noise_passes_a_wall_and_a_thing_does_not() -> void:
	add_world()
	var guard: MienCharacter = spawn(Node3D.new(), Vector3.ZERO)
	var wall: StaticBody3D = add_box(Vector3(0, 1, -5), Vector3(4, 2, 0.2))
	await wait(0.5)
	world.send_event_at("noise", Vector3(0, 0, -8))
	world.send_event_at("noise", Vector3(0, 0, -30))
	world.place_thing("glove", "clue", Vector3(0, 0, -8))
	await wait(1.0)
	same(guard.get_value("noises"), 1.0, "The number of noises heard")
	same(guard.get_value("finds"), 0.0, "The number of finds behind the wall")
	wall.queue_free()
	await wait(1.0)
	same(guard.get_value("finds"), 1.0, "The number of finds in the open")


func test_the_game_can_hand_in_percepts() -> void:
	add_world()
	var guard: MienCharacter = spawn(Node3D.new(), Vector3.ZERO)
	var behind: Node3D = Node3D.new()
	spawn(behind, Vector3(0, 0, 8), {"is_player": true})
	await _sees(guard, false, "behind its back")
	guard.set_percepts([{"other": behind, "strength": 1}])
	await _sees(guard, true, "by a percept")
	guard.clear_percepts()
	await _sees(guard, false, "with the percepts cleared")


func _sees(guard: MienCharacter, sees: bool, how: String) -> void:
	await wait(0.6)
	same(guard.get_value("user_in_view") == 1.0, sees, "Whether it sees the player " + how)
