"""A visitor with no browser, who speaks Streamlit's websocket protocol as a browser does."""

import asyncio
import re
import time
from urllib.parse import urlencode

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from treetutor.text.language import using_language
from treetutor.text.messages import tr
from treetutor_app.sitemap import HOME

PATIENCE_SECONDS = 300
SETTINGS = ("radio", "selectbox", "slider", "number_input", "checkbox", "tab_container", "expandable")


class Student:
    """`elements` has what the page now shows: its kind, its message and its fragment, by its place."""

    def __init__(self, address, language):
        self.address, self.language, self.errors = address, language, []
        with using_language(language):
            next_up = tr("The server is busy with other large tasks. Your task is next.")
        self.busy_notice = re.split("[.。]", next_up)[0]
        self.session, self.page, self.query = "", "", ""
        self.elements, self.kept = {}, {}
        # For each request: its seconds, whether it was queued, and its link.
        self.requests, self.uploaded_bytes = [], 0

    async def __aenter__(self):
        self.socket = await connect(
            self.address.replace("http", "ws", 1) + "/_stcore/stream",
            subprotocols=["streamlit"],
            max_size=None,
            open_timeout=PATIENCE_SECONDS,
            ping_interval=None,
            proxy=None,
        )
        return self

    async def __aexit__(self, *_):
        await self.socket.close()

    async def open(self, page, **params):
        """With no params, as from the menu: the choices so far stay. Returns the seconds that it took."""
        self.page, self.query = page, urlencode(params)
        return await self.rerun()

    async def rerun(self, change=None, fragment=""):
        message = BackMsg()
        asked = message.rerun_script
        asked.page_name = "" if self.page == HOME else self.page
        asked.query_string, asked.fragment_id = self.query, fragment
        asked.context_info.url, asked.context_info.locale = f"{self.address}/{self.page}", self.language
        # A browser keeps its latest large messages, and is not sent them again.
        self.kept = dict(list(self.kept.items())[-12:])
        asked.cached_message_hashes.extend(self.kept)
        asked.widget_states.widgets.extend([change] if change else [])
        if not fragment:
            self.elements = {}
        start, was_queued = time.perf_counter(), False
        await self.socket.send(message.SerializeToString())
        while True:
            answer = await self._receive()
            was_queued |= self.busy_notice in answer.delta.new_element.progress.text
            if (
                answer.HasField("script_finished")
                and answer.script_finished != answer.FINISHED_EARLY_FOR_RERUN
            ):
                seconds = time.perf_counter() - start
                self.requests.append((seconds, was_queued, f"/{self.page}?{self.query}"))
                return seconds

    async def change_something(self, random):
        """Any setting or tab on the page, to any value, or a fold opened. A page with none is run again."""
        widgets = [
            (place, kind, widget, fragment)
            for place, (kind, widget, fragment) in self.elements.items()
            if kind in SETTINGS and widget.id and not getattr(widget, "form_id", "")
        ]
        if not widgets:
            return await self.rerun()
        place, kind, widget, fragment = random.choice(widgets)
        change = WidgetState(id=widget.id)
        if kind == "tab_container":
            tabs = [one for at, (kind, one, _) in self.elements.items() if at[:-1] == place and kind == "tab"]
            change.string_value = random.choice(tabs).label
        elif kind == "expandable":
            change.bool_value = True
        elif kind == "checkbox":
            change.bool_value = random.random() < 0.5
        elif kind in ("radio", "selectbox"):
            change.string_value = random.choice(widget.options or [""])
        elif kind == "slider" and widget.options:
            change.string_array_value.data.append(random.choice(widget.options))
        elif kind == "slider":
            change.double_array_value.data.append(_value_for(widget, random))
        else:
            change.double_value = _value_for(widget, random)
        if fragment:
            self.elements = {at: one for at, one in self.elements.items() if one[2] != fragment}
        return await self.rerun(change, fragment)

    async def upload(self, name, content):
        """Through the sidebar's uploader. Returns the seconds until the page has followed."""
        start, self.uploaded_bytes = time.perf_counter(), len(content)
        popover = next(widget for widget in self.shown("popover") if "uploading" in widget.id)
        await self.rerun(WidgetState(id=popover.id, bool_value=True))
        uploader = next(widget for widget in self.shown("file_uploader") if "sidebar" in widget.id)
        message = BackMsg()
        message.file_urls_request.session_id = self.session
        message.file_urls_request.file_names.append(name)
        await self.socket.send(message.SerializeToString())
        while not (answer := await self._receive()).HasField("file_urls_response"):
            pass
        (urls,) = answer.file_urls_response.file_urls
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        change = WidgetState(id=uploader.id)
        change.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        await self.rerun(change)
        if "data=upload" not in self.query:
            self.errors.append(f"The upload was not taken on /{self.page}?{self.query}")
        return time.perf_counter() - start

    def shown(self, kind):
        return [element for its_kind, element, _ in self.elements.values() if its_kind == kind]

    def _put(self, path, name, content):
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.address}/_stcore/health").cookies["_streamlit_xsrf"]
            sent = http.put(self.address + path, files={name: content}, headers={"X-Xsrftoken": token})
            sent.raise_for_status()

    async def _receive(self):
        message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), PATIENCE_SECONDS))
        place = tuple(message.metadata.delta_path)
        if message.HasField("ref_hash"):
            message = self.kept[message.ref_hash]
        elif message.metadata.cacheable:
            self.kept[message.hash] = message
        if message.HasField("new_session"):
            self.session = message.new_session.initialize.session_id
        elif message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        elif message.HasField("page_not_found"):
            self.errors.append(f"There is no page /{self.page}")
        elif message.delta.WhichOneof("type") in ("new_element", "add_block"):
            holder = getattr(message.delta, message.delta.WhichOneof("type"))
            if kind := holder.WhichOneof("type"):
                self.elements[place] = (kind, getattr(holder, kind), message.delta.fragment_id)
            if kind == "exception":
                self.errors.append(f"An exception on /{self.page}?{self.query}")
        return message


def _value_for(widget, random):
    """Mostly a few steps from the lowest, as people choose, and now and then anything allowed."""
    step = widget.step or 1
    n_steps = max(0, int((widget.max - widget.min) / step))
    return widget.min + step * random.randint(0, n_steps if random.random() < 0.1 else min(n_steps, 20))
