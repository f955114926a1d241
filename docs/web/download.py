"""The course as one zip file, for visitors who have no clone."""

import zipfile
from pathlib import Path

from hatchling.builders.sdist import SdistBuilder


def write(root: Path, target: Path) -> None:
    """Pack what pyproject.toml lists as the source. Other files in a clone may be private."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in SdistBuilder(str(root)).recurse_included_files():
            archive.write(file.path, Path(target.stem, file.distribution_path))
