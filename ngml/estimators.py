"""`ngml.fit` as scikit-learn's estimators, for `Pipeline`, `cross_val_score` and `GridSearchCV`."""

from ngml.installation import require

require("sklearn", "sklearn")

from ngml.workflow.estimators import Classifier, Regressor  # noqa: E402

__all__ = ["Classifier", "Regressor"]
