import sys
from pathlib import Path

import pytest

from playproof.base.errors import InputError
from playproof.base.privacy import without_home
from playproof.spire.arena.contestants import fingerprint
from playproof.spire.host.bots import load_bot

PYTHON = f'"{sys.executable}"'


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (r"C:\bots\new\main.py --name x", [r"C:\bots\new\main.py", "--name", "x"]),
        (r'"C:\My Bots\main.py" --log="a b\"', [r"C:\My Bots\main.py", "--log=a b\\"]),
        ("""'say "hi"' "it's" #1 '' a+b=c""", ['say "hi"', "it's", "#1", "", "a+b=c"]),
    ],
)
def test_quotes_keep_words_together_and_backslashes_stay(typed, words):
    assert list(load_bot(f"bot:{PYTHON} {typed}").words[1:]) == words


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ("bot:", "names no command"),
        ('bot:python "main.py', "quote is not closed"),
        ("bot:no-such-program main.py", "no program no-such-program"),
        ("bot:python main.py+folder=nowhere", "no folder nowhere"),
        ("bot:python main.py+policy=rules", "makes every choice itself"),
    ],
)
def test_a_bad_command_is_refused(spec, complaint):
    with pytest.raises(InputError, match=complaint):
        load_bot(spec)


def test_the_name_holds_no_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "ada"))
    (folder := Path.home() / "my bot").mkdir(parents=True)
    bot = load_bot(f'bot:{PYTHON} "{folder / "main.py"}" --log={Path.home().as_posix()}/log ~/x+folder={folder}')
    assert bot.name.endswith(' "~/my bot/main.py" --log=~/log ~/x+folder=~/my bot')
    assert (bot.folder, bot.words[-1]) == (folder, str(Path.home() / "x"))
    assert without_home(f"{Path.home()}m") == f"{Path.home()}m"


def test_a_change_in_a_scripts_modules_is_noticed_and_one_in_its_logs_is_not(tmp_path):
    (tmp_path / "brain").mkdir()
    for name in ("main.py", "brain/cards.py", "run.log"):
        (tmp_path / name).write_text("")
    bot = load_bot(f"bot:{PYTHON} main.py+folder={tmp_path}")
    before = fingerprint(bot)
    (tmp_path / "run.log").write_text("floor 1")
    assert fingerprint(bot) == before
    (tmp_path / "brain/cards.py").write_text("BEST = 'Catalyst'")
    assert fingerprint(bot) != before
