import sys

import pytest

from playproof.base.errors import InputError
from playproof.base.plugins import is_plugin, load_plugin


@pytest.mark.parametrize(
    ("spec", "expected"),
    [(r"C:\bots\my bot.py:Bot", True), ("bot.py", True), ("bet:28", False), (r"C:\lists\mine.csv", False)],
)
def test_only_python_files_are_plugins(spec, expected):
    assert is_plugin(spec) is expected


def test_a_class_is_made_and_may_import_its_neighbours(tmp_path, capsys):
    folder = tmp_path / "我的 bots"
    folder.mkdir()
    (folder / "plugin_neighbour.py").write_text("SIZE = 3")
    code = "from dataclasses import dataclass\nfrom plugin_neighbour import SIZE\nprint('hello')\n"
    (folder / "bot.py").write_text(code + "@dataclass\nclass Bot:\n    size: 'int' = SIZE\n", encoding="utf-8-sig")
    assert load_plugin(f"{folder / 'bot.py'}:Bot").size == 3
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("first", ["from plugin_sizes import SIZE", "SIZE = 1"])
def test_two_versions_never_share_a_neighbour_that_differs(tmp_path, monkeypatch, first):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for version, size in {"old": 1, "copy": 1, "new": 2}.items():
        (tmp_path / version).mkdir()
        (tmp_path / version / "plugin_sizes.py").write_text(f"SIZE = {size}")
        (tmp_path / version / "bot.py").write_text("from plugin_sizes import SIZE" if size == 2 else first)
    try:
        assert load_plugin(f"{tmp_path}/old/bot.py:SIZE") == load_plugin(f"{tmp_path}/copy/bot.py:SIZE") == 1
        for _ in range(2):
            with pytest.raises(InputError, match=r"new.plugin_sizes.py: .*old.plugin_sizes.py has the same name"):
                load_plugin(f"{tmp_path}/new/bot.py:SIZE")
    finally:
        del sys.modules["plugin_sizes"]


@pytest.mark.parametrize(
    ("code", "name", "message"),
    [
        ("class Bot: pass", "", "as in .*bot.py:Bot"),
        ("class Bot: pass", ":Bott", "Did you mean 'Bot'"),
        ("", ":Bot", "defines no 'Bot'"),
        ("x = 1\n1 / 0", ":Bot", "line 2: ZeroDivisionError"),
        ("class Bot(", ":Bot", "SyntaxError.*line 1"),
        ("class Bot:\n    def __init__(self, size): pass", ":Bot", "TypeError.*size"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_faulty_code_is_explained(tmp_path, code, name, message):
    (tmp_path / "bot.py").write_text(code)
    with pytest.raises(InputError, match=message):
        load_plugin(f"{tmp_path / 'bot.py'}{name}")
