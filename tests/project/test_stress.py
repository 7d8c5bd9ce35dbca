import random

import pytest
from helpers import posix_only

from benchmarks import stress


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("scenario", stress.SCENARIOS)
def test_nothing_acknowledged_is_lost(scenario):
    try:
        print(scenario(random.Random(1), 0.05))
    except stress.Unavailable as reason:
        pytest.skip(str(reason))
