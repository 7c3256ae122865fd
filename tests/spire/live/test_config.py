import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from playproof import InputError
from playproof.spire.live import config
from playproof.spire.live.config import with_properties

FOLDERS = {"win32": "local/ModTheSpire", "darwin": "Library/Preferences/ModTheSpire", "linux": ".config/ModTheSpire"}
AS_MADE = b"#\r\n#Sat Jun 20 10:00:00 CST 2026\r\nverbose=true\r\ncommand=\r\nrunAtGameStart=false\r\n"


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "Li Lei's 家"
    for variable, folder in {"HOME": home, "USERPROFILE": home, "LOCALAPPDATA": home / "local"}.items():
        monkeypatch.setenv(variable, str(folder))
    return home


def installed(home, platform, content=AS_MADE):
    path = home / FOLDERS[platform] / "CommunicationMod" / "config.properties"
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    return path


def command_as_the_mod_reads_it(path):
    """Java undoes the escapes, and the mod splits at whitespace."""
    (value,) = re.findall(r"^command=(.*?)\r?$", path.read_bytes().decode("latin-1"), re.MULTILINE)
    units = re.sub(r"\\u(....)|\\(.)", lambda match: chr(int(match[1], 16)) if match[1] else match[2], value)
    return units.encode("utf-16", "surrogatepass").decode("utf-16").split()


@pytest.mark.parametrize("platform", FOLDERS)
def test_the_config_is_found_and_changed_and_its_old_self_kept(home, monkeypatch, platform):
    path = installed(home, platform)
    monkeypatch.setattr(sys, "executable", r"C:\用户\𠮷\python.exe")
    change = config.set_up(["spire", "live"], platform)
    assert path.read_bytes().split(b"\r\n")[2:] == [
        b"verbose=false",
        rb"command=C\:\\\u7528\u6237\\\uD842\uDFB7\\python.exe -m playproof spire live",
        b"runAtGameStart=true",
        b"maxInitializationTimeout=60",
        b"",
    ]
    assert command_as_the_mod_reads_it(path)[0] == sys.executable
    assert (change.backup.read_bytes(), change.launcher) == (AS_MADE, None)


@pytest.mark.parametrize(
    ("folder", "caveat"),
    [
        (".var/app/com.valvesoftware.Steam/.config", "Flatpak"),
        (".steam/steam/steamapps/compatdata/646570/pfx/drive_c/users/steamuser/AppData/Local", "Proton"),
    ],
)
def test_the_config_that_was_used_last_is_found_under_flatpak_and_proton(home, folder, caveat):
    os.utime(installed(home, "linux"), (0, 0))
    path = home / folder / "ModTheSpire/CommunicationMod/config.properties"
    path.parent.mkdir(parents=True)
    path.write_bytes(AS_MADE)
    change = config.set_up(["a b"], "linux")
    assert (change.config, caveat in change.caveat) == (path, True)


def test_no_backup_is_ever_overwritten_and_none_is_made_for_nothing(home):
    path = installed(home, "linux")
    backups = [config.set_up(arguments, "linux").backup for arguments in (["a"], ["a"], ["b c"], ["d"])]
    assert backups[0].read_bytes() == AS_MADE
    assert backups[1] is None
    assert len(list(path.parent.glob("*backup*"))) == len(set(backups) - {None}) > 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "command=x\n"),
        ("verbose=true", "verbose=true\ncommand=x\n"),
        ("  command : old \\\n   words\nverbose=\xe9\n", "command=x\nverbose=\xe9\n"),
        ("#command=a\\\ncommand=C\\:\\\\\nverbose=true\n", "#command=a\\\ncommand=x\nverbose=true\n"),
        ("command=a\rcommander=b\rcommand c", "command=x\ncommander=b\rcommand=x\n"),
        ("\xef\xbb\xbfcommand=a\n", "command=x\n"),
    ],
)
def test_only_the_entry_is_replaced_however_it_is_written(before, after):
    assert config.with_properties(before, {"command": "x"}) == after


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_path_with_spaces_is_started_through_a_script(home, monkeypatch, platform):
    path, python = installed(home, platform), home / "my $venv" / "python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\nprintf "%s|" "$@"; cat\n', encoding="utf-8")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    config.set_up(["--traces", "/a b"], platform)
    started = subprocess.run(command_as_the_mod_reads_it(path), input=b"message", capture_output=True, check=True)
    assert started.stdout == b"-m|playproof|--traces|/a b|message"


