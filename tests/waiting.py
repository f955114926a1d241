"""Wait for something that another process does."""

import time


def wait_for(condition, seconds=180, page=None):
    """Return the condition's first true value. The limit allows for a very busy machine.

    Give a page if the condition hangs on its events: Playwright hands them over only when called.
    """
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        if page:
            page.wait_for_timeout(100)
        else:
            time.sleep(0.1)
    return value
