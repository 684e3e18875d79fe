"""The models that can be fitted: a folder for each, with a subclass of `inference.Family`."""
