"""A user's ranked list: a CSV of cards from the best down, with optional caps and a SKIP line."""

import difflib
from pathlib import Path

from playproof.base.errors import InputError
from playproof.base.tables import Table, fold, read_table
from playproof.spire.content.cards import OF_CHARACTER
from playproof.spire.content.characters import Character
from playproof.spire.content.names import card_id, parse_relics
from playproof.spire.picks.ranked import Rank, RankedList

_CARD = ("card", "cards", "card name", "card id", "name", "id")
_CAP = ("max_copies", "copies", "max", "cap", "limit")
_RELICS = ("not_with_relic", "not_with_relics")
_RANK = ("rank", "priority", "order")
_SKIP = ("skip", "跳过")
_NO_CAP = ("", "any", "none", "na", "nan", "null", "inf", "unlimited")


def read_list(path: Path, character: Character | None = None) -> RankedList:
    """Without a header the columns are card, max_copies, not_with_relic. Without a SKIP line it comes last."""
    table = read_table(path, (*_CARD, *_CAP, *_RELICS, *_RANK))
    card_at, cap_at, relics_at = _columns(table)
    wanted: list[Rank] = []
    unwanted: list[str] = []
    lines: dict[str, int] = {}
    for line, cells in _in_order(table):
        name, cap, relics = ("" if at is None or at >= len(cells) else cells[at] for at in (card_at, cap_at, relics_at))
        try:
            card = "SKIP" if fold(name) in _SKIP else card_id(_given(name), character or Character.SILENT)
            if card in lines:
                raise InputError(f"{name!r} is already on line {lines[card]}. Keep one of the two.")
            rank = Rank(card, _cap(cap), parse_relics(relics))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from error
        if "SKIP" in lines:
            unwanted.append(card)
        elif card != "SKIP":
            wanted.append(rank)
        lines[card] = line
    if not lines.keys() - {"SKIP"}:
        raise InputError(f"{path}: lists no card. Write one card a row, the best first.")
    _refuse_other_character(path, set(lines), character)
    return RankedList(wanted, unwanted)


def _columns(table: Table) -> tuple[int, int | None, int | None]:
    if not table.header:
        return 0, 1, 2
    card = table.column(*_CARD)
    if card is None:
        raise InputError(f"{table.source}: no column is headed 'card'. Give that name to the column of cards.")
    known = {fold(name): name for name in (*_CARD, *_CAP, *_RELICS, *_RANK)}
    for name in table.header:
        if fold(name) not in known and (near := difflib.get_close_matches(fold(name), known, n=1, cutoff=0.8)):
            raise InputError(f"{table.source}: the column {name!r} would be ignored. Did you mean {known[near[0]]!r}?")
    for line, cells in table.title:
        if cells and _is_card(cells[0]):
            raise InputError(f"{table.source}, line {line}: a card above the header. Move it below.")
    return card, table.column(*_CAP), table.column(*_RELICS)


def _in_order(table: Table) -> list[tuple[int, list[str]]]:
    """The rows from the best down: as written, or by their rank column if there is one."""
    rows, at = [row for row in table.rows() if not row[1][0].startswith("# ")], table.column(*_RANK)
    if at is None:
        return rows
    for line, cells in rows:
        if _whole_number(cells[at]) is None:
            raise InputError(f"{table.source}, line {line}: the rank {cells[at]!r} is no whole number. 1 is the best.")
    return sorted(rows, key=lambda row: _whole_number(row[1][at]) or 0)


def _is_card(name: str) -> bool:
    try:
        return bool(card_id(name, Character.SILENT))
    except InputError:
        return False


def _given(name: str) -> str:
    if not name:
        raise InputError("the card's name is missing. Add it, or delete the row.")
    if "+" in name:
        raise InputError(f"{name!r}: a rank holds for a card and its upgrade alike. Leave out the +.")
    return name


def _cap(text: str) -> int | None:
    cap = _whole_number(text)
    if cap is None and fold(text) not in _NO_CAP:
        raise InputError(f"max_copies is {text!r}. Write a whole number, or leave it empty for no cap.")
    return cap


def _whole_number(text: str) -> int | None:
    try:
        number = float(text.removeprefix("'").replace(",", "."))
    except ValueError:
        return None
    return int(number) if number >= 0 and number.is_integer() else None


def _refuse_other_character(path: Path, cards: set[str], character: Character | None) -> None:
    owners = [owner for owner, own in OF_CHARACTER.items() if cards & own.keys()]
    if character and owners and character not in owners:
        name = owners[0].name
        raise InputError(
            f"{path}: ranks the {name.title()}'s cards and none of the {character.name.title()}'s."
            f" Add --character {name.lower()}."
        )
