extends "test_case.gd"

## The ground is a U. The way from one tip to the other is round the gap between them.
const CORNERS: Array[Vector2] = [
	Vector2(-1, -1),
	Vector2(1, -1),
	Vector2(1, 5),
	Vector2(-1, 7),
	Vector2(5, 5),
	Vector2(7, 7),
	Vector2(5, -1),
	Vector2(7, -1),
]
const POLYGONS: Array[Array] = [[0, 1, 2, 3], [2, 4, 5, 3], [6, 7, 5, 4]]
const GAP: Rect2 = Rect2(1.4, -1, 3.2, 5.6)


func test_an_agent_leads_round_a_gap_and_up_a_slope() -> void:
	add_world()
	_add_region_3d(0.25)
	var body: Node3D = _with_agent(Node3D.new())
	var character: MienCharacter = spawn(body, Vector3.ZERO)
	await _walk_round(character, Vector3(6, 0, 0), 1.0)
	near(body.position, Vector3(6, 1.5, 0), 0.7, "The body")


func test_an_agent_leads_a_character_body() -> void:
	add_world()
	add_floor()
	_add_region_3d(0.0)
	var body: Node3D = _with_agent(CharacterBody3D.new())
	await _walk_round(spawn(body, Vector3.ZERO), Vector3(6, 0, 0), 1.0)
	near(body.position, Vector3(6, 0, 0), 0.55, "The body")


func test_a_2d_agent_leads_round_a_gap() -> void:
	add_world()
	var region: NavigationRegion2D = NavigationRegion2D.new()
	var mesh: NavigationPolygon = NavigationPolygon.new()
	mesh.vertices = PackedVector2Array(CORNERS.map(func(it: Vector2) -> Vector2: return it * 100))
	for polygon: Array in POLYGONS:
		mesh.add_polygon(PackedInt32Array(polygon))
	region.navigation_polygon = mesh
	add_child(region)
	var body: CharacterBody2D = CharacterBody2D.new()
	body.add_child(NavigationAgent2D.new())
	await _walk_round(spawn(body, Vector2.ZERO), Vector2(600, 0), 100.0)
	near(body.position, Vector2(600, 0), 55.0, "The body")


func test_a_spot_off_the_mesh_fails_the_walk() -> void:
	add_world()
	_add_region_3d(0.0)
	var body: Node3D = _with_agent(Node3D.new())
	var character: MienCharacter = spawn(body, Vector3.ZERO)
	character.perform_toward("go", Vector3(-9, 0, 0))
	await until(func() -> bool: return character.get_value("failures") == 1.0, "the walk failed")
	near(body.position, Vector3(-1, 0, 0), 0.3, "The body")


func test_a_missing_mesh_is_reported() -> void:
	add_world()
	var character: MienCharacter = spawn(_with_agent(Node3D.new()), Vector3.ZERO)
	character.perform_toward("go", Vector3(9, 0, 0))
	await until(func() -> bool: return character.get_value("failures") == 1.0, "the walk failed")
	logged("finds no navigation mesh")


func test_agents_with_avoidance_pass_each_other() -> void:
	add_world()
	_add_region_3d(0.0)
	var ends: Array[Vector3] = [Vector3(0.05, 0, 0), Vector3(-0.05, 0, 5)]
	var bodies: Array[Node3D] = []
	for index: int in 2:
		bodies.append(_with_agent(Node3D.new()))
		bodies[index].get_child(0).set("avoidance_enabled", true)
		spawn(bodies[index], ends[index]).perform_toward("go", ends[1 - index])
	var least: float = INF
	for _frame: int in 480:
		await get_tree().physics_frame
		least = minf(least, bodies[0].position.distance_to(bodies[1].position))
	check(least > 0.7, "They came within %.2f m." % least)
	near(bodies[0].position, ends[1], 0.55, "The first")


func _with_agent(body: Node3D) -> Node3D:
	var agent: NavigationAgent3D = NavigationAgent3D.new()
	agent.path_desired_distance = 0.4
	body.add_child(agent)
	return body


## The mesh is above the ground, as a baked one is.
func _add_region_3d(slope: float) -> void:
	var mesh: NavigationMesh = NavigationMesh.new()
	var lift: Callable = func(it: Vector2) -> Vector3:
		return Vector3(it.x, 0.2 + it.x * slope, it.y)
	mesh.vertices = PackedVector3Array(CORNERS.map(lift))
	for polygon: Array in POLYGONS:
		mesh.add_polygon(PackedInt32Array(polygon))
	var region: NavigationRegion3D = NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)


func _walk_round(character: MienCharacter, to: Variant, scale: float) -> void:
	await until_mapped(to)
	character.perform_toward("go", to)
	await wait(0.2)
	var is_over: Callable = func() -> bool:
		var at: Variant = character.get_parent().get("position") / scale
		var is_in_gap: bool = GAP.has_point(at if at is Vector2 else Vector2(at.x, at.z))
		return (
			not check(not is_in_gap, "It is in the gap, at %s." % at)
			or not is_doing(character, "go")
		)
	await until(is_over, "the walk ended")
	same(character.get_value("failures"), 0.0, "The number of failures")
