"""Collect examples from a Hypothesis strategy, to send to Octave in one batch."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_cache_path

from octave_port.errors import InputError

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def get_cache_directory() -> Path:
    """Return the user's cache directory for octave-port, which may not exist yet."""
    return user_cache_path("octave-port")


def draw_examples(strategy: "SearchStrategy[Any]", count: int, seed: int) -> list[Any]:
    """Return `count` examples determined by `seed`, or fewer if `strategy` is exhausted."""
    import hypothesis
    from hypothesis import configuration

    examples: list[Any] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect_example(example: Any) -> None:
        examples.append(example)

    # Hypothesis would otherwise leave a .hypothesis directory in the working directory.
    original_directory = configuration.storage_directory(intent_to_write=False).path
    configuration.set_hypothesis_home_dir(get_cache_directory() / "hypothesis")
    try:
        collect_example()
    except hypothesis.errors.HypothesisException as error:
        raise InputError(f"the strategy gave no inputs: {error}") from None
    finally:
        configuration.set_hypothesis_home_dir(original_directory)
    return examples
