"""From a class's download to a gradebook. Start reading at `batch.py`.

A grade travels through `incoming`, `record`, `filing`, `marking` and `outgoing`, in that order.
Each imports only from those before it.
"""
