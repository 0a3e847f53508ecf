"""What the window asks for and gets back, and the threads that compute it. No Qt."""
