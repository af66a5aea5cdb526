@tool
extends NavigationRegion3D
## Builds the level from the scenario's walls and objects, and adds crates that only Godot knows.

const SCENARIO: String = "res://nightwatch/scenarios/yard.scenario.json"
const CRATES: Array[Vector3] = [
	Vector3(6, 0, 23.6),
	Vector3(17.6, 0, 19.5),
	Vector3(22.5, 0, 19),
	Vector3(20, 0, 5),
	Vector3(37.6, 0, 20),
	Vector3(1.6, 0, 10),
]
const CRATE_SIZE: Vector3 = Vector3(1.9, 1.3, 1.1)
const PLASTER: Color = Color("b8a98f")
const TIMBER: Color = Color("4a3526")
const LAMPLIGHT: Color = Color("ffc36e")

## The two ends of each side of the crates, for Mien's editor to draw.
var crate_sides: Array[Vector3] = []


func _ready() -> void:
	var scenario: Dictionary = load(SCENARIO).data
	var size: Vector3 = _point(scenario["size"])
	var ground: StaticBody3D = _solid(size / 2 + Vector3.DOWN, size + Vector3.UP)
	_part(ground, BoxMesh.new(), size + Vector3.UP, 0.5, Color.WHITE).material_override = _cobbles()
	for side: float in [0.0, 1.0]:
		_block(Vector3(size.x / 2, 0, size.z * side), Vector3(size.x, 1.2, 0.5), Color("6d6f7a"))
		_block(Vector3(size.x * side, 0, size.z / 2), Vector3(0.5, 1.2, size.z), Color("6d6f7a"))
	for wall: Dictionary in scenario["walls"].values():
		_house(_point(wall["at"]), _point(wall["size"], 1.2 + wall["height"] * 0.3))
	for object: String in scenario["objects"]:
		_object(object, scenario["objects"][object])
	for at: Vector3 in CRATES:
		_crate(at)
	if not Engine.is_editor_hint():
		bake_navigation_mesh(false)


func _point(pair: Array, height: float = 0.0) -> Vector3:
	return Vector3(pair[0], height, pair[1])


func _house(at: Vector3, size: Vector3) -> void:
	var house: StaticBody3D = _block(at, size, PLASTER)
	for height: float in [0.1, size.y - 0.1]:
		_part(house, BoxMesh.new(), Vector3(size.x + 0.1, 0.2, size.z + 0.1), height, TIMBER)
	var roof_size: Vector3 = Vector3(size.z + 0.6, 1.4, size.x + 0.6)
	_part(house, PrismMesh.new(), roof_size, size.y + 0.7, Color("8a4a3c")).rotation.y = PI / 2
	for course: int in range(-6, 7):
		var share: float = course / 6.0
		var ridge: Vector3 = Vector3(roof_size.z + 0.1, 0.1, 0.14)
		var rise: float = size.y + 1.4 * (1.0 - absf(share))
		_part(house, BoxMesh.new(), ridge, rise, Color("6b362d")).position.z = (
			share * roof_size.x / 2
		)
	var bays: int = roundi(size.x / 2.0)
	for bay: int in bays + 1:
		var x: float = size.x * (float(bay) / bays - 0.5)
		var post_size: Vector3 = Vector3(0.2, size.y, size.z + 0.08)
		_part(house, BoxMesh.new(), post_size, size.y / 2, TIMBER).position.x = x
		if bay < bays:
			var is_door: bool = bay == 1
			var hole: Vector3 = Vector3(1, 1.9, 0.1) if is_door else Vector3(0.7, 0.7, 0.1)
			var part: MeshInstance3D = _part(
				house, BoxMesh.new(), hole, 0.95 if is_door else 1.4, TIMBER
			)
			part.position += Vector3(x + size.x / bays / 2, 0, size.z / 2)
			part.material_override.emission_enabled = not is_door
			part.material_override.emission = LAMPLIGHT
	var lamp: OmniLight3D = OmniLight3D.new()
	lamp.light_color = LAMPLIGHT
	lamp.light_energy = 1.1
	lamp.omni_range = 5.0
	lamp.position = Vector3(0, 1.8, size.z / 2 + 0.9)
	house.add_child(lamp)


