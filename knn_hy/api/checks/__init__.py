"""The checks on input, written once for the prompt and Python, and kept out of the port.

A guard takes the port's function and the caller's arguments. It checks the arguments,
puts them in the form that the port expects, and makes the call.
"""
