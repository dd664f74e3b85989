"""The measurements behind `speed.py`. Each table is a function that takes a `Lab` and returns Markdown."""
