"""Where the installed game keeps its runs."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from playproof.base.errors import InputError

_GAME = "steamapps/common/SlayTheSpire"
_INSIDE_GAME = ("", "SlayTheSpire.app/Contents/Resources")
_STEAM_IN_HOME = (
    "Library/Application Support/Steam",
    ".local/share/Steam",
    ".steam/steam",
    ".steam/root",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
)
_LIBRARY_LISTS = ("steamapps/libraryfolders.vdf", "config/libraryfolders.vdf")
# Steam lists a library under "path"; before 2021 it used the library's number.
_LIBRARY = re.compile(r'^\s*"(?:path|\d{1,2})"[ \t]+"(.+)"', re.MULTILINE)


def runs_folders() -> list[Path]:
    """The game's folders that hold any run, in every Steam library of this computer."""
    found: dict[Path, None] = {}
    for library in steam_libraries():
        for inside in _INSIDE_GAME:
            runs = library / _GAME / inside / "runs"
            with suppress(OSError):
                if any(runs.glob("*/*.run")):
                    found[runs.resolve()] = None
    return list(found)


def runs_folders_or_error() -> list[Path]:
    if folders := runs_folders():
        return folders
    raise InputError("No Steam library here holds runs of Slay the Spire. Give the path of the game's `runs` folder.")


def steam_libraries() -> Iterator[Path]:
    for steam in _steam_folders():
        yield steam
        for name in _LIBRARY_LISTS:
            try:
                text = (steam / name).read_text(encoding="utf-8", errors="replace")
            except OSError:
                continue
            libraries = (Path(path.replace("\\\\", "\\")) for path in _LIBRARY.findall(text))
            yield from (library for library in libraries if library.is_absolute())


def _steam_folders() -> Iterator[Path]:
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Valve\Steam") as key:
            yield Path(winreg.QueryValueEx(key, "SteamPath")[0])
    for variable in ("PROGRAMFILES(X86)", "PROGRAMFILES", "XDG_DATA_HOME"):
        if folder := os.environ.get(variable):
            yield Path(folder, "Steam")
    with suppress(RuntimeError):  # an account may have no home
        yield from (Path.home() / steam for steam in _STEAM_IN_HOME)
