@icon("icons/character.svg")
class_name MienPose
extends SkeletonModifier3D
## Lays a [MienCharacter]'s posture, gestures and gaze over a humanoid [Skeleton3D].
##
## A character adds one to its body's skeleton by itself. Add your own to change these settings.
## The bones must be named as in [SkeletonProfileHumanoid]. Their axes and rest pose may be any.

enum Mode {
	AUTOMATIC,  ## Overlay if the body has an [AnimationMixer], and otherwise the whole body.
	WHOLE_BODY,  ## Mien poses every joint, and walks the legs.
	OVERLAY,  ## The trunk, head and eyes are turned on top of your own animation.
}

const TRUNK: Array[String] = ["Spine", "Chest", "Neck", "Head", "LeftShoulder", "RightShoulder"]
const ARM_PARTS: Array[String] = ["UpperArm", "LowerArm", "Hand"]

## Whose pose it is. If empty, it is the nearest [MienCharacter] under an ancestor.
@export var character: MienCharacter
## How much of the body Mien poses.
@export var mode: Mode = Mode.AUTOMATIC
## In an overlay, how far Mien's gestures take the place of the animation's arms.
@export_range(0.0, 1.0) var arms: float = 0.0
## Further than this from the camera, the pose is not worked out again.
@export_range(0.0, 200.0, 1.0, "or_greater", "suffix:m") var max_distance: float = 60.0

var _joints: Array[Joint] = []
var _eyes: Array[Joint] = []
var _is_animated: bool = false
## Takes a shift of Mien's hips to one of this skeleton's.
var _shift_basis: Basis
var _pose: Dictionary = {}


class Joint:
	## Its index in the skeleton, or -1.
	var bone: int
	## Its parent's index among the joints.
	var parent: int = -1
	var is_trunk: bool
	var is_arm: bool
	## The bone's pose is [code]before * rotation * after[/code], for a rotation of Mien's.
	var before: Quaternion
	var after: Quaternion
	## What its children must take over, if the skeleton lacks this bone.
	var missed: Quaternion


func _ready() -> void:
	var ancestor: Node = get_parent()
	while character == null and ancestor != null:
		for child: Node in ancestor.get_children():
			if child is MienCharacter:
				character = child
		ancestor = ancestor.get_parent()
	if character == null:
		push_warning("%s: It has no MienCharacter. Set its Character." % get_path())
		return
	var mixers: Array[Node] = character.get_parent().find_children(
		"*", "AnimationMixer", true, false
	)
	_is_animated = not mixers.is_empty()
	_retarget(get_skeleton())


func _process_modification_with_delta(_delta: float) -> void:
	if _joints.is_empty() or not is_instance_valid(character) or not character.has_mind():
		return
	var camera: Camera3D = get_viewport().get_camera_3d()
	var is_far: bool = camera and camera.global_position.distance_to(global_position) > max_distance
	if _pose.is_empty() or not is_far:
		_pose = character.get_pose()

	var skeleton: Skeleton3D = get_skeleton()
	var is_overlay: bool = mode == Mode.OVERLAY or (mode == Mode.AUTOMATIC and _is_animated)
	var rotations: Array[Quaternion] = _pose["rotations"]
	for index: int in _joints.size():
		var joint: Joint = _joints[index]
		var turn: Quaternion = rotations[index]
		if joint.parent >= 0:
			turn = _joints[joint.parent].missed * turn
		if joint.bone < 0:
			joint.missed = turn
		elif not is_overlay:
			skeleton.set_bone_pose_rotation(joint.bone, joint.before * turn * joint.after)
		elif joint.is_trunk:
			_add(skeleton, joint, turn)
		elif joint.is_arm and arms > 0.0:
			var animated: Quaternion = skeleton.get_bone_pose_rotation(joint.bone)
			var own: Quaternion = joint.before * turn * joint.after
			skeleton.set_bone_pose_rotation(joint.bone, animated.slerp(own, arms))
	if not is_overlay:
		var hips: int = _joints[0].bone
		var shift: Vector3 = _shift_basis * _pose["shift"]
		skeleton.set_bone_pose_position(hips, skeleton.get_bone_rest(hips).origin + shift)
	var look: Vector2 = _pose["eyes"]
	for eye: Joint in _eyes:
		_add(skeleton, eye, Quaternion.from_euler(Vector3(-look.y, look.x, 0.0)))


func _add(skeleton: Skeleton3D, joint: Joint, turn: Quaternion) -> void:
	var animated: Quaternion = skeleton.get_bone_pose_rotation(joint.bone)
	var added: Quaternion = joint.before * turn * joint.before.inverse()
	skeleton.set_bone_pose_rotation(joint.bone, added * animated)


