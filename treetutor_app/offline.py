"""Closing the one way out that Streamlit has no setting for."""

from streamlit import net_util


def forbid_address_lookups() -> None:
    """Before refusing another origin, Streamlit would ask a web service for this machine's address."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None
