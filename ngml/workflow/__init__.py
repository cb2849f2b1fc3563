"""The course's method on a user's table: split, select, diagnose, save."""
