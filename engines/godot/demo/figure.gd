@tool
extends Skeleton3D
## A person of primitives, on a skeleton with the bones and axes of Godot's humanoid profile.

## Where each bone is in the T-pose. Those of the right side mirror the left.
const JOINTS: Dictionary[String, Vector3] = {
	"Root": Vector3.ZERO,
	"Hips": Vector3(0, 0.96, 0),
	"Spine": Vector3(0, 1.05, 0),
	"Chest": Vector3(0, 1.2, 0),
	"UpperChest": Vector3(0, 1.33, 0),
	"Neck": Vector3(0, 1.46, 0),
	"Head": Vector3(0, 1.53, 0),
	"Eye": Vector3(0.05, 1.66, 0.1),
	"Shoulder": Vector3(0.04, 1.4, 0),
	"UpperArm": Vector3(0.22, 1.4, 0),
	"LowerArm": Vector3(0.5, 1.4, 0),
	"Hand": Vector3(0.75, 1.4, 0),
	"UpperLeg": Vector3(0.1, 0.91, 0),
	"LowerLeg": Vector3(0.1, 0.49, 0),
	"Foot": Vector3(0.1, 0.08, 0),
}
const SKIN: Color = Color("e0ac88")
const LEATHER: Color = Color("33261f")
const STEEL: Color = Color("b9c2cf")

@export var coat: Color = Color("3f6fd0")
@export var trousers: Color = Color("2a3350")
## A guard has a helmet and a lantern, and anyone else a hood.
@export var is_guard: bool = true

var _attachments: Dictionary[String, BoneAttachment3D] = {}


func _ready() -> void:
	if get_bone_count() == 0:
		_add_bones()
	_limb("Hips", Vector3(0, 0.9, 0), Vector3(0, 1.02, 0), 0.18, coat)
	_limb("Chest", Vector3(0, 1.16, 0), Vector3(0, 1.3, 0), 0.19, coat)
	_limb("UpperChest", Vector3(-0.17, 1.39, 0), Vector3(0.17, 1.39, 0), 0.09, coat)
	_cone("Spine", Vector3(0, 1.04, 0), 0.19, 0.19, 0.07, LEATHER)
	_ball("Head", Vector3(0, 1.64, 0.01), 0.13, SKIN)
	for side: String in ["Left", "Right"]:
		_limb_between(side + "UpperArm", side + "LowerArm", 0.065, coat)
		_limb_between(side + "LowerArm", side + "Hand", 0.055, coat)
		_limb_between(side + "UpperLeg", side + "LowerLeg", 0.09, trousers)
		_limb_between(side + "LowerLeg", side + "Foot", 0.07, LEATHER)
		_ball(side + "Hand", _joint(side + "Hand") * Vector3(1.06, 1, 1), 0.06, SKIN)
		_ball(side + "Eye", _joint(side + "Eye") + Vector3(0, 0, 0.025), 0.018, Color.BLACK)
		var heel: Vector3 = _joint(side + "Foot") - Vector3(0, 0.02, 0)
		_limb(side + "Foot", heel, heel + Vector3(0, 0, 0.13), 0.06, LEATHER)
	if is_guard:
		_ball("Head", Vector3(0, 1.73, 0), 0.125, STEEL)
		_cone("Head", Vector3(0, 1.72, 0), 0.12, 0.22, 0.05, STEEL)
		var lantern: MeshInstance3D = _ball("Hips", Vector3(0.23, 0.92, 0.1), 0.07, Color("ffd68a"))
		lantern.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	else:
		_ball("Head", Vector3(0, 1.67, -0.035), 0.155, coat)
		_ball("UpperChest", Vector3(0, 1.27, -0.24), 0.16, Color("a08658"))


func _add_bones() -> void:
	var profile: SkeletonProfileHumanoid = SkeletonProfileHumanoid.new()
	for index: int in profile.bone_size:
		var bone: String = profile.get_bone_name(index)
		if not JOINTS.has(bone.trim_prefix("Left").trim_prefix("Right")):
			continue
		var added: int = add_bone(bone)
		var parent: int = find_bone(profile.get_bone_parent(index))
		var above: Transform3D = get_bone_global_rest(parent) if parent >= 0 else Transform3D()
		var axes: Basis = profile.get_reference_pose(index).basis
		set_bone_parent(added, parent)
		set_bone_rest(added, Transform3D(axes, above.affine_inverse() * _joint(bone)))
	reset_bone_poses()


func _joint(bone: String) -> Vector3:
	var left: Vector3 = JOINTS[bone.trim_prefix("Left").trim_prefix("Right")]
	return left * Vector3(-1, 1, 1) if bone.begins_with("Right") else left


func _limb_between(bone: String, end: String, radius: float, colour: Color) -> void:
	_limb(bone, _joint(bone), _joint(end), radius, colour)


func _limb(bone: String, from: Vector3, to: Vector3, radius: float, colour: Color) -> void:
	var mesh: CapsuleMesh = CapsuleMesh.new()
	mesh.radius = radius
	mesh.height = from.distance_to(to) + 2.0 * radius
	mesh.radial_segments = 12
	mesh.rings = 3
	var along: Vector3 = from.direction_to(to)
	var axes: Basis = Basis(Quaternion(Vector3.UP, -along if along.y < 0.0 else along))
	_attach(bone, mesh, Transform3D(axes, (from + to) / 2.0), colour)


func _ball(bone: String, at: Vector3, radius: float, colour: Color) -> MeshInstance3D:
	var mesh: SphereMesh = SphereMesh.new()
	mesh.radius = radius
	mesh.height = 2.0 * radius
	mesh.radial_segments = 14
	mesh.rings = 7
	return _attach(bone, mesh, Transform3D(Basis(), at), colour)


func _cone(
	bone: String, at: Vector3, top: float, bottom: float, height: float, colour: Color
) -> void:
	var mesh: CylinderMesh = CylinderMesh.new()
	mesh.top_radius = top
	mesh.bottom_radius = bottom
	mesh.height = height
	mesh.radial_segments = 14
	_attach(bone, mesh, Transform3D(Basis(), at), colour)


## Hangs a mesh on a bone. `place` is where it is in the T-pose.
func _attach(bone: String, mesh: Mesh, place: Transform3D, colour: Color) -> MeshInstance3D:
	if not _attachments.has(bone):
		_attachments[bone] = BoneAttachment3D.new()
		_attachments[bone].bone_name = bone
		add_child(_attachments[bone])
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = colour
	material.rim_enabled = true
	material.rim = 0.4
	var part: MeshInstance3D = MeshInstance3D.new()
	part.mesh = mesh
	part.material_override = material
	part.transform = get_bone_global_rest(find_bone(bone)).affine_inverse() * place
	_attachments[bone].add_child(part)
	return part
