"""Options and output that mean the same in every game."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else on stdout.")]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**31 - 1, help="Seed of the random numbers.")]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, help="Worker processes. [default: every core]")]
Strict = Annotated[bool, typer.Option("--strict", help="Stop at the first bad record instead of counting it.")]


def print_json(result: Mapping[str, Any]) -> None:
    print(json.dumps(result, ensure_ascii=False, allow_nan=False))