func _object(title: String, object: Dictionary) -> void:
	var size: Vector3 = _point(object["size"], object.get("height", 0.9))
	var colour: Color = Color(object.get("colour", "#7d828f"))
	var body: StaticBody3D = _solid(_point(object["at"]), size)
	body.name = title
	for tag: String in object.get("tags", []):
		body.add_to_group(tag)
	if object.get("round", false):
		_part(body, CylinderMesh.new(), size, size.y / 2, colour)
		_part(body, CylinderMesh.new(), size * Vector3(0.75, 0.02, 0.75), size.y, Color("14243a"))
		return
	_part(body, BoxMesh.new(), size, size.y / 2, TIMBER)
	var gold: MeshInstance3D = _part(
		body, BoxMesh.new(), size * Vector3(1.06, 0.3, 1.06), size.y, colour
	)
	gold.name = "Gold"
	gold.material_override.emission_enabled = true
	gold.material_override.emission = colour


func _crate(at: Vector3) -> void:
	var crate: StaticBody3D = _block(at, CRATE_SIZE, Color("96703f"))
	for x: float in [-0.85, 0.0, 0.85]:
		var band: Vector3 = Vector3(0.12, CRATE_SIZE.y + 0.06, CRATE_SIZE.z + 0.06)
		_part(crate, BoxMesh.new(), band, CRATE_SIZE.y / 2, TIMBER).position.x = x
	var corners: Array[Vector3] = [
		Vector3(1, 0, 1), Vector3(1, 0, -1), Vector3(-1, 0, -1), Vector3(-1, 0, 1)
	]
	for index: int in 4:
		crate_sides.append(at + corners[index - 1] * CRATE_SIZE / 2)
		crate_sides.append(at + corners[index] * CRATE_SIZE / 2)


func _block(at: Vector3, size: Vector3, colour: Color) -> StaticBody3D:
	var body: StaticBody3D = _solid(at, size)
	_part(body, BoxMesh.new(), size, size.y / 2, colour)
	return body


## A box that blocks walking and sight. `at` is the middle of its underside.
func _solid(at: Vector3, size: Vector3) -> StaticBody3D:
	var shape: CollisionShape3D = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	shape.position.y = size.y / 2
	var body: StaticBody3D = StaticBody3D.new()
	body.position = at
	body.add_child(shape)
	add_child(body)
	return body


func _part(body: Node3D, mesh: Mesh, size: Vector3, height: float, colour: Color) -> MeshInstance3D:
	if mesh is CylinderMesh:
		mesh.top_radius = size.x / 2
		mesh.bottom_radius = size.x / 2
		mesh.height = size.y
		mesh.radial_segments = 20
	else:
		mesh.set("size", size)
	var part: MeshInstance3D = MeshInstance3D.new()
	part.mesh = mesh
	part.position.y = height
	part.material_override = StandardMaterial3D.new()
	part.material_override.albedo_color = colour
	body.add_child(part)
	return part


func _cobbles() -> StandardMaterial3D:
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.noise_type = FastNoiseLite.TYPE_CELLULAR
	noise.cellular_return_type = FastNoiseLite.RETURN_DISTANCE2_SUB
	noise.cellular_jitter = 0.7
	noise.fractal_type = FastNoiseLite.FRACTAL_NONE
	noise.frequency = 0.04
	var texture: NoiseTexture2D = NoiseTexture2D.new()
	texture.noise = noise
	texture.seamless = true
	texture.seamless_blend_skirt = 0.02
	texture.color_ramp = Gradient.new()
	texture.color_ramp.offsets = PackedFloat32Array([0.0, 0.14, 1.0])
	texture.color_ramp.colors = PackedColorArray(
		[Color("44444a"), Color("66666c"), Color("7a7a80")]
	)
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_texture = texture
	material.uv1_triplanar = true
	material.uv1_scale = Vector3.ONE * 0.1
	return material
