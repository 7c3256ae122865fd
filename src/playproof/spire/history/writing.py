"""Writing a simulated run as the game would have."""

import hashlib
import time
import uuid
from pathlib import Path

import msgspec

from playproof import __version__
from playproof.base.files import written_aside
from playproof.spire.history.record import RunRecord


def write_run(record: RunRecord, folder: Path) -> Path:
    """Write `folder/CHARACTER/ID.run`. The id comes from the play alone, so the same run is never imported twice."""
    play_id = record.play_id or str(uuid.UUID(bytes=hashlib.sha256(msgspec.json.encode(record)).digest()[:16]))
    timestamp = record.timestamp or int(time.time())
    stamped = msgspec.structs.replace(
        record, play_id=play_id, timestamp=timestamp, build_version=record.build_version or f"playproof {__version__}"
    )
    fields = {name: value for name, value in msgspec.to_builtins(stamped).items() if value is not None}
    fields["local_time"] = time.strftime("%Y%m%d%H%M%S", time.gmtime(timestamp))
    fields["is_ascension_mode"] = record.ascension_level > 0
    path = folder / record.character_chosen / f"{play_id}.run"
    with written_aside(path) as scratch:
        scratch.write_bytes(msgspec.json.encode(fields))
    return path
