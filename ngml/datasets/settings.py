"""Where to look for data. The settings live in the environment, so child processes share them."""

import os
from pathlib import Path

from ngml.errors import InputError


def configure(data: str | os.PathLike[str] | None = None, offline: bool = False) -> None:
    """Do what --data and --offline do. A setting that is not given stays as it is."""
    if data is not None:
        os.environ["NGML_DATA"] = str(_existing_folder(data, "--data"))
    if offline:
        os.environ["NGML_OFFLINE"] = "1"


def data_folder() -> Path | None:
    """Return the folder that the user named, if any."""
    named = os.environ.get("NGML_DATA")
    return _existing_folder(named, "NGML_DATA") if named else None


def cache_folder() -> Path:
    """Return the folder that downloads go to. It may not exist yet."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("NGML_CACHE") or user_cache_path("ngml")).expanduser()


def is_offline() -> bool:
    """Say whether downloads are forbidden."""
    return os.environ.get("NGML_OFFLINE", "").lower() not in ("", "0", "false", "no")


def _existing_folder(named: str | os.PathLike[str], setting: str) -> Path:
    folder = Path(named).expanduser().absolute()
    if not folder.is_dir():
        fault = "is a file" if folder.exists() else "does not exist"
        raise InputError(f"{setting} must name a folder of course data, but {folder} {fault}")
    return folder
