"""Keeping account ids out of stores, models and messages. The second game names its folder by the Steam id."""

import re

# A Steam id has 17 digits. Steam Cloud uses a short form of it, as the folder above that of either game's app id.
_SHORT_ID = r"(?<=userdata[/\\])\d+|(?<!\d)\d+(?=[/\\](?:646570|2868840)(?!\d))"
_ANYWHERE = re.compile(rf"\d{{15,}}|{_SHORT_ID}")
_IN_A_PATH = re.compile(rf"(?<!\d)(?:7656119\d{{10}}(?!\d)|\d{{17}}(?=[/\\]|\.\w))|(?<=[/\\])\d{{17}}|{_SHORT_ID}")


def printable(name: str) -> str:
    """A name from a file or a folder, as it may be kept."""
    return _ANYWHERE.sub("account", name).encode(errors="replace").decode()


def without_accounts(message: str) -> str:
    """A message with no id in its paths. Other long numbers, such as seeds, stay."""
    return _IN_A_PATH.sub("account", message)
