"""The models that can be fitted."""
