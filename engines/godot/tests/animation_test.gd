extends "test_case.gd"

const Figure := preload("../demo/figure.gd")
## Each part of a limb, by the bones at its ends.
const LIMBS: Array[Array] = [
	["RightUpperArm", "RightLowerArm"],
	["RightLowerArm", "RightHand"],
	["LeftUpperArm", "LeftLowerArm"],
	["LeftUpperLeg", "LeftLowerLeg"],
	["Neck", "Head"],
]


func test_a_state_machine_follows_the_steps() -> void:
	add_world()
	var states: AnimationNodeStateMachine = AnimationNodeStateMachine.new()
	for state: String in ["idle", "walk", "big_wave", "open_door"]:
		states.add_node(state, _clip())
	var body: Node3D = Node3D.new()
	var playback: AnimationNodeStateMachinePlayback = _add_tree(body, states)["parameters/playback"]
	var ada: MienCharacter = spawn(body, Vector3.ZERO)
	var wanted: Dictionary[String, String] = {
		"rest": "idle", "go": "walk", "hail": "big_wave", "enter": "open_door", "greet": "idle"
	}
	for behaviour: String in wanted:
		ada.perform_toward(behaviour, Vector3(9, 0, 0))
		await wait(0.6)
		same(
			playback.get_current_node(), StringName(wanted[behaviour]), "The state in " + behaviour
		)


func test_a_blend_tree_follows_speed_weights_and_one_shots() -> void:
	add_world()
	var blends: AnimationNodeBlendTree = AnimationNodeBlendTree.new()
	var speed: AnimationNodeBlendSpace1D = AnimationNodeBlendSpace1D.new()
	speed.add_blend_point(_clip(), 0.0)
	var chain: Dictionary[String, AnimationNode] = {
		"speed": speed,
		"hunched": AnimationNodeAdd2.new(),
		"big_wave": AnimationNodeOneShot.new(),
		"animation_speed": AnimationNodeTimeScale.new(),
	}
	var last: String = ""
	for node: String in chain:
		blends.add_node(node, chain[node])
		if last:
			blends.connect_node(node, 0, last)
		if chain[node].get_input_count() == 2:
			blends.add_node(node + " clip", _clip())
			blends.connect_node(node, 1, node + " clip")
		last = node
	blends.connect_node("output", 0, last)
	var body: Node3D = Node3D.new()
	var tree: AnimationTree = _add_tree(body, blends)
	tree["parameters/animation_speed/scale"] = 9.0
	var clerk: MienCharacter = spawn(body, Vector3.ZERO, {"character_type": "clerk"})
	clerk.set_mood("fear", 2.5)
	clerk.perform_toward("go", Vector3(9, 0, 0))
	await wait(1.0)
	near(tree["parameters/speed/blend_position"], clerk.get_pace(), 0.02, "The speed")
	near(tree["parameters/hunched/add_amount"], 0.5, 0.03, "The weight")
	near(clerk.get_weights()["hunched"], 0.5, 0.03, "The weight, as a script reads it,")
	near(tree["parameters/animation_speed/scale"], 1.0, 0.5, "The time scale")
	check(not tree["parameters/big_wave/active"], "The one-shot fired too soon.")
	clerk.perform("hail")
	await wait(0.3)
	check(tree["parameters/big_wave/active"], "The one-shot did not fire.")


func test_a_humanoid_skeleton_takes_the_whole_pose() -> void:
	add_world()
	var body: Node3D = Node3D.new()
	var figure: Skeleton3D = Figure.new()
	body.add_child(figure)
	var ada: MienCharacter = spawn(body, Vector3.ZERO, {"use_model_front": true})
	ada.perform("hail")
	await wait(1.0)
	await figure.skeleton_updated
	var joints: Dictionary[String, Vector3] = _joint_positions(ada)
	for limb: Array in LIMBS:
		var along: Vector3 = _bone(figure, limb[1]).origin - _bone(figure, limb[0]).origin
		near(along.normalized(), joints[limb[0]].direction_to(joints[limb[1]]), 0.03, limb[0])
	check(_bone(figure, "RightHand").origin.y > 1.5, "The hand that waves is not up.")


