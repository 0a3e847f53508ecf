"""What every layer needs: errors, limits, cancellable tasks and safe files."""
