"""scikit-learn's estimators and pipelines."""

NO_REGRESSORS = "Regressors are not supported; to explain one, wrap it so that it returns a class"


def check(model: object) -> None:
    if hasattr(model, "__sklearn_tags__"):
        from sklearn.base import is_regressor
        from sklearn.utils.validation import check_is_fitted

        if is_regressor(model):
            raise TypeError(f"{type(model).__name__} is a regressor. {NO_REGRESSORS}.")
        if not hasattr(model, "classes_"):
            check_is_fitted(model, msg="This %(name)s is not fitted. Call its fit method first.")
