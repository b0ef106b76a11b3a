"""The experiments of the Limits page. Each puts its controls in the sidebar, and its conclusion first."""
