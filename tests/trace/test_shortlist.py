import numpy as np

from shotseek.trace import shortlist as module
from shotseek.trace.pictures import grey
from shotseek.trace.shortlist import Signatures, shortlist
from shotseek.vision.signature import CODE_BYTES, signatures
from shotseek.vision.spectrum import spectrum
from takes import backdrop, cropped, mirrored


def test_a_full_shortlist_keeps_the_best_rows_wherever_they_lie(monkeypatch):
    monkeypatch.setattr(module, "_LENGTH", 5)
    monkeypatch.setattr(module, "_BLOCK", 16)
    monkeypatch.setattr(module, "_LEAST_LIKENESS", 0)
    pictures = [backdrop(seed, (96, 72)) for seed in range(200)]
    rows = np.zeros(200, [("video", "i4"), ("time", "f4"), ("code", "u1", CODE_BYTES)])
    rows["video"], rows["code"] = np.arange(200), signatures(grey(np.array(pictures)))
    for row in (0, 77, 199):
        spectra = spectrum(grey(mirrored(cropped(pictures[row]))), 38)[None]
        listed = shortlist(Signatures(rows, []), spectra)
        assert (len(listed.rows), listed.rows[0]) == (5, row)
        assert np.abs(listed.windows[0] - [(0.02, 0.8), (0.95, -0.8)]).max() < 0.07
        assert row not in shortlist(Signatures(rows, [row]), spectra).rows
