"""Trouble that an admin must see."""

from pydantic import AwareDatetime, BaseModel


class Alert(BaseModel):
    kind: str
    detail: str
    at: AwareDatetime
