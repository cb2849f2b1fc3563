"""The benchmark: one list of workloads, timed for ngml, the Octave reference and Python peers."""
