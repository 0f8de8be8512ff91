"""The compiled loops that animate and pose skeletons, and the tables that they read."""
