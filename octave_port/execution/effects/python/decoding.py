"""Decode the effects in a Python driver's reply, which the code under test could have written."""

from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from octave_port.execution.calls import Outcome
from octave_port.execution.drivers.scripts.messages import EffectIndex, Site, unpack_bytes
from octave_port.execution.effects.draws.codec import decode_draws
from octave_port.execution.effects.figures.codec import decode_figures
from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import Effects, PrintedText, Variable, WrittenFile

_INDEX_ADAPTER = TypeAdapter(EffectIndex)


def decode_effects(outcome: Outcome) -> Effects:
    """Return the effects in the outputs of `outcome`. Malformed ones make it a crash."""
    if outcome.status not in ("returned", "error"):
        return Effects(replace(outcome, language="python"))
    try:
        return _decode_outputs(replace(outcome, outputs=()), *outcome.outputs)
    except (ValueError, TypeError, AttributeError, LookupError) as error:
        message = f"left a reply that cannot be read ({type(error).__name__})"
        return Effects(Outcome("crashed", message=message, language="python"))


def _decode_outputs(outcome: Outcome, *outputs: Any) -> Effects:
    """Return the effects in `outputs`, which have the layout in `drivers/scripts/messages.py`."""
    packed_index, contents, values, figures, draws = outputs
    capture = decode_figures(figures)
    index = _INDEX_ADAPTER.validate_json(unpack_bytes(packed_index))
    templates = [
        PrintedText("", _to_location(site), literals, min_decimals=min_decimals)
        for site, literals, min_decimals in index.statements
    ]
    return Effects(
        outcome,
        error_location=_to_location(index.error_site),
        printed=tuple(
            templates[statement_index]._replace(text=text, is_prompt=is_prompt)
            for text, statement_index, is_prompt in index.printed
        ),
        files={
            name: WrittenFile(unpack_bytes(content) if has_content else None, _to_location(site))
            for (name, site, has_content), content in zip(index.files, contents.items, strict=True)
        },
        variables={
            name: Variable(value, _to_location(site), exclusion)
            for (name, site, exclusion), value in zip(index.variables, values.items, strict=True)
        },
        axes=capture.axes,
        draws=decode_draws(draws),
        notes=capture.notes,
        has_invented_values=capture.has_invented_values,
    )


def _to_location(site: Site | None) -> Location | None:
    return Location(*site) if site else None
