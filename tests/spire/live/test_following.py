"""Finding the game's saves, and noticing each new one."""

import os

import pytest

from playproof.base.errors import InputError
from playproof.spire.content.characters import Character
from playproof.spire.live.following import PATIENCE, Follower, RunEnded, places_of
from playproof.spire.protocol.saves.sharing import open_shared
from tests.spire.live.child import Child
from tests.spire.protocol import saves


def write(path, floor, written, length=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(saves.obfuscated(saves.every_simulated()[0][0] | {"floor_num": floor})[:length])
    os.utime(path, (written, written))
    return path


def news(follower, looks=3):
    return [found for _ in range(looks) if (found := follower.look())]


@pytest.fixture
def home(tmp_path, monkeypatch):
    for variable in ("PROGRAMFILES(X86)", "PROGRAMFILES", "XDG_DATA_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    "game",
    [
        "PROGRAMFILES(X86)/Steam/steamapps/common/SlayTheSpire",
        "Library/Application Support/Steam/steamapps/common/SlayTheSpire/SlayTheSpire.app/Contents/Resources",
        ".local/share/Steam/steamapps/common/SlayTheSpire",
    ],
)
def test_the_saves_are_found_on_each_system_even_before_the_first_is_written(home, game):
    (home / game / "preferences").mkdir(parents=True)
    follower = Follower(places_of(None))
    assert news(follower) == []
    write(home / game / "saves/DEFECT.autosave", 3, 100)
    assert [save.character for save in news(follower)] == [Character.DEFECT]


def test_with_no_game_installed_the_folder_is_asked_for(home, cli):
    outcome = cli("spire", "watch")
    assert (outcome.status, "Give the path of the game's `saves` folder" in outcome.err) == (2, True)


def test_a_file_that_is_no_save_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("Take Footwork.")
    with pytest.raises(InputError, match="not an autosave"):
        places_of(str(tmp_path / "notes.txt"))


@pytest.mark.parametrize("given", ["游戏 1", "游戏 1/saves", "游戏 1/saves/WATCHER.autosave"])
def test_the_games_folder_its_saves_or_one_save_can_be_named(tmp_path, given):
    write(tmp_path / "游戏 1/saves/WATCHER.autosave", 3, 100)
    assert [save.floor_num for save in news(Follower(places_of(str(tmp_path / given))))] == [3]


def test_the_save_written_last_is_followed_whoever_it_is_for(tmp_path):
    write(tmp_path / "IRONCLAD.autosave", 1, 100)
    write(tmp_path / "2_WATCHER.autosave", 2, 200)
    write(tmp_path / "DEFECT.autosave.backUp", 3, 300)
    follower = Follower([tmp_path])
    assert [(save.character, save.floor_num) for save in news(follower)] == [(Character.WATCHER, 2)]
    write(tmp_path / "IRONCLAD.autosave", 4, 400)
    assert [(save.character, save.floor_num) for save in news(follower)] == [(Character.IRONCLAD, 4)]


def test_a_save_that_is_moved_aside_and_half_written_is_waited_for(tmp_path):
    write(tmp_path / "DEFECT.autosave", 9, 50)
    path, follower = write(tmp_path / "IRONCLAD.autosave", 1, 100), Follower([tmp_path])
    assert len(news(follower)) == 1
    path.unlink()
    assert news(follower) == []
    for length in (0, 1001):
        write(path, 2, 200, length)
        assert news(follower) == []
    write(path, 2, 200)
    assert [save.floor_num for save in news(follower)] == [2]


def test_a_save_that_stays_damaged_is_reported_once(tmp_path):
    path, follower = write(tmp_path / "IRONCLAD.autosave", 1, 100, 1000), Follower([tmp_path])
    with pytest.raises(InputError, match="not a whole autosave"):
        news(follower, PATIENCE + 1)
    assert news(follower, 2 * PATIENCE) == []
    write(path, 2, 200)
    assert len(news(follower)) == 1


def test_a_save_that_another_program_holds_for_a_while_is_read_once_it_lets_go(tmp_path, monkeypatch):
    def refuse(_):
        raise PermissionError(13, "Used by another process")

    write(tmp_path / "IRONCLAD.autosave", 1, 100)
    follower = Follower([tmp_path])
    with monkeypatch.context() as held:
        held.setattr("playproof.spire.protocol.saves.file.open_shared", refuse)
        with pytest.raises(InputError, match="Used by another process"):
            news(follower, PATIENCE + 1)
        assert news(follower, 2 * PATIENCE) == []
    assert [save.floor_num for save in news(follower, 2 * PATIENCE)] == [1]


def test_the_game_can_rewrite_move_and_delete_a_save_that_is_being_read(tmp_path):
    path = write(tmp_path / "游戏/IRONCLAD.autosave", 1, 100)
    with open_shared(path) as reading:
        assert not reading.writable()
        path.write_bytes(b"new\r\n\x1a.")
        assert reading.read() == b"new\r\n\x1a."
        path.rename(path.with_suffix(".backUp")).unlink()
    with pytest.raises(FileNotFoundError):
        open_shared(path)


def test_a_run_that_ends_does_not_bring_up_another_characters_old_save(tmp_path):
    write(tmp_path / "DEFECT.autosave", 9, 50)
    path, follower = write(tmp_path / "IRONCLAD.autosave", 1, 100), Follower([tmp_path])
    news(follower)
    path.unlink()
    assert news(follower, 3 * PATIENCE) == [RunEnded(path)]


def test_the_command_advises_on_each_save_that_replaces_the_last(tmp_path, shared):
    """With no browser, so that it runs on every system."""
    save = tmp_path / "THE_SILENT.autosave"
    with Child(tmp_path, "--port", 0, verb="watch") as child:
        for name, floor in [("floor-07-won", 7), ("floor-08-won", 8)]:
            if save.exists():
                save.replace(save.with_suffix(".autosave.backUp"))
            save.write_bytes(saves.real_path(shared, f"run-2/{name}").read_bytes())
            while not (line := child.line()).startswith(f"Floor {floor}: "):
                assert line.startswith("Floor 7: ")
