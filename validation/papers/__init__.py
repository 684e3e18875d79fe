"""The figures, tables and claims of the two papers, computed afresh."""
