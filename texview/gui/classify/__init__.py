"""The Classify tab: data, evaluate, inspect, apply and experiments."""
