"""Checks that bvhio, a BVH reader that is not ours, finds every joint where Mien has it.

Usage: scripts/install-storm && target/storm/bin/python scripts/agree_with_bvhio.py target/debug/mien
"""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import bvhio  # type: ignore[import-untyped]

PROJECTS = Path(__file__).resolve().parent.parent / "projects"
# bvhio works in 32-bit numbers, and a scene is thousands of centimetres across.
TOLERANCE_CM = 0.02
# Between them they walk, turn, sit, gesture and fight.
TAKES = [("square", "Anna", 0, 20), ("cafe", "Nora", 10, 30), ("cafe", "Remy", 5, 20), ("battle", "Maren", 30, 50)]


def farthest_off_cm(mien: str, project: str, character: str, start: int, end: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        motion, joints = Path(folder, "take.bvh"), Path(folder, "joints.json")
        flags = [f"--character={character}", f"--from={start}", f"--to={end}", f"--out={motion}", f"--joints={joints}"]
        subprocess.run([mien, "bvh", str(PROJECTS / project), *flags], check=True, stdout=subprocess.DEVNULL)
        ours, root = json.loads(joints.read_text()), bvhio.readAsHierarchy(str(motion))

    theirs = {joint.Name: joint for joint, _, _ in root.layout()}
    if sorted(theirs) != sorted(ours["joints"]) or not len(root.Keyframes) == len(ours["frames"]) == 30 * (end - start):
        sys.exit(f"{character} in {project}: the joints or the number of frames differ")
    farthest_cm = 0.0
    for frame, places in enumerate(ours["frames"]):
        root.loadPose(frame)
        gaps_cm = [math.dist(theirs[name].PositionWorld, place) for name, place in zip(ours["joints"], places)]
        farthest_cm = max(farthest_cm, *gaps_cm) if all(map(math.isfinite, gaps_cm)) else math.inf
    return farthest_cm


def main(mien: str) -> None:
    for project, character, start, end in TAKES:
        off_cm = farthest_off_cm(mien, project, character, start, end)
        print(f"{character} in {project}, {start} to {end} s: no joint is more than {off_cm:.4f} cm off")
        if off_cm > TOLERANCE_CM:
            sys.exit(f"That is over {TOLERANCE_CM} cm.")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
