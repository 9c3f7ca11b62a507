"""Trains the contact-state recognisers on the engine's true contacts."""
