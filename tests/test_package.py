import subprocess
import sys
from importlib.metadata import distribution

from spacy.util import registry

from spacy_defx.models.bundle import FOLDER


def test_every_entry_point_is_registered_under_its_name():
    points = [point for point in distribution("spacy-defx").entry_points if point.name.startswith("spacy_defx.")]
    assert len(points) >= 10
    for point in points:
        assert registry.get(point.group.partition("_")[2], point.name) is point.load()


def test_a_blank_pipeline_imports_only_the_factories():
    code = "import spacy, sys; spacy.blank('en'); print(*sorted(m for m in sys.modules if m.startswith('spacy_defx.')))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        "spacy_defx.extensions",
        "spacy_defx.factories",
    ]


def test_the_bundle_is_small_and_holds_no_pickle():
    sizes = [path.stat().st_size for path in FOLDER.iterdir()]
    assert max(sizes) < 50e6 and sum(sizes) < 60e6
    assert {path.suffix for path in FOLDER.iterdir()} == {".json", ".onnx", ".safetensors"}