def test_on_windows_a_path_with_spaces_is_started_through_a_batch_file(home, monkeypatch):
    path = installed(home, "win32")
    monkeypatch.setattr(sys, "executable", r"C:\Program Files\100%\python.exe")
    launcher = config.set_up(["spire", "live"], "win32").launcher
    assert command_as_the_mod_reads_it(path)[-1] == r'"%LOCALAPPDATA%\ModTheSpire\CommunicationMod\playproof.cmd"'
    assert launcher.read_bytes().endswith(
        rb'"C:\Program Files\100%%\python.exe" "-m" "playproof" "spire" "live"' + b"\r\n"
    )


@pytest.mark.skipif(sys.platform != "win32", reason="needs the cmd.exe of Windows")
def test_the_batch_file_starts_playproof_and_passes_on_the_games_messages(home):
    path = installed(home, "win32")
    config.set_up(["tictactoe", "advise", "perfect", "-", "--json", "--seed", " 1"], "win32")  # a word with a space
    line = " ".join(command_as_the_mod_reads_it(path))  # Java leaves a word that is in quotes as it is
    started = subprocess.run(line, input=b"XX_OO____\n", capture_output=True, check=False)
    assert (started.returncode, started.stderr, len(started.stdout.splitlines())) == (0, b"", 1)


def test_without_the_mods_it_says_where_it_looked(home):
    with pytest.raises(InputError, match=r"ModTheSpire: not found\. Install"):
        config.set_up([], "linux")


def test_a_config_saved_as_utf16_is_refused_and_left_alone(home):
    path = installed(home, "linux", saved := AS_MADE.decode().encode("utf-16"))
    with pytest.raises(InputError, match="not a file of properties"):
        config.set_up([], "linux")
    assert path.read_bytes() == saved


def test_setup_shows_a_change_that_is_only_in_the_launcher(cli, home, monkeypatch):
    installed(home, sys.platform)
    monkeypatch.setattr(sys, "executable", "my python")
    cli("spire", "live", "--setup")
    assert "It now runs: playproof spire live --port 8000\n" in cli("spire", "live", "--setup", "--port", 8000).out


def test_setup_shows_the_change_and_passes_the_options_on_with_whole_paths(cli, home, tmp_path, monkeypatch):
    path = installed(home, sys.platform)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "executable", "python")
    Path("mine.txt").write_text("Footwork\n", encoding="utf-8")
    options = "--play", "--engine", "mine.txt+combat=fast", "--ascension", 3, "--traces", "logs"
    result = cli("spire", "live", "--setup", *options)
    assert result.status == 0, result.err
    assert "  - runAtGameStart=false\n" in result.out
    assert "  + command=python -m playproof spire live --play" in result.out
    assert f"{path}.backup-1" in result.out
    assert "plays run after run.\nWarning: that replaces your saved run as the Silent" in result.out
    assert command_as_the_mod_reads_it(path)[5:] == [
        *("--play", "--engine", f"{tmp_path / 'mine.txt'}+combat=fast", "--ascension", "3"),
        *("--traces", str(tmp_path / "logs")),
    ]


@given(st.lists(st.sampled_from(["command", "other", *"=: #!\\\r\n"]), max_size=12).map("".join))
@example("other=a\\\n")
def test_setting_up_twice_changes_no_more_than_once_in_any_file(text):
    once = with_properties(text, {"command": "new"})
    assert "command=new" in once
    assert with_properties(once, {"command": "new"}).split() == once.split()
