"""Predict: step one row down the finished tree, or predict a whole second file."""

import streamlit as st

from treetutor_app.panels.predicting import prediction_player
from treetutor_app.panels.sidebar import chosen_data, chosen_study

study = chosen_study(chosen_data())
with st.container(key="prediction", gap="xsmall"):
    prediction_player(study)
