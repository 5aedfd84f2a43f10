"""`shots` and `index` beside PySceneDetect and `transformers`, as whole processes run alternately.

Usage: python benchmarks/indexing.py FOLDER [--rounds N] [KIND...]
The inputs are written to FOLDER if they are not there (see footage.py).
"""

import argparse
import json
import tempfile
from pathlib import Path

import footage
from processes import PEER_PYTHON, SHOTSEEK, ratio, timed
from shotseek.store.folder import Store

PEERS = Path(__file__).with_name("peers")
FIND_CUTS = (PEER_PYTHON, PEERS / "find_cuts.py")
TRIAL_SECONDS = 10


def fastest_backend(files: list[Path]) -> str:
    def trial(backend: str) -> float:
        return timed(*FIND_CUTS, backend, TRIAL_SECONDS, *files[:10]).seconds

    return min(("opencv", "pyav"), key=trial)


def index_and_encode(source: Path) -> tuple[float, float, int]:
    """Our whole index; and `transformers` on its keyframes, which it is handed for free."""
    with tempfile.TemporaryDirectory() as scratch:
        library, keyframes = Path(scratch, "library"), Path(scratch, "keyframes")
        ours = timed(*SHOTSEEK, "index", source, "--library", library, "--json")
        keyframes.mkdir()
        with Store(library).snapshot() as snapshot:
            for row in (snapshot.pictures["rank"] == 0).nonzero()[0]:
                (keyframes / str(row)).write_bytes(snapshot.picture(row))
        theirs = timed(SHOTSEEK[0], PEERS / "encode_keyframes.py", keyframes)
    return ours.seconds, theirs.seconds, json.loads(ours.output)["moments"]


def compare(kind: str, source: Path, rounds: int) -> None:
    files = sorted(source.iterdir()) if source.is_dir() else [source]
    backend = fastest_backend(files)
    ours, theirs, indexes = [], [], []
    for _ in range(rounds):
        ours.append(timed(*SHOTSEEK, "shots", *files, "--json"))
        theirs.append(timed(*FIND_CUTS, backend, 0, *files))
        if kind == "h264":
            indexes.append(index_and_encode(source))
    peer = [run.seconds for run in theirs]
    our_cuts = len(ours[0].output.splitlines()) - len(files)
    their_cuts = sum(map(len, json.loads(theirs[0].output)))
    print(
        f"shots, {kind}: {ratio(peer, [run.seconds for run in ours])}; "
        f"target {2.5 if kind == 'h264' else 2}x; {our_cuts} cuts beside {their_cuts} ({backend})",
        flush=True,
    )
    if indexes:
        indexed, encoded, moments = map(list, zip(*indexes, strict=True))
        both = [cuts + vectors for cuts, vectors in zip(peer, encoded, strict=True)]
        print(f"index beside cuts alone: {ratio(peer, indexed)}; target 1x")
        print(f"index beside cuts and transformers: {ratio(both, indexed)}; target 2.5x")
        print(f"{moments[0] * 60 / footage.SECONDS:.1f} moments a minute", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("kinds", nargs="*", default=list(footage.KINDS))
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_intermixed_args()
    # Compiling the kernels and converting the model happen once a machine, and are not timed.
    with tempfile.TemporaryDirectory() as warm:
        clip = footage.ensure(arguments.folder, "small-clips") / "000.mp4"
        timed(*SHOTSEEK, "index", clip, "--library", warm)
    for name in arguments.kinds:
        compare(name, footage.ensure(arguments.folder, name), arguments.rounds)
