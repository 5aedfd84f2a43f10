from videos import write_shots


def test_footage_gives_a_row_for_each_channel_and_share(command, tmp_path):
    lines = ["path,label,start,end"]
    for video in range(5):
        scenes = (1 + video % 3, 1 + (video + 1) % 3)
        write_shots(tmp_path / f"{video}.mp4", (*scenes, 10 + video))
        lines += [f"{video}.mp4,scene {s},{2 * at},{2 * at + 2}" for at, s in enumerate(scenes)]
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    rows = command("evaluate", "tags", tmp_path, "--methods", "miGraph").out.splitlines()[1:]
    assert [row.split()[:3] for row in rows] == [
        [channel, share, "miGraph"] for channel in ("layout", "meaning") for share in ("80%", "50%")
    ]
    assert rows[0].endswith("1.000 ± 0.000")
