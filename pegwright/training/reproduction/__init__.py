"""The experiments of Liu et al. (2024), trained, evaluated and written up."""
