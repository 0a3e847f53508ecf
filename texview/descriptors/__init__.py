"""Ways to turn an image into features. Each is one class; importing one compiles nothing."""
