"""The code that runs inside a worker process.

It imports only `values`, and does so relatively, so that a sandbox needs a copy of these two
directories and no other part of the package. `protocol.py` describes how a worker is driven.
"""
