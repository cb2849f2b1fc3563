"""Writing a file whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ngml.errors import InputError


@contextmanager
def atomically(target: Path, *, replace: bool = True) -> Iterator[Path]:
    """Yield a path to write to, which becomes `target` only if the block ends well.

    Missing folders are made. As with a plain write, a symbolic link is followed, a file keeps its
    permissions, and a read-only one is refused. Without `replace`, anything of that name, even a
    broken link, raises FileExistsError. A failure such as a full disk names `target`.
    """
    real = _destination(target, replace)
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        # The folder is private, and on the target's own disk, where a rename is one step.
        with TemporaryDirectory(dir=real.parent, prefix=".partial-") as folder:
            draft = Path(folder, target.name)
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())  # else a power cut could leave the name without its data
            if _destination(target, replace).exists():  # it may have appeared meanwhile
                shutil.copymode(real, draft)
            draft.replace(real)
    except OSError as error:
        if error.errno and (error.filename is None or ".partial-" in str(error.filename)):
            error.filename = str(target)
        raise


def write_file(target: Path, content: bytes | str, *, replace: bool = True) -> None:
    """Write bytes, or text as UTF-8, `atomically`."""
    with atomically(target, replace=replace) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def check_writable(target: Path, *, replace: bool, advice: str) -> None:
    """Raise InputError now if `atomically` would refuse later. `advice` is for a name in use."""
    try:
        real = _destination(target, replace)
    except FileExistsError:
        raise InputError(f"{target} exists. {advice}") from None
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}") from None
    folder = next(parent for parent in real.parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write {target}: {folder} is not a writable folder")


def _destination(target: Path, replace: bool) -> Path:
    """Return the file that a write to `target` would make or replace, if it may."""
    if not replace and os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    if target.exists() and not target.is_file():  # a folder, a pipe or a device
        raise OSError(errno.EINVAL, "Not a regular file", str(target))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(target))
    return Path(os.path.realpath(target))
