import pytest

from tests.contest.hall import Hall


@pytest.fixture
def hall(tmp_path, no_fsync):
    return Hall(tmp_path)
