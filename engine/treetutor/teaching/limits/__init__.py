"""Small experiments on what trees cannot do. Each words its conclusion from its own results."""
