import os

import pytest

from support.month import FILES, Month


@pytest.mark.parametrize("seed", range(int(os.environ.get("DOCGRAFT_TEST_SEEDS", "3"))))
def test_thirty_days_end_in_a_true_document(new_team, seed):
    month = Month(new_team(FILES, over_http=False), seed)
    month.run()
    assert month.merges > 5
