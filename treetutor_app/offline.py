"""Closing the one way out that Streamlit has no setting for."""

from streamlit import net_util


def forbid_address_lookups() -> None:
    """Before refusing another origin, Streamlit would ask a web service for this machine's address."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
