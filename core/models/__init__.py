"""Fitted models: a recipe and parameters, with no rows. They predict for any table."""
