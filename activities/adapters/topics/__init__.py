"""The topic classifier, which is fitted to a playbook's titles and examples."""
