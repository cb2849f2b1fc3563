"""`ngml fit --stream`: the course's method on a table that is larger than memory."""
