"""Trees and decision regions, laid out and drawn as SVG."""
