"""``plainview-guard``: runs a Hugging Face classifier for ``plainview --guard`` (docs/guard.md).

Only this subpackage needs the ``guard`` extra.
"""


class GuardError(Exception):
    """A reason, fit for the operator, that the model cannot be used."""
