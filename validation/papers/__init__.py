"""The figures, tables and claims of the two papers, computed afresh."""

from .reproduction import reproduce

__all__ = ["reproduce"]
