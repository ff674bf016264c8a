"""What a SQLite store needs of its machine: a local disk, and a SQLite that is new enough."""

import sqlite3
import sys

import pytest

from hotstove.machine import mounts

pytestmark = pytest.mark.engines("sqlite")

LINUX = """\
/dev/sda1 / ext4 rw 0 0
auto.home /home autofs rw 0 0
server:/home /home nfs4 rw,vers=4.2 0 0
/dev/sdb1 /home/ada/local xfs rw 0 0
ada@server: /mnt/my\\040files fuse.sshfs rw 0 0
"""
MACOS = """\
/dev/disk3s1s1 on / (apfs, sealed, local)
//ada@server/home on /Volumes/my files (smbfs, nodev, nosuid, mounted by ada)
"""


@pytest.mark.parametrize(
    ("table", "path", "kind"),
    [
        (LINUX, "/home/ada/a.db", "nfs4"),
        (LINUX, "/home/ada/local/a.db", ""),
        (LINUX, "/homework/a.db", ""),
        (LINUX, "/mnt/my files/a.db", "sshfs"),
        (MACOS, "/Volumes/my files/a.db", "smbfs"),
        (MACOS, "/Users/ada/a.db", ""),
        ("", "/a.db", ""),
    ],
)
def test_the_nearest_mount_decides(table, path, kind):
    assert mounts.network_kind(path, table) == kind


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no table of mounts")
def test_doctor_warns_of_a_store_that_links_to_a_network_file_system(cli, home, tmp_path, monkeypatch):
    (home / "hotstove").symlink_to(tmp_path)
    assert "network file system" not in cli("doctor").output
    table = f"{mounts.mount_table()}server:/home {tmp_path.resolve()} nfs4 rw 0 0\n"
    monkeypatch.setattr(mounts, "mount_table", lambda: table)
    (finding,) = (each for each in cli("doctor", "--json")["findings"] if "nfs4" in each["text"])
    assert finding["status"] == "warning"
    assert "to a local disk" in finding["mend"]


def test_too_old_a_sqlite_is_refused_by_name_before_a_file_is_made(cli, home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    assert "needs SQLite 3.25 or newer, and this Python has 3.22.0" in cli("doctor", code=1).output
    assert not (home / "hotstove" / "hotstove.db").exists()
