"""All settings are in pyproject.toml. This only keeps an earlier build's files out of a wheel."""

from tempfile import TemporaryDirectory

from setuptools import setup

with TemporaryDirectory() as folder:
    setup(options={"build": {"build_base": folder}})
