"""Operators' accounts, sign-ins and workloads, and what their lists need to know of each context."""
