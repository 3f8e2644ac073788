"""The business speaks first: scheduled messages, opt-outs, nudges and the survey."""
