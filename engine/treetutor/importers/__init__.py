"""Models of scikit-learn, XGBoost and LightGBM as our trees. Neither of the last two is imported."""