func test_arms_can_gesture_over_an_animation_on_a_rig_with_other_axes() -> void:
	add_world()
	# Z is up, the arms slope down, no bone is turned, and there is no Chest and no Shoulder.
	var lying: Basis = Basis(Vector3.RIGHT, PI / 2)
	var rig: Skeleton3D = Skeleton3D.new()
	var bones: Array[Array] = [
		["Hips", "", Vector3(0, 1, 0)],
		["Spine", "Hips", Vector3(0, 0.1, 0)],
		["Head", "Spine", Vector3(0, 0.5, 0)],
		["LeftUpperLeg", "Hips", Vector3(0.1, 0, 0)],
		["RightUpperLeg", "Hips", Vector3(-0.1, 0, 0)],
		["RightUpperArm", "Spine", Vector3(-0.2, 0.3, 0)],
		["RightLowerArm", "RightUpperArm", Vector3(-0.2, -0.2, 0)],
		["RightHand", "RightLowerArm", Vector3(-0.2, -0.2, 0.05)],
	]
	for bone: Array in bones:
		var index: int = rig.add_bone(bone[0])
		rig.set_bone_parent(index, rig.find_bone(bone[1]))
		rig.set_bone_rest(index, Transform3D(Basis(), lying * bone[2]))
	rig.reset_bone_poses()
	var pose: MienPose = MienPose.new()
	pose.mode = MienPose.Mode.OVERLAY
	pose.arms = 1.0
	rig.add_child(pose)
	var body: Node3D = Node3D.new()
	body.add_child(rig)
	var ada: MienCharacter = spawn(body, Vector3.ZERO)
	ada.perform("hail")
	await wait(1.0)
	await rig.skeleton_updated
	var joints: Dictionary[String, Vector3] = _joint_positions(ada)
	for limb: Array in LIMBS.slice(0, 2):
		var along: Vector3 = _bone(rig, limb[0]).origin.direction_to(_bone(rig, limb[1]).origin)
		near(along, lying * joints[limb[0]].direction_to(joints[limb[1]]), 0.1, limb[0])
	same(rig.find_children("*", "MienPose", false, false).size(), 1, "The number of modifiers")


func test_posture_and_gaze_lie_over_an_animation() -> void:
	add_world()
	var body: Node3D = Node3D.new()
	var figure: Skeleton3D = Figure.new()
	body.add_child(figure)
	body.add_child(AnimationPlayer.new())
	var settings: Dictionary = {"character_type": "clerk", "use_model_front": true}
	var clerk: MienCharacter = spawn(body, Vector3.ZERO, settings.merged({"move_body": false}))
	var arm: int = figure.find_bone("LeftUpperArm")
	var animated: Quaternion = Quaternion(Vector3.RIGHT, 1.0)
	figure.set_bone_pose_rotation(arm, animated)
	await wait(1.0)
	await figure.skeleton_updated
	var upright: Transform3D = _bone(figure, "Head")
	clerk.set_mood("fear", 10.0)
	await wait(2.0)
	await figure.skeleton_updated
	check(_bone(figure, "Head").origin.z > upright.origin.z + 0.05, "The figure does not stoop.")
	check(figure.get_bone_pose_rotation(arm).is_equal_approx(animated), "The arm was changed.")

	clerk.set_mood("fear", 0.0)
	clerk.perform_toward("greet", spawn(Node3D.new(), Vector3(1.5, 0, 1.5)))
	await wait(0.9)
	await figure.skeleton_updated
	var ahead: Vector3 = _bone(figure, "Head").basis.z
	check(ahead.x > 0.3, "The head looks along %s, and not to its left." % ahead)


func _bone(figure: Skeleton3D, bone: String) -> Transform3D:
	return figure.get_bone_global_pose(figure.find_bone(bone))


## Where the joints are on Mien's own skeleton.
func _joint_positions(character: MienCharacter) -> Dictionary[String, Vector3]:
	var rotations: Array[Quaternion] = character.get_pose()["rotations"]
	var frames: Array[Transform3D] = []
	var positions: Dictionary[String, Vector3] = {}
	for joint: Dictionary in MienCharacter.get_joints():
		var above: Transform3D = frames[joint["parent"]] if frames else Transform3D.IDENTITY
		frames.append(above * Transform3D(Basis(rotations[frames.size()]), joint["offset"]))
		positions[joint["bone"]] = frames[-1].origin
	return positions


func _clip() -> AnimationNodeAnimation:
	var clip: AnimationNodeAnimation = AnimationNodeAnimation.new()
	clip.animation = "clip"
	return clip


func _add_tree(body: Node3D, tree_root: AnimationRootNode) -> AnimationTree:
	var library: AnimationLibrary = AnimationLibrary.new()
	library.add_animation("clip", Animation.new())
	var tree: AnimationTree = AnimationTree.new()
	tree.add_animation_library("", library)
	tree.tree_root = tree_root
	body.add_child(tree)
	return tree
