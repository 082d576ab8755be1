"""One module to a section. Each has run(session, sheet), and a docstring that gives its method."""
