"""Wait for something that another process does."""

import time


def wait_for(condition, seconds=180):
    """Return the condition's first true value. The limit allows for a very busy machine."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value
