import threading

from hotstove._support.files import replace_file


def test_a_file_is_replaced_although_a_reader_has_it_open_for_a_moment(tmp_path):
    (path := tmp_path / "settings.json").write_bytes(b"old")
    with path.open("rb") as reader:
        threading.Timer(0.3, reader.close).start()
        replace_file(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]
