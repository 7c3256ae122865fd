"""Lists of names as people type or paste them, in either game. What the names stand for is not known here."""

import re
import unicodedata

from playproof.base.errors import InputError
from playproof.base.tables import fold

MAX_NAME_LENGTH = 100

_INVISIBLE = re.compile("[\N{SOFT HYPHEN}\u200b-\u200f\u2060\ufeff]")
_PRINTED_BY_A_PROGRAM = re.compile(r"""\[\s*(["'].*)\]""", re.DOTALL)
_COMMA_IN_A_NAME = re.compile(r"(?<=你好),(?=世界)|(?<=decisions), ?(?=decisions)", re.IGNORECASE)
_SECOND_COLUMN = re.compile(r"\t(?=\d+\r?$)", re.MULTILINE)  # of counts or prices, copied from a spreadsheet
_CHINESE_NUMBERING = re.compile(r"^\d+、|[①-⑳]", re.MULTILINE)
_SEPARATOR = re.compile(r"[,;、|\r\n\t]| / ")
_MARKER = re.compile(r"^(?:[-*•·\N{EN DASH}] +|\(?\d+[.)](?: +|(?=\D))|and +)")
_QUOTES_AND_STOPS = " \"'“”\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}「」.。"

_TIMES = "x*\N{MULTIPLICATION SIGN}"
_COUNTED = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?P<count>\d+)\s*[{_TIMES}张个瓶]?\s*(?P<name>\D.*)",
        rf"[{_TIMES}](?P<count>\d+)\s+(?P<name>.+)",
        r"(?P<name>.*?)\s*(?:[:*\N{MULTIPLICATION SIGN}]|(?<![a-z])x)\s*(?P<count>\d+)",
        rf"(?P<name>.*?)\s*(?<![+\d])(?P<count>\d+)[{_TIMES}张个瓶]",
        rf"(?P<name>.*?)\s*\([{_TIMES}]?(?P<count>\d+)[{_TIMES}]?\)",
    )
]
_PLURAL = re.compile(r"^(strike|defend)s\b", re.IGNORECASE)  # any other could be the name of a mod's card
_STARTER = frozenset({"starter", "starterdeck", "startingdeck", "初始", "初始牌组", "初始卡组", "初始遗物"})


def split_list(text: str) -> list[str]:
    """The items, each without its bullet, its number in the list, or quotation marks."""
    text = plain(_CHINESE_NUMBERING.sub(",", text))
    if printed := _PRINTED_BY_A_PROGRAM.fullmatch(text):
        text = printed[1]
    text = _SECOND_COLUMN.sub(": ", _COMMA_IN_A_NAME.sub(" ", text))
    return list(filter(None, map(bare_item, _SEPARATOR.split(text))))


def bare_item(item: str) -> str:
    """The 2 of `2. Blur` is a place in the list, and must not pass for a count."""
    return _MARKER.sub("", item.strip()).strip(_QUOTES_AND_STOPS)


def split_count(item: str) -> tuple[int, str]:
    """`2x Blur` as 2 and `Blur`."""
    forms = _COUNTED if len(item) <= MAX_NAME_LENGTH else ()
    if not (found := next(filter(None, (form.fullmatch(item) for form in forms)), None)):
        return 1, item
    if not int(found["count"]):
        raise InputError(f"{item!r}: the count is zero. Leave the card out, or give a count of 1 or more.")
    return int(found["count"]), _PLURAL.sub(r"\1", found["name"])


def copies(text: str, most: int) -> list[str]:
    """Each name of a list, as many times as its count says."""
    names: list[str] = []
    for item in split_list(text):
        count, name = split_count(item)
        if len(names) + count > most:
            raise too_many(item, most)
        names += [name] * count
    return names


def too_many(item: str, most: int) -> InputError:
    return InputError(f"With {item[:MAX_NAME_LENGTH]!r} the list passes the limit of {most:,}. Check the counts.")


def is_starter(name: str) -> bool:
    """Whether this stands for what a character starts with."""
    return folded(name) in _STARTER


def plain(text: str) -> str:
    """Without full-width forms, and what a web page or Notepad adds unseen."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).strip()


def folded(name: str) -> str:
    """A typed name or an id, without what makes no difference between them."""
    return fold(plain(name).casefold().replace("_", " ").replace("&", "and").removeprefix("the "))
