"""PySceneDetect's adaptive detector, as a whole process. Prints each file's cuts as JSON.

Usage: python find_cuts.py BACKEND SECONDS FILE...   (0 seconds means the whole file)
"""

import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from scenedetect import AdaptiveDetector, SceneManager, open_video


def cuts(backend: str, seconds: float, path: str) -> list[int]:
    options = {"threading_mode": "AUTO"} if backend == "pyav" else {}
    manager = SceneManager()
    manager.add_detector(AdaptiveDetector())
    manager.detect_scenes(open_video(path, backend=backend, **options), duration=seconds or None)
    return [start.frame_num for start, _ in manager.get_scene_list()[1:]]


if __name__ == "__main__":
    backend, seconds, *paths = sys.argv[1:]
    find = partial(cuts, backend, float(seconds))
    if len(paths) == 1:
        print(json.dumps([find(paths[0])]))
    else:
        with ProcessPoolExecutor(os.cpu_count()) as pool:
            print(json.dumps(list(pool.map(find, paths))))
