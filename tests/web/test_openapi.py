import json
import os
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_published_description_is_current(site):
    """To rewrite the file, run this test with SHOTSEEK_REWRITE=1."""
    served = site.api.get("openapi.json").json()
    if os.environ.get("SHOTSEEK_REWRITE"):
        (DOCS / "openapi.json").write_text(json.dumps(served, indent=1) + "\n", "utf-8")
    assert json.loads((DOCS / "openapi.json").read_text("utf-8")) == served


def test_the_manual_names_every_route(site):
    manual = (DOCS / "http.md").read_text("utf-8")
    missing = [
        path for path in site.api.get("openapi.json").json()["paths"] if f"{path}`" not in manual
    ]
    assert missing == []
