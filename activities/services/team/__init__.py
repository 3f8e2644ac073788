"""Operators: their accounts, what they read and do, and how customers are given to them."""
