import base64
from html.parser import HTMLParser

from counted_frames import number_in, write_counted
from shotseek.export import export
from shotseek.media.stills import unpack
from shotseek.values.selects import Select


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_a_contact_sheet_holds_its_own_pictures_and_keeps_notes_as_text(tmp_path):
    path = write_counted(tmp_path / "a&b.mov", 25, timecode="01:00:00:00")
    export([Select(path, 0.4, 1, "<script>x</script>"), Select(path, 2, 2.2)], tmp_path / "a.html")
    page = Page(tmp_path / "a.html")
    jpegs = [base64.b64decode(link.removeprefix("data:image/jpeg;base64,")) for link in page.links]
    assert [number_in(unpack(jpeg)) for jpeg in jpegs] == [10, 50]
    assert "script" not in page.tags
    assert "a&b.mov01:00:00:10 to 01:00:01:00 (0.6 s)<script>x</script>" in page.text
