"""What the package raises and warns with."""


class InputError(ValueError):
    """A mistake that the user can mend. The message names the item, the value and the remedy."""


class BayesnetWarning(UserWarning):
    """Something was dropped, repaired or left unconverged. The result's notes say the same."""
