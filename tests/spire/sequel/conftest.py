from itertools import count

import pytest

from playproof.spire.history.loading import load_sequel
from tests.spire.sequel.made_up import write


@pytest.fixture
def loaded(tmp_path):
    """The runs and the counts of some made-up files."""
    numbers = count()
    return lambda *files, **options: load_sequel([write(tmp_path / f"runs-{next(numbers)}", *files)], **options)
