"""The search attributes by which Temporal's UI filters conversations. None holds a customer's data."""

from temporalio.common import SearchAttributeKey

CONTEXT = SearchAttributeKey.for_keyword("ProsaContext")
STATE = SearchAttributeKey.for_keyword("ProsaState")
OWNER = SearchAttributeKey.for_keyword("ProsaOwner")
HANDOFF_REASON = SearchAttributeKey.for_keyword("ProsaHandoffReason")

SEARCH_ATTRIBUTES = (CONTEXT, STATE, OWNER, HANDOFF_REASON)
