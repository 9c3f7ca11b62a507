"""Trains policies and estimators. The only package that imports torch."""
