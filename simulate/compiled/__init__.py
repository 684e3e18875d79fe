"""The compiled loops. Checks and allocation stay in the Python modules that call them."""
