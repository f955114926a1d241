"""Write a file whole or not at all, so that a full disk leaves nothing broken behind."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write(target: Path, content: bytes) -> None:
    """Write a file, in place of any that is there."""
    with _beside(target, content) as whole:
        whole.replace(target)


def write_new(target: Path, content: bytes) -> bool:
    """Write a file unless it is there already. Return whether it was written."""
    with _beside(target, content) as whole:
        try:
            target.touch(exist_ok=False)  # Of two commands at once, only one gets the name.
        except FileExistsError:
            return False
        try:
            whole.replace(target)
        except BaseException:
            target.unlink()
            raise
    return True


@contextmanager
def _beside(target: Path, content: bytes) -> Iterator[Path]:
    """Hold the content under a hidden name in the target's folder."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        yield partial
    except OSError as error:
        raise OSError(error.errno, f"{target} was not written: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)
