"""Vega's JavaScript, and specs in which users' text cannot be read as code."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import Any
from uuid import uuid4

from platformdirs import user_cache_path
lazy import vl_convert

from analysis.report.blocks import Chart

VEGA_LITE_VERSION = "6.1"

# Vega fails on a label that is “if” or a member of JavaScript's Object, so these get an invisible ending.
_RESERVED = re.compile(
    r"if|constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|__\w+__"
)
_WORD_JOINER = "\u2060"
# Vega reads dots, brackets and quotes in a field's name as a path.
_SAFE_FIELD = re.compile(rf"(?!({_RESERVED.pattern})$)[A-Za-z][A-Za-z0-9_]*")
_KEYS_NAMING_FIELDS = ("field", "groupby", "fold")
# Vega-Lite pastes titles into the expressions behind tooltips without escaping them fully.
_TITLE_LOOKALIKES = str.maketrans({"\\": "∖", '"': "”"} | dict.fromkeys("\n\r\u2028\u2029", " "))


@cache
def javascript() -> str:
    """Vega, Vega-Lite and Vega-Embed. Bundling takes a second or two, so the result is kept."""
    stored = user_cache_path("npcoder") / f"vega-{version('vl-convert-python')}-{VEGA_LITE_VERSION}.js"
    with suppress(OSError):
        return stored.read_text(encoding="utf-8")

    bundle = vl_convert.javascript_bundle(vl_version=VEGA_LITE_VERSION)  # type: ignore[call-arg]
    with suppress(OSError):  # without a cache, reports only take longer
        stored.parent.mkdir(parents=True, exist_ok=True)
        draft = stored.with_suffix(f".{uuid4().hex}")  # another worker may be reading or writing
        draft.write_text(bundle, encoding="utf-8")
        draft.replace(stored)
    return bundle


def complete_spec(chart: Chart) -> dict[str, Any]:
    """The chart's spec with its data inside."""
    names = [str(column) for column in chart.data.columns]
    aliases = {name: f"_column{n}" for n, name in enumerate(names) if not _SAFE_FIELD.fullmatch(name)}
    data = chart.data.set_axis([aliases.get(name, name) for name in names], axis="columns")
    records = json.loads(data.to_json(orient="records", date_format="iso", double_precision=15))
    values = [{name: _unreserved(value) for name, value in record.items()} for record in records]
    for value, query in zip(values, chart.links, strict=False):
        value["_query"] = query
    return {**_defused(chart.spec, aliases), "data": {"values": values}}


def _defused(part: Any, aliases: Mapping[str, str], key: str = "") -> Any:
    if isinstance(part, Mapping):
        if isinstance(name := part.get("field"), str) and name in aliases and key not in ("sort", "filter"):
            part = {"title": name, **part}
        return {inner: _defused(value, aliases, inner) for inner, value in part.items()}
    if hasattr(part, "tolist"):  # NumPy's and pandas's numbers and arrays
        part = part.tolist()
    if isinstance(part, list | tuple):
        return [_defused(value, aliases, key) for value in part]
    if isinstance(part, str) and key in _KEYS_NAMING_FIELDS:
        return aliases.get(part, part)
    if isinstance(part, str) and key == "title":
        part = part.translate(_TITLE_LOOKALIKES)
    return _unreserved(part)


def _unreserved(value: Any) -> Any:
    return value + _WORD_JOINER if isinstance(value, str) and _RESERVED.fullmatch(value) else value
