"""Seeds that share nothing with their neighbours, or with the seeds of another purpose."""

import hashlib


def hashed_seed(purpose: str, number: int) -> int:
    """The unsigned 64-bit seed of run `number`. Training, promotion and verdicts each name their own purpose."""
    digest = hashlib.blake2b(f"{purpose}:{number}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")
