"""The legal edges, written apart from the product's own table."""

_TARGETS = """
    NEW              TRIAGE
    TRIAGE           TRIAGE QUALIFYING HANDOFF_PENDING OUT_OF_SCOPE CLOSED
    QUALIFYING       QUALIFYING DATA_COLLECT HANDOFF_PENDING CLOSED
    DATA_COLLECT     DATA_COLLECT CONFIRM HANDOFF_PENDING CLOSED
    CONFIRM          DATA_COLLECT HANDOFF_PENDING CLOSED
    HANDOFF_PENDING  HUMAN
    HUMAN            CLOSED
"""

EDGES = {
    (source, target)
    for source, *targets in map(str.split, _TARGETS.strip().splitlines())
    for target in targets
}
