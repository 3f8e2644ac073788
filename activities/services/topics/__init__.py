"""Measuring how well a playbook is understood, on messages that its owner has labelled."""
