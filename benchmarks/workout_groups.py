"""Search with one clip and no model: is another clip of its source video among the first five?

Usage: python benchmarks/workout_groups.py LIBRARY
"""

import os
import sys
from collections import Counter
from pathlib import Path

from shotseek import Library
from shotseek.evaluate.labelled_footage import read_marks

folder = Path(os.environ["SHOTSEEK_DATA"], "workout").resolve()
groups = {mark.path: mark.group for mark in read_marks(folder)}
sizes = Counter(groups.values())
asked = [path for path, group in groups.items() if sizes[group] > 1]
with Library(sys.argv[1]) as library:
    library.index(folder, channels="color,texture")
    found = 0
    for path in asked:
        others = [hit for hit in library.search(like=path, per_video=True) if hit.path != path]
        found += any(groups[hit.path] == groups[path] for hit in others[:5])
print(f"{found} of {len(asked)} clips: {found / len(asked):.1%} (target 95%)")
