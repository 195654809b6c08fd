"""The model as users hold it, and the functions that take one."""
