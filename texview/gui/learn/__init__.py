"""The Learn tab, and the bar that guides a lesson."""
