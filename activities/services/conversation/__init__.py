"""From a message coming in to its turn being committed, and the jobs that follow."""
