"""Learns an insertion from demonstrations. Nothing here needs torch."""
