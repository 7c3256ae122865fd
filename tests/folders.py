"""Comparing what commands leave on disk."""

import hashlib


def digests(folder):
    """Of every file in it, hidden ones included."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
