"""Whyso's command line. `python -m whyso` runs it, with this Python for the models that need one."""
