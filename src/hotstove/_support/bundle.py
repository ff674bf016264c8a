"""Keeps the compiled modules that hooks have needed in one file, which spares each import its search for two.

A module is taken from the bundle only if its source file is unchanged and its checksum is right. Any other is
imported as usual, and added once the hook has answered. So a bundle may be deleted at any time.

The file has the size and the checksum of its index, then the index, then the code of each module.
"""

import marshal
import os
import sys
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import BinaryIO
else:
    ModuleSpec = type(sys.__spec__)  # `importlib` is slow to load

Stamp = tuple[int, int, int]
Entry = tuple[str, Stamp, int, int, int]  # the source and its stamp; the code's offset, size and checksum

FORMAT = 1
MAX_BUNDLES = 4  # each Python and each copy of hotstove has its own
_PREFIX = "hook-bundle-"
_HEADER = 8  # bytes


class Bundle:
    """An import finder and loader, for hotstove and the standard library."""

    def __init__(self, folder: str) -> None:
        installation = ascii((FORMAT, sys.version, sys.flags.optimize, sys.base_prefix, __file__))
        self._path = os.path.join(folder, f"{_PREFIX}{crc32(installation.encode()):08x}")
        self._file: BinaryIO | None = None
        self._index: dict[str, Entry] = {}
        self._start = 0  # of the code
        self._missed: list[str] = []
        try:
            self._open()
        except (OSError, ValueError, EOFError):
            pass

    def _open(self) -> None:
        self._file = file = open(self._path, "rb", buffering=0)  # noqa: SIM115  (`save` closes it)
        status = os.fstat(file.fileno())
        if not _is_private(status):
            return
        size, checksum = int.from_bytes(file.read(4)), int.from_bytes(file.read(4))
        if crc32(index := file.read(min(size, status.st_size))) == checksum:
            self._index, self._start = marshal.loads(index), _HEADER + size

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if code := self._current_code(name):
            source = self._index[name][0]
            spec = ModuleSpec(name, self, origin=source, loader_state=code)  # type: ignore[arg-type]
            if source.endswith(f"{os.sep}__init__.py"):
                spec.submodule_search_locations = [os.path.dirname(source)]
            return spec
        self._missed.append(name)
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Python makes the module."""

    def exec_module(self, module: "ModuleType") -> None:
        if spec := module.__spec__:
            code, spec.loader_state = marshal.loads(spec.loader_state), None
            module.__file__ = spec.origin
            exec(code, vars(module))

    def _current_code(self, name: str) -> bytes:
        """The module's marshalled code, or nothing if it is absent, outdated or damaged."""
        if not (self._file and name in self._index):
            return b""
        source, stamp, offset, size, checksum = self._index[name]
        try:
            if _stamp_of(source) != stamp:
                return b""
            self._file.seek(self._start + offset)
            code = self._file.read(size)
        except OSError:
            return b""
        return code if crc32(code) == checksum else b""

    def save(self) -> None:
        """Adds the modules that were missed, if the folder allows it."""
        specs = [getattr(sys.modules.get(name), "__spec__", None) for name in self._missed]
        new = [spec for spec in specs if spec and _belongs(spec)]
        if not new:
            return
        temporary = f"{self._path}.{os.getpid()}"
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        try:
            with open(os.open(temporary, flags, 0o600), "wb") as file:
                if not _is_private(os.fstat(file.fileno())):
                    raise PermissionError  # this disk keeps no modes, so the bundle would never be used
                file.write(self._packed(new))
            self.close()  # Windows does not replace an open file
            os.replace(temporary, self._path)
        except (OSError, ImportError, SyntaxError):  # the last two if a source has changed meanwhile
            _remove(temporary)
        remove_bundles(os.path.dirname(self._path), keep=MAX_BUNDLES)

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def _packed(self, new: list[ModuleSpec]) -> bytes:
        modules = {name: (*entry[:2], self._current_code(name)) for name, entry in self._index.items()}
        for spec in new:
            source = str(spec.origin)
            stamp = _stamp_of(source)  # first, so that an edit made now outdates the entry
            modules[spec.name] = source, stamp, marshal.dumps(spec.loader.get_code(spec.name))  # type: ignore[union-attr]
        entries: dict[str, Entry] = {}
        body = bytearray()
        for name, (source, stamp, code) in modules.items():
            if code:
                entries[name] = source, stamp, len(body), len(code), crc32(code)
                body += code
        index = marshal.dumps(entries)
        return len(index).to_bytes(4) + crc32(index).to_bytes(4) + index + body


def use_bundle(folder: str) -> Bundle:
    """Has this process import from the bundle in `folder`."""
    bundle = Bundle(folder)
    sys.meta_path.insert(0, bundle)
    return bundle


def remove_bundles(folder: str, keep: int = 0) -> None:
    """Removes all but the newest few, and any that a killed hook left half written."""
    try:
        with os.scandir(folder) as entries:
            found = [(each.stat().st_mtime, each.path) for each in entries if each.name.startswith(_PREFIX)]
    except OSError:
        return
    finished = sorted((each for each in found if "." not in os.path.basename(each[1])), reverse=True)
    for _, path in set(found) - set(finished[:keep]):
        _remove(path)


def _belongs(spec: ModuleSpec) -> bool:
    package = spec.name.partition(".")[0]
    is_standard = package in sys.stdlib_module_names and str(spec.origin).startswith(sys.base_prefix)
    return type(spec.loader).__name__ == "SourceFileLoader" and (package == "hotstove" or is_standard)


def _is_private(status: os.stat_result) -> bool:
    """Whether only this user can have written the file. On Windows that rests on the folder's permissions."""
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)


def _stamp_of(path: str) -> Stamp:
    """Some installers give every file the same `mtime`, but none can set `ctime`."""
    status = os.stat(path)
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _remove(path: str) -> None:
    try:
        os.unlink(path)
    except OSError:
        pass
