"""The number of steps in an episode that nobody has set a limit for."""


class _Default(int):
    """Told apart from a 30 that was asked for, since a suite's own default replaces only this."""


DEFAULT_STEPS: int = _Default(30)


def was_asked_for(steps: int) -> bool:
    return not isinstance(steps, _Default)
