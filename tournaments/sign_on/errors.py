"""Why a sign-on did not get as far as a person."""


class ProviderError(Exception):
    """The provider failed. The message is for the operator."""


class Busy(Exception):
    """As many requests as may wait for the provider are waiting for it."""


class Stale(Exception):
    """This browser began no such sign-on, or it is too old or finished already."""
