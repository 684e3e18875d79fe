"""The figures, tables and claims of the two papers, computed afresh."""

from .reproduction import captions, reproduce

__all__ = ["captions", "reproduce"]
