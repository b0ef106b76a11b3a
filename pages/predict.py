"""Predict: step one row through the tree or an ensemble, or predict a whole second file."""

import streamlit as st

from treetutor_app.views.predict.model_choice import chosen_predictor
from treetutor_app.views.predict.model_file import shows_splits, splits_player
from treetutor_app.views.predict.page import prediction_player
from treetutor_app.widgets.sidebar.choices import chosen_data

predictor = chosen_predictor(chosen_data())
with st.container(key="prediction", gap="xsmall"):
    (splits_player if shows_splits(predictor) else prediction_player)(predictor)
