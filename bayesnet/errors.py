"""What the package raises and warns with."""

from bayesnet.messages import Message, Option


class InputError(ValueError):
    """A mistake that the user can mend. The message names the item, the value and the remedy."""

    def __init__(self, *parts: str | Option) -> None:
        self.message = Message(*parts)
        super().__init__(self.message)


class BayesnetWarning(UserWarning):
    """Something was dropped, repaired or left unconverged. The result's notes say the same."""
