"""Recipes: files that choose the terms and settings with which policies are trained."""
