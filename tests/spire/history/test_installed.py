import json
import sys

import pytest

from playproof.spire.history import installed
from playproof.spire.history.installed import listed_paths, runs_folders
from tests.spire.history.made_up import write_runs

GAME = "steamapps/common/SlayTheSpire"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path / "Program Files (x86)"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)


@pytest.mark.parametrize(
    "runs",
    [
        f"Program Files (x86)/Steam/{GAME}/runs",
        f"Library/Application Support/Steam/{GAME}/SlayTheSpire.app/Contents/Resources/runs",
        f".local/share/Steam/{GAME}/runs",
        f".var/app/com.valvesoftware.Steam/.local/share/Steam/{GAME}/runs",
        f".var/app/com.valvesoftware.Steam/.steam/steam/{GAME}/runs",
        f".var/app/com.valvesoftware.Steam/data/Steam/{GAME}/runs",
        f"snap/steam/common/.local/share/Steam/{GAME}/runs",
        f".steam/debian-installation/{GAME}/runs",
    ],
    ids=["Windows", "macOS", "Linux", "Flatpak", "Flatpak's link", "old Flatpak", "Snap", "Debian"],
)
def test_the_game_is_found_where_steam_installs_it(tmp_path, runs):
    write_runs(tmp_path / runs / "THE_SILENT", "a")
    assert runs_folders() == [(tmp_path / runs).resolve()]


@pytest.mark.parametrize("entry", ['"1"\n{{\n\t"path"\t\t{}\n\t"apps"\n{{\n"646570"\t"5"\n}}\n}}', '"1"\t\t{}'])
def test_the_game_is_found_in_another_library(tmp_path, entry):
    library = tmp_path / "游戏 disk"
    write_runs(library / GAME / "runs/WATCHER", "a")
    steam = tmp_path / ".steam/steam/steamapps"
    steam.mkdir(parents=True)
    listing = '"libraryfolders"\n{\n' + entry.format(json.dumps(str(library), ensure_ascii=False)) + "\n}"
    (steam / "libraryfolders.vdf").write_text(listing, encoding="utf-8")
    assert runs_folders() == [(library / GAME / "runs").resolve()]


def test_import_without_a_path_reads_the_game_or_says_that_there_is_none(cli, tmp_path):
    missing = cli("spire", "import", "-o", tmp_path / "store")
    assert (missing.status, "No Steam library" in missing.err) == (2, True)
    write_runs(tmp_path / ".steam/steam" / GAME / "runs/THE_SILENT", "a")
    assert cli("spire", "import", "-o", tmp_path / "store", "--json").json["runs"] == 1


@pytest.mark.skipif(sys.platform != "win32", reason="needs the registry of Windows")
def test_the_game_is_found_where_the_registry_says(tmp_path):
    import winreg

    runs = write_runs(tmp_path / "游戏" / GAME / "runs/WATCHER", "a").parent
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, installed._STEAM_KEY) as key:
        winreg.SetValueEx(key, "SteamPath", 0, winreg.REG_SZ, (tmp_path / "游戏").as_posix().lower())
    try:
        assert runs_folders() == [runs.resolve()]
    finally:
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, installed._STEAM_KEY)


WINDOWS_LISTING = r"""
"libraryfolders"
{
	"contentstatsid"		"-1234567890123456789"
	"0"
	{
		"path"		"C:\\Program Files (x86)\\Steam"
		"label"		"the \"fast\" disk"
		"totalsize"		"0"
		"apps"
		{
			"228980"		"361000000"
		}
	}
	"1"
	{
		"path"		"\\\\nas\\games\\游戏"		// a comment with "quotes"
	}
}
""".replace("\n", "\r\n")
OLD_LISTING = '"LibraryFolders"\n{\n\t"TimeNextStatsReport"\t\t"1561832478"\n\t"1"\t\t"D:\\\\SteamLibrary"\n}\n'


def test_both_forms_of_the_list_give_windows_paths_unescaped():
    assert listed_paths(WINDOWS_LISTING) == [r"C:\Program Files (x86)\Steam", r"\\nas\games\游戏"]
    assert listed_paths(OLD_LISTING) == [r"D:\SteamLibrary"]


def test_a_library_reached_by_two_names_counts_once_and_a_missing_one_is_passed_over(tmp_path):
    steam = tmp_path / ".local/share/Steam"
    write_runs(steam / GAME / "runs/1_IRONCLAD", "a")
    (tmp_path / ".steam").mkdir()
    (tmp_path / ".steam/steam").symlink_to(steam)
    listing = f'"path" "{steam}"\n"path" "{tmp_path}/unplugged"\n"path" "/nul\0"\n"10" "5"\n' + " " * 400
    (steam / "steamapps/libraryfolders.vdf").write_text(listing, encoding="utf-8-sig")
    assert runs_folders() == [(steam / GAME / "runs").resolve()]
