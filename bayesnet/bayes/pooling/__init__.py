"""The posterior for many groups and for trends: each group on its own, then partial pooling."""
