import numpy as np

from planted import plant


def test_labelled_instances_give_both_halves_of_the_table(command, tmp_path):
    data = plant(40)
    arrays = {"X": data.packed.instances, "bag": data.packed.owners, "Y": data.labels}
    np.savez(tmp_path / "bags.npz", instance_label=data.shown, **arrays)
    lines = command(
        "evaluate", "bags", tmp_path / "bags.npz", "--methods", "p-c2b,BagClassifier", "--json"
    ).lines
    assert [(line["labelled"], line["method"]) for line in lines] == [
        (share, method) for share in (0.8, 0.5) for method in ("P-C2B", "BagClassifier")
    ]
    assert all(line["average_precision"] > 0.8 for line in lines)
    assert all(line["hamming_loss_deviation"] > 0 for line in lines)


def test_an_unknown_method_is_a_wrong_call(command, tmp_path):
    outcome = command("evaluate", "bags", tmp_path / "bags.npz", "--methods", "forest")
    assert outcome.status == 2
    assert "miGraph" in outcome.err