## Works out how each of Mien's joints turns its bone.
func _retarget(skeleton: Skeleton3D) -> void:
	for bone: String in ["Hips", "Head", "LeftUpperLeg", "RightUpperLeg"]:
		if skeleton == null or skeleton.find_bone(bone) < 0:
			var remedy: String = "Import the model with a Bone Map, or turn off Pose Skeleton."
			push_warning("%s: The skeleton has no bone %s. %s" % [get_path(), bone, remedy])
			return
	var frame: Basis = _frame(skeleton)
	var table: Array[Dictionary] = MienCharacter.get_joints()
	# Each bone's turn from the skeleton's rest pose to Mien's, in which the limbs hang down.
	var lowered: Dictionary[int, Quaternion] = {}
	for row: Dictionary in table:
		var bone: int = skeleton.find_bone(row["bone"])
		var end: int = skeleton.find_bone(_limb_end(row["bone"]))
		if bone >= 0 and end >= 0:
			var along: Vector3 = _rest_position(skeleton, end) - _rest_position(skeleton, bone)
			lowered[bone] = Quaternion(along.normalized(), -frame.y)
	for row: Dictionary in table:
		var joint: Joint = _joint(skeleton, row["bone"], frame, lowered)
		joint.parent = row["parent"]
		_joints.append(joint)
	for eye: String in ["LeftEye", "RightEye"]:
		if skeleton.find_bone(eye) >= 0:
			_eyes.append(_joint(skeleton, eye, frame, lowered))

	var hips: int = _joints[0].bone
	var size: float = _rest_position(skeleton, hips).dot(frame.y) / table[0]["offset"].y
	var root: int = skeleton.get_bone_parent(hips)
	var above: Basis = skeleton.get_bone_global_rest(root).basis if root >= 0 else Basis.IDENTITY
	_shift_basis = above.inverse() * frame * size


func _joint(
	skeleton: Skeleton3D, bone: String, frame: Basis, lowered: Dictionary[int, Quaternion]
) -> Joint:
	var joint: Joint = Joint.new()
	joint.bone = skeleton.find_bone(bone)
	joint.is_trunk = bone in TRUNK
	joint.is_arm = bone.trim_prefix("Left").trim_prefix("Right") in ARM_PARTS
	if joint.bone >= 0:
		var into_mien: Quaternion = frame.get_rotation_quaternion().inverse()
		var parent: int = skeleton.get_bone_parent(joint.bone)
		joint.before = (into_mien * _hanging(skeleton, parent, lowered)).inverse()
		joint.after = into_mien * _hanging(skeleton, joint.bone, lowered)
	return joint


## A bone's rotation in the skeleton's space, when the body is in Mien's rest pose.
func _hanging(skeleton: Skeleton3D, bone: int, lowered: Dictionary[int, Quaternion]) -> Quaternion:
	if bone < 0:
		return Quaternion.IDENTITY
	# A hand or a twist bone goes with the limb above it. A foot stays flat.
	var limb: int = -1 if skeleton.get_bone_name(bone).ends_with("Foot") else bone
	while limb >= 0 and not lowered.has(limb):
		limb = skeleton.get_bone_parent(limb)
	var rest: Quaternion = skeleton.get_bone_global_rest(bone).basis.get_rotation_quaternion()
	return lowered.get(limb, Quaternion.IDENTITY) * rest


## The figure's left, up and ahead, in the skeleton's space.
func _frame(skeleton: Skeleton3D) -> Basis:
	var up: Vector3 = _axis_between(skeleton, "Hips", "Head")
	var left: Vector3 = _axis_between(skeleton, "RightUpperLeg", "LeftUpperLeg")
	return Basis(left, up, left.cross(up))


func _axis_between(skeleton: Skeleton3D, from: String, to: String) -> Vector3:
	var start: Vector3 = _rest_position(skeleton, skeleton.find_bone(from))
	var along: Vector3 = _rest_position(skeleton, skeleton.find_bone(to)) - start
	var longest: int = along.abs().max_axis_index()
	return Basis.IDENTITY[longest] * signf(along[longest])


func _rest_position(skeleton: Skeleton3D, bone: int) -> Vector3:
	return skeleton.get_bone_global_rest(bone).origin


## The bone at which a part of a limb ends, or nothing for any other.
func _limb_end(bone: String) -> String:
	if bone.ends_with("UpperArm") or bone.ends_with("UpperLeg"):
		return bone.replace("Upper", "Lower")
	if bone.contains("Lower"):
		return bone.replace("LowerArm", "Hand").replace("LowerLeg", "Foot")
	return ""
