"""Where the installed game keeps its runs and saves."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

from playproof.base.errors import InputError
from playproof.base.files import read_text

_APPS = ("steamapps", "SteamApps")  # old libraries have the second, and Linux tells them apart
_GAME = "common/SlayTheSpire"
_INSIDE_GAME = ("", "SlayTheSpire.app/Contents/Resources")
_GAME_PASS = "Packages/*SlayTheSpire_*/LocalCache/Local/Microsoft/WritablePackageRoot"
FLATPAK_HOME = ".var/app/com.valvesoftware.Steam"  # what Flatpak's Steam shows its games as the home folder
_STEAM_IN_HOME = (
    "Library/Application Support/Steam",
    ".local/share/Steam",
    ".steam/steam",
    ".steam/root",
    ".steam/debian-installation",
    f"{FLATPAK_HOME}/.local/share/Steam",
    f"{FLATPAK_HOME}/.steam/steam",
    f"{FLATPAK_HOME}/data/Steam",
    "snap/steam/common/.local/share/Steam",
)
_STEAM_KEY = r"Software\Valve\Steam"
_LIBRARY_LISTS = tuple(f"{folder}/libraryfolders.vdf" for folder in (*_APPS, "config"))
# Steam lists a library under "path"; before 2021 it used the library's number.
_LIBRARY = re.compile(r'"(?:path|\d{1,2})"[ \t]*"((?:[^"\\\n]|\\.)+)"', re.IGNORECASE)
_ESCAPE = re.compile(r'\\([\\"])')


def runs_folders() -> list[Path]:
    """The game's folders that hold any run, in every Steam library of this computer and under Game Pass."""
    return _in_each_game("runs", lambda runs: any(runs.glob("*/*.run")))


def saves_folders() -> list[Path]:
    """Where the game keeps its autosaves. It makes the folder with the first of them."""
    games = _in_each_game("", lambda game: any((game / name).is_dir() for name in ("saves", "preferences", "runs")))
    return [game / "saves" for game in games]


def saves_within(folder: Path) -> list[Path]:
    """Where a folder that a user names may hold autosaves: it can be the game's own."""
    return [folder, *(folder / inside / "saves" for inside in _INSIDE_GAME)]


def _in_each_game(name: str, is_wanted: Callable[[Path], bool]) -> list[Path]:
    found: list[Path] = []
    games = [
        library / apps / _GAME / inside for library, apps, inside in product(steam_libraries(), _APPS, _INSIDE_GAME)
    ]
    if local := os.environ.get("LOCALAPPDATA"):
        games += Path(local).glob(_GAME_PASS)
    for folder in (game / name for game in games):
        with suppress(OSError, ValueError):  # a drive that is unplugged, or a damaged list's path
            if is_wanted(folder) and not any(map(folder.samefile, found)):
                found.append(folder.resolve())
    return found


def runs_folders_or_error() -> list[Path]:
    if folders := runs_folders():
        return folders
    raise InputError("No Steam library here holds runs of Slay the Spire. Give the path of the game's `runs` folder.")


def proton_app_data(app_id: int) -> list[Path]:
    """The folders that Proton shows a Steam game as Windows's AppData."""
    inside = f"compatdata/{app_id}/pfx/drive_c/users/steamuser/AppData"
    return [library / apps / inside for library, apps in product(steam_libraries(), _APPS)]


def steam_libraries() -> Iterator[Path]:
    for steam in _steam_folders():
        yield steam
        for name in _LIBRARY_LISTS:
            try:
                text = read_text(steam / name)
            except InputError:
                continue
            libraries = map(Path, listed_paths(text))
            yield from (library for library in libraries if library.is_absolute())


def listed_paths(listing: str) -> list[str]:
    """What may be libraries in the text of a libraryfolders.vdf. The size of an app with a small id is among them."""
    return [_ESCAPE.sub(r"\1", path) for path in _LIBRARY.findall(listing)]


def _steam_folders() -> Iterator[Path]:
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _STEAM_KEY) as key:
            yield Path(winreg.QueryValueEx(key, "SteamPath")[0])
    for variable in ("PROGRAMFILES(X86)", "PROGRAMFILES", "XDG_DATA_HOME"):
        if folder := os.environ.get(variable):
            yield Path(folder, "Steam")
    with suppress(RuntimeError):  # an account may have no home
        yield from (Path.home() / steam for steam in _STEAM_IN_HOME)
