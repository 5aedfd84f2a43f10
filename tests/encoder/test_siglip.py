import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest

from shotseek.encoder import runtime
from shotseek.encoder.siglip import Encoder


def squares(encoder, count):
    shape = (count, encoder.side, encoder.side, 3)
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


def test_a_vector_does_not_depend_on_threads_or_on_what_runs_beside_it(encoder):
    pictures = squares(encoder, 8)
    alone = [encoder.picture(picture, every_core=True).vector for picture in pictures]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda p: encoder.picture(p, every_core=False).vector, pictures))
    np.testing.assert_allclose(together, alone, atol=1e-6)
    assert not np.allclose(alone[0], alone[1], atol=1e-3)


def test_an_encoder_can_be_sent_to_a_worker(encoder):
    expected = encoder.texts(["a dog"])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(encoder)).texts(["a dog"]), expected)


def test_case_spacing_and_punctuation_do_not_change_a_text(encoder):
    plain, written, other = encoder.texts(["a dog", "  A\tdog!</>", "a cat"])
    np.testing.assert_array_equal(plain, written)
    assert not np.allclose(plain, other, atol=1e-3)


@pytest.mark.parametrize("text", ["", "word " * 5000, "犬 🐕", "caf\udce9", "a\0b"], ids=len)
def test_any_text_gives_a_unit_vector(encoder, text):
    assert np.linalg.norm(encoder.texts([text])) == pytest.approx(1)


def test_no_sum_of_two_products_can_overflow_on_a_cpu_without_vnni(encoder):
    for name in ("text", "vision"):
        tensors = onnx.load(encoder.model.graph(name)).graph.initializer
        arrays = [onnx.numpy_helper.to_array(tensor) for tensor in tensors]
        largest = max(np.abs(array.astype(int)).max() for array in arrays if array.dtype == np.int8)
        assert 2 * 255 * largest < 2**15


class TestWithTheCpuStandingInForAGpu:
    @pytest.fixture(autouse=True)
    def _gpu(self, cache, monkeypatch):
        monkeypatch.setattr(runtime, "GPUS", (runtime.CPU,))

    def test_its_vectors_mix_with_those_of_eight_bits(self, tiny_model, encoder, caplog):
        (picture,) = squares(encoder, 1)
        on_gpu = Encoder.load(tiny_model).picture(picture, every_core=False).vector
        assert 0.98 < on_gpu @ encoder.picture(picture, every_core=False).vector < 1 - 1e-6
        assert not caplog.records

    def test_one_that_gives_wrong_results_is_not_used(self, tiny_model, encoder, caplog):
        loaded, (picture,) = Encoder.load(tiny_model), squares(encoder, 1)
        weights = loaded.model.graph("vision-gpu").with_suffix(".weights")
        np.fromfile(weights, np.float32)[::-1].tofile(weights)
        expected = encoder.picture(picture, every_core=False).vector
        np.testing.assert_array_equal(loaded.picture(picture, every_core=False).vector, expected)
        assert "GPU cannot be used" in caplog.text
