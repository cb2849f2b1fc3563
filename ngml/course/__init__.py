"""What is known about the course: its published figures and the table of test cases."""
