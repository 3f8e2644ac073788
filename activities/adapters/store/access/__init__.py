"""Users, their pairings and their budgets of wrong codes."""
