"""Keeps the trace of each command between runs, with all that would make it stale.

A trace is found by its key, which stands for the command and the compiler (`keys.py`). It is used
only if the disk still shows what it showed then (`observations.py`). Time stamps decide nothing:
an edit can keep one, and a checkout changes them all.

The traces of a build share most of their files, so they are stored together, and each file is
checked once. A file for each command would take longer to read than a scanner takes to run.
"""
