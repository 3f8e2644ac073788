"""The base of all that is stored."""

from pydantic import BaseModel


class Record(BaseModel, extra="allow"):
    """It keeps fields that it does not know, so that during an upgrade an old worker erases nothing."""
