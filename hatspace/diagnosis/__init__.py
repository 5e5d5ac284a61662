"""One `Report` on a model's collinearity, and its renderings."""
