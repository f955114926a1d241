"""From a class's download to a gradebook. Start reading at `batch.py`."""
