"""Filling in the pages and drawings of resources/templates. Whatever goes in is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from texview.core.files import resource


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(resource("templates"))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def filled(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
