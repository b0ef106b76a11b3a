"""Small experiments on what trees cannot do. Each words its moral from its own results."""
