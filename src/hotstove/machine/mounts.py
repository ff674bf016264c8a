"""Tells whether a file lies on a network file system."""

import os
import re
import subprocess
import sys
from pathlib import Path, PurePosixPath

_NETWORK_KINDS = frozenset(
    "nfs nfs4 cifs smb3 smbfs afpfs webdav davfs afs ceph ceph-fuse glusterfs lustre gpfs beegfs 9p "  # noqa: SIM905
    "sshfs rclone s3fs gcsfuse juicefs".split()
)
_LINUX = re.compile(r"\S+ (/\S*) (\S+) .*")  # server:/home /home nfs4 rw 0 0
_MACOS = re.compile(r".+? on (/.*) \((\w+).*")  # //ada@server/home on /Volumes/home (smbfs, nodev)
_DRIVE_REMOTE = 4


def network_file_system(path: str) -> str:
    """Return the kind, such as `nfs4`. Return "" for a local disk, and if the system does not tell."""
    path = os.path.realpath(path)
    if sys.platform == "win32":
        import ctypes

        root = os.path.splitdrive(path)[0] + "\\"
        return "a shared drive" if ctypes.windll.kernel32.GetDriveTypeW(root) == _DRIVE_REMOTE else ""
    return network_kind(path, mount_table())


def mount_table() -> str:
    try:
        if sys.platform == "linux":
            return os.fsdecode(Path("/proc/self/mounts").read_bytes())
        return os.fsdecode(subprocess.run(["/sbin/mount"], capture_output=True, timeout=5).stdout)
    except (OSError, subprocess.TimeoutExpired):
        return ""


def network_kind(path: str, table: str) -> str:
    """The deepest mount above the path decides, and of two in one place the later."""
    kinds = {}
    for line in table.split("\n"):
        if found := _MACOS.fullmatch(line) or _LINUX.fullmatch(line):
            folder = re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), found[1])
            kinds[PurePosixPath(folder)] = found[2].removeprefix("fuse.")
    file = PurePosixPath(path)
    kind = next((kinds[each] for each in (file, *file.parents) if each in kinds), "")
    return kind if kind in _NETWORK_KINDS else ""
