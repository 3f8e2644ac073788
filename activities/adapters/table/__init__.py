"""The single-table port that repositories are written over, and its DynamoDB and SQLite back ends."""
