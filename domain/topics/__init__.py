"""Which topic a message is about, as learnt from the playbook's titles and examples."""
