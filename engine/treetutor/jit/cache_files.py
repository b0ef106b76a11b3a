"""One function's files in numba's cache. numba would fail or crash on a damaged one, at every run."""

import pickle
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from treetutor.jit.cancelling import compiler_checkpoint


class CacheFiles:
    """An index (.nbi), and for each signature the machine code (.nbc) with its checksum (.crc)."""

    def __init__(self, folder: str, name: str) -> None:
        self.folder, self._name = Path(folder), name

    def has_code(self) -> bool:
        return bool(self._ending("nbc"))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for any process that is compiling this function, so as to load what it makes."""
        if self.has_code():
            yield
            return
        from filelock import FileLock

        with FileLock(self.folder / f"{self._name}.lock").acquire(cancel_check=_raise_if_cancelled):
            yield

    def record_checksums(self) -> None:
        for code in self._ending("nbc"):
            with suppress(OSError):
                if not code.with_suffix(".crc").exists():
                    code.with_suffix(".crc").write_bytes(_checksum(code))

    def discard_unusable(self, source: Path, compiler: str) -> None:
        """Delete the files if any is damaged, or if numba will pass them over as out of date."""
        stamp, made_from = self.folder / f"{self._name}.stamp", _checksum(source) + compiler.encode()
        is_stale = False
        with suppress(OSError):
            is_stale = stamp.exists() and stamp.read_bytes() not in (made_from, b"")
            if is_stale or not stamp.exists():
                stamp.write_bytes(made_from)
        if not is_stale and all(map(_is_intact, self._ending("nb[ci]"))):
            self.record_checksums()
            return
        for file in self._ending("???"):
            with suppress(OSError):
                file.unlink()

    def _ending(self, suffix: str) -> list[Path]:
        return list(self.folder.glob(f"*.{self._name}-*.{suffix}"))


def _raise_if_cancelled() -> bool:
    compiler_checkpoint()
    return False


def _checksum(file: Path) -> bytes:
    return zlib.crc32(file.read_bytes()).to_bytes(4)


def _is_intact(file: Path) -> bool:
    try:
        if file.suffix == ".nbc" and file.with_suffix(".crc").exists():
            return file.with_suffix(".crc").read_bytes() == _checksum(file)
        with file.open("rb") as pickles:
            pickle.load(pickles)
            if file.suffix == ".nbi":  # numba's version, then the index
                pickle.load(pickles)
    except Exception:  # unpickling damaged bytes can raise anything
        return False
    return True
