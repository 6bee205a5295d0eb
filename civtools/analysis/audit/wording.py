"""The notes of an audit, which both its JSON and its document contain."""

from collections.abc import Iterator, Mapping

from civtools.analysis.audit.rule import Need

LIBRARY_BUG_NOTE = "The Great Library bug can occur in normal play, and is not a sign of an edit."


def divergence_note(divergence: str) -> str:
    """Return the note on two saves that are from different playthroughs."""
    return (
        f"The two saves are from different playthroughs: {divergence}. "
        "This is not a finding, because players often reload."
    )


def skipped_notes(skipped: Mapping[str, Need]) -> Iterator[str]:
    """Yield the codes of the skipped rules, in one sentence for each reason."""
    for need in dict.fromkeys(skipped.values()):
        codes = ", ".join(code for code, unmet in skipped.items() if unmet is need)
        yield f"Skipped because {need.value}: {codes}."
