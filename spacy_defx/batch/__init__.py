"""Runs over many files.

`jobs` finds the work and `extractor` does it. In a corpus run, `run` hands each job to a `worker`, in this process,
in several (`processes`) or on Ray (`cluster`), and `receipts` remembers what is done.
"""
