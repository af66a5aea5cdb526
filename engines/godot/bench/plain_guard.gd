extends Node3D
## The night watch's guard as a plain state machine. He looks only for thieves, five times a second.

enum State { PATROLLING, INVESTIGATING, CHASING, SEARCHING, ARRESTING }

const PACE: float = 1.2
const VIEW_M: float = 11.0
const HEARING_M: float = 19.0
const EARSHOT_M: float = 35.0
const EYES: Vector3 = Vector3.UP * 1.5

static var guards: Array[Node3D] = []
static var thieves: Array[Node3D] = []

var state: State = State.PATROLLING

var _goal: Vector3
var _trail: Vector3
var _quarry: Node3D
var _legs: int = 0
var _wait_s: float = 0.0
var _search_s: float = 0.0
var _look_s: float = randf() * 0.2


func _ready() -> void:
	_goal = _near(position, 12.0)


func _physics_process(delta: float) -> void:
	_look_s -= delta
	if _look_s <= 0.0:
		_look_s += 0.2
		_look()
	if _wait_s > 0.0:
		_wait_s -= delta
		return
	match state:
		State.PATROLLING:
			if _walk(PACE * delta, 0.2):
				_legs += 1
				_wait_s = 3.0 if _legs % 4 == 0 else 0.0
				_goal = _near(position, 12.0)
		State.INVESTIGATING:
			if _walk(PACE * 1.5 * delta, 2.0):
				_enter(State.PATROLLING, 3.0)
		State.CHASING:
			_goal = _quarry.position
			if _walk(PACE * 2.2 * delta, 1.2):
				_enter(State.ARRESTING, 3.0)
		State.SEARCHING:
			_search_s -= delta
			if _walk(PACE * 1.8 * delta, 1.0):
				_goal = _near(_trail, 5.0)
			if _search_s <= 0.0:
				_enter(State.PATROLLING, 2.0)
		State.ARRESTING:
			_enter(State.PATROLLING, 0.0)


func hear(at: Vector3, reach: float = HEARING_M) -> void:
	if state == State.PATROLLING and position.distance_squared_to(at) < reach * reach:
		_goal = at
		_enter(State.INVESTIGATING, 1.2)


func _look() -> void:
	if state == State.CHASING:
		if not _sees(_quarry):
			_trail = _quarry.position
			_search_s = 20.0
			_enter(State.SEARCHING, 0.0)
	elif state != State.ARRESTING:
		for thief: Node3D in thieves:
			if _sees(thief):
				_quarry = thief
				_enter(State.CHASING, 0.0)
				if randf() < 0.7:
					for guard: Node3D in guards:
						guard.call(&"hear", position, EARSHOT_M)
				return


func _sees(thief: Node3D) -> bool:
	var way: Vector3 = thief.position - position
	if way.length_squared() > VIEW_M * VIEW_M or way.normalized().dot(-basis.z) < 0.5:
		return false
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		position + EYES, thief.position + EYES, 1
	)
	return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


## Gives whether he has arrived.
func _walk(stride: float, within: float) -> bool:
	var way: Vector3 = _goal - position
	if way.length() <= within:
		return true
	rotation.y = rotate_toward(rotation.y, atan2(-way.x, -way.z), 0.12)
	position += way.normalized() * stride
	return false


func _enter(next: State, wait_s: float) -> void:
	state = next
	_wait_s = wait_s


func _near(middle: Vector3, reach: float) -> Vector3:
	return middle + Vector3.FORWARD.rotated(Vector3.UP, randf() * TAU) * sqrt(randf()) * reach
