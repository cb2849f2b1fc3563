"""The course's method on a user's own table: `fit` a model, save it, `load` it, and predict."""

from ngml.installation import on_first_use

# pandas is slow to load.
__getattr__ = on_first_use(__name__, {".fitting": "fit", ".model": "load Model"})
